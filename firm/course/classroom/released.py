"""The notebook that was handed out, and how a student's differs from it."""

import re
from pathlib import Path

from firm.course.classroom.course import Assignment
from firm.course.questions.blanks import cell_id
from firm.course.questions.reading import Cell, NotANotebook, Notebook, parts_checked, read_notebook

HIDDEN = re.compile("### BEGIN HIDDEN.*?END HIDDEN TESTS", re.DOTALL)  # only the key has these
EXERCISE = re.compile(r"^##+ Exercise ", re.MULTILINE)


class WrongAssignment(NotANotebook):
    """A sound notebook, with other questions or other numbers."""


class Released:
    def __init__(self, folder: Path) -> None:
        self.assignment = Assignment.load(folder)
        self.name, path = self.assignment.name, self.assignment.notebook(folder, "release")
        if not path.exists():
            raise ValueError(f"{path} is missing; run firm assign again, with the same options")
        self.notebook = read_notebook(path.read_bytes())
        self.parts = {p.id: (q, p) for q, parts in self.assignment.parts.items() for p in parts}
        cells = self.notebook.cells
        self._names = {_words(c.source): c.name for c in cells if not c.name.endswith("-written")}
        self._lines = {line.strip() for cell in cells for line in cell.source.splitlines()}
        self._handed = [cell for cell in cells if cell.name.endswith(("-setup", "-given"))]

    def read(self, content: bytes) -> Notebook:
        """Return a student's notebook, with our names back on cells that an editor has renamed."""
        notebook = read_notebook(content)
        if notebook.label and notebook.label.get("assignment") != self.assignment.fingerprint:
            what = "another class's numbers" if "assignment" in notebook.label else "a worksheet"
            raise WrongAssignment(f"wrong assignment: this is {what}")
        code = "\n".join(cell.source for cell in notebook.cells if cell.kind == "code")
        if not any(re.search(rf"\b{part.name}\b", code) for _, part in self.parts.values()):
            raise WrongAssignment("wrong assignment: the notebook has none of its questions")
        ours = [
            _words(c.source) in self._names for c in notebook.cells if EXERCISE.search(c.source)
        ]
        if not notebook.label and 2 * sum(ours) < len(ours):
            raise WrongAssignment("wrong assignment: it has other questions, or other numbers")
        named = [c._replace(name=self._names.get(_words(c.source), c.name)) for c in notebook.cells]
        return notebook._replace(cells=named)

    def original_of(self, cell: Cell) -> str:
        """Return the code that we handed out in this cell, whatever has been added to it."""
        own = set(cell.source.splitlines())
        found = [c for c in self._handed if c.name == cell.name or own >= {*c.source.splitlines()}]
        return found[0].source if found and found[0].source != cell.source else ""

    def own_lines(self, notebook: Notebook) -> list[str]:
        """Return the lines that a student wrote."""
        texts = [HIDDEN.sub("", cell.source) for cell in notebook.cells]
        lines = [line.strip() for text in texts for line in text.splitlines()]
        return [line for line in lines if line and line not in self._lines]

    def changes(self, notebook: Notebook) -> list[str]:
        """Say what was done to the check cells and the kernel. Neither changes a mark."""
        ours, own = _check_cells(self.notebook), _check_cells(notebook)
        kept = [name for name in ours if name in own]
        found = {
            "check cells deleted": len(kept) < len(ours),
            "check cells edited": any(own[name][0] != ours[name][0] for name in kept),
            "check cells reordered": any(own[name][1] > ours[name][1] for name in kept)
            or kept != [name for name in own if name in kept],
            f"saved for kernel {notebook.kernel[:40]!r}": notebook.kernel not in ("", "python3"),
        }
        return [what for what, happened in found.items() if happened]


def _words(text: str) -> str:
    return " ".join(text.split())


def _check_cells(notebook: Notebook) -> dict[str, tuple[str, bool]]:
    """Return each check cell's words, and whether it stands before its answer."""
    place = {cell.name: k for k, cell in reversed([*enumerate(notebook.cells)])}
    return {
        part: (_words(HIDDEN.sub("", cell.source)), k < place.get(cell_id(part, "answer"), 0))
        for k, cell in enumerate(notebook.cells)
        for part in parts_checked(cell)
    }
