import io

import pytest

from firm._base import waiting


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("patience", "stream", "is_shown"),
    [(-1, Terminal, True), (99, Terminal, False), (-1, io.StringIO, False)],
)
def test_only_a_long_wait_in_a_terminal_shows_a_bar(patience, stream, is_shown, monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE")
    monkeypatch.setattr(waiting, "PATIENCE", patience)
    monkeypatch.setattr("sys.stderr", shown := stream())
    assert list(waiting.with_bar(iter("abc"), 3, "Letters")) == list("abc")
    assert ("Letters" in shown.getvalue()) == is_shown
