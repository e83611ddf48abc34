"""From a message to the facts in it, in the user's own words.

framing sets aside what is not the user's → clauses splits the rest → reading bars secrets and plain
questions → classifier judges → selection joins → dates, themes and firmness finish each fact.
"""

from ebbing.memory.extraction.classifier import Classifier
from ebbing.memory.extraction.extractor import Extractor
from ebbing.memory.extraction.facts import Extraction, Fact, Message
from ebbing.memory.extraction.requests import forget_request

__all__ = ["Classifier", "Extraction", "Extractor", "Fact", "Message", "forget_request"]
