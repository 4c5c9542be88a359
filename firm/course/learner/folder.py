"""What a learner has answered in the worksheets of their folder."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from importlib.metadata import version as installed_version
from pathlib import Path
from typing import Any

from firm._base.extras import needs
from firm._base.files import write_whole
from firm._base.threads import cores, threaded_map
from firm.course import material
from firm.course.learner.records import Records, Work
from firm.course.learner.start import is_untouched, read_ledger
from firm.course.learner.travelling import as_code
from firm.course.questions.reading import NotANotebook, fingerprint, open_notebook, parts_held
from firm.course.questions.verdicts import CHANGED, NOT_ATTEMPTED
from firm.course.questions.versions import Version

MARKS = ".firm/marks.json"  # saves running a worksheet again; deleting it loses nothing


def find_folder(start: Path) -> Path | None:
    """Return the copy of the course that a folder is, holds as ``my-course``, or lies in."""
    near = [start / "my-course", start, start.resolve().parent]
    return next((folder for folder in near if (folder / "exercises").is_dir()), None)


def worksheets(folder: Path) -> list[Path]:
    return sorted((folder / "exercises").glob("*.ipynb"))


def is_blank(path: Path) -> bool:
    """Is a worksheet as it was handed out, by this release or by the one that made its folder?"""
    ours, folder = material.COURSE / "exercises" / original_of(path).name, path.parent.parent
    if ours.is_file() and fingerprint(ours) == fingerprint(path):
        return True
    return is_untouched(f"{path.parent.name}/{path.name}", folder, read_ledger(folder))


def original_of(path: Path) -> Path:
    """Return the worksheet that this one is, or that ``firm start`` put it beside."""
    return path.with_stem(re.sub(r"\.new\d*$", "", path.stem))


def in_use(folder: Path) -> dict[str, str]:
    """Return, for each lesson that is begun, the copy of its worksheet that was last saved."""
    oldest_first = sorted(_begun(folder), key=lambda path: path.stat().st_mtime)
    return {original_of(path).stem: path.name for path in oldest_first}


def work_in(folder: Path, carried: Records) -> tuple[Records, list[str]]:
    """Mark the worksheets that are begun. Return their answers, and what could not be marked."""
    begun, earlier = _begun(folder), _remembered(folder)
    with threaded_map(cores()) as each:
        found = list(each(partial(_marked, earlier=earlier, carried=carried), begun))
    marks = {path.name: entry for path, entry in zip(begun, found, strict=True)}
    if marks != earlier:
        with suppress(OSError):
            write_whole(folder / MARKS, json.dumps(marks))
    work = frozenset(Work(*row) for entry in found for row in entry["work"])
    faults = [f"exercises/{name}: {e['fault']}" for name, e in marks.items() if "fault" in e]
    return Records(work), faults


def _begun(folder: Path) -> list[Path]:
    return [path for path in worksheets(folder) if not is_blank(path)]


def _remembered(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / MARKS).read_bytes()))
    return {}


def _marked(path: Path, earlier: dict[str, Any], carried: Records) -> dict[str, Any]:
    before = earlier.get(path.name, {"key": None, "work": []})
    try:
        asked = [Version.of(part_id) for part_id in parts_held(open_notebook(path))]
        editions = [version.edition(part) for version, part in asked]
        key = [fingerprint(path), installed_version("signal-combination"), *editions]
        if key == before["key"]:
            return dict(before)
        last = Records(frozenset(Work(*row) for row in before["work"]))
        work = [
            _dated(new, last.latest(new.id, new.kind) or carried.latest(new.id, new.kind))
            for new in _answers(path)
        ]
        return {"key": key, "work": list(map(list, work))}
    except NotANotebook as why:
        return {"key": None, "work": [], "fault": str(why)}


def _dated(new: Work, old: Work | None) -> Work:
    """An answer that has not changed keeps its time, so that it never hides a later one."""
    _, part = Version.of(new.id)
    if old is None or as_code(old.text, part) != as_code(new.text, part):
        return new
    if old.status == new.status:
        return old
    return new._replace(at=(old.time + timedelta(milliseconds=1)).isoformat())


def _answers(path: Path) -> Iterator[Work]:
    with needs("notebooks"):
        from firm.course.learner.checking import check_notebook
        from firm.course.questions.kernel import Limits

    report = check_notebook(path, Limits())
    at = datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat(timespec="milliseconds")
    for part_id, verdict in report.verdicts.items():
        version, part = Version.of(part_id)
        edition = "earlier" if CHANGED in verdict.message else version.edition(part)
        typed = report.typed[part_id]
        if typed or verdict.status != NOT_ATTEMPTED:
            yield Work(part_id, "answer", at, typed, verdict.status, edition)
        if words := report.written.get(part_id):
            yield Work(part_id, "words", at, words, "", edition)
