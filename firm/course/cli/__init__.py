"""The ``firm`` command. Each subcommand imports what it needs, so that ``--help`` is instant."""

import io
import sys

import click

from firm.course.cli.challenging import challenge, score
from firm.course.cli.drilling import anki, drill
from firm.course.cli.studying import check, progress, start
from firm.course.cli.teaching import assign, grade, term


@click.group(
    commands=[start, progress, check, drill, anki, challenge, score, assign, grade, term],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="signal-combination")
def main() -> None:
    """Study, practise and teach the Signal Combination course."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has Greek letters
