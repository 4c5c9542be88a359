"""Run and mark one notebook, in a process and a folder of its own."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

from firm.course.classroom.course import digest
from firm.course.classroom.released import Released
from firm.course.questions.kernel import Kernel, Limits, call_in_kernel
from firm.course.questions.marking import run_and_mark
from firm.course.questions.model import Part
from firm.course.questions.reading import NotANotebook, Notebook
from firm.course.questions.verdicts import RIGHT

PASSED_ON = ["PYTHONPATH", "LD_LIBRARY_PATH", "SYSTEMROOT"]  # without these Python may not start
PICTURE = re.compile(r"!\[[^\]]*\]\((data:image/(?:png|jpeg|gif|webp);base64,[\w+/=\s]+)\)")
LIMITS = (20.0, 2000)  # seconds for a cell, and megabytes
MOST_PROBLEMS, LONGEST_ANSWER = 4, 5000


@dataclass
class Result:
    """What the machine made of one file. The dictionaries are by part."""

    verdicts: dict[str, list[str]] = field(default_factory=dict)  # status and message
    given: dict[str, Any] = field(default_factory=dict)  # numbers, text, or a function's code
    written: dict[str, str] = field(default_factory=dict)
    pictures: dict[str, list[str]] = field(default_factory=dict)  # in those, as data addresses
    problems: list[str] = field(default_factory=list)
    own_work: str = ""  # a digest of the lines that the student wrote
    own_length: int = 0

    @property
    def merit(self) -> tuple[int, int, int]:
        """What makes one of a student's files better than another."""
        right = sum(status == RIGHT for status, _ in self.verdicts.values())
        return len(self.verdicts) > 0, right, sum(map(bool, self.written.values()))

    def is_right(self, part_id: str) -> bool:
        return self.verdicts.get(part_id, [""])[0] == RIGHT

    def marks(self, parts: Mapping[str, Sequence[Part]]) -> dict[str, int]:
        """Return how many parts of each question are right, and their total as the ``score``."""
        right = {q: sum(self.is_right(part.id) for part in own) for q, own in parts.items()}
        return right | {"score": sum(right.values())}


def mark_file(
    content: bytes,
    released: Released,
    limits: Sequence[float],
    hidden: Sequence[Path],
    stop: Event | None = None,
) -> Result:
    """Mark a notebook within ``limits`` of seconds and megabytes. It cannot read the ``hidden``."""
    try:
        notebook = released.read(content)
    except NotANotebook as error:
        return Result(problems=[str(error)])
    numbers = {k: released.assignment.numbers[q] for k, (q, _) in released.parts.items()}
    prelude = call_in_kernel("classroom.fence", "put_up", [str(path.resolve()) for path in hidden])
    within = Limits(limits[0], limits[1], 6 * limits[0])
    with (
        TemporaryDirectory(prefix="firm-", ignore_cleanup_errors=True) as scratch,
        Kernel(Path(scratch), within, _environment(scratch), prelude, stop) as kernel,
    ):
        report = run_and_mark(kernel, notebook, numbers, False, released.original_of)
    problems = report.failures[:MOST_PROBLEMS]
    if more := len(report.failures) - len(problems):
        problems.append(f"and {more} more cells failed")
    given = {
        k: _code_of(part.name, notebook) if part.kind == "function" else report.verdicts[k].given
        for k, (_, part) in released.parts.items()
    }
    own = " ".join(" ".join(released.own_lines(notebook)).split())
    return Result(
        {k: [v.status, v.message[:1000]] for k, v in report.verdicts.items()},
        given,
        {k: PICTURE.sub("[picture]", text)[:LONGEST_ANSWER] for k, text in report.written.items()},
        {k: PICTURE.findall(text) for k, text in report.written.items() if PICTURE.search(text)},
        problems + released.changes(notebook),
        digest(own),
        len(own),
    )


def _code_of(function: str, notebook: Notebook) -> str:
    defines = re.compile(rf"^(def {function}\b|{function}\s*=)", re.MULTILINE)
    cells = [cell.source for cell in notebook.cells if cell.kind == "code"]
    return next(filter(defines.search, reversed(cells)), "")[:LONGEST_ANSWER]


def _environment(scratch: str) -> dict[str, str]:
    return (
        {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        | dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], scratch)
        | {"PATH": os.path.dirname(sys.executable), "PYTHONUTF8": "1"}
        | {"OMP_NUM_THREADS": "1", "JOBLIB_MULTIPROCESSING": "0"}  # the class fills the cores
    )
