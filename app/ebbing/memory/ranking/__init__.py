"""Recall: the in-RAM indexes of memories and chats, and how they are ranked for a message."""

from ebbing.memory.ranking.dates import days_meant
from ebbing.memory.ranking.intent import asks_about_past, asks_about_self
from ebbing.memory.ranking.memories import MemoryIndex
from ebbing.memory.ranking.passages import PassageIndex
from ebbing.memory.ranking.pieces import pieces
from ebbing.memory.ranking.query import Query, make_query
from ebbing.memory.ranking.subjects import Tagger
from ebbing.memory.ranking.verdicts import Verdict
from ebbing.memory.ranking.words import terms

__all__ = [
    "MemoryIndex",
    "PassageIndex",
    "Query",
    "Tagger",
    "Verdict",
    "asks_about_past",
    "asks_about_self",
    "days_meant",
    "make_query",
    "pieces",
    "terms",
]
