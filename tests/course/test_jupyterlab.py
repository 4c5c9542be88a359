"""The drill and the sliders, through JupyterLab in a real browser."""

import os
import re
import sys

import nbformat
import pexpect
import pytest
from fsrs import Rating
from nbformat import v4
from playwright.sync_api import expect

from firm.course.drills.cards import deal, matching
from firm.course.drills.progress import Progress
from firm.course.questions.worksheets import KERNEL

OPTIONS = [
    "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]  # fmt: skip


@pytest.fixture
def lab(tmp_path, browser):
    """Open a notebook whose cells are a drill, a figure with a slider, and a long wait."""
    code = f"import firm\nfirm.drill(topic='geometry', data_dir={str(tmp_path)!r})"
    figure = "firm.explore(lambda ax, a: ax.plot([0, a]), {'a': [1, 2]})"
    cells = [v4.new_code_cell(text) for text in [code, figure, "import time; time.sleep(3)"]]
    notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, tmp_path / "drill.ipynb")
    own = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ["CONFIG", "DATA", "RUNTIME"]}
    own["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    server = pexpect.spawn(
        sys.executable, ["-m", "jupyterlab", *OPTIONS], cwd=tmp_path, env=os.environ | own,
        encoding="utf-8", timeout=120,
    )  # fmt: skip
    server.expect(r"(http://127\.0\.0\.1:[1-9]\d+/lab)(\?token=\w+)")
    page = browser.new_page(viewport={"width": 1200, "height": 1000})
    page.set_default_timeout(60_000)
    page.goto(f"{server.match[1]}/tree/drill.ipynb{server.match[2]}")
    page.get_by_text("| Idle").click(trial=True)
    page.locator(".jp-Cell .cm-content").first.press("Shift+Enter")
    yield page
    page.close()
    server.terminate(force=True)


def run_cell(lab, k):
    lab.locator(".jp-Cell .cm-content").nth(k).press("Control+Enter")


def answer_by_keyboard(lab, step, while_busy):
    """Get a number wrong, or make every point. Return whether it was a number."""
    if step.value is not None:
        lab.get_by_label("Your answer").wait_for()
        if while_busy:
            run_cell(lab, 2)
            lab.get_by_text("| Busy").wait_for()
            lab.get_by_label("Your answer").click()
        lab.keyboard.type("999,5\n")
        lab.get_by_text("You answered 999,5.").wait_for()
        lab.locator(".drill math").first.wait_for()
    else:
        lab.get_by_text("Answer aloud first").wait_for()
        lab.keyboard.press("Enter")
        lab.get_by_text("Tick the points").wait_for()
        for point in range(len(step.points)):
            lab.keyboard.press(str(point + 1))
        ticked = lab.get_by_role("checkbox", name=re.compile(r"\w"), checked=True)
        assert ticked.count() == len(step.points)
    lab.keyboard.press("Enter")
    return step.value is not None


def test_code_is_typed_with_its_indents_and_checked(lab):
    lab.locator(".jp-Cell .cm-content").nth(2).fill("firm.drill(kind='coding')")
    run_cell(lab, 2)
    lab.locator(".jp-Cell").nth(2).get_by_role("button", name="Practise").click()
    lab.get_by_label("Your function").wait_for()
    lab.keyboard.type("wealth = np.append(1, np.cumprod(1 + r))\nif True:\n")
    lab.keyboard.type("return max(1 - wealth / np.maximum.accumulate(wealth))")
    lab.keyboard.press("Shift+Enter")
    lab.get_by_text("Right.", exact=True).wait_for()


def test_a_whole_drill_by_keyboard_and_with_a_busy_kernel(lab, tmp_path):
    lab.get_by_role("button", name="Practise").click()
    pool, numeric = matching(topic="geometry"), 0
    for k, drill in enumerate(pool, start=1):
        lab.get_by_text(f"Question {k} of {len(pool)}").wait_for()
        assert not drill.code
        for step in deal(drill):
            numeric += answer_by_keyboard(lab, step, while_busy=not numeric)
    lab.get_by_text("notebooks/14_01_geometry.ipynb").wait_for()
    assert numeric
    assert [answer.drill for answer in Progress(tmp_path).answers()] == [d.id for d in pool]
    assert [a.rating == Rating.Good for a in Progress(tmp_path).answers()] == [
        all(step.value is None for step in deal(drill)) for drill in pool
    ]

    lab.get_by_role("button", name="Mock interview").click()
    expect(lab.get_by_role("timer")).to_have_text(re.compile(r"39:5\d left"), timeout=30_000)


def test_a_notebook_reopened_without_its_kernel_shows_pictures_and_no_error(lab, tmp_path):
    lab.get_by_role("button", name="Practise").wait_for()
    run_cell(lab, 1)
    lab.locator(".jp-OutputArea .noUi-handle").wait_for()
    expect(lab.get_by_text("Run this cell to").locator("visible=true")).to_have_count(0)
    with lab.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        lab.keyboard.press("Control+s")
    lab.locator(".lm-MenuBar").get_by_text("Kernel").click()
    with lab.expect_response(lambda r: r.request.method == "DELETE"):
        lab.locator(".lm-Menu [data-command='kernelmenu:shutdown']").click()
    lab.reload()
    errors = lab.get_by_text("Error displaying widget")
    expect(errors).to_have_count(2, timeout=60_000)
    expect(errors.locator("visible=true")).to_have_count(0)
    expect(lab.get_by_text("Run this cell to").locator("visible=true")).to_have_count(2)
    expect(lab.locator(".firm-still img")).to_be_visible()
