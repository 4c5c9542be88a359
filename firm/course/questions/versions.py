"""One version of a question: its text and code with the numbers filled in, and its answers."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from textwrap import indent
from typing import Any
from zlib import crc32

from firm.course.questions import bank
from firm.course.questions.model import Mistake, Numbers, Part, Question, QuestionSet, first_of
from firm.course.questions.text import filled

Namespace = dict[str, Any]


def run(code: str, namespace: Numbers) -> Namespace:
    """Run the course's own code in a copy of a namespace, and return the copy."""
    after = dict(namespace)
    exec(code, after)
    return after


@lru_cache(maxsize=4)
def after_setup(code: str) -> Namespace:
    """Run a set's opening cell once, since it may simulate several worlds."""
    return run(code, {})


class Version:
    """A question with the book's numbers, or with a class's own."""

    def __init__(self, group: QuestionSet, question: Question, numbers: Numbers | None = None):
        self.group, self.question = group, question
        self.numbers = {"turn": 0, **first_of({**group.numbers, **question.numbers})}
        if unknown := set(numbers or {}) - set(self.numbers):
            raise ValueError(f"question {question.id} has no number called {min(unknown)!r}")
        self.numbers.update(numbers or {})
        self._values = run(question.let, self.numbers)
        self._steps: list[Namespace] = []
        self._wrong: dict[str, Any] = {}

    @classmethod
    def of(cls, label: object, numbers: Numbers | None = None) -> tuple["Version", Part]:
        """Return a part and its version, which keeps what it has worked out for the next call."""
        _, question, part = bank.find(label)
        return _version(question.id, tuple((numbers or {}).items())), part

    def fill(self, text: str) -> str:
        return filled(text, self._values)

    def options(self, part: Part) -> dict[str, Sequence[str]]:
        """Return a choice's options by their letters in this version. Other parts have none."""
        return part.lettered(self.numbers["turn"]) if part.options else {}

    def wording(self, part: Part) -> list[str]:
        """Return the texts that put a part to a learner, in the order that they are read."""
        options = self.options(part).values()
        texts = [self.question.prompt, part.ask, *(option[0] for option in options)]
        return [self.fill(text) for text in texts]

    def edition(self, part: Part) -> str:
        """Return a short code that changes whenever what a part asks does."""
        code = [self.fill(self.group.setup), self.fill(self.question.given), self.opening(part)]
        asked = "\n".join([*self.wording(part), *code, str(part.decimals)])
        return f"{crc32(asked.encode()) % 16**5:05x}"

    def solution(self, part: Part) -> str:
        """Return the code that a learner might write: for a function, only its body."""
        if part.kind == "choice":
            return f'{part.name} = "{part.right_letter(self.numbers["turn"])}"'
        return self.fill(part.solution)

    def opening(self, part: Part) -> str:
        """Return the lines that a learner starts from."""
        if part.kind == "function":
            return f'def {part.name}({part.arguments}):\n    """{self.fill(part.doc)}"""'
        return f"{part.name} = {part.shape}"

    def code(self, part: Part, mistake: Mistake | None = None) -> str:
        """Return a whole answer cell: the solution, or the solution with a mistake in it."""
        body = self.solution(part)
        if mistake and mistake.value:
            body += f"\n{part.name} = {self.fill(mistake.value)}"
        elif mistake and mistake.swap:
            old, new = map(self.fill, mistake.swap)
            body = body.replace(old, new)
        elif mistake:
            body = self.fill(mistake.code)
        return f"{self.opening(part)}\n{indent(body, '    ')}" if part.kind == "function" else body

    def before(self, part: Part) -> Namespace:
        """Return what a learner who has everything right so far would have defined."""
        return self._after(self.question.parts.index(part))

    def answer(self, part: Part) -> Any:
        return self._after(self.question.parts.index(part) + 1)[part.name]

    def wrong_answers(self, part: Part) -> Iterator[tuple[Any, str]]:
        """Yield what each listed mistake leads to, and its feedback."""
        for mistake in part.mistakes:
            code = self.code(part, mistake)
            if code not in self._wrong:
                self._wrong[code] = run(code, self.before(part))[part.name]
            yield self._wrong[code], self.fill(mistake.says)

    def worked(self, part: Part, facts: Numbers) -> str:
        """Return the worked solution, which may quote the answer and the set's ``facts``."""
        solved = self._after(self.question.parts.index(part) + 1)
        return filled(part.worked, {**facts, **solved, **self._values})

    def handed_out(self) -> Namespace:
        """Return what the set's opening cell and the question's own code define."""
        return run(self.fill(self.question.given), after_setup(self.fill(self.group.setup)))

    def _after(self, n_parts: int) -> Namespace:
        if not self._steps:
            self._steps.append(self.handed_out())
        for part in self.question.parts[len(self._steps) - 1 : n_parts]:
            self._steps.append(run(self.code(part), self._steps[-1]))
        return self._steps[n_parts]


@lru_cache(maxsize=100)
def _version(question: str, numbers: tuple[tuple[str, Any], ...]) -> Version:
    return Version(*bank.questions()[question], dict(numbers))
