"""Write the exercises, the solutions and the lessons' question cells from their one source."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

from firm.course.questions import bank
from firm.course.questions.model import Drill, Numbers, Part, QuestionSet, first_of
from firm.course.questions.text import filled
from firm.course.questions.versions import Version, run
from firm.course.questions.worksheets import asked, blank, heading, worksheet

ROOT = Path(__file__).parents[1]
TAG = "generated"
HOW_TO = """\
Replace each `...` with your answer, or with code that works it out, and run the check below it.
A check says what went wrong without giving the answer away. For a nudge, run
`firm.hint("{first}")`, and again for a stronger one. The worked solutions are folded away at the
end of [the lesson](../notebooks/{lesson}.ipynb#Exercises)."""


def folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body.strip()}\n\n</details>"


def python(code: str) -> str:
    return f"```python\n{code}\n```" if code else ""


def bullets(items: list[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def part_in_lesson(version: Version, part: Part, facts: Numbers) -> str:
    worked = version.worked(part, facts)
    if part.kind == "choice":
        solution = f"**{part.right_letter()}.** {worked}"
    else:
        solution = paragraphs(worked, python(version.code(part)))
    if part.points:
        solution = paragraphs(solution, "Key points:", bullets([*map(version.fill, part.points)]))
    return paragraphs(
        f'<div data-part="{part.id}">',  # the site puts a form here
        asked(version, part, in_code=False),
        python(version.opening(part) * (part.kind == "function")),
        version.fill(part.write),
        *(folded(f"Hint {k}", version.fill(hint)) for k, hint in enumerate(part.hints, start=1)),
        folded("Solution", solution),
        "</div>",
    )


def interview_in_lesson(drill: Drill) -> str:
    return paragraphs(
        f"## {drill.title} {'★' * drill.stars}",
        f"*Asked of: {', '.join(drill.roles)}.*",
        f"> {drill.ask}",
        folded("In thirty seconds", drill.answer),
        folded("In full", drill.full),
        folded("What the interviewer listens for", bullets(list(drill.points))),
        folded("The usual wrong answer", drill.wrong),
        *(paragraphs(f"**Follow-up.** {f.ask}", folded("Answer", f.answer)) for f in drill.then),
    )


def lesson_cells(group: QuestionSet, versions: list[Version], facts: Numbers) -> Iterator[str]:
    yield from (interview_in_lesson(drill) for drill in group.drills if drill.full)
    if not versions:
        return
    yield paragraphs(
        "## Exercises",
        group.intro.strip(),
        f'<div data-worksheet="{group.lesson}">',
        f"Answer these in [the worksheet](../exercises/{group.lesson}.ipynb), which checks each "
        "part as you go. It begins by running:",
        python(versions[0].fill(group.setup)),
        "</div>",
    )
    for version in versions:
        question = version.question
        yield paragraphs(
            f"## {group.headings[question.id]}" if question.id in group.headings else "",
            f"### {heading(version)}",
            version.fill(question.prompt),
            python(version.fill(question.given)),
            *(part_in_lesson(version, part, facts) for part in question.parts),
        )


def onward(group: QuestionSet) -> str:
    """Return a link to the next lesson, which works from a lesson and from a worksheet."""
    later = [other for other in bank.sets().values() if other.lesson > group.lesson]
    if not later:
        return "That is the last lesson. Keep it fresh with [the drill](../docs/drill.md)."
    return f"Next: [{later[0].title}](../notebooks/{later[0].lesson}.ipynb)."


def check_cell(version: Version, part: Part) -> str:
    return (
        f'verdict = firm.check("{part.id}", {part.name}, edition="{version.edition(part)}")\n'
        "### BEGIN HIDDEN TESTS\nassert verdict, verdict.message\n### END HIDDEN TESTS"
    )


def notebooks_of(group: QuestionSet) -> Iterator[tuple[Path, NotebookNode]]:
    """Yield each notebook that a set has a hand in, as it should be."""
    versions = [Version(group, question) for question in group.questions]
    facts = run(filled(group.facts, first_of(group.numbers)), {})
    name = f"{group.lesson}.ipynb"

    lesson = nbformat.read(ROOT / "notebooks" / name, as_version=4)
    lesson.cells = [cell for cell in lesson.cells if TAG not in cell.metadata.get("tags", [])]
    ending = paragraphs(f'<div data-lesson="{group.lesson}">', onward(group), "</div>")
    for k, text in enumerate([*lesson_cells(group, versions, facts), ending]):
        lesson.cells.append(v4.new_markdown_cell(text, id=f"q{k:02}", metadata={"tags": [TAG]}))
    yield ROOT / "notebooks" / name, lesson

    if versions:
        how_to = HOW_TO.format(first=versions[0].question.parts[0].id, lesson=group.lesson)
        solved = worksheet(
            paragraphs(f"# {group.title}: worksheet", group.intro.strip(), how_to),
            versions,
            check_cell,
            lambda version, part: version.worked(part, facts),
            {"set": group.key},
        )
        solved.cells.append(v4.new_markdown_cell(onward(group), id="onward"))
        yield ROOT / "solutions" / name, solved
        yield ROOT / "exercises" / name, blank(solved)


def is_stale(path: Path, notebook: NotebookNode) -> bool:
    def content(found: NotebookNode) -> object:
        return found.metadata.get("firm"), [(c.id, c.source, c.metadata) for c in found.cells]

    return not path.exists() or content(nbformat.read(path, as_version=4)) != content(notebook)


def main() -> None:
    os.environ["TQDM_DISABLE"] = "1"
    to_run = []
    for key in sys.argv[1:] or bank.sets():
        for path, notebook in notebooks_of(bank.sets()[key]):
            if is_stale(path, notebook):
                print("writing", path.relative_to(ROOT))
                path.parent.mkdir(exist_ok=True)
                nbformat.write(notebook, path)
                to_run += [path] * (path.parent.name == "solutions")
    if to_run:
        subprocess.run([sys.executable, ROOT / "tools" / "execute.py", *to_run], check=True)


if __name__ == "__main__":
    main()
