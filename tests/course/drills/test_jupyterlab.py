"""The drill, through JupyterLab in a real browser."""

import os
import re
import sys

import nbformat
import pexpect
import pytest
from fsrs import Rating
from nbformat import v4

from firm.course.drills.cards import matching
from firm.course.drills.progress import Progress
from firm.course.questions.worksheets import KERNEL

OPTIONS = [
    "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]  # fmt: skip


@pytest.fixture
def lab(tmp_path, browser):
    code = f"import firm\nfirm.drill(topic='geometry', data_dir={str(tmp_path)!r})"
    notebook = v4.new_notebook(cells=[v4.new_code_cell(code)], metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, tmp_path / "drill.ipynb")
    own = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ["CONFIG", "DATA", "RUNTIME"]}
    own["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    server = pexpect.spawn(
        sys.executable, ["-m", "jupyterlab", *OPTIONS], cwd=tmp_path, env=os.environ | own,
        encoding="utf-8", timeout=120,
    )  # fmt: skip
    server.expect(r"(http://127\.0\.0\.1:[1-9]\d+/lab)(\?token=\w+)")
    page = browser.new_page(viewport={"width": 1200, "height": 1000})
    page.set_default_timeout(90_000)
    page.goto(f"{server.match[1]}/tree/drill.ipynb{server.match[2]}")
    page.get_by_text("| Idle").click(trial=True)
    page.locator(".jp-Cell .cm-content").first.press("Shift+Enter")
    yield page
    page.close()
    server.terminate(force=True)


def test_a_whole_drill(lab, tmp_path):
    def press(label):
        lab.locator(".jp-OutputArea").get_by_role("button", name=label, exact=True).click()

    press("Practise")
    pool, formulas = matching(topic="geometry"), 0
    for k, drill in enumerate(pool, start=1):
        lab.get_by_text(f"Question {k} of {len(pool)}").wait_for()
        if drill.value:
            lab.get_by_placeholder("Your answer").fill("999,5")
            lab.get_by_placeholder("Your answer").press("Enter")
            lab.get_by_text(re.compile(r"^Wrong\.")).wait_for()
            lab.locator("mjx-container").first.wait_for()
            formulas += 1
            press("Next")
        else:
            press("Show the answer")
            lab.get_by_text("Tick the points").wait_for()
            for point in range(len(drill.points)):
                lab.locator(".jp-OutputArea input[type=checkbox]").nth(point).check()
            press("Save and go on")
    lab.get_by_text("notebooks/14_01_geometry.ipynb").wait_for()
    assert 0 < formulas < len(pool)
    assert [(answer.drill, answer.rating) for answer in Progress(tmp_path).answers()] == [
        (drill.id, Rating.Again if drill.value else Rating.Good) for drill in pool
    ]
