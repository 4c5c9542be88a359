"""Read the sets of questions, and find one by its number."""

import re
import tomllib
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from firm.course.questions.model import Drill, FollowUp, Mistake, Part, Question, QuestionSet

FOLDER = Path(__file__).parent / "sets"
ROUNDS = FOLDER.with_name("rounds")  # drills of other kinds, in a file for each


@cache
def sets() -> dict[str, QuestionSet]:
    """Return every set by its key, in the order of the course."""
    return {found.key: found for found in map(_read, sorted(FOLDER.glob("*.toml")))}


@cache
def questions() -> dict[str, tuple[QuestionSet, Question]]:
    """Return every question by its id, with the set that it belongs to."""
    return {q.id: (s, q) for s in sets().values() for q in s.questions}


@cache
def parts() -> dict[str, tuple[QuestionSet, Question, Part]]:
    """Return every part by its id, with the question and set that it belongs to."""
    return {p.id: (s, q, p) for s, q in questions().values() for p in q.parts}


@cache
def drills() -> dict[str, Drill]:
    """Return every interview drill by its id."""
    found = [drill for group in sets().values() for drill in group.drills]
    for path in sorted(ROUNDS.glob("*.toml")):
        found += [_drill({"kind": path.stem} | entry) for entry in _table(path)["drill"]]
    return {drill.id: drill for drill in found}


def tidy(label: object) -> str:
    """Return an id as the bank writes it: ``"Exercise 14.1 (a)"`` is ``"14.1a"``."""
    label = re.sub(r"^exercise\b|[()]", "", str(label).strip().lower()).strip()
    return re.sub(r"(?<=\d)[\s._]+(?=[a-z]$)", "", re.sub(r"[\s._]+", ".", label))


def parts_named(label: object) -> list[str]:
    """Return the id of a part, or those of all the parts of a question."""
    wanted = tidy(label)
    matches = [k for k, (_, question, _) in parts().items() if wanted in (k, question.id)]
    if not matches:
        near = ", ".join(get_close_matches(wanted, parts())) or "14.1a or weekend.5a"
        raise ValueError(f"there is no question {label!r}; try {near}")
    return matches


def find(label: object) -> tuple[QuestionSet, Question, Part]:
    """Return a part. A question with only one part needs no letter."""
    matches = parts_named(label)
    if len(matches) > 1:
        raise ValueError(f"{tidy(label)} has several parts; name one of {', '.join(matches)}")
    return parts()[matches[0]]


def _table(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8"))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path} is not valid TOML: {error}") from None


def _read(path: Path) -> QuestionSet:
    table = _table(path)
    questions = [_question(entry, path.stem) for entry in table.pop("question", [])]
    found = [_drill({"topic": table["key"]} | entry) for entry in table.pop("drill", [])]
    return QuestionSet(path.stem, questions=questions, drills=found, **table)


def _question(table: dict[str, Any], lesson: str) -> Question:
    if "#" not in table["reread"]:
        table["reread"] = f"{lesson}#{table['reread']}"
    lettered = zip(ascii_lowercase, table.pop("part"), strict=False)
    return Question(parts=[_part(table["id"] + k, entry) for k, entry in lettered], **table)


def _part(label: str, table: dict[str, Any]) -> Part:
    mistakes = [Mistake(**mistake) for mistake in table.pop("mistakes", [])]
    return Part(label, mistakes=mistakes, **table)


def _drill(table: dict[str, Any]) -> Drill:
    table.setdefault("kind", "arithmetic" if "value" in table else "concept")
    table["then"] = [FollowUp(**entry) for entry in table.get("then", [])]
    if "code" in table:
        table["code"] = _part(table["id"], {"ask": "", "hints": (), "worked": ""} | table["code"])
    return Drill(**table)
