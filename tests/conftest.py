import shutil
import threading

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

BROWSERS = ["chromium", "chromium-browser", "google-chrome"]

# The same examples on every run, and no limit on time, so a busy machine changes nothing.
settings.register_profile("quick", max_examples=30, derandomize=True, deadline=None)
settings.load_profile("quick")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        # With none on PATH, Playwright tries its own copy and says how to install one.
        found = next(filter(None, map(shutil.which, BROWSERS)), None)
        browser = playwright.chromium.launch(executable_path=found)
        yield browser
        browser.close()


@pytest.fixture(autouse=True)
def own_drill_progress(tmp_path_factory, monkeypatch):
    """No test may touch the progress of whoever runs it."""
    monkeypatch.setenv("FIRM_DATA_DIR", str(tmp_path_factory.getbasetemp() / "progress"))


@pytest.fixture
def no_threads(monkeypatch):
    """Fail as Python does in a web page."""

    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
