"""What a question is. ``docs/questions.md`` describes the files that these are read from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

Numbers = Mapping[str, Any]  # the values that fill in one version of a question
Choices = Mapping[str, Sequence[Any]]  # the values each may take; the book uses the first


@dataclass(frozen=True)
class Mistake:
    """A likely wrong answer, as a change to the solution, and what to tell whoever gives it."""

    says: str
    value: str = ""  # an expression, worked out after the solution has run
    swap: Sequence[str] = ()  # a piece of the solution, and what to put in its place
    code: str = ""  # a whole other solution


@dataclass(frozen=True)
class Part:
    """One thing to answer: a number or a list of them, a function, or a choice."""

    id: str
    name: str  # of the variable or function that holds the learner's answer
    ask: str
    hints: Sequence[str]
    worked: str
    solution: str = ""
    mistakes: Sequence[Mistake] = ()

    shape: str = "..."  # how a number's answer is laid out, such as "[..., ...]"
    decimals: int = 3
    slack: float = 0.0  # extra tolerance, where sound methods differ a little

    arguments: str = ""
    doc: str = ""
    trial: str = ""  # code that draws the arguments from ``rng``
    verify: str = ""  # code that asserts properties of ``f``, each with a message
    forbid: Sequence[str] = ()  # functions of firm that would do the exercise for the learner

    options: Sequence[Sequence[str]] = ()  # (text, feedback), the right one first
    write: str = ""  # asks for an answer in words, for which ``worked`` is the model
    points: Sequence[str] = ()

    @property
    def kind(self) -> str:
        return "choice" if self.options else "function" if self.trial else "number"

    def lettered(self, turn: int = 0) -> dict[str, Sequence[str]]:
        """Return the options by letter. Each ``turn`` moves the right one to another letter."""
        n = len(self.options)
        shift = crc32(self.id.encode()) + (turn and 1 + (turn - 1) % (n - 1))
        return {"ABCDEF"[k]: self.options[(k - shift) % n] for k in range(n)}

    def right_letter(self, turn: int = 0) -> str:
        return next(k for k, option in self.lettered(turn).items() if option is self.options[0])


@dataclass(frozen=True)
class Question:
    """A prompt and its parts."""

    id: str
    title: str
    stars: int
    parts: Sequence[Part]
    reread: str  # the section that teaches it, as "lesson#heading"
    prompt: str = ""
    given: str = ""  # code that the learner is handed
    numbers: Choices = field(default_factory=dict)
    let: str = ""  # code that works out more values for the text
    needs_install: bool = False  # the solution uses a library that does not run in a web page

    @property
    def section(self) -> tuple[str, str]:
        lesson, _, heading = self.reread.partition("#")
        return lesson, heading


@dataclass(frozen=True)
class FollowUp:
    """What an interviewer asks next. It is spoken or numeric, as a drill is."""

    ask: str
    answer: str
    points: Sequence[str] = ()
    value: str = ""
    decimals: int = 3


@dataclass(frozen=True)
class Drill:
    """An interview question: spoken and self-marked, unless it has a ``value`` or ``code``."""

    id: str
    kind: str
    topic: str
    stars: int
    roles: Sequence[str]
    ask: str
    answer: str
    points: Sequence[str] = ()

    numbers: Choices = field(default_factory=dict)
    let: str = ""
    value: str = ""
    decimals: int = 3
    then: Sequence[FollowUp] = ()

    code: Part | None = None  # a function to write, in so many minutes
    minutes: int = 0

    title: str = ""  # this and the rest are for the questions that lesson 14.11 takes apart
    full: str = ""
    wrong: str = ""


@dataclass(frozen=True)
class QuestionSet:
    """The questions that belong to one lesson."""

    lesson: str  # the lesson's file name, without its ending
    key: str
    title: str
    intro: str = ""
    setup: str = ""
    numbers: Choices = field(default_factory=dict)
    facts: str = ""  # code that measures what the worked solutions quote
    headings: Mapping[str, str] = field(default_factory=dict)  # before the question with this id
    questions: Sequence[Question] = ()
    drills: Sequence[Drill] = ()


def first_of(choices: Choices) -> dict[str, Any]:
    """Return the numbers that the book uses."""
    return {name: values[0] for name, values in choices.items()}
