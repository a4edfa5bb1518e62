"""A learner's own pairs, as people and spreadsheets save them."""

import csv
import re
from typing import NamedTuple

from ..files import split_lines
from ..messages import InputError
from .tasks import Pair, Task

MAX_TEXT, MAX_ROWS, MAX_LENGTH, MAX_CHARACTERS, MIN_INPUTS = 2**20, 5000, 40, 2000, 5
MAX_UNSEEN = 100
SEPARATORS = "\t;,，|"
TITLE_ROWS = 5
EMPTY_ROW = re.compile(r'[\s",]*|[\s";]*')
OUTPUT_NAME = re.compile(r"(output|target|tgt|answer)s?([ _]?text)?|输出|译文|目标|答案", re.IGNORECASE)
COLUMN_NAME = re.compile(
    rf"{OUTPUT_NAME.pattern}|(input|source|src|question)s?([ _]?text)?|in|out|from|to|english|chinese|en|zh"
    r"|输入|原文|问题|英文|中文|英语|汉语",
    re.IGNORECASE,
)


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    pairs: list[Pair]
    header_line: int
    """The line taken for column names, or 0. Nothing up to it is a pair."""


def _cells(line: str, separator: str) -> list[str]:
    """A spreadsheet quotes whole cells. Quotation marks in any other place were typed, and belong to the text."""
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return line.split(separator)


def _rows(lines: list[tuple[int, str]], separator: str) -> list[Row]:
    """The rows that hold anything, without their empty cells."""
    rows = [Row(number, list(filter(None, map(str.strip, _cells(line, separator))))) for number, line in lines]
    return [row for row in rows if row.cells]


def _fit(rows: list[Row]) -> tuple[int, int]:
    return sum(len(row.cells) == 2 for row in rows), sum(len(row.cells) > 2 for row in rows)


def _pair(row: Row) -> Pair:
    cells = row.cells
    if any(cell.startswith('"') and cell.count('"') % 2 for cell in cells):
        raise InputError("training.errors.open_quote", line=row.line)
    if len(cells) != 2:
        raise InputError(f"training.errors.{'one_cell' if len(cells) < 2 else 'many_cells'}", line=row.line)
    if (length := max(map(len, cells))) > MAX_LENGTH:
        raise InputError("training.errors.long_cell", line=row.line, length=length, limit=MAX_LENGTH)
    return cells[0], cells[1]


def _header_line(rows: list[Row]) -> int:
    """Column names are known by their words, and only titles may stand above them."""
    for line, cells in rows[:TITLE_ROWS]:
        if len(cells) > 1:
            return line if all(map(COLUMN_NAME.fullmatch, cells)) else 0
    return 0


def read_pairs(text: str, header: bool | None = None) -> Table:
    """`header` says whether the first row names the columns; by default its words decide."""
    if len(text) > MAX_TEXT:
        raise InputError("training.errors.too_large", limit=MAX_TEXT)
    text = re.sub(r'\A"?sep=.[";,]*(?=[\r\n])', "", text.removeprefix("\ufeff"))  # Excel's hint about the separator.
    lines = [(number, line) for number, line in enumerate(split_lines(text), 1) if not EMPTY_ROW.fullmatch(line)]
    if len(lines) > MAX_ROWS + TITLE_ROWS:
        raise InputError("training.errors.many_rows", count=len(lines), limit=MAX_ROWS)
    # Sentences hold commas but not tabs, so tabs between the texts settle the matter.
    tabbed = 2 * sum("\t" in line.strip() for _, line in lines) > len(lines)
    readings = (_rows(lines, separator) for separator in ("\t" if tabbed else SEPARATORS))
    rows = max(readings, key=_fit)
    header_line = 0 if header is False else _header_line(rows) or (rows[0].line if header and rows else 0)
    output_first = any(row.line == header_line and OUTPUT_NAME.fullmatch(row.cells[0]) for row in rows)
    rows = [Row(line, cells[::-1] if output_first else cells) for line, cells in rows if line > header_line]
    if len(rows) > MAX_ROWS:
        raise InputError("training.errors.many_rows", count=len(rows), limit=MAX_ROWS)
    return Table([_pair(row) for row in rows], header_line)


def own_task(pairs: list[Pair]) -> Task:
    """A tenth of the inputs is held out."""
    if (inputs := len({source for source, _ in pairs})) < MIN_INPUTS:
        raise InputError("training.errors.few_rows", count=inputs, least=MIN_INPUTS)
    if (characters := len(set("".join(source + target for source, target in pairs)))) > MAX_CHARACTERS:
        raise InputError("training.errors.many_characters", count=characters, limit=MAX_CHARACTERS)
    return Task("own", pairs, unseen=min(MAX_UNSEEN, max(1, inputs // 10)))
