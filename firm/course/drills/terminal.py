"""The drill in a terminal."""

import re
import shutil
import time
from contextlib import suppress
from pathlib import Path
from textwrap import indent

import click

from firm._base.files import write_whole
from firm.course.drills.cards import Asked, opening_of
from firm.course.drills.session import Session
from firm.course.questions.text import plain, wrapped
from firm.course.questions.typed import Unreadable

CODING = "Save it and press Enter, or type edit, skip or give up:"


def sit(session: Session, folder: Path) -> None:
    """Ask until the sitting ends or the learner leaves. Their code is kept in ``folder``."""
    with suppress(ImportError):
        import readline  # noqa: F401  (importing it lets the arrow keys edit an answer)
    _say("Each answer is saved as you give it. Type q, or press Ctrl-C, to stop.")
    with suppress(click.Abort, KeyboardInterrupt):
        while asked := session.next():
            click.secho(f"\n{session.heading(asked)}", bold=True)
            _say(asked.question)
            if asked.drill.code:
                _coding(session, asked, folder)
            else:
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
    points = asked.points
    _say("\n".join([asked.answer, "", "Key points:", *(f"- {point}" for point in points)]))
    allowed = {str(k): k for k in range(len(points) + 1)} | {"all": len(points), "none": 0}
    while (made := _read(f"How many did you make? (0 to {len(points)})")) not in allowed:
        click.echo(f"Type a number from 0 to {len(points)}.")
    session.answer_aloud(asked, allowed[made])


def _coding(session: Session, asked: Asked, folder: Path) -> None:
    path = folder / f"{asked.drill.id}-{time.strftime('%Y%m%d-%H%M%S')}.py"
    blank = f"import numpy as np\n\n\n{opening_of(asked.drill)}"
    write_whole(path, blank)
    click.echo(f"\n{blank}\nYou have {asked.drill.minutes} minutes. Write it in {path}")
    try:
        while (typed := _read(CODING)) != "skip":
            try:
                if typed == "edit":
                    click.edit(filename=str(path))
                code = path.read_text(encoding="utf-8-sig", errors="replace")
                verdict = session.answer_code(asked, None if typed == "give up" else code)
            except (Unreadable, FileNotFoundError, click.ClickException) as why:
                click.echo(f"{why}\n{session.heading(asked)}")
            else:
                click.secho(verdict, fg="green" if verdict == "Right." else "yellow")
                return _say(asked.answer)
        session.skip(asked)
    finally:
        if path.exists() and path.read_bytes() == blank.encode():
            path.unlink()


def _read(prompt: str) -> str:
    typed: str = click.prompt(prompt, default="", show_default=False, prompt_suffix=" ")
    if typed.strip().lower() in ("q", "quit", "exit"):
        raise click.Abort
    return typed.strip().lower()


def _say(markdown: str) -> None:
    width = min(max(shutil.get_terminal_size().columns - 1, 30), 88)
    for k, piece in enumerate(re.split(r"(?m)^```\w*$", markdown)):
        is_code = k % 2
        if is_code:
            click.echo(indent(piece, "    "))
        elif piece.strip():
            click.echo(wrapped(plain(piece.strip(" " if k == 0 else None)).rstrip(), width))
