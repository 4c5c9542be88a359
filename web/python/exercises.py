"""Check an answer, or run a scratchpad, where there is NumPy and no other library."""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from firm.course.questions import bank
from firm.course.questions.checks import verdict_on
from firm.course.questions.model import Part
from firm.course.questions.source import Printed, execute, failure, verdict_on_source
from firm.course.questions.text import plain
from firm.course.questions.typed import without_name
from firm.course.questions.versions import Namespace, Version
from firm.course.questions.watching import OutOfTime, time_limit

# The build works out each number and its mistakes, since some take pandas, SciPy or minutes.
WORKED_OUT = json.loads(Path(__file__).with_name("worked_out.json").read_bytes())
SCRATCH_SECONDS = 60
ABSENT = re.compile(r"No module named '(scipy|sklearn|pandas|matplotlib|statsmodels)[.\w]*'")
ONLY_NUMPY = r"\1 does not run in a web page. Use NumPy alone here, or the worksheet"


class InPage(Version):
    def answer(self, part: Part) -> Any:
        return WORKED_OUT[part.id]["answer"] if part.kind == "number" else super().answer(part)

    def wrong_answers(self, part: Part) -> Iterator[tuple[Any, str]]:
        is_number = part.kind == "number"
        return iter(WORKED_OUT[part.id]["mistakes"]) if is_number else super().wrong_answers(part)

    def handed_out(self) -> Namespace:
        return _run_what_can(self.fill(self.question.given), _set_up(self.fill(self.group.setup)))


def warm(part_id: str, numpy: bool) -> bool:
    """Do ahead of time what the first check would wait for."""
    _, question, part = bank.find(part_id)
    if numpy:
        verdict_on(lambda *_: None, _version(question.id), part)
    return bool(plain("$x$"))


def check(part_id: str, text: str, functions: Mapping[str, str]) -> dict[str, str]:
    """Mark what is in a part's field. ``functions`` are the learner's others, by name."""
    _, question, part = bank.find(part_id)
    version = _version(question.id)
    if part.kind == "function":
        others = {name: code for name, code in functions.items() if name != part.name}
        verdict = verdict_on_source(text, version, part, partial(_define_named, text, others))
    else:
        verdict = verdict_on(without_name(text, part.name), version, part)
    message = verdict.message.replace(f'firm.hint("{part.id}")', "a hint")
    return {"status": verdict.status, "message": ABSENT.sub(ONLY_NUMPY, message)}


def run(question_id: str, code: str, functions: Mapping[str, str]) -> dict[str, str]:
    """Run a scratchpad as a notebook would: it keeps its names, and shows its last value."""
    version, printed = _version(question_id), Printed()
    namespace = _scratch_names(version.group.key)
    namespace.update(version.handed_out() | namespace)
    try:
        with redirect_stdout(printed), redirect_stderr(printed), time_limit(SCRATCH_SECONDS):
            fields = {k: v for k, v in functions.items() if not _is_scratch(namespace.get(k))}
            _define_named(code, fields, namespace)
            value = execute(code, "scratchpad", namespace)
            if value is not None:
                print(repr(value))
    except (Exception, SystemExit, OutOfTime) as error:
        why = ABSENT.sub(ONLY_NUMPY, failure(error, SCRATCH_SECONDS))
        return {"output": f"{printed.getvalue()}\n{why}".strip()}
    return {"output": printed.getvalue().rstrip() or "It ran, and printed nothing."}


def _is_scratch(f: object) -> bool:
    return getattr(getattr(f, "__code__", None), "co_filename", "") == "your scratchpad"


def _define_named(code: str, functions: Mapping[str, str], namespace: Namespace) -> None:
    """Define only the functions that code calls on, so that a fault in another costs nothing."""
    named = [name for name in functions if re.search(rf"(?<![.\w]){name}\b", code)]
    named = [name for name in named if not re.search(rf"\bdef {name}\b", code)]
    rest = {name: source for name, source in functions.items() if name not in named}
    for name in named:
        _define_named(functions[name], rest, namespace)
        execute(functions[name], name, namespace)


@cache
def _version(question_id: str) -> InPage:
    return InPage(*bank.questions()[question_id])


@cache
def _scratch_names(set_key: str) -> Namespace:
    return {}


@cache
def _set_up(code: str) -> Namespace:
    from web.python import standins  # only now, since it needs NumPy

    standins.install()
    return _run_what_can(code, {})


def _run_what_can(code: str, namespace: Namespace) -> Namespace:
    """Run the course's own code, less the statements that need an absent library."""
    after = dict(namespace)
    for statement in ast.parse(code).body:
        with suppress(ImportError, NameError):
            exec(compile(ast.Module([statement], []), "<set-up>", "exec"), after)
    return after
