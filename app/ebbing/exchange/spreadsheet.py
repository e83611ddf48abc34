"""Facts as CSV, in and out."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain
from typing import Any

from ebbing.errors import InputError
from ebbing.exchange.fields import columns, named_fact, picked
from ebbing.exchange.items import Broken, ListedFact, RecordError
from ebbing.exchange.times import AmbiguousDateError, is_day_first, read_time
from ebbing.memory.display import printable
from ebbing.memory.records import Memory

NAME = "CSV"
HEADER = ("id", "text", "topics", "state", "pinned", "strength", "retention", "said_at", "expires_at")
TITLE_ROWS = 20  # how far down the header may be

_DELIMITERS = "\t,;|"  # the first wins a tie
# Spreadsheets skip leading space, and the Japanese ones take full-width signs too.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")

Row = tuple[int, list[str]]  # its first line's number, and its cells


def csv_lines(facts: Iterable[Memory], at: datetime) -> Iterator[str]:
    yield "\ufeff" + _line(HEADER)  # without a BOM, Excel reads it in the system's code page
    for fact in facts:
        times = (
            time.isoformat(timespec="seconds") if time else "" for time in (fact.said_at, fact.expires_at)
        )
        numbers = (f"{fact.strength:g}", f"{fact.retention(at):.3f}")
        pinned = "yes" if fact.pinned else "no"
        yield _line([fact.id, fact.text, ", ".join(fact.topics), fact.state(at), pinned, *numbers, *times])


def read_csv(text: str, name: str) -> Iterator[ListedFact | Broken]:
    lines = text.split("\n")
    if hint := re.fullmatch(r'"?sep=(.)"?\W*', lines[0]):
        lines[0] = ""
    delimiter = hint[1] if hint else _delimiter(lines)
    rows = list(_rows(lines, delimiter, name))
    header = _header(rows)
    if header is None and delimiter in ",;" and _is_prose(rows, lines, delimiter):
        rows = [_one_cell(row, lines) for row in rows]
    elif header is not None and len(rows[header][1]) == 1:
        rows[header + 1 :] = [_one_cell(row, lines) for row in rows[header + 1 :]]
    yield from read_table(rows, name)


def has_header(head: str) -> bool:
    """Whether a file of no known suffix starts like a table."""
    lines = head.split("\n", TITLE_ROWS)[:TITLE_ROWS]
    cells = [re.split("[,;\t]", line) for line in lines]
    return any(len(found := columns(row)) > 1 and "text" in found for row in cells)


def read_table(rows: Sequence[Row], name: str) -> Iterator[ListedFact | Broken]:
    header = _header(rows)
    body = rows if header is None else rows[header + 1 :]
    names = [] if header is None else rows[header][1]
    places = columns(names)
    if "text" not in places:
        places, body = _guessed_columns(rows, name)
    body = [(line, cells) for line, cells in body if cells != names and not _is_name(cells)]
    values = [picked(places, cells) for _, cells in body]
    day_first = is_day_first(str(row.get(field)) for row in values for field in ("at", "expires_at"))
    for (line, cells), row in zip(body, values, strict=True):
        try:
            if names and any(cell.strip() for cell in cells[len(names) :]):
                raise RecordError("it has more cells than the header; put text with commas in quotes")
            if fact := named_fact(row | {"text": _unguarded(row["text"])}, day_first=day_first):
                yield fact
        except AmbiguousDateError as error:
            raise InputError(f"{name}, line {line}: {error}. Nothing was imported.") from None
        except RecordError as error:
            yield Broken(f"line {line}", str(error))


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    # Every cell is quoted, or a program that splits at semicolons would find a formula inside one.
    guarded = (f"'{cell}" if _FORMULA.match(cell) else cell for cell in map(printable, cells))
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(guarded)
    return line.getvalue()


def _unguarded(cell: Any) -> Any:
    return cell[1:] if cell and cell.startswith("'") and _FORMULA.match(cell) else cell


def _rows(lines: Iterable[str], delimiter: str, name: str) -> Iterator[Row]:
    """The rows that hold something."""
    end = "\uffff"  # stays inside the last cell if a quote was left open
    reader = csv.reader(
        (f"{line}\n" for line in chain(lines, [end])), delimiter=delimiter, skipinitialspace=True
    )
    first = 1
    try:
        for cells in reader:
            if cells and cells != [end] and cells[-1].endswith(f"{end}\n"):
                raise csv.Error
            if cells != [end] and any(cell.strip() for cell in cells):
                yield first, cells
            first = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{name}, line {first}: a quote is never closed, or a cell is far too long."
        ) from None


def _delimiter(lines: Sequence[str]) -> str:
    """The one that shows a header, or else the one that splits the most lines alike."""

    def merit(delimiter: str) -> tuple[int, float]:
        reader = csv.reader(lines[:200], delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(0, cells) for cells in reader if any(cells)]
        except csv.Error:
            return 0, 0
        header = _header(rows)
        if header is not None:
            return len(columns(rows[header][1])), len(rows[header][1])
        widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
        alike = max(widths.values(), default=0) / max(len(rows), 1)
        return 0, alike if alike > 0.6 else 0

    return max(_DELIMITERS, key=merit)


def _header(rows: Sequence[Row]) -> int | None:
    """The row that names the most fields, the text among them. A title or a stray cell may name one too."""
    merits = {}
    for number, (_, cells) in enumerate(rows[:TITLE_ROWS]):
        fields = columns(cells)
        is_plausible = len(fields) > 1 or (number <= 3 and all(cell.count(" ") < 3 for cell in cells))
        if "text" in fields and is_plausible:
            merits[number] = (len(fields), sum(map(bool, cells)))
    return max(merits, key=merits.__getitem__, default=None)


def _is_name(cells: list[str]) -> bool:
    return len(cells) == 1 and "text" in columns(cells)


def _is_prose(rows: Sequence[Row], lines: Sequence[str], mark: str) -> bool:
    """Commas followed by a space, or in only some lines, are punctuation."""
    split = [lines[line - 1] for line, cells in rows if len(cells) > 1]
    return len(split) <= 0.6 * len(rows) or not any(re.search(f"{mark}(?! )", line) for line in split)


def _one_cell(row: Row, lines: Sequence[str]) -> Row:
    line, cells = row
    return row if len(cells) == 1 else (line, cells[:1] if not any(cells[1:]) else [lines[line - 1]])


def _guessed_columns(rows: Sequence[Row], name: str) -> tuple[dict[str, list[int]], Sequence[Row]]:
    """With no name for the text, it is the wordiest column, and a column of dates says when."""
    if not rows:
        return {}, rows
    sample = [cells for _, cells in rows[:200]]
    named = columns(sample[0])
    others = {field: places for field, places in named.items() if field != "text"}
    letters: Counter[int] = Counter()
    dates: Counter[int] = Counter()
    for place, cell in (pair for cells in sample for pair in enumerate(cells)):
        if _is_date(cell):
            dates[place] += 1
        elif not any(place in places for places in others.values()):
            letters[place] += sum(map(str.isalpha, cell)) + 2 * cell.strip().count(" ")
    if not letters.total():
        raise InputError(f"{name} has no column of facts. Give that column the header `text`.")
    text = [max(letters, key=letters.__getitem__)]
    dated = [place for place, count in dates.most_common(1) if count >= len(sample) / 2]
    numbered = [any(cell.strip().isdigit() or _is_date(cell) for cell in cells) for cells in sample]
    heads_numbers = len(sample[0]) > 1 and not numbered[0] and sum(numbered) >= len(sample) / 2
    is_header = others or named.get("text") == text or heads_numbers
    return {"text": text, "at": dated} | others, rows[1:] if is_header else rows


def _is_date(cell: str) -> bool:
    try:
        return bool(
            re.search(r"\d\W?\D\W?\d+\D+\d", cell) and len(cell) < 40 and read_time(cell, day_first=True)
        )
    except RecordError:
        return False
