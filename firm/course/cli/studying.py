"""Commands for someone working through the lessons."""

import sys
from importlib.util import find_spec
from pathlib import Path

import click

from firm._base.extras import needs
from firm.course.cli.shared import EXISTING, FILE, FOLDER, SECONDS, counted, plain_errors, quoted
from firm.course.material import COURSE


@click.command()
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
        click.echo(
            "The course has newer versions of files that you changed. They are beside yours:"
        )
        click.echo("\n".join(f"  {path}" for path in files[Outcome.BESIDE]))
    install = '  python -m pip install ".[lab]"    (in a copy of the course\'s repository)\n'
    install = "" if find_spec("jupyterlab") and find_spec("ipywidgets") else install
    click.echo(f"\nOpen them with:\n{install}  jupyter lab {quoted(folder)}\n")
    if len(files[Outcome.ADDED]) == sum(map(len, files.values())):
        click.echo("Begin with notebooks/00_before_you_start.ipynb. Your answers go in exercises/.")
    click.echo(f"To see where you are:  firm progress {quoted(folder)}")


@click.command()
@click.argument("folder", metavar="[DIR]", type=EXISTING, required=False)
@click.option("--import", "incoming", type=FILE, metavar="FILE", help="Merge a progress file.")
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
    from firm.course.learner.folder import find_folder, in_use, work_in
    from firm.course.learner.records import Records

    def size(records: Records) -> str:
        return (
            f"{counted(records.work, 'saved answer')} and {counted(records.drills, 'drill answer')}"
        )

    course, store = find_folder(folder or Path()), Progress(data_dir)
    if folder and not course:
        raise ValueError(
            f'{folder} is not a folder that "firm start" made. A progress file goes after --import.'
        )
    if incoming:
        click.echo(f"New here: {size(carrying.take_in(incoming.expanduser(), store))}.")
        if course and course.resolve() != COURSE.resolve():
            filled = filling.fill_worksheets(course, carrying.stored(store))
            click.echo(f"Blank cells filled in {course / 'exercises'}: {filled}.")
        else:
            click.echo('To get its answers into worksheets, run "firm start" and import it again.')
        if not outgoing:
            return
    records = carrying.stored(store)
    work, faults = work_in(course, records) if course else (Records(), [])
    records |= work
    for fault in faults:
        click.echo(f"Not marked: {fault}.")
    if outgoing:
        written = carrying.send_out(outgoing.expanduser(), records)
        click.echo(f"Wrote {size(written)} to {outgoing}.")
    else:
        click.echo("\n".join(overview.overview(records)))
        click.echo(f"Drills: {standing(matching(), store)}")
        click.echo(overview.next_step(records, in_use(course) if course else {}))
    if not course:
        click.echo(
            'No worksheets were found here. Name their folder, or run "firm start my-course".'
        )


@click.command()
@click.argument("paths", metavar="NOTEBOOK...", nargs=-1, required=True, type=EXISTING)
@click.option("--timeout", default=30.0, type=SECONDS, help="Seconds for each cell (30).")
@plain_errors()
def check(paths: tuple[Path, ...], timeout: float) -> None:
    """Run exercise notebooks, and mark each part.

    A folder stands for the notebooks in it, or in its exercises. The exit status is 0 if every part
    is right, 2 if a file could not be marked, and otherwise 1.
    """
    with needs("notebooks"):
        from firm.course.learner.checking import check_notebook
        from firm.course.questions.kernel import Limits
        from firm.course.questions.marking import total
    from firm.course.learner.folder import is_blank, original_of
    from firm.course.questions.reading import NotANotebook, open_notebook, parts_held
    from firm.course.questions.verdicts import NOT_ATTEMPTED, Verdict

    paths = tuple(p / "exercises" if (p / "exercises").is_dir() else p for p in paths)
    files = [f for p in paths for f in (sorted(p.glob("*.ipynb")) or [p] if p.is_dir() else [p])]
    best: dict[tuple[Path, str], tuple[Verdict, Path]] = {}  # among the copies of a worksheet
    unread, not_begun = False, list[Path]()

    def merit(verdict: Verdict, path: Path) -> tuple[bool, ...]:
        return bool(verdict), verdict.status != NOT_ATTEMPTED, path not in not_begun

    for path in files:
        try:
            if path.is_dir():
                raise NotANotebook("the folder holds no notebooks")
            if path not in paths and is_blank(path):
                not_begun.append(path)
                found = [Verdict(k, NOT_ATTEMPTED) for k in parts_held(open_notebook(path))]
            else:
                report = check_notebook(path, Limits(timeout))
                click.echo(f"{path}\n{report}")
                found = list(report.verdicts.values())
        except (NotANotebook, OSError) as error:
            click.echo(f"{path}\n  Not marked: {error}.")
            unread, found = True, []
        for verdict in found:
            key = (original_of(path), verdict.id)
            if key not in best or merit(verdict, path) > merit(*best[key]):
                best[key] = verdict, path
    verdicts = [verdict for verdict, _ in best.values()]
    to_do = [(path in not_begun, f"{v.id}, in {path}") for v, path in best.values() if not v]
    if not_begun:
        click.echo(f"Not begun: {counted(not_begun, 'worksheet')}.")
    if len(files) > 1:
        click.echo(f"All notebooks. {total(verdicts)}")
    if to_do:
        click.echo(f"Next: {min(to_do, key=lambda step: step[0])[1]}")
    sys.exit(2 if unread else 0 if all(verdicts) else 1)
