"""What stands in a stored message where words were taken out."""

import re

FORGOTTEN = "░"
HIDDEN = re.compile(r"\[hidden (?:password|key|PIN|card number)\]")


def hidden(kind: str) -> str:
    return f"[hidden {kind}]"
