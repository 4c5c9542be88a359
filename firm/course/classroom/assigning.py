"""Write an assignment as an ordinary nbgrader course."""

import os
import re
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

import nbformat

from firm._base.extras import needs
from firm._base.files import write_whole
from firm.course.classroom.course import MANIFEST, Assignment, save
from firm.course.classroom.drawing import chosen_questions, draw_numbers
from firm.course.questions import bank
from firm.course.questions.blanks import CODE_STUB
from firm.course.questions.model import Part
from firm.course.questions.typed import read_numbers
from firm.course.questions.versions import Version
from firm.course.questions.worksheets import worksheet

CONFIG = f"""\
c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "signal-combination"
c.ExportPlugin.to = "nbgrader_grades.csv"  # grades.csv belongs to firm grade
c.ClearSolutions.code_stub = {{"python": "{CODE_STUB}"}}
"""
HOW_TO = """\
Replace each `...` with your answer, or with code that works it out. The numbers here are your
class's own, so the book's answers will not do, and its checks do not apply. The cell below each
answer shows how it will be read, and not whether it is right. Before you hand in this file, restart
the kernel and run all the cells: that is how it will be marked. Keep to this one file, and do not
use `input()`.
Lines that start with `!` or `%pip` are skipped."""


def assign(folder: Path, labels: Sequence[str], seed: int, name: str) -> Assignment:
    """Write whatever ``folder`` lacks of this assignment. Nothing is overwritten."""
    with needs("classroom"):
        import_module("nbgrader")
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,60}", name):
        raise ValueError(f"the name {name!r} must be letters, digits, hyphens and underscores")
    if str(folder) in bank.questions():
        raise ValueError(f"{folder} is a question; name a folder first, as in: firm assign week1")
    questions = chosen_questions(labels)
    if (folder / MANIFEST).exists():
        assignment = Assignment.load(folder)
        if (assignment.name, assignment.seed, [*assignment.numbers]) != (name, seed, questions):
            raise ValueError(f"{folder} holds another assignment; give each a folder of its own")
    elif (folder / "source" / name).exists() or (folder / "release" / name).exists():
        raise ValueError(f"{folder} has an assignment called {name!r}; choose another --name")
    else:
        assignment = Assignment(name, seed, draw_numbers(questions, seed))
        save(folder / MANIFEST, asdict(assignment))

    config, source = folder / "nbgrader_config.py", assignment.notebook(folder, "source")
    if not config.exists():
        write_whole(config, CONFIG)
    if not source.exists():
        write_whole(source, nbformat.writes(_key(assignment)))
    if not assignment.notebook(folder, "release").exists():
        command = [sys.executable, "-m", "nbgrader", "generate_assignment", name, "--force"]
        # nbgrader looks for alembic on the PATH, where an environment that is not active lacks it.
        path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
        done = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode or not assignment.notebook(folder, "release").exists():
            raise OSError(f"nbgrader could not write the students' notebook:\n{done.stderr[-800:]}")
    return assignment


def _key(assignment: Assignment) -> nbformat.NotebookNode:
    versions = [
        Version.of(parts[0].id, assignment.numbers[question])[0]
        for question, parts in assignment.parts.items()
    ]
    intros = dict.fromkeys(version.group.intro.strip() for version in versions)
    intro = "\n\n".join(filter(None, [f"# Signal Combination: {assignment.name}", HOW_TO, *intros]))
    return worksheet(intro, versions, _check_cell, _explain, {"assignment": assignment.fingerprint})


def _check_cell(version: Version, part: Part) -> str:
    return (
        f'firm.preview("{part.id}", {part.name})\n### BEGIN HIDDEN TESTS\n'
        f'assert firm.check("{part.id}", {part.name}, numbers={version.numbers})\n'
        "### END HIDDEN TESTS"
    )


def _explain(version: Version, part: Part) -> str:
    if part.kind == "number":
        values = read_numbers(version.answer(part))
        return f"Answer: {', '.join(f'{x:.{part.decimals + 1}f}' for x in values)}"
    return version.worked(part, {}) if part.write else ""
