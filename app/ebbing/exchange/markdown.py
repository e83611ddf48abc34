"""Memories and chats as Markdown, for people to read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from markdown_it import MarkdownIt

from ebbing.memory.display import one_line, printable
from ebbing.memory.records import Chat, Event, Memory

# HTML comments, hidden when rendered. They let an import find the current facts and their ids.
END_OF_FACTS = "<!-- ebbing: the list of facts ends here -->"
NOTE = re.compile(r"<!-- ebbing (?P<id>\S+) (?P<at>\S+)(?P<pinned> pinned)? -->\s*$")

WITH_HTML = MarkdownIt("js-default", {"html": True})

_WITHOUT_HTML = MarkdownIt("js-default")
_MARKUP = re.compile(r"[\\`*_\[\]<>&~]|^[-+#=|]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
# First what stays: an escape, a code span, an autolink. Then the start of HTML, an image or an odd link.
_LIVE = re.compile(
    r"(\\.|(?<!`)(`+)[^`]+\2(?!`)|<https?://[^\s<>]*>)|<|(?<=!)\[|(?<=\])(?::|\((?!https?://))"
)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|<br>")


def chat_markdown(chat: Chat, events: Iterable[Event]) -> str:
    """One chat as a document of its own."""
    return "".join(_chat(chat, events, "#")).rstrip("\n") + "\n"


def profile_markdown(
    memories: Sequence[Memory], chats: Iterable[tuple[Chat, Iterable[Event]]], at: datetime
) -> Iterator[str]:
    facts = [memory for memory in memories if memory.kind == "fact"]
    current = [fact for fact in facts if fact.is_current(at)]
    yield "# Memories\n\n"
    for topic in sorted({_topic(fact) for fact in current}):
        yield f"## {_escaped(topic)}\n\n"
        yield from (_bullet(fact) for fact in current if _topic(fact) == topic)
        yield "\n"
    yield f"{END_OF_FACTS}\n\n"
    if past := [fact for fact in facts if not fact.is_current(at)]:
        yield "# No longer current\n\n"
        yield from (f"- {_escaped(fact.text)} ({fact.state(at)})\n" for fact in past)
        yield "\n"
    for kind in ("portrait", "overview", "journal"):
        written = sorted((memory for memory in memories if memory.kind == kind), key=lambda m: m.said_at)
        yield f"# {kind.title()}\n\n" if written else ""
        for entry in written:
            yield f"## {entry.due}\n\n" if entry.due and kind == "journal" else ""
            yield f"{_inert(entry.text)}\n\n"
    for number, (chat, events) in enumerate(chats):
        yield "" if number else "# Chats\n\n"
        yield from _chat(chat, events, "##")


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: match[1] or "\n", text)


def _chat(chat: Chat, events: Iterable[Event], level: str) -> Iterator[str]:
    yield f"{level} {_escaped(one_line(chat.title)) or 'Untitled chat'}\n\n"
    for event in events:
        speaker = _escaped(one_line(event.author or "")) or ("You" if event.role == "user" else "Assistant")
        yield f"{level}# {speaker}, {event.at.astimezone():%Y-%m-%d %H:%M}\n\n{_inert(event.text)}\n\n"


def _inert(text: str) -> str:
    """The text with its formatting and code, but with nothing that a viewer would run or fetch."""
    text = printable(text)
    if not re.search(r"[<\[`]|~~~", text):
        return text
    lines = text.split("\n")
    blocks = _WITHOUT_HTML.parse(f"{text}\n\n# the next message")
    code = {n for block in blocks if block.type in ("fence", "code_block") for n in range(*block.map or (0,))}
    lines = [line if n in code else _LIVE.sub(_defused, line) for n, line in enumerate(lines)]
    if blocks[-1].type == "fence":  # a reply that was stopped in its code must not swallow the next
        lines.append(blocks[-1].markup)
    if not _is_live(inert := "\n".join(lines)):
        return inert
    fence = "``" + max(re.findall("`+", text), key=len, default="") + "`"
    return f"{fence}\n{text}\n{fence}"  # stray backticks made something live look like code


def _defused(match: re.Match[str]) -> str:
    return match[1] or ("&lt;" if match[0] == "<" else f"\\{match[0]}")


def _is_live(text: str) -> bool:
    found: dict[str, object] = {}
    tokens = WITH_HTML.parse(text, found)
    kinds = {token.type for block in tokens for token in block.children or [block]}
    return bool(kinds & {"html_block", "html_inline", "image"} or found.get("references"))


def _topic(fact: Memory) -> str:
    return "Pinned" if fact.pinned else one_line(next(iter(fact.topics), "other")).capitalize()


def _bullet(fact: Memory) -> str:
    id = re.sub(r"[^\w.]", "_", fact.id)
    note = f"{id} {fact.said_at.isoformat(timespec='seconds')}{' pinned' if fact.pinned else ''}"
    return f"- {_escaped(fact.text)} <!-- ebbing {note} -->\n"


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda match: f"\\{match[0]}", printable(text.strip())).replace("\n", "<br>")
