"""The things that users call, each as a function to time."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
import pandas as pd
import pexpect

import firm
from firm import combine, rules
from firm._base.arrays import Array
from firm.course.questions import bank, versions
from firm.course.questions.checks import mark
from firm.plots.explorer import Explorer

Calls = Iterator[tuple[str, Callable[[], Any]]]
LESSONS = Path(__file__).parents[1] / "notebooks"


def on_a_panel(X: Array, y: Array, scratch: Path) -> Calls:
    T, N, K = X.shape
    frame = pd.DataFrame(X.reshape(-1, K)).add_prefix("s")
    frame = frame.assign(
        date=np.repeat(np.arange(T), N), ticker=np.tile(np.arange(N), T), next_return=y.ravel()
    )
    yield "`Panel.from_frame`", lambda: firm.Panel.from_frame(frame)
    panel = firm.Panel(X, y)
    yield "The moments, once a panel", lambda: panel.replace().moments
    for name in rules.BY_NAME:
        yield f"`compare`, {name}", partial(firm.compare, panel, [name])
    yield "`compare`, by default", lambda: firm.compare(panel)
    yield "`orth_symmetric`", lambda: combine.orth_symmetric(X)
    yield "`orth_sequential`", lambda: combine.orth_sequential(X)
    yield (
        "`compare` of two rules and its `report`",
        lambda: firm.report(firm.compare(panel, ["ic"]), scratch / "r.html"),
    )


def commands(scratch: Path) -> Calls:
    def python(*args: str) -> None:
        subprocess.run([sys.executable, *args], check=True, capture_output=True)

    def first_question() -> None:
        drill = pexpect.spawn(sys.executable, ["-m", "firm", "drill", "--data-dir", str(scratch)])
        drill.expect("Question 1")
        drill.close(force=True)

    yield "`import firm`", partial(python, "-c", "import firm")
    yield "`firm --help`", partial(python, "-m", "firm", "--help")
    yield "`firm drill`, to the first question", first_question


def checks() -> Calls:
    """A part's first check, right or wrong, with nothing of its question worked out yet."""

    def cold(part_id: str, answer: Any) -> None:
        versions._version.cache_clear()
        mark(part_id, answer)

    for part_id in bank.parts():
        version, part = versions.Version.of(part_id)
        wrong = [answer for answer, _ in version.wrong_answers(part)]
        for answer in [version.answer(part), *wrong[-1:]]:
            yield part_id, partial(cold, part_id, answer)


def explorers() -> Calls:
    """Run each lesson as far as its last explorer, and move every one."""
    os.environ["MPLBACKEND"] = "agg"
    for path in sorted(LESSONS.glob("*.ipynb")):
        cells = [c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code"]
        names: dict[str, Any] = {}
        while any("firm.explore(" in cell for cell in cells):
            exec(cells.pop(0).replace("firm.explore(", "made = firm.explore("), names)
            if isinstance(made := names.pop("made", None), Explorer):
                yield path.stem, partial(made.frame, *made.start)
