"""Commands for an instructor."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from firm._base.extras import needs
from firm.course.cli.shared import EXISTING, FILE, FOLDER, SECONDS, plain_errors, quoted

TIMES = ["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M:%S"]


@click.command(context_settings={"allow_extra_args": True})
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--questions", required=True, multiple=True, help="Such as 14.1,14.4 or weekend.")
@click.option("--seed", required=True, type=int, help="Picks the class's numbers. Keep it private.")
@click.option("--name", default="assignment", help="Its name in nbgrader (assignment).")
@plain_errors()
def assign(folder: Path, questions: tuple[str, ...], seed: int, name: str) -> None:
    """Write an assignment into DIR, as an nbgrader course."""
    with needs("classroom"):
        from firm.course.classroom import assigning, drawing, gradescope

    folder, after_a_space = folder.expanduser(), click.get_current_context().args
    click.echo("Writing the assignment with nbgrader...", err=True)
    made = assigning.assign(folder, [*questions, *after_a_space], seed, name)
    click.echo(f"Hand out:  {made.notebook(folder, 'release')}")
    click.echo(f"Your key:  {made.notebook(folder, 'source')}")
    if not (folder / gradescope.ZIP).exists():
        gradescope.write_autograder(folder, made)
    if same := [k for q, numbers in made.numbers.items() for k in drawing.same_as_book(q, numbers)]:
        click.echo(f"The book's public solution still passes these parts: {', '.join(same)}.")
    click.echo(f"Then run:  firm grade {quoted(folder)} SUBMISSIONS")


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.argument("paths", metavar="SUBMISSIONS...", nargs=-1, type=EXISTING)
@click.option("--roster", type=EXISTING, help="Canvas's export, Moodle's worksheet, or your list.")
@click.option("--column", help="The assignment's title or id in Canvas's export.")
@click.option(
    "--due", type=click.DateTime(TIMES), metavar="TIME", help="Such as '2027-01-15 17:00'."
)
@click.option("--timeout", type=SECONDS, help="Seconds for each cell (20).")
@click.option("--memory", type=click.IntRange(300), help="MB for a notebook (2000).")
@click.option("--again", is_flag=True, help="Run everyone's work again.")
@click.option(
    "--undo", type=int, is_flag=False, flag_value=0, metavar="[STEP]", help="Take a step back."
)
@click.option("--jobs", type=click.IntRange(1), help="How many run at once (one for each core).")
@plain_errors()
def grade(folder: Path, paths: tuple[Path, ...], due: datetime | None, **options: Any) -> None:
    """Grade a zip, a folder or notebooks, for the assignment in DIR.

    Nothing is overwritten, and the roster and the settings are remembered. With no SUBMISSIONS, it
    takes in your edits to the sheets, and brings the pages and the uploads up to date.
    """
    with needs("classroom"):
        from firm.course.classroom import running
        from firm.course.classroom.placing import why_unplaced

    folder = folder.expanduser()
    settings = {name: options.pop(name) for name in ["column", "timeout", "memory"]}
    settings["due"] = due and due.isoformat()
    given = {name: value for name, value in settings.items() if value is not None}
    done = running.grade(folder, paths, given, **options)

    grades, unplaced = done.book.grades, [f for f in done.book.unplaced if not f.by_hand]
    troubled = sum(bool(grade.file and grade.problems) for grade in grades)
    click.echo(f"Students: {len(grades)}. Graded now: {done.ran}. With a problem: {troubled}.")
    if absent := [grade.person.label for grade in grades if not grade.file]:
        click.echo(f"Handed in nothing: {', '.join(absent)}.")
    if done.changes:
        click.echo("\n  ".join(["Marks changed:", *done.changes]))
    else:
        click.echo("No earlier mark changed.")
    if unplaced:
        click.echo(
            f"Not placed. Name their students in {folder / 'files.csv'}, and run this again:"
        )
    for file in unplaced:
        click.echo(f"  {'/'.join(file.path[1:])}: {why_unplaced(file, done.book.facts.people)}")
    click.echo(f"Marks:     {folder / 'grades.csv'}\nSummary:   {folder / 'summary.html'}")
    click.echo(f"Feedback:  {folder / 'feedback'}")
    for name in done.uploads:
        click.echo(f"Upload:    {folder / 'upload' / name}")
    if unmarked := sum(grade.unmarked for grade in grades):
        written = folder / "written.csv"
        click.echo(f"Written answers to mark in {written}: {unmarked}. Then run this again.")
    for note in done.notes:
        click.echo(note)


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=FOLDER)
@click.option("--to", default="term.csv", type=FILE, help="The file to write (term.csv).")
@plain_errors()
def term(folders: tuple[Path, ...], to: Path) -> None:
    """Total the marks of graded assignments and challenges, with a row for each student."""
    with needs("classroom"):
        from firm.course.term import write_term

    students, moved = write_term([folder.expanduser() for folder in folders], to.expanduser())
    click.echo(f"Students: {len(students)}. Totals: {to}")
    if moved:
        click.echo(f"The file that was there had been edited, and is now {moved}.")
    if apart := sorted({student.name for student in students if student.note}):
        click.echo(f"Namesakes who could not be joined across the weeks: {', '.join(apart)}.")
    strays = [student.name for student in students if student.is_only_in_challenges]
    if 0 < len(strays) < len(students):
        click.echo(f"In no other week; name their students in memos.csv: {', '.join(strays)}.")
    if unmarked := sum(g.unmarked for student in students for g in student.weeks.values()):
        click.echo(f"Written answers that are still unmarked: {unmarked}.")
