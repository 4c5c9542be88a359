"""One sitting: ask, mark, save, and sum up. It prints nothing and reads no keys."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from random import Random
from statistics import mean

from fsrs import Rating

from firm.course.drills import schedule
from firm.course.drills.cards import Asked, deal, opening_of, topics, version_of
from firm.course.drills.schedule import Answer, Log
from firm.course.questions import bank
from firm.course.questions.model import Drill, QuestionSet
from firm.course.questions.numbers import fault_in_numbers
from firm.course.questions.typed import Unreadable, is_blank

PRACTICE, MOCK, MINUTES = 15, 8, 40  # questions in each kind of sitting, and a mock's length
UNFINISHED = 0.6  # the most for a chain that is left, or code that took too long
WEAK = 0.7  # a topic that scores less than this needs rereading


def now() -> datetime:
    return datetime.now(UTC)


def lesson_file(group: QuestionSet) -> str:
    return f"{group.title}, `notebooks/{group.lesson}.ipynb`"


class Session:
    """Spaced practice on a pool of drills or, given ``minutes``, a mock interview."""

    def __init__(
        self,
        pool: Sequence[Drill],
        progress: Log,
        count: int | None = None,
        minutes: float | None = None,
        seed: int | None = None,
    ) -> None:
        self.pool, self.progress, self.rng = pool, progress, Random(seed)
        self.count = count or (MOCK if minutes else PRACTICE)
        self.scores: list[tuple[Drill, float]] = []
        self.skipped: set[str] = set()
        self.steps: list[Asked] = []  # of the drill in hand
        self.marks: list[float] = []  # for those of them that have been answered
        self.script = schedule.interview(pool, self.count, self.rng) if minutes else []
        self.count, self.dealt = min(self.count, len(pool)), now()
        self.deadline = now() + timedelta(minutes=minutes) if minutes else None
        progress.answers()  # a damaged file should stop the sitting before it begins

    @property
    def out_of_time(self) -> bool:
        return self.deadline is not None and now() >= self.deadline

    def next(self) -> Asked | None:
        """Return the next question or follow-up, or nothing when the sitting is over."""
        if 0 < len(self.marks) < len(self.steps):
            return self.steps[len(self.marks)]
        drill = None if self.number > self.count or self.out_of_time else self._choose()
        self.steps, self.marks, self.dealt = deal(drill, self.rng) if drill else [], [], now()
        return self.steps[0] if drill else None

    @property
    def number(self) -> int:
        """Which of the sitting's questions is in hand, counting from 1."""
        return len(self.scores) + len(self.skipped) + 1

    @property
    def seconds_left(self) -> int | None:
        """The time on the clock. A coding question has its own."""
        minutes = self.steps[0].drill.minutes if self.steps and not self.marks else 0
        deadline = self.dealt + timedelta(minutes=minutes) if minutes else self.deadline
        return max(0, round((deadline - now()).total_seconds())) if deadline else None

    def place(self, asked: Asked) -> str:
        """Say which question this is. The lesson's name would spoil a mock, or a critique."""
        place = f"Question {self.number} of {self.count}  {'★' * asked.drill.stars}"
        if self.marks:
            return f"{place}  Follow-up {len(self.marks)} of {len(self.steps) - 1}"
        is_blind = self.deadline or asked.drill.kind == "critique"
        return place if is_blind else f"{place}  {topics()[asked.drill.topic]}"

    def heading(self, asked: Asked) -> str:
        left = self.seconds_left
        return self.place(asked) + ("" if left is None else f"  {left // 60}:{left % 60:02} left")

    def answer_number(self, asked: Asked, typed: str) -> str:
        """Mark and save a typed answer, and return the verdict. ``Unreadable`` saves nothing."""
        if is_blank(typed):
            self._save(asked, 0)
            return "Not attempted."
        if "basis points" in asked.question:
            typed = re.sub(r"(?i)(?<=\d)\s*(bps?|basis points?)\W*$", "", typed)
        fault = fault_in_numbers(typed, asked.value, asked.decimals)
        self._save(asked, float(fault is None))
        return "Right." if fault is None else f"Wrong. {fault}".strip()

    def answer_aloud(self, asked: Asked, points_made: int) -> None:
        """Save how many of the key points a spoken answer made."""
        self._save(asked, points_made / len(asked.points))

    def answer_code(self, asked: Asked, code: str | None) -> str:
        """Save code that is right, or ``None`` for giving up. Other code raises ``Unreadable``."""
        from firm.course.questions.source import verdict_on_source

        if code is None or asked.drill.code is None:
            self._save(asked, 0)
            return "Not solved."
        if code.split()[-1:] == opening_of(asked.drill).split()[-1:]:
            raise Unreadable("Not yet. Write the body of the function.")
        in_time = bool(self.seconds_left)
        verdict = verdict_on_source(code, version_of(asked.drill), asked.drill.code)
        if not verdict:
            raise Unreadable(f"Not yet. {verdict.message or 'Write the body of the function.'}")
        self._save(asked, 1 if in_time else UNFINISHED)
        return "Right." if in_time else f"Right. It took over {asked.drill.minutes} minutes."

    def skip(self, asked: Asked) -> None:
        """Leave a question for another sitting, with no mark."""
        self.skipped.add(asked.drill.id)

    def summary(self, link: Callable[[QuestionSet], str] = lesson_file) -> str:
        """End the sitting. Return the score, the weak topics and what to do next, as Markdown."""
        if 0 < len(self.marks) < len(self.steps):
            self._record(self.steps[0], min(mean(self.marks), UNFINISHED))
            self.marks = []
        opening = "Time is up. " if self.out_of_time else ""
        if not self.scores:
            return f"{opening}No questions were answered."
        by_topic = defaultdict(list)
        for drill, score in self.scores:
            by_topic[drill.topic].append(score)
        weak = sorted((mean(s), topic) for topic, s in by_topic.items() if mean(s) < WEAK)
        lines = [
            f"{opening}You answered {len(self.scores)} of {self.count} and scored "
            f"{mean(score for _, score in self.scores):.0%} on those.",
            "",
            "Weak topics, and the lessons to reread:" if weak else "No weak topics among them.",
        ]
        for score, topic in weak:
            lines.append(f"- {topic} ({score:.0%}): {link(bank.sets()[topic])}")
        return "\n".join([*lines, "", standing(self.pool, self.progress)])

    def _choose(self) -> Drill | None:
        if self.script:
            return self.script[self.number - 1]
        state, done = schedule.cards(self.progress.answers()), {d.id for d, _ in self.scores}
        pool = [drill for drill in self.pool if drill.id not in self.skipped]
        return schedule.most_useful(pool, state, done, now())

    def _save(self, asked: Asked, mark: float) -> None:
        """A chain is one question, whose score is the mean of its steps'."""
        marks = [*self.marks, mark]
        if len(marks) >= len(self.steps):
            self._record(asked, mean(marks))
        self.marks = marks

    def _record(self, asked: Asked, score: float) -> None:
        rating = Rating.Good if score == 1 else Rating.Hard if score > 0.5 else Rating.Again
        self.progress.add(Answer(asked.drill.id, now(), rating))
        self.scores.append((asked.drill, score))


def standing(pool: Sequence[Drill], progress: Log) -> str:
    """Say how much of a pool has been seen, and how much is due."""
    state = schedule.cards(progress.answers())
    due = [state[drill.id].due for drill in pool if drill.id in state]
    soon = sum(when <= now() + timedelta(days=1) for when in due)
    return f"You have seen {len(due)} of {len(pool)} questions; due within a day: {soon}."
