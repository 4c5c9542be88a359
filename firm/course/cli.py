"""The ``firm`` command. Each subcommand imports what it needs, so that ``--help`` is instant."""

import io
import shlex
import sys
from collections.abc import Callable, Iterator, Sized
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from firm._base.extras import MissingExtra, needs
from firm.course.material import COURSE

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)
EXISTING = click.Path(exists=True, path_type=Path)
SECONDS = click.FloatRange(min=1)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Report bad input and unusable files in one line, with no traceback."""
    try:
        yield
    except (ValueError, OSError, MissingExtra) as error:
        raise click.ClickException(str(error)) from None


def quoted(path: Path) -> str:
    """Write a path so that this system's shell reads it as one word."""
    word = shlex.quote(str(path))
    if sys.platform == "win32" and word != str(path):
        return f'"{path}"'  # cmd.exe has no single quotes, and no path there holds a double one
    return word


def counted(things: Sized, noun: str) -> str:
    return f"{len(things)} {noun}{'s' * (len(things) != 1)}"


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="signal-combination")
def main() -> None:
    """Study, practise and teach the Signal Combination course."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has Greek letters


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@plain_errors()
def start(folder: Path) -> None:
    """Copy the lessons and blank worksheets into DIR, or bring DIR up to date.

    A file that you have changed is never touched. If the course has a newer one, it is put beside
    yours.
    """
    from firm.course.learner.start import Outcome, copy_course

    files = copy_course(folder.expanduser())
    click.echo(f"Copied {counted(files[Outcome.ADDED], 'file')} into {folder}.")
    if files[Outcome.UPDATED]:
        click.echo(f"Updated {counted(files[Outcome.UPDATED], 'file')} that you had not changed.")
    if files[Outcome.KEPT]:
        click.echo(f"Kept {len(files[Outcome.KEPT])}, for which the course has nothing newer.")
    if files[Outcome.BESIDE]:
        click.echo("The course has corrected files that you changed. Beside yours, it has put:")
        click.echo("\n".join(f"  {path}" for path in files[Outcome.BESIDE]))
    install = '  python -m pip install ".[lab]"    (in a copy of the course\'s repository)\n'
    install = "" if find_spec("jupyterlab") and find_spec("ipywidgets") else install
    click.echo(f"\nOpen them with:\n{install}  jupyter lab {quoted(folder)}\n")
    if len(files[Outcome.ADDED]) == sum(map(len, files.values())):
        click.echo("Begin with notebooks/00_before_you_start.ipynb. Your answers go in exercises/.")
    click.echo(f"To see where you are:  firm progress {quoted(folder)}")


@main.command()
@click.argument("folder", metavar="[DIR]", type=EXISTING, required=False)
@click.option("--import", "incoming", type=EXISTING, metavar="FILE", help="Merge a progress file.")
@click.option("--export", "outgoing", type=FILE, metavar="FILE", help="Write a progress file.")
@click.option("--data-dir", type=FOLDER, help="Where progress is kept. Or set FIRM_DATA_DIR.")
@plain_errors()
def progress(
    folder: Path | None, incoming: Path | None, outgoing: Path | None, data_dir: Path | None
) -> None:
    """Show what is done and what is next, or carry it to and from the site.

    DIR is the folder that "firm start" made: by default my-course, or the one that you are in.
    """
    from firm.course.drills.cards import matching
    from firm.course.drills.progress import Progress
    from firm.course.drills.session import standing
    from firm.course.learner import carrying, filling, overview
    from firm.course.learner.folder import find_folder, work_in

    def size(records: Any) -> str:
        return (
            f"{counted(records.work, 'saved answer')} and {counted(records.drills, 'drill answer')}"
        )

    course, store = find_folder(folder or Path()), Progress(data_dir)
    if folder and not course:
        raise ValueError(
            f'{folder} is not a folder that "firm start" made. A progress file goes after --import.'
        )
    if incoming:
        click.echo(f"New here: {size(carrying.take_in(incoming, store))}.")
        if course and course.resolve() != COURSE.resolve():
            filled = filling.fill_worksheets(course, carrying.stored(store))
            click.echo(f"Blank cells filled in {course / 'exercises'}: {filled}.")
        if not outgoing:
            return
    work, faults = work_in(course) if course else (frozenset(), [])
    records = carrying.with_worksheets(carrying.stored(store), work)
    for fault in faults:
        click.echo(f"Not marked: {fault}.")
    if outgoing:
        written = carrying.send_out(outgoing.expanduser(), records)
        click.echo(f"Wrote {size(written)} to {outgoing}.")
    else:
        click.echo("\n".join(overview.overview(records)))
        click.echo(f"Drills: {standing(matching(), store)}\n{overview.next_step(records)}")
    if not course:
        click.echo(
            'No worksheets were found here. Name their folder, or run "firm start my-course".'
        )


@main.command()
@click.argument("paths", metavar="NOTEBOOK...", nargs=-1, required=True, type=EXISTING)
@click.option("--timeout", default=30.0, type=SECONDS, help="Seconds for each cell (30).")
@plain_errors()
def check(paths: tuple[Path, ...], timeout: float) -> None:
    """Run exercise notebooks, and mark each part.

    A folder stands for the notebooks in it, or in its exercises. The exit status is 0 if every part
    is right, 2 if a file could not be marked, and otherwise 1.
    """
    with needs("notebooks"):
        from firm.course.questions.kernel import Limits
        from firm.course.questions.marking import check_notebook, total
    from firm.course.learner.folder import is_blank
    from firm.course.questions.reading import NotANotebook, open_notebook, parts_held
    from firm.course.questions.verdicts import NOT_ATTEMPTED, Verdict

    paths = tuple(p / "exercises" if (p / "exercises").is_dir() else p for p in paths)
    files = [f for p in paths for f in (sorted(p.glob("*.ipynb")) or [p] if p.is_dir() else [p])]
    verdicts: list[Verdict] = []
    unread, not_begun, to_do = False, [], []
    for path in files:
        try:
            if path.is_dir():
                raise NotANotebook("the folder holds no notebooks")
            if path not in paths and is_blank(path):
                not_begun.append(path)
                verdicts += [Verdict(k, NOT_ATTEMPTED) for k in parts_held(open_notebook(path))]
                continue
            report = check_notebook(path, Limits(timeout))
        except (NotANotebook, OSError) as error:
            click.echo(f"{path}\n  Not marked: {error}.")
            unread = True
        else:
            click.echo(f"{path}\n{report}")
            verdicts += report.verdicts.values()
            to_do += [f"{k}, in {path}" for k, verdict in report.verdicts.items() if not verdict]
    if not_begun:
        click.echo(f"Not begun: {counted(not_begun, 'worksheet')}.")
    if len(files) > 1:
        click.echo(f"All notebooks. {total(verdicts)}")
    if to_do or not_begun:
        click.echo(f"Next: {[*to_do, *not_begun][0]}")
    sys.exit(2 if unread else 0 if all(verdicts) else 1)


def filters(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that choose drills."""
    for name, about in [
        ("--difficulty", "1, 2 or 3 stars."),
        ("--topic", "A topic or a lesson number, such as stacking or 14.4."),
        ("--role", "researcher, mle or risk."),
    ]:
        command = click.option(name, multiple=True, help=f"{about} Commas list several.")(command)
    return command


@main.command()
@filters
@click.option("--mock", is_flag=True, help="Sit a timed mock interview.")
@click.option("--minutes", type=click.FloatRange(0, 600, min_open=True), help="Its length (20).")
@click.option("-n", "--questions", type=click.IntRange(1), help="How many (15, or 8 in a mock).")
@click.option("--status", is_flag=True, help="Show your progress by topic, and ask nothing.")
@click.option("--data-dir", type=FOLDER, help="Where progress is kept. Or set FIRM_DATA_DIR.")
@click.option("--seed", type=int, help="Draw the same numbers every time.")
@plain_errors()
def drill(
    mock: bool,
    minutes: float | None,
    questions: int | None,
    status: bool,
    data_dir: Path | None,
    seed: int | None,
    **chosen: tuple[str, ...],
) -> None:
    """Practise interview questions, by spaced repetition."""
    from firm.course.drills import cards, session, terminal
    from firm.course.drills.progress import Progress

    pool, progress = cards.matching(**chosen), Progress(data_dir)
    if not status:
        minutes = minutes or (session.MINUTES if mock else None)
        return terminal.sit(session.Session(pool, progress, questions, minutes, seed))
    for topic in cards.topics():
        if some := [drill for drill in pool if drill.topic == topic]:
            click.echo(f"{topic:19}{session.standing(some, progress)}")
    click.echo(f"Your progress is in {progress.path}")


@main.command()
@click.argument("path", metavar="FILE", type=FILE)
@filters
@plain_errors()
def anki(path: Path, **chosen: tuple[str, ...]) -> None:
    """Export the interview questions as an Anki deck, such as signals.apkg.

    Importing a later export updates your cards, and keeps their history.
    """
    from firm.course.drills.anki import export
    from firm.course.drills.cards import matching

    drills, path = matching(**chosen), path if path.suffix else path.with_suffix(".apkg")
    export(drills, path.expanduser())
    click.echo(f"Wrote {len(drills)} cards to {path}. In Anki, choose File > Import.")


@main.command(context_settings={"allow_extra_args": True})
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


@main.command()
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
