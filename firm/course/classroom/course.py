"""A course folder, and what it records about its assignment."""

import json
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from firm._base.files import write_whole
from firm.course.questions import bank
from firm.course.questions.model import Numbers, Part

FORMAT = 1  # of the manifest
MANIFEST = "assignment.json"


@dataclass(frozen=True)
class Assignment:
    """The questions that a class was set, each with the class's own numbers."""

    name: str
    seed: int
    numbers: dict[str, Numbers]  # by question

    @classmethod
    def load(cls, folder: Path) -> "Assignment":
        if not (folder / MANIFEST).exists():
            raise ValueError(f"{folder} holds no assignment; make one with firm assign")
        return cls(**load(folder / MANIFEST))

    @property
    def fingerprint(self) -> str:
        return digest(asdict(self))

    @property
    def parts(self) -> dict[str, list[Part]]:
        """The parts of each question."""
        known = bank.questions()
        return {question: list(known[question][1].parts) for question in self.numbers}

    def notebook(self, folder: Path, stage: str) -> Path:
        """Return where nbgrader keeps the ``source`` or the ``release`` notebook."""
        return folder / stage / self.name / f"{self.name}.ipynb"


def digest(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def load(path: Path) -> dict[str, Any]:
    """Read a file that ``save`` wrote."""
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
        version = content.pop("format")
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError(f"{path} is damaged. It has not been changed") from None
    if version != FORMAT:
        raise ValueError(f"{path} has format {version}; upgrade the course to read it")
    return content


def save(path: Path, content: dict[str, Any]) -> None:
    write_whole(path, json.dumps({"format": FORMAT} | content, indent=1))
