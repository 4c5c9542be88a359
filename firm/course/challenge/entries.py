"""Take in entries, and keep every one. An entrant's latest counts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path, PurePath
from time import time_ns
from typing import NamedTuple

from firm._base.arrays import Array
from firm._base.waiting import with_bar
from firm.course.challenge.reading import read_entry
from firm.course.challenge.secret import RIVALS, Secret, read_arrays, write_arrays
from firm.course.classroom import course, downloads, layouts
from firm.course.classroom.owners import COPY

WRITTEN = "entries/written.txt"
TABLES = {".csv", ".tsv", ".xlsx", ".xls", ".ods", ".numbers", ".zip"}  # most are told why not
HANDED_OUT = {"history", "future"}


class Sent(NamedTuple):
    file: downloads.File
    sender: layouts.Sender
    source: str


@dataclass(frozen=True, eq=False)
class Entry:
    name: str  # a platform's for its sender, or else the file's
    source: str  # tells namesakes apart: an id on the platform, or else the file's folder
    ids: dict[str, str]
    late: bool
    digest: str
    notes: list[str]
    scores: Array
    tries: int = 1

    @property
    def entrant(self) -> tuple[str, str]:
        return self.name, self.source

    @property
    def key(self) -> str:
        """A code for the entrant, which no spreadsheet takes for a number."""
        return "k" + course.digest(self.entrant)[:6]


def take_in(folder: Path, paths: Sequence[Path], secret: Secret) -> tuple[int, list[str]]:
    """Keep each entrant's file, if sound and new. Return how many were sound, and the faults."""
    kept, sound, faults = _kept(folder), 0, list[str]()
    entrants = list(_handed_in(folder, paths))
    for sent in with_bar(entrants, len(entrants), "Reading the entries"):
        entry = _one_of(sent, secret, faults)
        if entry is None:
            continue
        own = [other.digest for other in kept if other.entrant == entry.entrant]
        if entry.digest in own[:-1]:
            faults.append(f"{entry.name} handed this in before. The later entry still counts.")
            continue
        sound += 1
        if entry.digest not in own:
            kept.append(entry)
            _keep(entry, folder / "entries" / f"{time_ns()}-{len(kept):06}.npz")
    return sound, faults


def latest(folder: Path) -> dict[str, Entry]:
    """Return each entrant's latest entry, by a label that is theirs alone."""
    kept, found = _kept(folder), {}
    tries = Counter(entry.entrant for entry in kept)
    names = Counter([*RIVALS, *(name for name, _ in tries)])
    for entry in {entry.entrant: entry for entry in kept}.values():
        label = entry.name if names[entry.name] == 1 else f"{entry.name} ({entry.source})"
        label += f" {entry.key}" * (label in found)
        found[label] = replace(entry, tries=tries[entry.entrant])
    return found


def written(folder: Path) -> list[str]:
    """Return the digests of the sheets that were written from these entries."""
    return (folder / WRITTEN).read_text().split() if (folder / WRITTEN).exists() else []


def note_written(folder: Path, content: bytes) -> None:
    with (folder / WRITTEN).open("a") as file:
        print(sha256(content).hexdigest(), file=file)


def _keep(entry: Entry, path: Path) -> None:
    facts = {k: v for k, v in vars(entry).items() if k not in ("scores", "tries")}
    write_arrays(path, facts, {"scores": entry.scores})


def _kept(folder: Path) -> list[Entry]:
    return [Entry(**read_arrays(path)) for path in sorted(folder.glob("entries/*.npz"))]


def _handed_in(folder: Path, paths: Sequence[Path]) -> Iterator[list[Sent]]:
    """Yield each entrant's files. Plain ones in a folder or a zip count if they are tables."""
    ours = [folder / "memos.csv"]
    if (folder / "scores.csv").exists() and _digest(folder / "scores.csv") in written(folder):
        ours.append(folder / "scores.csv")
    paths = [path for path in paths if path.resolve() not in map(Path.resolve, ours)]
    named = [path for path in paths if path.is_file() and path.suffix.lower() != ".zip"]
    for group in filter(None, [*([path] for path in paths if path not in named), named]):
        files = [file for batch in downloads.batches(group, folder) for file in batch]
        by_entrant = defaultdict(list)
        for file, sender in zip(files, layouts.senders(files, ()), strict=True):
            stem = PurePath(file.name).stem
            if sender:
                for name, ids in [(sender.name, sender.ids), *sender.partners]:
                    source = next(iter(ids.values()), sender.platform)
                    each = replace(sender, name=name, ids=ids)
                    by_entrant[name, source].append(Sent(file, each, source))
            elif group is named or (_is_a_table(file) and COPY.sub("", stem) not in HANDED_OUT):
                source = "".join(file.parts[-2:-1])
                by_entrant[stem, source].append(Sent(file, layouts.Sender(stem, file.name), source))
        if not by_entrant:
            raise ValueError(f"there is no CSV file of scores in {group[0]}")
        yield from by_entrant.values()


def _one_of(sent: list[Sent], secret: Secret, faults: list[str]) -> Entry | None:
    """Return the sound file of the latest attempt that has one. Add to ``faults`` what is wrong."""
    tables = [one for one in sent if _is_a_table(one.file)] or sent[-1:]
    for when in sorted({one.sender.when for one in tables}, reverse=True):
        sound = {}
        for file, sender, source in (one for one in tables if one.sender.when == when):
            try:
                content = file.read()
                scores, notes = read_entry(content, secret)
            except ValueError as why:
                faults.append(f"{'/'.join(file.parts[-2:])} was not scored: {why}.")
                continue
            digest = sha256(content).hexdigest()
            entry = Entry(sender.name, source, sender.ids, sender.late, digest, notes, scores)
            sound[digest] = file.name, entry
        if len(sound) > 1:
            both = " and ".join(name for name, _ in sound.values())
            faults.append(f"{both} are from one entrant, so none was scored. Score one alone.")
            return None
        if sound:
            return next(iter(sound.values()))[1]
    return None


def _is_a_table(file: downloads.File) -> bool:
    return PurePath(file.name).suffix.lower() in TABLES


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()
