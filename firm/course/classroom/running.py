"""One run of ``firm grade``: read the edits, take in the files, mark them, and write everything."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from threading import Event
from typing import Any

from joblib import cpu_count
from tqdm import tqdm

from firm._base.files import drafted
from firm._base.threads import threaded_map
from firm.course.classroom import edits, pages, placing
from firm.course.classroom.course import Assignment
from firm.course.classroom.facts import Facts, set_by_hand
from firm.course.classroom.gradebook import Gradebook, to_run
from firm.course.classroom.gradescope import write_autograder
from firm.course.classroom.grading import mark_file
from firm.course.classroom.migration import migrate
from firm.course.classroom.record import Record
from firm.course.classroom.released import Released
from firm.course.classroom.roster import read_roster
from firm.course.classroom.tables import figure
from firm.course.classroom.uploads import Uploads, canvas_columns


@dataclass
class Outcome:
    book: Gradebook
    ran: int  # students
    changes: list[str]
    uploads: list[str]
    notes: list[str]


@contextmanager
def opened(folder: Path) -> Iterator[tuple[Record, Assignment]]:
    assignment = Assignment.load(folder)
    with Record(folder) as record:
        record.begin("the marks of an earlier release")
        with record.together():
            migrate(record, assignment)
        yield record, assignment


def read_edits(record: Record, assignment: Assignment) -> None:
    """Take in what was changed in the sheets, and who was deleted from ``results``."""
    record.begin("your edits")
    with record.together():
        edits.read_sheets(record, Gradebook(Facts(record), assignment))
        placing.carry_marks(record)
        folder, dropped = record.path.parent, [event.data for event in record.events("deleted")]
        kept = {pages.tag_of(path) for path in folder.glob("results/*")}
        for wrote in record.events("wrote")[-1:] if (folder / "results").exists() else []:
            for path, key in wrote.data["results"].items():
                is_gone = pages.tag_of(Path(path)) not in kept
                if is_gone and {"wrote": wrote.id, "key": key} not in dropped:
                    record.note("deleted", wrote=wrote.id, key=key)
                    set_by_hand(record, f"person {key}", "dropped", True)


def grade(
    folder: Path,
    paths: Sequence[Path] = (),
    settings: dict[str, Any] | None = None,
    *,
    roster: Path | None = None,
    undo: int | None = None,
    again: bool = False,
    jobs: int | None = None,
) -> Outcome:
    """Bring a folder up to date. ``undo`` is a step's number, or 0 for the last."""
    listed = read_roster(roster) if roster else None
    with opened(folder) as (record, assignment):
        notes, step = [], None if undo is None else _step_to_undo(record, undo)
        read_edits(record, assignment)  # a bad mark should not wait until the class has run
        if step is not None:
            record.begin(f"undo step {step}")
            with record.together():
                record.add("undo", step=step)
            notes.append(f"Undid step {step}: {record.events('step')[step - 1].data['what']}.")

        given = [*(path.name for path in [*paths, roster] if path), *(settings or {})]
        record.begin(f"grade {', '.join(given)}".strip() + " again" * again)
        with record.together():
            before = Facts(record).settings
            if changed := {k: v for k, v in (settings or {}).items() if v != before[k]}:
                record.add("settings", **changed)
            if listed:
                placing.enrol(record, listed)
            if paths:
                placing.take_in(record, paths, Released(folder))
            placing.require_this_worksheet(Facts(record))
            placing.place(record)
            placing.carry_marks(record)
            _require_sound(Facts(record), record)
        ran = _run(record, [folder, *paths], again, jobs)

        read_edits(record, assignment)  # in case marks were entered meanwhile
        ran += _run(record, [folder, *paths], False, jobs)
        outcome = _publish(record, Gradebook(Facts(record), assignment), ran)
    outcome.notes = notes + outcome.notes
    return outcome


def waiting(facts: Facts, again: bool = False) -> dict[str, list[int]]:
    """Return the files that have yet to be run, with their owners."""
    found: dict[str, list[int]] = {}
    for person in facts.people:
        for file in to_run(facts.files_of(person)):
            if not file.unreadable and (again or facts.result(file.digest) is None):
                found.setdefault(file.digest, []).append(person.key)
    return found


def _step_to_undo(record: Record, number: int) -> int:
    steps, undone = [event.step or 0 for event in record.events("step")], record.undone()
    if not number:
        passed_over = undone | {event.step for event in record.events("undo")}
        number = max((step for step in steps if step not in passed_over), default=0)
    if number not in steps or number in undone:
        raise ValueError("there is no such step to undo; summary.html lists them")
    return number


def _require_sound(facts: Facts, record: Record) -> None:
    if not record.events("step"):
        raise ValueError("nobody has been graded yet; name a zip or a folder of submissions")
    column = facts.settings["column"]
    is_canvas = facts.roster.get("platform") == "canvas"
    if column and is_canvas and len(canvas_columns(facts.roster["lines"][0], column)) != 1:
        raise ValueError(f"the roster has no one assignment {column!r}; give its id as --column")


def _run(record: Record, hidden: list[Path], again: bool, jobs: int | None) -> int:
    """Mark the files that need it. Each result is kept at once, so a second run resumes."""
    facts, stop = Facts(record), Event()
    todo = {k: v for k, v in waiting(facts, again).items() if record.content(k) is not None}
    if not todo:
        return 0
    released = Released(hidden[0])

    def one(digest: str) -> None:
        result = mark_file(record.content(digest) or b"", released, facts.limits, hidden, stop)
        keep = record.add if again else record.note  # only a second opinion is a step to undo
        with record.together():
            keep("result", digest=digest, limits=facts.limits, result=asdict(result))

    with threaded_map(jobs or cpu_count()) as each:
        try:
            list(tqdm(each(one, todo), "Grading", len(todo), unit="file", mininterval=1))
        finally:
            stop.set()
    return len({key for owners in todo.values() for key in owners})


def _publish(record: Record, book: Gradebook, ran: int) -> Outcome:
    folder, earlier = record.path.parent, [event.data for event in record.events("wrote")]
    marks, before = book.marks, earlier[-1]["marks"] if earlier else {}
    returned = {key for wrote in earlier for key in wrote["marks"]} & marks.keys() - before.keys()
    changes = _changes(before | {key: dict.fromkeys(marks[key]) for key in returned}, marks)
    feedback = {grade.person.key: pages.feedback_page(book, grade) for grade in book.grades}
    uploads = Uploads(book, feedback, folder.resolve().name)
    texts, results = {"summary.html": pages.summary_page(book, record, changes)}, {}
    if any(grade.written for grade in book.grades):
        texts["written.html"] = pages.written_page(book)
    for grade in book.grades:
        stem, key = pages.file_stem(grade.person), grade.person.key
        texts[f"feedback/{stem}.html"] = feedback[key]
        texts[f"results/{stem}.json"] = json.dumps(
            marks[str(key)] | {"verdicts": grade.result.verdicts}
        )
        results[f"results/{stem}.json"] = key
    files = {name: text.encode(errors="replace") for name, text in texts.items()}
    files |= {f"upload/{name}": content for name, content in uploads.files.items()}

    edits.write_sheets(record, book)
    for name, content in files.items():
        with drafted(folder / name) as draft:
            draft.write_bytes(content)
    digests = {name: sha256(content).hexdigest() for name, content in files.items()}
    record.note("wrote", files=digests, results=results, marks=marks)
    for name, digest in {pair for wrote in earlier for pair in wrote["files"].items()}:
        old = folder / name  # is removed only if it is still just as we wrote it
        if name not in files and old.exists() and sha256(old.read_bytes()).hexdigest() == digest:
            old.unlink()
    if book.assignment.notebook(folder, "release").exists():
        write_autograder(folder, book.assignment, book.facts.limits)

    unread = [
        p.name
        for p in folder.iterdir()
        if p.stem in ("grades", "written") and p.suffix in (".xlsx", ".ods", ".numbers")
    ]
    notes = [f"{name} is not read: save your marks in the .csv file." for name in sorted(unread)]
    return Outcome(book, ran, changes, sorted(uploads.files), notes + uploads.notes)


def _changes(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    said = []
    for key, old in before.items():
        new = after.get(key, {"student": old["student"]})
        moved = [column for column in old if column != "student" and old[column] != new.get(column)]
        if moved:
            was, now = (figure(marks.get("score")) or "no score" for marks in (old, new))
            where = ", ".join(column for column in moved if column != "score")
            detail = f" (in {where})" if where and key in after and old["score"] is not None else ""
            said.append(f"{new['student']}: {was} to {now if key in after else 'no row'}{detail}")
    return said
