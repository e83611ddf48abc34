"""Facts as CSV, in and out."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain

from ebbing.errors import InputError
from ebbing.exchange import context
from ebbing.exchange.fields import columns, picked, row_fact
from ebbing.exchange.items import Broken, Listed, ListedFact, RecordError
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


def read_csv(text: str, name: str) -> Iterator[Listed]:
    lines = text.split("\n")
    if hint := re.fullmatch(r'"?sep=(.)"?\W*', lines[0]):
        lines[0] = ""
    delimiter = hint[1] if hint else _delimiter(lines)
    rows = list(_rows(lines, delimiter, name))
    header = _header(rows)
    if header is None and delimiter in ",;" and _is_prose(rows, lines, delimiter):
        if _is_spaced_table(rows):
            for line, item in read_table(rows, name, is_headed=True):
                yield replace(item, bare=(lines[line - 1],)) if isinstance(item, ListedFact) else item
            return
        rows = [_one_cell(row, lines) for row in rows]
    elif header is not None and len(rows[header][1]) == 1:
        rows[header + 1 :] = [_one_cell(row, lines) for row in rows[header + 1 :]]
    yield from (item for _, item in read_table(rows, name))


def has_header(head: str) -> bool:
    """Whether a file of no known suffix starts like a table."""
    lines = head.split("\n", TITLE_ROWS)[:TITLE_ROWS]
    cells = [re.split("[,;\t]", line) for line in lines]
    return any(len(found := columns(row)) > 1 and "text" in found for row in cells)


def read_table(rows: Sequence[Row], name: str, *, is_headed: bool = False) -> Iterator[tuple[int, Listed]]:
    """Each row's line and fact. `is_headed` says that the first row is the header, whatever it holds."""
    header = _header(rows[:1] if is_headed else rows)
    if header is None:
        names, places, body = _guessed_columns(rows, name, is_headed)
    else:
        names, body = rows[header][1], rows[header + 1 :]
        places = columns(names)
    body = [(line, cells) for line, cells in body if cells != names and not _is_name(cells)]
    dated = (picked(places, cells) for _, cells in body)
    day_first = is_day_first(str(row.get(field)) for row in dated for field in ("at", "expires_at"))
    labels = [] if context.are_pairs(names) else names
    for line, cells in body:
        try:
            if names and any(cell.strip() for cell in cells[len(names) :]):
                raise RecordError("it has more cells than the header; put text with commas in quotes")
            if labels != names and sum(bool(cell.strip()) for cell in cells) < 2:
                raise RecordError("it has no value")
            if fact := row_fact(labels, list(map(_unguarded, cells)), places, day_first):
                yield line, fact
        except AmbiguousDateError as error:
            raise InputError(f"{name}, line {line}: {error}. Nothing was imported.") from None
        except RecordError as error:
            yield line, Broken(f"line {line}", str(error))


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    # Every cell is quoted, or a program that splits at semicolons would find a formula inside one.
    guarded = (f"'{cell}" if _FORMULA.match(cell) else cell for cell in map(printable, cells))
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(guarded)
    return line.getvalue()


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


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
    merits: dict[int, tuple[int, int]] = {}
    for number, (_, cells) in enumerate(rows[:TITLE_ROWS]):
        fields = columns(cells)
        if not merits and "text" not in fields and context.are_pairs(cells):
            break  # a row below it may well be called "Notes"
        is_plausible = len(fields) > 1 or (number <= 3 and all(cell.count(" ") < 3 for cell in cells))
        if "text" in fields and is_plausible:
            merits[number] = (len(fields), sum(map(bool, cells)))
    return max(merits, key=merits.__getitem__, default=None)


def _is_name(cells: list[str]) -> bool:
    return len(cells) == 1 and "text" in columns(cells)


def _is_prose(rows: Sequence[Row], lines: Sequence[str], mark: str) -> bool:
    """Whether the commas are punctuation: they are followed by a space, or only some lines have them."""
    split = [lines[line - 1] for line, cells in rows if len(cells) > 1]
    return len(split) <= 0.6 * len(rows) or not any(re.search(f"{mark}(?! )", line) for line in split)


def _is_spaced_table(rows: Sequence[Row]) -> bool:
    """Such as "name, allergy" over "Ines, sesame". The first release kept each of its lines whole."""
    sample = [cells for _, cells in rows[:200]]
    is_even = len({len(cells) for cells in sample}) == 1
    return is_even and any(map(context.is_column_name, sample[0])) and _starts_with_header(sample)


def _one_cell(row: Row, lines: Sequence[str]) -> Row:
    line, cells = row
    return row if len(cells) == 1 else (line, cells[:1] if not any(cells[1:]) else [lines[line - 1]])


def _guessed_columns(
    rows: Sequence[Row], name: str, is_headed: bool
) -> tuple[list[str], dict[str, list[int]], Sequence[Row]]:
    """The header if there is one, the fields' places, and the other rows.

    With no name for the text, it is the wordiest column, and a column of dates says when.
    """
    if not is_headed:
        rows = _below_titles(rows)
    if not rows:
        return [], {}, rows
    sample = [cells for _, cells in rows[:200]]
    others = {field: places for field, places in columns(sample[0]).items() if field != "text"}
    letters: Counter[int] = Counter()
    dates: Counter[int] = Counter()
    for place, cell in (pair for cells in sample for pair in enumerate(cells)):
        if _is_date(cell):
            dates[place] += 1
        elif not any(place in places for places in others.values()):
            letters[place] += sum(map(str.isalpha, cell)) + 2 * cell.strip().count(" ")
    if not letters.total():
        raise InputError(f"{name} has no column of facts. Give that column the header `text`.")
    text = max(letters, key=letters.__getitem__)
    # Beside a name, a date is more likely a birthday than the day that it was written down.
    are_sentences = sum(not context.is_fragment("".join(cells[text : text + 1])) for cells in sample)
    dated = [place for place, count in dates.most_common(1) if min(count, are_sentences) >= len(sample) / 2]
    places = {"text": [text], "at": dated} | others
    if is_headed or others or _starts_with_header(sample):
        return sample[0], places, rows[1:]
    if all(cells[0].strip().isdigit() for cells in sample) and len(sample[0]) > 1:
        places["id"] = [0]
    return [], places, rows


def _below_titles(rows: Sequence[Row]) -> Sequence[Row]:
    is_wide = [sum(bool(cell.strip()) for cell in cells) > 1 for _, cells in rows[:200]]
    start = is_wide.index(True) if sum(is_wide) > len(is_wide) / 2 else 0
    has_titles = start and _starts_with_header([cells for _, cells in rows[start : start + 200]])
    return rows[start:] if has_titles else rows


def _starts_with_header(sample: Sequence[list[str]]) -> bool:
    """Whether the first row names the columns: by its words, or by looking unlike every row below it."""
    first, *below = ([cell.strip() for cell in cells] for cells in sample)
    numbered = [any(cell.isdigit() or _is_date(cell) for cell in cells) for cells in (first, *below)]
    if len(first) < 2 or numbered[0]:
        return False
    if context.are_pairs(first) or all(map(context.is_column_name, first)):
        return True
    if not below or (len(first) == 2 and any(context.is_column_name(cells[0]) for cells in below)):
        return False  # a name and its value on each row
    is_corner_empty = not first[0] and all(first[1:]) and all(cells[0] for cells in below)
    if is_corner_empty or sum(numbered) >= len(sample) / 2:
        return True
    capitals = [[cell[:1].isupper() for cell in cells] for cells in (first, *below)]
    is_unlike = len(set(capitals[0])) == 1 and capitals[0] not in capitals[1:]
    return all(map(context.is_fragment, first)) and (is_unlike or any(map(context.is_column_name, first)))


def _is_date(cell: str) -> bool:
    try:
        return bool(
            re.search(r"\d\W?\D\W?\d+\D+\d", cell) and len(cell) < 40 and read_time(cell, day_first=True)
        )
    except RecordError:
        return False
