"""The drill, through a real terminal."""

import signal
import sys
from pathlib import Path

import pexpect
import pytest
from fsrs import Rating

from firm.course.drills.cards import matching, version_of
from firm.course.drills.progress import Progress
from firm.course.drills.session import Session

NUMERIC, SPOKEN = r"Your answer \(Enter to pass\)", "Answer aloud"


def drill(folder, *options):
    command = ["-m", "firm", "drill", "--data-dir", str(folder), *options]
    return pexpect.spawn(sys.executable, command, encoding="utf-8", timeout=60)


def reply(terminal, number=""):
    if terminal.expect([NUMERIC, SPOKEN]) == 0:
        terminal.sendline("no idea")
        terminal.expect("is not a number|asks for 1 number")
        terminal.sendline(number)
        terminal.expect("Right|Wrong|Not attempted")
    else:
        terminal.sendline("")
        terminal.expect("How many did you make")
        terminal.sendline("all")


def write(terminal, code):
    terminal.expect(r"Write it in (\S+)\s")
    path = Path(terminal.match[1])
    terminal.sendline("")
    terminal.expect("Not yet")
    path.write_text(code, encoding="utf-8-sig", newline="\r\n")  # as Notepad saves it
    terminal.sendline("")
    terminal.expect("Right")


def test_a_whole_mock_interview(tmp_path):
    twin = Session(matching(), Progress(tmp_path / "twin"), minutes=40, seed=3)
    terminal = drill(tmp_path, "--mock", "--seed", "3")
    for asked in iter(twin.next, None):
        if asked.drill.code:
            write(terminal, version_of(asked.drill).code(asked.drill.code))
        else:
            reply(terminal, f"{asked.value or 0:.5f}".replace(".", ","))
        twin._save(asked, 1)
    assert len(list(tmp_path.glob("coding/*.py"))) == 1
    terminal.expect(f"You answered {twin.count} of {twin.count} and scored 100%")
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == 0
    assert [answer.rating for answer in Progress(tmp_path).answers()] == [Rating.Good] * twin.count


@pytest.mark.parametrize("how", ["q", "Ctrl-C", "Ctrl-D", "kill"])
def test_leaving_loses_nothing_even_with_two_drills_at_once(tmp_path, how):
    terminals = [
        drill(tmp_path, "--kind", "concept,arithmetic", "--topic", "basics,14.3") for _ in "ab"
    ]
    for terminal in terminals * 2:
        reply(terminal)
    for terminal in terminals:
        terminal.expect([NUMERIC, SPOKEN])
        if how == "kill":
            terminal.kill(signal.SIGKILL)
        else:
            terminal.send({"q": "q\n", "Ctrl-C": "\x03", "Ctrl-D": "\x04"}[how])
            terminal.expect("You answered 2 of")
        terminal.expect(pexpect.EOF)
        assert "Traceback" not in terminal.before
    assert len(Progress(tmp_path).answers()) == 4
