"""Write questions as a notebook in nbgrader's conventions, and strip it to a blank one."""

import copy
from collections.abc import Callable, Sequence
from textwrap import indent
from typing import Any

from nbformat import NotebookNode, v4

from firm.course.questions.blanks import CODE_STUB, TEXT_STUB, cell_id
from firm.course.questions.model import Part
from firm.course.questions.numbers import PLACES
from firm.course.questions.text import plain, wrapped
from firm.course.questions.versions import Version

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def heading(version: Version) -> str:
    question = version.question
    return f"Exercise {question.id}: {question.title} {'★' * question.stars}"


def asked(version: Version, part: Part, in_code: bool = True) -> str:
    """Return what a part asks, with its options or the precision that it wants."""
    text = f"**({part.id[-1]})** {version.fill(part.ask)}"
    if part.kind == "number" and part.decimals == 0 and not part.slack:
        return f"{text} *Give a whole number.*"
    if part.kind == "number":
        return f"{text} *Give {'them' if ',' in part.shape else 'it'} to {PLACES[part.decimals]}.*"
    options = version.options(part)
    listed = "".join(f"\n- **{k}.** {version.fill(option[0])}" for k, option in options.items())
    how = " *Give the letter, in quotes.*" if in_code else ""
    return f"{text}{how}\n{listed}" if options else text


def worksheet(
    intro: str,
    versions: Sequence[Version],
    check_cell: Callable[[Version, Part], str],
    explain: Callable[[Version, Part], str],
    label: dict[str, Any],
) -> NotebookNode:
    """Return the solved notebook. ``label`` goes in its metadata, to say what it holds."""
    cells, group = [_cell("markdown", intro, "intro")], None
    for version in versions:
        question, name = version.question, version.question.id.replace(".", "_")
        if version.group is not group:
            group = version.group
            cells.append(_cell("code", version.fill(group.setup), f"{name}-setup", locked=True))
        section = f"## {group.headings[question.id]}\n\n" if question.id in group.headings else ""
        level = "###" if group.headings else "##"
        title = f"{section}{level} {heading(version)}\n\n{version.fill(question.prompt)}".strip()
        cells.append(_cell("markdown", title, f"{name}-prompt"))
        if question.given:
            cells.append(_cell("code", version.fill(question.given), f"{name}-given", locked=True))
        for part in question.parts:
            cells += _part_cells(version, part, check_cell(version, part), explain(version, part))
    return v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL, "firm": label})


def blank(solved: NotebookNode) -> NotebookNode:
    """Return a notebook as nbgrader would release it."""
    from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions

    notebook = copy.deepcopy(solved)
    stubs = ClearSolutions(code_stub={"python": CODE_STUB}, text_stub=TEXT_STUB)
    for step in [stubs, ClearHiddenTests()]:
        notebook, _ = step.preprocess(notebook, {})
    return notebook


def _part_cells(version: Version, part: Part, check: str, worked: str) -> list[NotebookNode]:
    notes = "" if part.write or not worked else wrapped(plain(worked), 92, "# ") + "\n"
    region = indent(_secret(notes + version.solution(part)), "    " * (part.kind == "function"))
    answer = f"{version.opening(part)}\n{region}"
    cells = [
        _cell("markdown", asked(version, part), cell_id(part.id, "ask")),
        _cell("code", answer, cell_id(part.id, "answer"), solution=True),
    ]
    if part.write:  # before the check, which shows the key points
        points = "".join(f"\n- {version.fill(point)}" for point in part.points)
        model = _secret(f"{worked}\n\nKey points:\n{points}".strip())
        cells += [
            _cell("markdown", version.fill(part.write), cell_id(part.id, "write")),
            _cell("markdown", model, cell_id(part.id, "written"), solution=True, grade=True),
        ]
    return [*cells, _cell("code", check, cell_id(part.id, "check"), grade=True, locked=True)]


def _secret(text: str) -> str:
    return f"### BEGIN SOLUTION\n{text}\n### END SOLUTION"


def _cell(kind: str, source: str, name: str, **roles: bool) -> NotebookNode:
    new: Any = v4.new_code_cell if kind == "code" else v4.new_markdown_cell
    cell: NotebookNode = new(source, id=name)
    if roles:
        plain_cell = dict.fromkeys(["grade", "solution", "locked", "task"], False)
        points = {"points": 1} if roles.get("grade") else {}
        cell.metadata.nbgrader = (
            plain_cell | roles | points | {"grade_id": name, "schema_version": 3}
        )
    return cell
