"""List the files in a folder or a zip. Nothing is unpacked, and nothing is changed."""

import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO

from firm.course.classroom.owners import stem_of
from firm.course.questions.reading import LARGEST, NotANotebook

LITTER = re.compile(r"\.|__MACOSX$|(?i:thumbs\.db|desktop\.ini|(readme|roster)\.(txt|md|csv))$")
MOST_IN_A_ZIP = 5
UNREADABLE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class File:
    """A file that was handed in."""

    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]]

    @property
    def name(self) -> str:
        return self.parts[-1]

    def read(self) -> bytes:
        """Return the content, or just enough to tell that there is too much."""
        try:
            with self.open() as file:
                return file.read(LARGEST + 1)
        except UNREADABLE as error:
            raise NotANotebook(f"the file cannot be read ({error})") from None


def batches(paths: Sequence[Path], course: Path) -> list[list[File]]:
    """Return the files of each path, under the names of its folders, since one may be a student's.

    Paths that hold one notebook each, some of the same name, are students' folders side by side.
    """
    found = []
    for path in paths:
        place = path.resolve()
        place = place if path.is_dir() else place.with_suffix("") if _is_zip(path) else place.parent
        files = [file for file in _files(path, course) if not any(map(LITTER.match, file.parts))]
        found.append([replace(f, parts=_tidy(place.as_posix())[-2:] + f.parts) for f in files])
    if not any(found):
        raise ValueError(f"there are no submissions in {', '.join(map(str, paths))}")
    stems = [{stem_of(f.parts) for f in files if is_notebook(f.name)} for files in found]
    if all(len(s) <= 1 for s in stems) and len(set().union(*stems)) < sum(map(len, stems)):
        return [[file for files in found for file in files]]
    return found


def is_notebook(name: str) -> bool:
    return ".ipynb" in name.lower()


def notebooks_in(file: File) -> list[File]:
    """Return the notebooks in a student's own zip."""
    try:
        inside = list(_members(BytesIO(file.read()))) if file.name.lower().endswith(".zip") else []
    except (NotANotebook, zipfile.BadZipFile):
        return []
    kept = [f for f in inside if is_notebook(f.name) and not any(map(LITTER.match, f.parts))]
    return kept[-MOST_IN_A_ZIP:]


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _files(path: Path, course: Path) -> Iterator[File]:
    if path.is_dir():
        root, course = path.resolve(), course.resolve()
        for file in sorted(root.rglob("*")):
            ours = file.is_relative_to(course) and course.is_relative_to(root)
            if file.is_file() and not ours:
                yield File(_tidy(file.relative_to(root).as_posix()), partial(_open_plain, file))
    elif _is_zip(path):
        try:
            yield from _members(path)
        except zipfile.BadZipFile:
            raise ValueError(f"{path} is damaged, or is not a zip; download it again") from None
    else:
        yield File(_tidy(path.name), partial(_open_plain, path.resolve()))


def _open_plain(path: Path) -> IO[bytes]:
    if path.is_symlink():
        raise OSError("it is a link to another file")
    return path.open("rb")


def _members(source: Path | BytesIO) -> Iterator[File]:
    try:  # macOS writes names in UTF-8 without saying so
        archive = zipfile.ZipFile(source, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        archive = zipfile.ZipFile(source)
    for entry in archive.infolist():
        if not entry.is_dir() and (parts := _tidy(entry.filename)):
            yield File(parts, partial(archive.open, entry))


def _tidy(path: str) -> tuple[str, ...]:
    printable = "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", path))
    return tuple(part.strip() for part in re.split(r"[/\\]", printable) if part.strip(". "))
