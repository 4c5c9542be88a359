"""What ``Kernel`` runs inside a learner's kernel. The answers go back as JSON."""

import json
import sys
import traceback
from dataclasses import asdict
from io import StringIO
from typing import Any

from IPython.core.getipython import get_ipython

from firm.course.questions import checks
from firm.course.questions.model import Numbers
from firm.course.questions.typed import Unreadable, is_blank, read_numbers

MOST_OUTPUT = 10_000_000  # characters from one cell


class _Sink(StringIO):
    written = 0

    def write(self, text: str) -> int:
        self.written += len(text)
        if self.written > MOST_OUTPUT:
            self.written = 0
            raise OSError(f"runaway output, of more than {MOST_OUTPUT:,} characters")
        return len(text)


def prepare() -> None:
    """Drop all output, and cut each traceback down to the line of the cell that it came from."""
    shell: Any = get_ipython()

    def locate(*_: Any, **__: Any) -> None:
        error, trace = sys.exc_info()[1:]
        frames = traceback.extract_tb(trace)
        own = [f for f in frames if shell.compile.format_code_name(f.filename) is not None]
        if own:
            number, line = own[-1].lineno, own[-1].line
        else:
            number, line = getattr(error, "lineno", None), getattr(error, "text", None)
        shell._last_traceback = [f"at line {number}: {(line or '').strip()}"] if number else []

    shell.showtraceback = shell.showsyntaxerror = shell.showindentationerror = locate
    shell.display_pub.publish = lambda *_, **__: None
    shell.ast_node_interactivity = "none"
    sys.stdout = sys.stderr = sink = _Sink()
    shell.events.register("pre_run_cell", lambda _: setattr(sink, "written", 0))
    sys.path.insert(0, "")  # as in Jupyter, but only now that the kernel's own imports are done


def new_verdicts() -> str:
    """Return the verdicts that the notebook's own checks have given since the last call."""
    found = [asdict(verdict) for verdict in checks.latest.values()]
    checks.latest.clear()
    return json.dumps(found)


def verdict_on(part_id: str, name: str, numbers: Numbers) -> str:
    return json.dumps(asdict(checks.mark(part_id, _variable(name), numbers)))


def value_of(name: str) -> str:
    """Return a variable as text or numbers, so that it can be marked outside the kernel."""
    value = _variable(name)
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    if is_blank(value) or isinstance(value, str):
        return json.dumps({"value": None if is_blank(value) else value[:2000]})
    try:
        return json.dumps({"value": read_numbers(value)[:2000]})
    except Unreadable as why:
        return json.dumps({"unreadable": str(why)})


def _variable(name: str) -> Any:
    shell: Any = get_ipython()
    return shell.user_ns.get(name)
