"""Reads a table of people from a CSV or an .xlsx file, and writes it again with some cells changed."""

import codecs
import csv
import io
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any
from unicodedata import normalize
from zipfile import ZipFile

from ..support.errors import BadInput
from ..support.text import listing, shorten
from ..support.text_file import decode, read_bytes, replace_text

MOST_MEBIBYTES, MOST_MEBIBYTES_EXPANDED = 8, 64
MOST_ROWS, MOST_COLUMNS = 20_000, 1000
MOST_ROWS_ABOVE_THE_HEADER = 50
SEPARATORS = ",;\t|"

Row = tuple[int, list[str]]
"""The line on which a row begins, and its cells."""


@dataclass(frozen=True)
class Sheet:
    """`header` and `rows` have their spaces tidied, and `rows` are those below the header that are not empty."""

    path: Path
    header: list[str]
    header_line: int
    rows: list[Row]
    as_saved: list[Row]
    separator: str
    tab: str | None
    """Which of a workbook's sheets it is."""


def read_sheet(path: Path, is_header: Callable[[list[str]], bool], needs: str) -> Sheet:
    """Reads a table, by the first separator or the first sheet that gives a header. Raises BadInput."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise BadInput(f"{path}: a {path.suffix} file cannot be read; save it as .xlsx or as CSV UTF-8")
    data, widest = read_bytes(path, MOST_MEBIBYTES), list[str]()
    if _is_a_workbook(path):
        tabs = _workbook(path, data, values=True).worksheets
        readings = [(",", tab.title, _rows_of_tab(tab)) for tab in tabs if tab.sheet_state == "visible"]
    else:
        text = decode(data, path)
        readings = [(separator, None, _rows_of_csv(path, text, separator)) for separator in SEPARATORS]
    for separator, tab, rows in readings:
        above = []
        for line, cells in islice(rows, MOST_ROWS_ABOVE_THE_HEADER):
            above.append((line, cells))
            if is_header(header := _tidied(cells)):
                below = list(islice(rows, MOST_ROWS + 1))
                tidy = [(number, row) for number, each in below if any(row := _tidied(each)) and row != header]
                if len(below) > MOST_ROWS and any(below[-1][1]):
                    raise BadInput(f"{path}: it has more rows than the limit of {MOST_ROWS:,}")
                return Sheet(path, header, line, tidy, above + below, separator, tab)
            widest = max(widest, [*filter(None, header)], key=len)
    found = f"; its columns seem to be {shorten(listing(widest), 120)}" if widest else ""
    raise BadInput(f"{path}: {needs}{found}")


def write_column(sheet: Sheet, column: int, numbers: Mapping[int, float], output: Path) -> None:
    """Writes the sheet with these numbers in a column, by line. A CSV keeps its separator and its line endings."""
    data = read_bytes(sheet.path, MOST_MEBIBYTES)
    if _is_a_workbook(output):
        if not sheet.tab:
            raise BadInput(f"{output}: a CSV is written as a CSV, which is what the course sites import")
        workbook = _workbook(sheet.path, data, values=False)
        for line, number in numbers.items():
            workbook[sheet.tab].cell(line, column + 1).value = number
        workbook.save(output)
        return
    text = io.StringIO()
    writer = csv.writer(text, delimiter=sheet.separator, lineterminator="\r\n" if b"\r\n" in data else "\n")
    for line, cells in sheet.as_saved:
        if line in numbers:
            cells = [*(cells + [""] * column)[:column], f"{numbers[line]:.10g}", *cells[column + 1 :]]
        writer.writerow(cells)
    replace_text(output, ["\ufeff" if data.startswith(codecs.BOM_UTF8) else "", text.getvalue()])


def _tidied(cells: list[str]) -> list[str]:
    """The cells with their spaces tidied. A line break is kept, as it shows a quote that was never closed."""
    return [re.sub(r"[^\S\r\n]+", " ", normalize("NFC", cell)).strip() for cell in cells]


def _rows_of_csv(path: Path, text: str, separator: str) -> Iterator[Row]:
    # Only a typed list has a space between a separator and a quote. Elsewhere, spaces belong to their cell.
    is_spaced = bool(re.search(f'(?m)^[^"\n]*[{separator}] +"', text))
    reader, line = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=is_spaced), 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f"{path}:{line}: {error}; is a quote left open?") from None


def _is_a_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _workbook(path: Path, data: bytes, values: bool) -> Any:
    """Opens an .xlsx file. With `values`, a formula's cell holds its result."""
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()) <= MOST_MEBIBYTES_EXPANDED << 20:
            with warnings.catch_warnings(action="ignore"):
                return load_workbook(io.BytesIO(data), data_only=values)
    except Exception:  # A damaged file raises whatever the zip or XML reader does.
        raise BadInput(f"{path}: it cannot be read as an .xlsx file; save it again, with no password") from None
    raise BadInput(f"{path}: once it is expanded, it is larger than the limit of {MOST_MEBIBYTES_EXPANDED} MiB")


def _rows_of_tab(tab: Any) -> Iterator[Row]:
    for line, cells in enumerate(tab.iter_rows(max_col=min(tab.max_column, MOST_COLUMNS)), start=1):
        yield line, [_text_of(cell) for cell in cells]


def _text_of(cell: Any) -> str:
    if isinstance(cell.value, datetime):
        has_a_time = "h" in cell.number_format.lower() or cell.value.time() != datetime.min.time()
        return f"{cell.value:%Y-%m-%d %H:%M:%S}" if has_a_time else f"{cell.value:%Y-%m-%d}"
    return "" if cell.value is None else str(cell.value)
