import re
import shutil
from pathlib import Path

import pytest
from students import QUESTIONS
from teaching import firm

from firm.course.classroom import running

_marked = {}


@pytest.fixture(scope="session")
def assigned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("set") / "my course"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", "")  # as when the environment was never activated
        firm("assign", folder, "--questions", QUESTIONS, "--seed", 7)
    return folder


@pytest.fixture(scope="session")
def assigned_next(tmp_path_factory):
    """The same questions, with other numbers."""
    folder = tmp_path_factory.mktemp("set") / "next"
    firm("assign", folder, "--questions", QUESTIONS, "--seed", 8)
    return folder


@pytest.fixture
def course(assigned, tmp_path):
    return Path(shutil.copytree(assigned, tmp_path / "week1"))


@pytest.fixture
def week2(assigned_next, tmp_path):
    return Path(shutil.copytree(assigned_next, tmp_path / "week2"))


@pytest.fixture
def run_once(monkeypatch):
    """Really run each notebook, but only the first time that any test hands it in."""
    mark_file = running.mark_file

    def remembered(content, released, limits, *rest):
        key = (
            re.sub(rb', "turn": \d+}$', b"}", content),
            released.assignment.fingerprint,
            tuple(limits),
        )
        if key not in _marked:
            _marked[key] = mark_file(content, released, limits, *rest)
        return _marked[key]

    monkeypatch.setattr(running, "mark_file", remembered)
