"""Keep every answer in a SQLite file, which survives a kill and can be shared by two drills.

The file is a log that is only added to. Schedules are worked out from it, and never stored.
"""

import os
import re
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from fsrs import Rating
from platformdirs import user_data_path

from firm.course.drills.schedule import Answer

FORMAT = 1  # kept in SQLite's user_version
OURS = int.from_bytes(b"firm")  # kept in its application_id


class Progress:
    """The answers given so far, in ``folder``, ``$FIRM_DATA_DIR`` or the user's data folder."""

    def __init__(self, folder: str | Path | None = None) -> None:
        chosen = folder or os.environ.get("FIRM_DATA_DIR")
        home = Path(chosen).expanduser() if chosen else user_data_path("signal-combination", False)
        home.mkdir(parents=True, exist_ok=True)
        self.path = home / "progress.sqlite"

    def answers(self) -> list[Answer]:
        """Return every answer, oldest first."""
        with self._open() as db:
            return self._read(db)

    def add(self, answer: Answer) -> None:
        """Save an answer. It is on disk when this returns."""
        with self._open() as db:
            self._insert(db, [answer])

    def merge(self, answers: Collection[Answer]) -> None:
        """Save those of the answers that are not here yet."""
        with self._open() as db:
            self._insert(db, sorted(set(answers) - set(self._read(db))))

    def _insert(self, db: sqlite3.Connection, answers: list[Answer]) -> None:
        rows = [(drill, at.isoformat(), int(rating)) for drill, at, rating in answers]
        db.executemany("INSERT INTO answers VALUES (?, ?, ?)", rows)

    def _read(self, db: sqlite3.Connection) -> list[Answer]:
        rows = db.execute("SELECT drill, at, rating FROM answers").fetchall()
        try:
            found = [
                Answer(drill, datetime.fromisoformat(at).astimezone(UTC), Rating(rating))
                for drill, at, rating in rows
            ]
        except (TypeError, ValueError) as error:
            raise sqlite3.DatabaseError(error) from None
        return sorted(found, key=lambda answer: answer.at)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=30, isolation_level=None)) as db:
                db.execute("BEGIN IMMEDIATE")
                self._check_or_create(db)
                yield db
                db.execute("COMMIT")
        except sqlite3.DatabaseError as error:
            unusable = re.match("SQLITE_(BUSY|CANTOPEN|FULL|IOERR|READONLY)", _code(error))
            if unusable:
                raise OSError(f"cannot use your progress in {self.path}: {error}") from None
            raise ValueError(
                f"your progress in {self.path} is damaged ({error}). It has not been changed. "
                "Restore it from a backup, or rename it to start again."
            ) from None

    def _check_or_create(self, db: sqlite3.Connection) -> None:
        def pragma(name: str) -> object:
            return db.execute(f"PRAGMA {name}").fetchone()[0]

        if self.path.stat().st_size == 0:
            db.execute("CREATE TABLE answers (drill TEXT, at TEXT, rating INTEGER)")
            db.execute(f"PRAGMA application_id = {OURS}")
            db.execute(f"PRAGMA user_version = {FORMAT}")
        if pragma("application_id") != OURS:
            raise sqlite3.DatabaseError("it is not a file of drill progress")
        if (version := pragma("user_version")) != FORMAT:
            raise ValueError(
                f"your progress in {self.path} has format {version}, and this release reads format "
                f"{FORMAT}. It has not been changed. Upgrade the course to go on."
            )
        if pragma("quick_check") != "ok":
            raise sqlite3.DatabaseError("it fails SQLite's own check")


def _code(error: sqlite3.Error) -> str:
    return getattr(error, "sqlite_errorname", "")
