"""Export and import the one file of progress."""

from pathlib import Path

from firm._base.files import write_whole
from firm.course.drills.progress import Progress
from firm.course.learner.records import LARGEST, Records, read_records


def stored(progress: Progress) -> Records:
    """Return the drill's answers, and the work that has come from other devices."""
    carried = _carried(progress)
    drills = Records(drills=frozenset(progress.answers()))
    return drills | open_records(carried) if carried.exists() else drills


def take_in(path: Path, progress: Progress) -> Records:
    """Merge a file into what is stored, and return what was new."""
    incoming, before = open_records(path), stored(progress)
    write_whole(_carried(progress), Records(before.work | incoming.work).as_text())
    progress.merge(incoming.drills)
    return Records(incoming.work - before.work, incoming.drills - before.drills)


def send_out(path: Path, records: Records) -> Records:
    """Write a file, keeping whatever progress it holds already, and return what it now holds."""
    if path.exists() and path.stat().st_size:
        records |= open_records(path)
    write_whole(path, records.as_text())
    return records


def open_records(path: Path) -> Records:
    with path.open("rb") as file:
        try:
            return read_records(file.read(LARGEST + 1))
        except ValueError as why:
            raise ValueError(f"cannot use {path}: {why}. Nothing has been changed.") from None


def _carried(progress: Progress) -> Path:
    return progress.path.with_name("carried.json")
