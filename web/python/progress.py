"""Run the drill, and read a progress file, for a page that keeps its records itself."""

from base64 import b64decode
from html import escape
from typing import Any

from firm.course.drills.cards import matching
from firm.course.drills.desk import Desk, Form
from firm.course.drills.markup import html
from firm.course.drills.schedule import Answer
from firm.course.drills.session import standing as standing_in
from firm.course.learner.records import Records, from_table, read_records
from firm.course.questions.model import QuestionSet


class PageLog:
    """The page sends its answers with each request, and stores those that come back."""

    def __init__(self) -> None:
        self.old: list[Answer] = []
        self.new: list[Answer] = []

    def load(self, stored: Any) -> None:
        self.old, self.new = sorted(from_table(stored).drills, key=lambda answer: answer.at), []

    def answers(self) -> list[Answer]:
        return self.old + self.new

    def add(self, answer: Answer) -> None:
        self.new.append(answer)


def formula(latex: str, shown: bool) -> str:
    return f'<span data-latex="{"block" if shown else "inline"}">{escape(latex)}</span>'


def link(group: QuestionSet) -> str:
    return f"[{group.title}](../notebooks/{group.lesson}.html)"


LOG = PageLog()
DESK = Desk(lambda: LOG, html=lambda text: html(text, formula), link=link)


def drill(form: Form, stored: Any) -> dict[str, Any]:
    LOG.load(stored)
    reply = DESK.respond(form)
    return {**reply, "records": Records(drills=frozenset(LOG.new)).as_table()}


def standing(stored: Any) -> dict[str, str]:
    LOG.load(stored)
    return {"text": standing_in(matching(), LOG)}


def read_file(content: str) -> dict[str, Any]:
    try:
        return {"records": read_records(b64decode(content)).as_table()}
    except ValueError as why:
        return {"problem": str(why)}
