"""All that has happened in a course folder, in a SQLite file to which rows are only ever added.

An event is a small piece of JSON. Those that one command or one saved sheet caused make a step, and
a step is undone by a later event that says so. Files are kept whole, under their SHA-256.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple, Self

NAME, FORMAT = "record.sqlite", 1
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS events (id INTEGER PRIMARY KEY, step INTEGER, kind TEXT, data TEXT);
CREATE TABLE IF NOT EXISTS files (digest TEXT PRIMARY KEY, content BLOB);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Event(NamedTuple):
    id: int
    step: int | None  # none for a note of what was written, which cannot be undone
    kind: str
    data: Any


class Record:
    """The record of one assignment. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        self.path, self._lock = folder / NAME, RLock()
        self._step: int | None = None
        self._what = ""
        self._db = sqlite3.connect(self.path, 30, isolation_level=None, check_same_thread=False)
        try:
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version == 0:
                self._db.executescript(SCHEMA)
        except sqlite3.DatabaseError as error:
            self._db.close()
            raise ValueError(f"{self.path} cannot be opened ({error}). It is unchanged") from None
        if version > FORMAT:
            self._db.close()
            raise ValueError(f"{self.path} has format {version}; upgrade the course to read it")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def begin(self, what: str) -> None:
        """Start a step. It is numbered at its first event, so one with none leaves no trace."""
        self._step, self._what = None, what

    def add(self, kind: str, **data: Any) -> int:
        """Add an event to the current step, and return its id."""
        with self._lock:
            if self._step is None:
                self._step = len(self.events("step")) + 1
                when = datetime.now().strftime("%Y-%m-%d %H:%M")
                self._insert(self._step, "step", {"what": self._what, "when": when})
            return self._insert(self._step, kind, data)

    def note(self, kind: str, **data: Any) -> int:
        """Add an event that belongs to no step."""
        return self._insert(None, kind, data)

    def events(self, *kinds: str) -> list[Event]:
        """Return every event of these kinds, undone or not, oldest first."""
        query = f"SELECT * FROM events WHERE kind IN ({','.join('?' * len(kinds))}) ORDER BY id"
        with self._lock:
            rows = self._db.execute(query, kinds).fetchall()
        return [Event(key, step, kind, json.loads(data)) for key, step, kind, data in rows]

    def standing(self, *kinds: str) -> list[Event]:
        """Return those that have not been undone."""
        undone = self.undone()
        return [event for event in self.events(*kinds) if event.step not in undone]

    def undone(self) -> set[int]:
        steps: set[int] = set()
        for event in reversed(self.events("undo")):  # an undoing can itself be undone
            if event.step not in steps:
                steps.add(event.data["step"])
        return steps

    def keep(self, content: bytes) -> str:
        digest = sha256(content).hexdigest()
        with self._lock:
            self._db.execute("INSERT OR IGNORE INTO files VALUES (?, ?)", (digest, content))
        return digest

    def content(self, digest: str) -> bytes | None:
        with self._lock:
            row = self._db.execute(
                "SELECT content FROM files WHERE digest = ?", [digest]
            ).fetchone()
        return row[0] if row else None

    @contextmanager
    def together(self) -> Iterator[None]:
        """Keep all that is added here or, after an error or an interruption, none of it."""
        with self._lock, self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def _insert(self, step: int | None, kind: str, data: dict[str, Any]) -> int:
        with self._lock:
            row = (step, kind, json.dumps(data))
            return self._db.execute("INSERT INTO events VALUES (NULL, ?, ?, ?)", row).lastrowid or 0
