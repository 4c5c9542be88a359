"""The things that users call, each as a function to time."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import nbformat
import numpy as np
import pandas as pd
import pexpect
from peers import long_frame

import firm
from firm import combine, rules
from firm._base.arrays import Array
from firm.course import challenge
from firm.course.questions import bank, versions
from firm.course.questions.checks import mark
from firm.plots.explorer import Explorer
from firm.rules.learning.patterns import time_patterns

Calls = Iterator[tuple[str, Callable[[], Any]]]
LESSONS = Path(__file__).parents[1] / "notebooks"


def on_a_panel(X: Array, y: Array, scratch: Path) -> Calls:
    frame, panel = long_frame(X, y), firm.Panel(X, 0.02 * y)
    costs = {"costs": firm.trading.Costs(), "capital": 1e8, "periods_per_year": 252}

    def compare(*arguments: Any, **options: Any) -> firm.Comparison:
        time_patterns.cache_clear()
        return firm.compare(panel, *arguments, **options)

    yield "`Panel.from_frame`", lambda: firm.Panel.from_frame(frame)
    yield "The moments, once a panel", lambda: panel.replace().moments
    for name in rules.BY_NAME:
        yield f"`compare`, {name}", partial(compare, [name])
    yield "`compare`, by default", compare
    yield "`compare` with costs, net", partial(compare, ["net"], **costs)
    yield "`compare` with costs, by default", partial(compare, **costs)
    yield "`report` of one rule", lambda: firm.report(compare(["ic"]), scratch / "r.html")


def commands(scratch: Path) -> Calls:
    def python(*args: object) -> None:
        subprocess.run([sys.executable, *map(str, args)], check=True, capture_output=True)

    def in_a_new_folder(command: str, *options: str) -> None:
        python("-m", "firm", command, mkdtemp(dir=scratch), *options)

    def first_question() -> None:
        drill = pexpect.spawn(sys.executable, ["-m", "firm", "drill", "--data-dir", str(scratch)])
        drill.expect("Question 1")
        drill.close(force=True)

    def score(entries: str) -> None:
        folder = mkdtemp(dir=scratch)
        shutil.copy(scratch / "final/secret.npz", folder)
        python("-m", "firm", "score", folder, scratch / entries)

    future = pd.read_csv(challenge.make(scratch / "final", 0, "hard") / "future.csv")
    Z = np.nan_to_num(combine.zscore(future.filter(regex=r"s\d").to_numpy().reshape(120, 250, -1)))
    (scratch / "class").mkdir()
    for k, w in enumerate(np.random.default_rng(0).random((30, Z.shape[2]))):
        entry = future[["date", "name"]].assign(score=(Z @ w).ravel())
        entry.to_csv(scratch / f"class/{k}.csv", index=False)

    yield "`import firm`", partial(python, "-c", "import firm")
    yield "`firm --help`", partial(python, "-m", "firm", "--help")
    yield "`firm drill`, to the first question", first_question
    assign = "assign", "--questions", "14.1,14.3,14.4", "--seed", "1"
    yield "`firm assign`, three questions", partial(in_a_new_folder, *assign)
    yield "`firm challenge`", partial(in_a_new_folder, "challenge")
    yield "`firm score`, one entry", partial(score, "class/0.csv")
    yield "`firm score`, thirty entries", partial(score, "class")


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
