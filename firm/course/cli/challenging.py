"""Commands for the take-home challenge."""

from pathlib import Path

import click

from firm.course.cli.shared import EXISTING, FOLDER, plain_errors, quoted

GUESSABLE = 2**64
SHOWN = {
    "net_sharpe": "{:z.2f}", "net_sharpe_se": "{:.2f}", "gain": "{:+z.2f}", "gain_se": "{:.2f}",
    "ic": "{:z.3f}", "ic_se": "{:.3f}", "mark": "{:g}",
}  # fmt: skip


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--level", type=click.Choice(["easy", "hard"], False), default="easy", help="(easy)")
@click.option("--seed", type=click.IntRange(0), help="Makes the same one again. Best left out.")
@plain_errors()
def challenge(folder: Path, level: str, seed: int | None) -> None:
    """Draw a hidden world, and write a three-hour take-home about it into DIR."""
    from firm.course.challenge import make

    handout = make(folder, seed, level)
    click.echo(f"Hand out:  {handout}, and start with its brief.md")
    click.echo(f"Keep back: the rest of {handout.parent}, which holds the answers")
    click.echo(f"Then run:  firm score {quoted(handout.parent)} FILE...")
    if seed is not None and seed < GUESSABLE:
        click.echo("A seed this short can be guessed. For marks that count, leave --seed out.")


@click.command()
@click.argument("folder", metavar="DIR", type=EXISTING)
@click.argument("paths", metavar="FILE...", nargs=-1, type=EXISTING)
@plain_errors()
def score(folder: Path, paths: tuple[Path, ...]) -> None:
    """Score entries to the challenge in DIR: CSV files of date,name,score, or a zip of them.

    Earlier entries stay on the board. DIR/memos.csv lists them: there you can mark each one's memo,
    or take an entry off by giving it the student "nobody". Then run this again, with no FILE.
    """
    import pandas as pd

    from firm.course import challenge

    scored = challenge.score(folder, paths)
    table = scored.table
    shown = table[[]].assign(
        **{k: table[k].map(form.format, na_action="ignore") for k, form in SHOWN.items()}
    )
    shown.columns = pd.Index(["net Sharpe", "±", "over equal", "±", "IC", "±", "mark"])
    click.echo(shown.fillna("").rename_axis(None).to_string() + "\n")
    first = table.index[table["best_place"] == 1]
    if len(first) > 1:
        click.echo(f"Tied for first, within luck: {', '.join(first)}.")
    for entry in scored.debriefs:
        if note := str(table.at[entry, "note"]):
            click.echo(f"{entry}: {note}.")
    pages = list(scored.debriefs.values())
    click.echo(f"Scores:    {folder / 'scores.csv'}\nBoard:     {folder / 'leaderboard.html'}")
    click.echo(f"Debrief:   {pages[0] if len(pages) == 1 else folder / 'debriefs'}")
    if scored.moved:
        click.echo(f"The scores.csv that was there had been edited, and is now {scored.moved}.")
    if scored.faults:
        raise ValueError("\n".join(scored.faults))
