"""Run and mark every submission. Each result is saved at once, so a second run resumes."""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from joblib import cpu_count
from tqdm import tqdm

from firm._base.threads import threaded_map
from firm.course.classroom.course import Assignment, digest, load, save
from firm.course.classroom.owners import Student
from firm.course.classroom.submissions import File, find_submissions
from firm.course.questions.blanks import cell_id
from firm.course.questions.kernel import Kernel, Limits, call_in_kernel
from firm.course.questions.marking import run_and_mark
from firm.course.questions.reading import (
    NotANotebook,
    Notebook,
    parts_checked,
    read_notebook,
)
from firm.course.questions.verdicts import RIGHT

PASSED_ON = ["PYTHONPATH", "LD_LIBRARY_PATH", "SYSTEMROOT"]  # without these Python may not start
HIDDEN = re.compile("### BEGIN HIDDEN.*?END HIDDEN TESTS", re.DOTALL)  # only the key has these
MOST_FILES, MOST_PROBLEMS, LONGEST_ANSWER = 5, 4, 5000


@dataclass
class Result:
    """What the machine made of one student's work."""

    student: str  # as shown: unique in the class, and never changed
    id: str
    inputs: str = ""  # a digest of all that the marks depend on
    file: str = ""  # the one that counts
    versions: list[str] = field(default_factory=list)  # digests of the work that has counted
    verdicts: dict[str, list[str]] = field(default_factory=dict)  # status and message, by part
    written: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    @property
    def merit(self) -> tuple[int, int, int]:
        """What makes one of a student's files better than another."""
        right = sum(status == RIGHT for status, _ in self.verdicts.values())
        return right, sum(map(bool, self.written.values())), len(self.verdicts)


def saved_results(folder: Path) -> dict[Path, Result]:
    """Return the result of everyone who has been graded, by the file that holds it."""
    return {path: Result(**load(path)) for path in sorted((folder / "results").glob("*.json"))}


def file_stem(name: str, identity: object) -> str:
    """Return a name for someone's file that is safe on any system, and theirs alone."""
    return re.sub(r"\W+", "-", name).strip("-")[:40] + "-" + digest(identity)[:6]


def grade(folder: Path, paths: Sequence[Path], limits: Limits, jobs: int | None = None) -> int:
    """Mark the submissions that are new or have changed, and return how many students that was."""
    assignment, saved, stop = Assignment.load(folder), saved_results(folder), Event()
    taken = {result.student.casefold() for result in saved.values()}
    handed_in = find_submissions(paths, folder, assignment.name, taken)
    grader = _Grader(assignment, folder, paths, limits, stop)
    settings = [assignment.fingerprint, asdict(limits), version("signal-combination")]

    def one(path: Path, blank: Result, files: list[File]) -> bool:
        old, work = saved.get(path), _digest_of(files)
        inputs = digest([work, settings])
        if old and (old.inputs == inputs or work in old.versions[:-1]):
            return False  # the first download, graded again, must not undo late work
        versions = list(dict.fromkeys([*(old.versions if old else []), work]))
        result = _better(old, replace(grader.best_of(files, blank), versions=versions), files)
        save(path, asdict(result) | {"inputs": inputs})
        return True

    tasks = []
    for student, files in handed_in.items():
        identity = [student.name.casefold(), student.id]
        path = folder / "results" / f"{file_stem(identity[0], identity)}.json"
        shown = saved[path].student if path in saved else _unused_name(student, taken)
        tasks.append((path, Result(shown, student.id), files))
    with threaded_map(jobs or cpu_count()) as each:
        try:
            done = each(lambda task: one(*task), tasks)
            return sum(tqdm(done, "Grading", len(tasks), unit="student", mininterval=1))
        finally:
            stop.set()


def _digest_of(files: list[File]) -> str:
    contents = []
    for file in files:
        try:
            contents.append([file.name, sha256(file.read()).hexdigest()])
        except NotANotebook as error:
            contents.append([file.name, str(error)])
    return digest(contents)


def _better(old: Result | None, new: Result, files: list[File]) -> Result:
    """A file is replaced by one of the same name. Against any other, the better stands."""
    if old is None or old.file in [file.name for file in files] or new.merit >= old.merit:
        return new
    note = f"{new.file} earned less than the earlier {old.file}, which counts"
    return replace(old, problems=list(dict.fromkeys([note, *old.problems])))


def _unused_name(student: Student, taken: set[str]) -> str:
    name = student.name
    if name.casefold() in taken:
        name += f" ({student.id or 'no id'})"
    taken.add(name.casefold())
    return name


class _Grader:
    def __init__(
        self,
        assignment: Assignment,
        folder: Path,
        paths: Sequence[Path],
        limits: Limits,
        stop: Event,
    ) -> None:
        self.assignment, self.limits, self.stop = assignment, limits, stop
        self.hidden = [str(path.resolve()) for path in [folder, *paths]]
        self.parts = {p.id: (q, p) for q, parts in assignment.parts.items() for p in parts}
        released = read_notebook(assignment.notebook(folder, "release").read_bytes())
        self.checks = _check_cells(released)

    def best_of(self, files: list[File], blank: Result) -> Result:
        tried = [(self._mark(file, blank), file) for file in files[-MOST_FILES:]]
        best, file = max(reversed(tried), key=lambda pair: pair[0].merit)
        if len(files) > 1:
            best.problems.insert(0, f"{len(files)} files handed in; the best counts ({file.name})")
        return replace(best, file=file.name)

    def _mark(self, file: File, blank: Result) -> Result:
        try:
            notebook = read_notebook(file.read())
            self._require_this_assignment(notebook)
        except NotANotebook as error:
            return Result(blank.student, blank.id, problems=[str(error)])

        numbers = {k: self.assignment.numbers[question] for k, (question, _) in self.parts.items()}
        prelude = call_in_kernel("classroom.fence", "put_up", self.hidden)
        with (
            TemporaryDirectory(prefix="firm-", ignore_cleanup_errors=True) as scratch,
            Kernel(Path(scratch), self.limits, _environment(scratch), prelude, self.stop) as kernel,
        ):
            report = run_and_mark(kernel, notebook, numbers, trusted=False)
        problems = report.failures[:MOST_PROBLEMS]
        if more := len(report.failures) - len(problems):
            problems.append(f"and {more} more cells failed")
        return Result(
            blank.student,
            blank.id,
            verdicts={k: [v.status, v.message[:1000]] for k, v in report.verdicts.items()},
            written={k: text[:LONGEST_ANSWER] for k, text in report.written.items()},
            problems=problems + self._changes(notebook),
        )

    def _require_this_assignment(self, notebook: Notebook) -> None:
        code = "\n".join(cell.source for cell in notebook.cells if cell.kind == "code")
        if notebook.label and notebook.label.get("assignment") != self.assignment.fingerprint:
            what = "another class's numbers" if "assignment" in notebook.label else "a worksheet"
            raise NotANotebook(f"wrong assignment: this is {what}")
        if not any(re.search(rf"\b{part.name}\b", code) for _, part in self.parts.values()):
            raise NotANotebook("wrong assignment: the notebook has none of its questions")

    def _changes(self, notebook: Notebook) -> list[str]:
        """Say what was done to the check cells and the kernel. Neither changes a mark."""
        own = _check_cells(notebook)
        kept = [name for name in self.checks if name in own]
        found = {
            "check cells deleted": len(kept) < len(self.checks),
            "check cells edited": any(own[name][0] != self.checks[name][0] for name in kept),
            "check cells reordered": any(own[name][1] > self.checks[name][1] for name in kept)
            or kept != [name for name in own if name in kept],
            f"saved for kernel {notebook.kernel[:40]!r}": notebook.kernel not in ("", "python3"),
        }
        return [what for what, happened in found.items() if happened]


def _check_cells(notebook: Notebook) -> dict[str, tuple[list[str], bool]]:
    """Return each check cell's words, and whether it stands before its answer."""
    place = {cell.name: k for k, cell in reversed([*enumerate(notebook.cells)])}
    return {
        part: (HIDDEN.sub("", cell.source).split(), k < place.get(cell_id(part, "answer"), 0))
        for k, cell in enumerate(notebook.cells)
        for part in parts_checked(cell)
    }


def _environment(scratch: str) -> dict[str, str]:
    return (
        {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        | dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], scratch)
        | {"PATH": os.path.dirname(sys.executable), "PYTHONUTF8": "1"}
        | {"OMP_NUM_THREADS": "1", "JOBLIB_MULTIPROCESSING": "0"}  # the class fills the cores
    )
