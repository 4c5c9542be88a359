"""Take in entries, and keep every one. An entrant's latest counts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path, PurePath
from time import time_ns

from firm._base.arrays import Array
from firm.course.challenge.reading import read_entry
from firm.course.challenge.secret import RIVALS, Secret, read_arrays, write_arrays
from firm.course.classroom import course, downloads, layouts
from firm.course.classroom.owners import COPY

WRITTEN = "entries/written.txt"
TABLES = {".csv", ".tsv", ".xlsx", ".xls", ".ods", ".numbers", ".zip"}  # most are told why not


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
    """Keep each file that is sound and new. Return how many there were, and the faults."""
    kept, faults, sheets = _kept(folder), [], written(folder)
    files = list(_handed_in(folder, paths))
    for file, sender, source in files:
        own = [entry.digest for entry in kept if entry.entrant == (sender.name, source)]
        try:
            content = file.read()
            digest = sha256(content).hexdigest()
            if digest in own[:-1]:
                raise ValueError("it was handed in before, and the later one still counts")
            if digest not in own + sheets and file.name != "memos.csv":
                scores, notes = read_entry(content, secret)
                entry = Entry(sender.name, source, sender.ids, sender.late, digest, notes, scores)
                kept.append(entry)
                _keep(entry, folder / "entries" / f"{time_ns()}-{len(kept):06}.npz")
        except ValueError as why:
            faults.append(f"{'/'.join(file.parts[-2:])} was not scored: {why}.")
    return len(files), faults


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


def _handed_in(
    folder: Path, paths: Sequence[Path]
) -> Iterator[tuple[downloads.File, layouts.Sender, str]]:
    """From a folder or a zip, take the tables, and pass over memos and copies of the handout."""
    named = [path for path in paths if path.is_file() and path.suffix.lower() != ".zip"]
    for group in [[path] for path in paths if path not in named] + [named] * bool(named):
        files = [file for batch in downloads.batches(group, folder) for file in batch]
        pairs = zip(files, layouts.senders(files, ()), strict=True)
        tables = [pair for pair in pairs if group is named or _is_an_entry(*pair)]
        if not tables:
            raise ValueError(f"there is no CSV file of scores in {group[0]}")
        for file, sender in sorted(tables, key=_when_sent):
            if sender:
                yield file, sender, next(iter(sender.ids.values()), sender.platform)
            else:
                plain = layouts.Sender(PurePath(file.name).stem, file.name)
                yield file, plain, "".join(file.parts[-2:-1])


def _is_an_entry(file: downloads.File, sender: layouts.Sender | None) -> bool:
    path = PurePath((sender.file if sender else file.name).lower())
    return path.suffix in TABLES and COPY.sub("", path.stem) not in ("history", "future")


def _when_sent(pair: tuple[downloads.File, layouts.Sender | None]) -> tuple[int, str]:
    _, sender = pair
    return (int(sender.attachment or 0), sender.when) if sender else (0, "")
