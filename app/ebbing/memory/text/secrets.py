"""The secrets that their form gives away, such as `ghp_…` or a number that passes the Luhn check.

Every pattern looks a bounded way ahead, so the time is linear in the text.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ebbing.memory.text.languages import cue

HIDDEN = re.compile(r"\[hidden (?:password|key|PIN|card number)\]")
CARD_REACH = 48  # characters between the word "card" and a number
RANDOM = 0.45  # changes between capital, small letter and digit, per character; camelCase has about 0.3

_SHAPED_KEY = re.compile(
    r"""(?<![\w-])(?:
        (?:sk|pk|rk)[-_](?=[\w-]{0,200}[\dA-Z])[\w-]{16,} | (?:gh[pousr]|github_pat|hf|npm|gsk|whsec)_\w{16,}
        | (?:glpat|xox[a-z]|xapp|pypi)-[\w-]{16,} | (?:AKIA|ASIA)[A-Z\d]{12,}
        | AIza[\w-]{20,} | ya29\.[\w.-]{20,} | eyJ[\w-]{8,4096}\.[\w-]{8,}\.[\w-]*
    )
    | -----BEGIN\ [A-Z ]{0,20}PRIVATE\ KEY[A-Z ]{0,9}-----
      (?:(?:\s|\\n)*(?:[A-Za-z\d+/=]{16,}|[A-Za-z\d+/=]{1,15}(?=(?:\s|\\n){1,9}-----END)|[\w-]{1,20}:\ .*))*
      (?:(?:\s|\\n){0,9}-----END\ [A-Z ]{0,40}-----)?""",
    re.VERBOSE | re.ASCII,
)
_COMMAND_PASSWORD = re.compile(  # a value in quotes may have spaces
    r"""://[^\s:/@]{0,64}:([^\s/\0]{1,128})@ | \bmysql\w{0,9}\ .{0,80}?(?<=\ )-p([^\s\0]+)
    | \bcurl\ .{0,80}?(?<=\ )(?:-u|--user)\ [^\s:]{1,64}:([^\s\0]+)
    | (?: (?:\bsshpass\ -p|--password[=\ ])\ ?(?!-) | (?:PASS(?:WORD|WD|PHRASE)|_PASS|_PWD)=
        | (?P<key>SECRET|TOKEN|(?:API|SECRET|ACCESS|PRIVATE)_?KEY)= )
      ["']?((?<=["'])[^\s\0"'][^\n\0"']{0,128}(?=["'])|[^\s\0"']+)""",
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(r"[$<{%\[]\W?[A-Za-z_]|[A-Za-z_.]{1,80}[(\[]|[*.…xX]{1,128}$")
_WORDED = re.compile(r"\D{0,64}[_\u0080-\uffff]\D{0,64}")  # "your_key_here" is left to the reader
_LONG_WORD = re.compile(r"(?<![\w/+.=?&%#@-])[A-Za-z\d_+/-]{24,64}+={0,2}+(?![\w/+=-]|\.\w)", re.ASCII)
_LONG_NUMBER = re.compile(r"(?<![\d+A-Za-z_/])(?<!\d[.-])\d(?:[ \u3000\u00a0.-]?\d){12,40}")
_CARD_GROUPS = re.compile(r"\d{4}(\D?)(?:\d{4}\1\d{4}\1\d{4}(?:\1\d{3})?|\d{6}\1\d{4,5})(?!\d)")
_CARD_GROUPS_SHORT = re.compile(r"\d{4}(\D)\d{4}\1\d{4}\1\d{4}(?!\d)")


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


def by_form(text: str) -> Iterator[Secret]:
    text = HIDDEN.sub(lambda mark: "\0" * len(mark[0]), text)
    for key in _SHAPED_KEY.finditer(text):
        yield Secret(*key.span(), "key")
    for command in _COMMAND_PASSWORD.finditer(text):
        value = command[group := command.lastindex or 0]
        if not (is_placeholder(value) or (group > 1 and _WORDED.fullmatch(value))):
            yield Secret(*command.span(group), "key" if command["key"] else "password")
    yield from (Secret(*word.span(), "key") for word in _LONG_WORD.finditer(text) if _is_random(word[0]))
    yield from _cards(text)


def is_placeholder(value: str) -> bool:
    """As in `$DB_PASS`, `<token>`, `getpass()` or `****`."""
    return bool(_PLACEHOLDER.match(value))


def _is_random(word: str) -> bool:
    """A hash or an id has letters of one case, so it is not taken for a key."""
    sorts = [(letter.isupper(), letter.isdecimal()) for letter in word if letter.isalnum()]
    return len(set(sorts)) == 3 and len(list(groupby(sorts))) > RANDOM * len(word)


def _cards(text: str) -> Iterator[Secret]:
    for number in _LONG_NUMBER.finditer(text):
        labelled = cue("<CARD>").search(text, max(number.start() - CARD_REACH, 0), number.end() + 20)
        grouped = (shape.match(text, number.start()) for shape in (_CARD_GROUPS, _CARD_GROUPS_SHORT))
        card = next((found for found in grouped if found and (labelled or _is_card_number(found[0]))), None)
        if card or (labelled and _is_card_number(number[0])):
            yield Secret(*(card or number).span(), "card number")


def _is_card_number(number: str) -> bool:
    digits = [int(digit) for digit in number if digit.isdecimal()]
    luhn = sum(digits[-1::-2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    return 2 <= digits[0] <= 6 and luhn % 10 == 0
