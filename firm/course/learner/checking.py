"""Mark a learner's own worksheet, and say if it is not one, or is out of date."""

import re
from contextlib import suppress
from pathlib import Path

from firm.course.learner.travelling import as_text, with_what_it_uses
from firm.course.material import COURSE
from firm.course.questions import bank
from firm.course.questions.blanks import cell_id, is_stub
from firm.course.questions.kernel import CellFailed, Kernel, Limits
from firm.course.questions.marking import Report, run_and_mark
from firm.course.questions.reading import (
    NotANotebook,
    Notebook,
    open_notebook,
    parts_checked,
    parts_held,
)
from firm.course.questions.verdicts import since_changed
from firm.course.questions.versions import Version


def check_notebook(path: Path, limits: Limits) -> Report:
    """Mark a learner's own notebook, in its own folder. The file is not changed."""
    notebook = open_notebook(path)
    if "assignment" in notebook.label:
        raise NotANotebook("this is an assignment with its own numbers; your instructor marks it")
    _refuse_a_lesson(notebook)
    listed = parts_held(notebook)
    if not listed:
        raise NotANotebook("the notebook holds no exercises; they are in the folder 'exercises'")
    with Kernel(path.parent, limits) as kernel:
        report = run_and_mark(kernel, notebook, {part: {} for part in listed}, trusted=True)
        report.typed = {part: _typed(kernel, notebook, part) for part in listed}
    for part in listed:
        if _asks_another_question(notebook, part):
            report.verdicts[part] = since_changed(report.verdicts[part])
    return report


def _refuse_a_lesson(notebook: Notebook) -> None:
    """A lesson may show a check at work. Unless the learner added others, it holds no answers."""

    def checks_in(found: Notebook) -> set[str]:
        return {cell.source for cell in found.cells if parts_checked(cell)}

    title = notebook.cells[0].source.partition("\n")[0] if notebook.cells else ""
    for group in bank.sets().values():
        if group.questions and not notebook.label and title.startswith(f"# {group.title}"):
            ours = open_notebook(COURSE / "notebooks" / f"{group.lesson}.ipynb")
            if checks_in(notebook) <= checks_in(ours):
                raise NotANotebook(f"this is a lesson; check exercises/{group.lesson}.ipynb")


def _asks_another_question(notebook: Notebook, part_id: str) -> bool:
    version, part = Version.of(part_id)
    named = {cell.name: cell.source for cell in notebook.cells}
    names = [cell_id(version.question.id, "prompt"), cell_id(part_id, "ask")]
    if not all(name in named for name in names):
        return False
    shown = " ".join(" ".join(named[name] for name in names).split())
    in_order = ".*".join(re.escape(" ".join(text.split())) for text in version.wording(part))
    return not re.search(in_order, shown)


def _typed(kernel: Kernel, notebook: Notebook, part_id: str) -> str:
    version, part = Version.of(part_id)
    if part.kind != "function":
        with suppress(CellFailed):
            value = kernel.ask("value_of", part.name).get("value") or ""
            return value if isinstance(value, str) else as_text(value)
        return ""
    code = [cell.source for cell in notebook.cells if cell.kind == "code"]
    defining = [c for c in code if re.search(rf"^(def {part.name}\b|{part.name} *=)", c, re.M)]
    if not defining or is_stub(defining[-1], part_id):
        return ""
    given = version.fill(f"{version.group.setup}\n{version.question.given}")
    return with_what_it_uses(defining[-1], code, given)
