"""Run and mark a function that arrives as text, from a field in a page or from a file."""

import ast
import linecache
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

from firm.course.questions.checks import verdict_on
from firm.course.questions.model import Part
from firm.course.questions.typed import straightened
from firm.course.questions.verdicts import WRONG, Verdict
from firm.course.questions.versions import Namespace, Version
from firm.course.questions.watching import OutOfTime, time_limit

SECONDS = 5
MOST_OUTPUT = 20_000  # characters


class Printed(StringIO):
    def write(self, text: str) -> int:
        if self.tell() < MOST_OUTPUT:
            super().write(text[: MOST_OUTPUT - self.tell()])
            if self.tell() >= MOST_OUTPUT:
                super().write("\n(The rest is not shown.)")
        return len(text)


def verdict_on_source(
    code: str, version: Version, part: Part, prepare: Callable[[Namespace], None] = lambda _: None
) -> Verdict:
    """Define the function and try it. ``prepare`` may first define others that it calls."""
    if not code.strip():
        return verdict_on(None, version, part)
    namespace = dict(version.before(part))
    try:
        with redirect_stdout(Printed()), time_limit(SECONDS):
            prepare(namespace)
            execute(code, part.name, namespace)
    except (Exception, SystemExit, OutOfTime) as error:
        return Verdict(part.id, WRONG, f"It did not finish. {failure(error, SECONDS)}")
    if part.name not in namespace:
        return Verdict(part.id, WRONG, f"There is no function called {part.name}. Keep that name.")
    return verdict_on(namespace[part.name], version, part)


def execute(code: str, name: str, namespace: Namespace) -> Any:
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


def failure(error: BaseException, seconds: float) -> str:
    """Say what went wrong, and at which of the learner's own lines."""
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
