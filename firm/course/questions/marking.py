"""Run a notebook from top to bottom, and give a verdict on each of its parts."""

import re
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from threading import Lock

from firm.course.questions import bank, checks
from firm.course.questions.blanks import TEXT_STUB, cell_id
from firm.course.questions.kernel import CellFailed, Kernel
from firm.course.questions.model import Numbers
from firm.course.questions.reading import Cell, Notebook, parts_checked
from firm.course.questions.text import wrapped
from firm.course.questions.verdicts import NOT_ATTEMPTED, OUT_OF_DATE, RIGHT, WRONG, Verdict
from firm.course.questions.versions import Version

OUR_PROSE = ("intro", "-prompt", "-ask", "-written", "onward")
_one_at_a_time = Lock()  # threads that mark a class share each question's worked answers


@dataclass
class Report:
    """The verdict on each part, and the cells that did not finish."""

    verdicts: dict[str, Verdict]
    failures: list[str] = field(default_factory=list)
    written: dict[str, str] = field(default_factory=dict)  # by part; "" if left blank
    typed: dict[str, str] = field(default_factory=dict)  # each answer, as text for another device

    def __str__(self) -> str:
        width = max(map(len, self.verdicts))
        lines = []
        for verdict in self.verdicts.values():
            lines.append(f"  {verdict.id:{width}}  {verdict.status}")
            if verdict.message and not verdict:
                lines.append(wrapped(verdict.message, indent=" " * 6))
        told = "".join(verdict.message for verdict in self.verdicts.values())
        notes = [f"Did not finish: {failure}" for failure in self.failures if failure not in told]
        if blank := [part for part, text in self.written.items() if not text]:
            notes.append(f"Written answers still blank: {', '.join(blank)}.")
        if any(self.written.values()):
            notes.append("Mark your written answers yourself: a passed check lists the key points.")
        notes.append(total(list(self.verdicts.values())))
        return "\n".join([*lines, *(wrapped(note, indent="  ") for note in notes)])


def total(verdicts: list[Verdict]) -> str:
    count = Counter(verdict.status for verdict in verdicts)
    stale = f", {count[OUT_OF_DATE]} out of date" if count[OUT_OF_DATE] else ""
    return (
        f"Total: {count[RIGHT]} of {len(verdicts)} right, {count[WRONG]} wrong, "
        f"{count[NOT_ATTEMPTED]} not attempted{stale}"
    )


def run_and_mark(
    kernel: Kernel,
    notebook: Notebook,
    parts: Mapping[str, Numbers],
    trusted: bool,
    original_of: Callable[[Cell], str] = lambda _: "",
) -> Report:
    """Mark each part where its check stands, and again at the end unless it was right by then.

    Only if the notebook is ``trusted`` do the verdicts of its own checks count. If a cell fails,
    any code that ``original_of`` gives for it is run in its place.
    """
    report, blame, recent = Report({k: Verdict(k, NOT_ATTEMPTED) for k in parts}), {}, ""
    deadline = time.monotonic() + kernel.limits.seconds_in_all
    for number, cell in enumerate(notebook.cells, start=1):
        if cell.kind != "code":
            continue
        if time.monotonic() > deadline:
            report.failures.insert(0, f"out of time: the cells from {number} on were not run")
            break
        checked = [part for part in parts_checked(cell) if part in parts]
        try:
            kernel.run(cell.source)
        except CellFailed as failure:
            with suppress(CellFailed):
                if original := original_of(cell):
                    kernel.run(original)
            owner = bank.tidy(cell.name.removesuffix("-answer"))
            where = f"cell {number} (the answer to {owner})" if owner in parts else f"cell {number}"
            explained = recent or any(part in blame for part in checked)
            if not (checked and explained and str(failure).startswith("NameError")):
                recent = f"{where}: {failure}"
                report.failures.append(recent)
            if owner in parts:
                blame[owner], recent = recent, ""
                continue
        own = _own_verdicts(kernel) if trusted else {}
        for part in dict.fromkeys([*checked, *own]):
            verdict = own[part] if part in own else _mark(kernel, part, parts[part])
            is_scratch = trusted and cell.name != cell_id(part, "check")
            if verdict.status != NOT_ATTEMPTED and is_scratch:
                report.verdicts[part] = _with_scratch(report.verdicts[part], verdict, number)
            elif verdict.status != NOT_ATTEMPTED:
                report.verdicts[part] = verdict
            elif recent and not cell.name.endswith("-check"):
                blame.setdefault(part, recent)
        recent = "" if checked else recent

    for part in parts:
        if report.verdicts[part].status == NOT_ATTEMPTED:
            report.verdicts[part] = _mark(kernel, part, parts[part])
        elif not (report.verdicts[part] or trusted):
            report.verdicts[part] = _mark(kernel, part, parts[part]) or report.verdicts[part]
        if report.verdicts[part].status == NOT_ATTEMPTED and part in blame:
            report.verdicts[part] = Verdict(part, WRONG, f"It did not finish. See {blame[part]}")
    report.written = written_answers(notebook, parts)
    return report


def written_answers(notebook: Notebook, parts: Mapping[str, Numbers]) -> dict[str, str]:
    """Return the words given for each part that asks for some, in its own cell or beside it."""
    beside, since_code = dict[str, list[Cell]](), list[Cell]()
    under: list[Cell] | None = None  # the cells after a check, up to the next of ours
    for cell in notebook.cells:
        if checked := parts_checked(cell):
            beside |= dict.fromkeys(checked, since_code)
            under, since_code = since_code, []
        elif not _is_words(cell) or cell.name.endswith("-answer"):
            since_code = []
            under = None if cell.name.endswith(("-answer", "-setup", "-given")) else under
        elif cell.name.endswith(OUR_PROSE):
            under = None
        else:
            (since_code if under is None else under).append(cell)
    found = {}
    for part_id, numbers in parts.items():
        version, part = Version.of(part_id, numbers)
        own = [cell for cell in notebook.cells if cell.name == cell_id(part_id, "written")]
        near = beside.get(part_id, [])
        if part.write and (own or near):
            text = "\n".join(map(_words_in, own + near))
            found[part_id] = (
                text.replace(version.fill(part.write), "").replace(TEXT_STUB, "").strip()
            )
    return found


def _is_words(cell: Cell) -> bool:
    lines = cell.source.splitlines()
    return cell.kind != "code" or all(line.strip()[:1] in ("", "#") for line in lines)


def _words_in(cell: Cell) -> str:
    return re.sub(r"(?m)^\s*# ?", "", cell.source) if cell.kind == "code" else cell.source


def _with_scratch(so_far: Verdict, scratch: Verdict, cell: int) -> Verdict:
    """A check in the learner's own cell can earn a part, and cannot take one away."""
    if scratch:
        return scratch
    if so_far.status != NOT_ATTEMPTED:
        return so_far
    return replace(scratch, message=f"{scratch.message} (Checked in cell {cell}.)")


def _own_verdicts(kernel: Kernel) -> dict[str, Verdict]:
    with suppress(CellFailed):
        return {found["id"]: Verdict(**found) for found in kernel.ask("new_verdicts")}
    return {}


def _mark(kernel: Kernel, part_id: str, numbers: Numbers) -> Verdict:
    part = bank.find(part_id)[2]
    try:
        if part.kind == "function":
            found = kernel.ask("verdict_on", part_id, part.name, dict(numbers))
            return Verdict(part_id, str(found["status"]), str(found["message"]))
        found = kernel.ask("value_of", part.name)
        if "unreadable" in found:
            return Verdict(part_id, WRONG, str(found["unreadable"]))
        with _one_at_a_time:
            return replace(checks.mark(part_id, found["value"], numbers), given=found["value"])
    except (CellFailed, KeyError, TypeError) as failure:
        return Verdict(part_id, WRONG, f"It could not be checked: {failure}.")
