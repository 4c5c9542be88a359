"""The drill in a terminal."""

import shutil
from contextlib import suppress

import click

from firm.course.drills.cards import Asked
from firm.course.drills.session import Session
from firm.course.questions.text import plain, wrapped
from firm.course.questions.typed import Unreadable


def sit(session: Session) -> None:
    """Ask until the sitting ends or the learner leaves, then sum up."""
    with suppress(ImportError):
        import readline  # noqa: F401  (importing it lets the arrow keys edit an answer)
    _say("Each answer is saved as you give it. Type q, or press Ctrl-C, to stop.")
    with suppress(click.Abort, KeyboardInterrupt):
        while asked := session.next():
            click.secho(f"\n{session.heading(asked)}", bold=True)
            _say(asked.question)
            (_spoken if asked.value is None else _numeric)(session, asked)
    _say(f"\n{session.summary()}")


def _numeric(session: Session, asked: Asked) -> None:
    while True:
        try:
            verdict = session.answer_number(asked, _read("Your answer (Enter to pass):"))
        except Unreadable as why:
            click.echo(why)
        else:
            click.secho(verdict, fg="green" if verdict == "Right." else "yellow")
            return _say(asked.answer)


def _spoken(session: Session, asked: Asked) -> None:
    _read("Answer aloud, then press Enter.")
    points = asked.drill.points
    _say("\n".join([asked.answer, "", "Key points:", *(f"- {point}" for point in points)]))
    allowed = {str(k): k for k in range(len(points) + 1)} | {"all": len(points), "none": 0}
    while (made := _read(f"How many did you make? (0 to {len(points)})")) not in allowed:
        click.echo(f"Type a number from 0 to {len(points)}.")
    session.answer_aloud(asked, allowed[made])


def _read(prompt: str) -> str:
    typed: str = click.prompt(prompt, default="", show_default=False, prompt_suffix=" ")
    if typed.strip().lower() in ("q", "quit", "exit"):
        raise click.Abort
    return typed.strip().lower()


def _say(markdown: str) -> None:
    width = min(max(shutil.get_terminal_size().columns - 1, 30), 88)
    click.echo(wrapped(plain(markdown).replace("`", ""), width))
