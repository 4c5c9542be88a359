"""Give a learner their own copy of the course, and keep it up to date without touching work."""

import json
import os
import shutil
from collections import defaultdict
from enum import Enum, auto
from itertools import count
from pathlib import Path

from firm._base.files import drafted, write_whole
from firm.course import material
from firm.course.questions.reading import fingerprint

LEDGER, FORMAT = ".firm/copied.json", 1  # the fingerprint of each file, as it was handed out
FIRST_RELEASE = Path(__file__).with_name("copied_by_0.1.0.json")  # which kept no ledger


class Outcome(Enum):
    ADDED = auto()
    UPDATED = auto()
    BESIDE = auto()  # the learner's file stays, and the course's newer one is put next to it
    KEPT = auto()


def copy_course(folder: Path) -> dict[Outcome, list[Path]]:
    """Bring ``folder`` up to date, and return the files by what happened to them."""
    ledger, outcomes = read_ledger(folder), defaultdict(list)
    try:
        for name in material.files():
            outcome, path = _bring(name, folder, ledger)
            outcomes[outcome].append(path)
    finally:
        write_whole(folder / LEDGER, json.dumps({"format": FORMAT, "files": ledger}, indent=1))
    return outcomes


def read_ledger(folder: Path) -> dict[str, str]:
    path = folder / LEDGER if (folder / LEDGER).exists() else FIRST_RELEASE
    try:
        stored = json.loads(path.read_bytes())
        version, files = stored["format"], dict(stored["files"])
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path} is damaged. Delete it: none of your work is in it") from None
    if version != FORMAT:
        raise ValueError(f"{folder} was made by a later release of the course; upgrade to go on")
    return files


def is_untouched(name: str, folder: Path, ledger: dict[str, str]) -> bool:
    """Is a file as it was handed out, but for its outputs?"""
    path = folder / name
    return path.is_file() and fingerprint(path) == ledger.get(name)


def _bring(name: str, folder: Path, ledger: dict[str, str]) -> tuple[Outcome, Path]:
    source = material.COURSE / name
    newest, original = fingerprint(source), Path(name)
    for k in count():
        ending = "" if k == 0 else ".new" if k == 1 else f".new{k}"
        slot = original.with_stem(original.stem + ending).as_posix()
        target, exists = folder / slot, os.path.lexists(folder / slot)
        if target.is_file() and newest in (ledger.get(slot), fingerprint(target)):
            ledger[slot] = newest
            return Outcome.KEPT, target
        if not exists or (is_untouched(slot, folder, ledger) and not target.is_symlink()):
            break
    with drafted(target) as draft:  # half a file would be kept for ever as the learner's work
        shutil.copyfile(source, draft)
    ledger[slot] = newest
    return Outcome.BESIDE if k else Outcome.UPDATED if exists else Outcome.ADDED, target
