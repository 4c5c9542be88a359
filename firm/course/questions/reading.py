"""Read a notebook's cells, and see what they hold, without running any."""

import json
import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from firm.course.questions import bank

LARGEST = 100_000_000  # bytes
CHECK_CALL = re.compile(r"""\b(?:check|preview)\(\s*["']([^"'\n]+)["']""")


class NotANotebook(ValueError):
    """A file that cannot be marked at all. The message says why."""


class Cell(NamedTuple):
    kind: str
    source: str
    name: str  # nbgrader's grade_id, or else the cell's own id


class Notebook(NamedTuple):
    cells: list[Cell]
    label: dict[str, Any]  # what a worksheet's metadata says that it holds
    kernel: str


def open_notebook(path: Path) -> Notebook:
    with path.open("rb") as file:
        return read_notebook(file.read(LARGEST + 1))


def read_notebook(content: bytes) -> Notebook:
    """Take the cells from a notebook, even one that Jupyter's own validation would refuse."""
    if len(content) > LARGEST:
        raise NotANotebook(f"the file is larger than {LARGEST // 10**6} MB; clear its outputs")
    if not content.strip():
        raise NotANotebook("the file is empty")
    try:
        raw = json.loads(content)
        label = dict(raw.get("metadata", {}).get("firm", {}))
        kernel = str(raw.get("metadata", {}).get("kernelspec", {}).get("name", ""))
        return Notebook([_cell(cell) for cell in raw["cells"]], label, kernel)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        if isinstance(error, ValueError) and re.match(rb'.{0,3}\s*\{\s*"', content):
            raise NotANotebook("the notebook is truncated or damaged") from None
        raise NotANotebook("the file is not a Jupyter notebook") from None


def parts_checked(cell: Cell) -> list[str]:
    """Return the parts for which a cell is the check."""
    labels = [cell.name.removesuffix("-check")] if cell.name.endswith("-check") else []
    found = []
    for label in labels + CHECK_CALL.findall(cell.source if cell.kind == "code" else ""):
        with suppress(ValueError):
            found.append(bank.find(label)[2].id)
    return list(dict.fromkeys(found))


def parts_held(notebook: Notebook) -> list[str]:
    """Return the parts that a notebook asks. A set may have gained others since it was made."""
    words = {word for cell in notebook.cells for word in re.findall(r"\w+", cell.source)}
    listed = [
        k
        for k, (group, _, part) in bank.parts().items()
        if group.key == notebook.label.get("set") and part.name in words
    ]
    checked = [part for cell in notebook.cells for part in parts_checked(cell)]
    return list(dict.fromkeys(listed + checked))


def fingerprint(path: Path) -> str:
    """Return a code for what is written in a file. Running or saving it changes nothing."""
    try:
        texts = [cell.source for cell in open_notebook(path).cells if cell.source.strip()]
        content = json.dumps(texts).encode()
    except NotANotebook:
        content = path.read_bytes().replace(b"\r\n", b"\n")
    return sha256(content).hexdigest()[:16]


def _cell(raw: dict[str, Any]) -> Cell:
    name = raw.get("metadata", {}).get("nbgrader", {}).get("grade_id") or raw.get("id", "")
    source = "".join(raw.get("source") or "")
    for file, forms in (raw.get("attachments") or {}).items():  # pictures pasted into the cell
        for kind, data in forms.items():
            for link in {file, quote(file)}:
                source = source.replace(
                    f"(attachment:{link})", f"(data:{kind};base64,{''.join(data)})"
                )
    return Cell(raw["cell_type"], source, str(name))
