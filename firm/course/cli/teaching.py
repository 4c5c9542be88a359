"""Commands for an instructor."""

from pathlib import Path

import click

from firm._base.extras import needs
from firm.course.cli.shared import EXISTING, FOLDER, SECONDS, plain_errors, quoted


@click.command(context_settings={"allow_extra_args": True})
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--questions", required=True, multiple=True, help="Such as 14.1,14.4 or weekend.")
@click.option("--seed", required=True, type=int, help="Picks the class's numbers. Keep it private.")
@click.option("--name", default="assignment", help="Its name in nbgrader (assignment).")
@plain_errors()
def assign(folder: Path, questions: tuple[str, ...], seed: int, name: str) -> None:
    """Write an assignment into DIR, as an nbgrader course."""
    with needs("classroom"):
        from firm.course.classroom import assigning, drawing

    folder, after_a_space = folder.expanduser(), click.get_current_context().args
    made = assigning.assign(folder, [*questions, *after_a_space], seed, name)
    click.echo(f"Hand out:  {made.notebook(folder, 'release')}")
    click.echo(f"Your key:  {made.notebook(folder, 'source')}")
    if same := [k for q, numbers in made.numbers.items() for k in drawing.same_as_book(q, numbers)]:
        click.echo(f"The book's public solution still passes these parts: {', '.join(same)}.")
    click.echo(f"Then run:  firm grade {quoted(folder)} SUBMISSIONS")


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.argument("paths", metavar="SUBMISSIONS...", nargs=-1, type=EXISTING)
@click.option("--timeout", default=20.0, type=SECONDS, help="Seconds for each cell (20).")
@click.option("--memory", default=2000, type=click.IntRange(300), help="MB for a notebook (2000).")
@click.option("--jobs", type=click.IntRange(1), help="How many run at once (one for each core).")
@plain_errors()
def grade(
    folder: Path, paths: tuple[Path, ...], timeout: float, memory: int, jobs: int | None
) -> None:
    """Grade a zip, a folder or notebooks, for the assignment in DIR.

    Students graded before are kept, and so are marks entered by hand. With no SUBMISSIONS, it only
    brings the gradebook and the pages up to date with those marks.
    """
    with needs("classroom"):
        from firm.course.classroom import grading, pages
        from firm.course.classroom.gradebook import Gradebook
        from firm.course.questions.kernel import Limits

    folder = folder.expanduser()
    Gradebook(folder)  # a bad hand mark should not wait until the whole class has run
    ran = grading.grade(folder, paths, Limits(timeout, memory, 6 * timeout), jobs) if paths else 0
    book = Gradebook(folder)  # afresh, in case marks were entered meanwhile
    pages.write_pages(book, grades := book.update())
    troubled = sum(bool(grade.result.problems) for grade in grades)
    click.echo(f"Students: {len(grades)}. Graded now: {ran}. With a problem: {troubled}.")
    click.echo(f"Marks:     {book.grades.path}\nSummary:   {folder / 'summary.html'}")
    click.echo(f"Feedback:  {folder / 'feedback'}")
    if unmarked := sum(grade.unmarked for grade in grades):
        click.echo(
            f"Written answers to mark in {book.written.path}: {unmarked}. Then run this again."
        )
