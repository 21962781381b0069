"""CSV as spreadsheets save it: any separator, with titles above the header and totals below."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from homebase.common.disk.encodings import decode
from homebase.common.errors import BadInput
from homebase.common.text import fold, one_line, shorten
from homebase.connectors.imports.report import MOST_ENTRIES, Report, too_many

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_MOST_COLUMNS = 1_000
_MOST_CELLS = 2_000_000
_TOTAL = re.compile(
    r"(grand |sub ?)?totals?( items| value| cost| count| contacts)?( \d+)?|sum|summe|gesamt(summe)?|totaa?le?"
)
# How a cell is kept from becoming a number or a formula: ="007", or '+1 555 0100.
_KEPT_AS_TEXT = re.compile(r"""^="(.*)"$|^'([=+@-].*)""")


@dataclass(frozen=True)
class Columns:
    """The columns that an import reads."""

    patterns: Mapping[str, str]  # what each field's heading looks like, as `words` gives it
    naming: frozenset[str]  # a header has at least one of these fields
    example: str

    def field_of(self, heading: str) -> str | None:
        for said in (words(heading), words(re.sub(r"\(.*\)|\[.*\]", "", heading))):  # "Price (USD)"
            for name, pattern in self.patterns.items():
                if re.fullmatch(pattern, said):
                    return name
        return None


@dataclass(frozen=True)
class Cell:
    field: str
    heading: str
    text: str


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[Cell, ...]  # those under a known heading, filled or not

    def first(self, field: str) -> str:
        return next((cell.text for cell in self.cells if cell.field == field and cell.text), "")


def words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


def read_sheet(data: bytes, columns: Columns, report: Report) -> list[Row]:
    """The rows under the header. Those that cannot be entries go into `report`."""
    text = decode(data, report.source)
    if sum(map(text.count, _SEPARATORS)) > _MOST_CELLS:
        raise too_many(report.source, f"{_MOST_CELLS:,} cells")
    separator, header_line, header = _find_header(text, columns, report.source)
    fields, headings = [columns.field_of(cell) for cell in header], list(map(words, header))
    records = _records(text, separator, report.source, after=header_line)
    rows = []
    for count, (line, cells) in enumerate(records, start=1):
        if count > MOST_ENTRIES:
            raise too_many(report.source, f"{MOST_ENTRIES:,} rows")
        label = next(filter(None, cells))
        if _TOTAL.fullmatch(words(label)):
            report.skip(line, f"“{shorten(label)}” is a total")
        elif any(cells[len(header) :]):
            report.skip(line, f"it has more cells than the header; quote any value that holds “{separator}”")
        elif cells != header:  # two exports, one pasted under the other
            filled = zip(fields, headings, cells + [""] * len(header), strict=False)
            rows.append(Row(line, tuple(Cell(name, head, cell) for name, head, cell in filled if name)))
    return rows


def _find_header(text: str, columns: Columns, source: str) -> tuple[str, int, list[str]]:
    """The separator, line and cells of the row near the top that has the most known headings."""
    best, most = None, (0, 0)
    for separator in _SEPARATORS:
        with suppress(BadInput):  # it was the wrong separator, or the fault lies below the header
            for line, cells in islice(_records(text, separator, source, strict=False), _ROWS_ABOVE_HEADER):
                known = {columns.field_of(cell[:100]) for cell in cells[:_MOST_COLUMNS]} - {None}
                if known & columns.naming and (len(known), -line) > most:
                    best, most = (separator, line, cells[:_MOST_COLUMNS]), (len(known), -line)
    if best is None:
        raise BadInput(f"{source} has no header that I know. Start it with a row like: {columns.example}")
    return best


def _records(
    text: str, separator: str, source: str, *, after: int = 0, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Each row below line `after` that holds anything, with the line on which it starts."""
    lines = islice(io.StringIO(text, newline=None), after, None)
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), after + 1
    try:
        for record in reader:
            if "".join(record).strip() and any(cells := list(map(_plain, record))):
                yield line, cells
            line = after + reader.line_num + 1
    except csv.Error:
        raise BadInput(
            f"{source}, line {line}: a quotation mark is out of place or never closed, or a cell is over "
            f"{csv.field_size_limit():,} characters. Correct it and try again."
        ) from None


def _plain(cell: str) -> str:
    return cell and _KEPT_AS_TEXT.sub(r"\1\2", one_line(cell))
