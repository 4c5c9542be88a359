"""Commands for interview practice."""

from collections.abc import Callable
from pathlib import Path

import click

from firm.course.cli.shared import FILE, FOLDER, plain_errors


def filters(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that choose drills."""
    for name, about in [
        ("--kind", "concept, arithmetic, puzzle, chain, critique or coding."),
        ("--difficulty", "1, 2 or 3 stars."),
        ("--topic", "A topic or a lesson number, such as stacking or 14.4."),
        ("--role", "researcher, mle or risk."),
    ]:
        command = click.option(name, multiple=True, help=f"{about} Commas list several.")(command)
    return command


@click.command()
@filters
@click.option("--mock", is_flag=True, help="Sit a timed mock interview.")
@click.option("--minutes", type=click.FloatRange(0, 600, min_open=True), help="Its length (40).")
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
        code = progress.path.with_name("coding")
        return terminal.sit(session.Session(pool, progress, questions, minutes, seed), code)
    for topic in cards.topics():
        if some := [drill for drill in pool if drill.topic == topic]:
            click.echo(f"{topic:19}{session.standing(some, progress)}")
    click.echo(f"Your progress is in {progress.path}")


@click.command()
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
