"""Write all of a file or none of it, so that an interruption never leaves half."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import count
from pathlib import Path
from secrets import token_hex


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """Lend a draft to write to, which takes the place of ``path`` if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{token_hex(8)}.partial")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, text: str) -> None:
    with drafted(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace", newline="")


def write_or_move_aside(path: Path, content: bytes, ours: Collection[str]) -> Path | None:
    """Replace a file only if its SHA-256 is one of ``ours``. Return where any other has gone."""
    moved = None
    if path.exists() and sha256(path.read_bytes()).hexdigest() not in ours:
        free = (path.with_stem(f"{path.stem} (yours {n})") for n in count(1))
        moved = path.rename(next(other for other in free if not other.exists()))
    with drafted(path) as draft:
        draft.write_bytes(content)
    return moved
