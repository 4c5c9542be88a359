"""CSV files, as spreadsheets save them and as they will open them."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from io import StringIO
from pathlib import Path
from unicodedata import normalize

Row = dict[str, str]
FORMULA = re.compile(r"\s*[=+\-@]")
TITLE_LINES = 10  # the most that may stand above the headers


def read_table(path: Path, is_header: Callable[[list[str]], bool], needs: str) -> list[list[str]]:
    """Return the headers and the rows that are not blank, all of one length."""
    try:
        text = normalize("NFC", path.read_bytes().decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text; save it as CSV UTF-8") from None
    readings = []
    for delimiter in ",;\t":
        try:
            lines = list(csv.reader(StringIO(text, newline=""), delimiter=delimiter))
        except csv.Error:
            continue
        lines = [[_from_text(cell.strip()) for cell in line] for line in lines]
        start = next((k for k, line in enumerate(lines[:TITLE_LINES]) if is_header(line)), None)
        if start is not None:
            readings.append([line for line in lines[start:] if any(line)])
    if not readings:
        raise ValueError(f"{path} has no row of headers with {needs}")
    lines = max(readings, key=lambda lines: len(lines[0]))
    width = max(map(len, lines))
    return [line + [""] * (width - len(line)) for line in lines]


def as_rows(path: Path, lines: list[list[str]], known: Iterable[str]) -> list[Row]:
    """Return rows by header. Those that are ``known`` are found in any case or decimal mark."""
    ours = {_bare(name): name for name in known}
    used = [k for k in range(len(lines[0])) if any(line[k] for line in lines)]
    names = [ours.get(_bare(lines[0][k]), lines[0][k] or f"column {k + 1}") for k in used]
    if len(set(names)) < len(names):
        raise ValueError(f"{path} has two columns called {max(names, key=names.count)!r}; keep one")
    return [dict(zip(names, (line[k] for k in used), strict=True)) for line in lines[1:]]


def as_csv(lines: Iterable[Sequence[str]], for_people: bool = True) -> bytes:
    """Write lines so that no spreadsheet runs a cell, and Excel knows that they are UTF-8."""
    text = StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in line] for line in lines)
    is_plain = text.getvalue().isascii() or not for_people
    return text.getvalue().encode("utf-8" if is_plain else "utf-8-sig", errors="replace")


def header_of(question: str) -> str:
    """A spreadsheet would take the header 14.1 for a number or a date."""
    return f"Q{question}" if question[0].isdigit() else question


def figure(mark: float | None) -> str:
    return "" if mark is None else f"{mark:.10g}"


def _bare(header: str) -> str:
    return re.sub(r"^q(?=\d)", "", header.casefold().replace(",", "."))


def _as_text(cell: str) -> str:
    return f"'{cell}" if FORMULA.match(cell) and not re.fullmatch(r"-[\d.]*", cell) else cell


def _from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell[1:]) else cell
