"""What the commands have in common: kinds of argument, and how they speak."""

import shlex
import sys
from collections.abc import Iterator, Sized
from contextlib import contextmanager
from pathlib import Path

import click

from firm._base.extras import MissingExtra

FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)
EXISTING = click.Path(exists=True, path_type=Path)
SECONDS = click.FloatRange(min=1)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Report bad input and unusable files in one line, with no traceback."""
    try:
        yield
    except BrokenPipeError:
        raise  # click leaves quietly when a reader such as head has had enough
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
