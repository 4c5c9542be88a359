"""Check an answer, or run a scratchpad, where there is NumPy and no other library."""

import ast
import json
import linecache
import re
import traceback
from collections.abc import Iterator, Mapping
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cache
from io import StringIO
from pathlib import Path
from typing import Any

from firm.course.questions import bank
from firm.course.questions.checks import verdict_on
from firm.course.questions.model import Part
from firm.course.questions.text import plain
from firm.course.questions.typed import straightened, without_name
from firm.course.questions.verdicts import WRONG, Verdict
from firm.course.questions.versions import Namespace, Version
from firm.course.questions.watching import OutOfTime, time_limit

# The build works out each number and its mistakes, since some take pandas, SciPy or minutes.
WORKED_OUT = json.loads(Path(__file__).with_name("worked_out.json").read_bytes())
ANSWER_SECONDS, SCRATCH_SECONDS = 5, 60
MOST_OUTPUT = 20_000  # characters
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


class Printed(StringIO):
    def write(self, text: str) -> int:
        if self.tell() < MOST_OUTPUT:
            super().write(text[: MOST_OUTPUT - self.tell()])
            if self.tell() >= MOST_OUTPUT:
                super().write("\n(The rest is not shown.)")
        return len(text)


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
        verdict = _check_function(version, part, text, functions)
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
            value = _execute(code, "scratchpad", namespace)
            if value is not None:
                print(repr(value))
    except (Exception, SystemExit, OutOfTime) as error:
        failure = ABSENT.sub(ONLY_NUMPY, _failure(error, SCRATCH_SECONDS))
        return {"output": f"{printed.getvalue()}\n{failure}".strip()}
    return {"output": printed.getvalue().rstrip() or "It ran, and printed nothing."}


def _check_function(version: InPage, part: Part, code: str, others: Mapping[str, str]) -> Verdict:
    if not code.strip():
        return verdict_on(None, version, part)
    namespace = dict(version.before(part))
    try:
        with redirect_stdout(Printed()), time_limit(ANSWER_SECONDS):
            _define_named(code, {k: v for k, v in others.items() if k != part.name}, namespace)
            _execute(code, part.name, namespace)
    except (Exception, SystemExit, OutOfTime) as error:
        return Verdict(part.id, WRONG, f"It did not finish. {_failure(error, ANSWER_SECONDS)}")
    if part.name not in namespace:
        return Verdict(part.id, WRONG, f"There is no function called {part.name}. Keep that name.")
    return verdict_on(namespace[part.name], version, part)


def _is_scratch(f: object) -> bool:
    return getattr(getattr(f, "__code__", None), "co_filename", "") == "your scratchpad"


def _define_named(code: str, functions: Mapping[str, str], namespace: Namespace) -> None:
    """Define only the functions that code calls on, so that a fault in another costs nothing."""
    named = [name for name in functions if re.search(rf"(?<![.\w]){name}\b", code)]
    named = [name for name in named if not re.search(rf"\bdef {name}\b", code)]
    rest = {name: source for name, source in functions.items() if name not in named}
    for name in named:
        _define_named(functions[name], rest, namespace)
        _execute(functions[name], name, namespace)


def _execute(code: str, name: str, namespace: Namespace) -> Any:
    """Return the value of the last line, if it has one."""
    code = straightened(code)
    file = f"your {name}"
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    tree = ast.parse(code, file)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, file, "exec"), namespace)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), file, "eval"), namespace)
    return None


def _failure(error: BaseException, seconds: float) -> str:
    if isinstance(error, SyntaxError):
        line = (error.text or "").strip()
        where = f"at line {error.lineno} of {error.filename}"
        return f"{type(error).__name__}: {error.msg}, {where}: {line}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.startswith("your ")]
    where = f", at line {own[-1].lineno} of {own[-1].filename}: {own[-1].line}" if own else ""
    if isinstance(error, OutOfTime):
        return f"It was still running after {seconds} seconds{where}"
    return f"{type(error).__name__}: {str(error)[:400]}{where}"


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
