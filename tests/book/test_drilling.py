"""The drill's page, and progress that goes between a browser and the terminal."""

import json
import re
import shutil
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner
from fsrs import Rating
from lessons import ROOT
from playwright.sync_api import expect
from visiting import LAPTOP, PHONE, check, field, part, press, serving

from firm.course.cli import main
from firm.course.drills.cards import matching, version_of
from firm.course.drills.progress import Progress
from firm.course.drills.schedule import Answer
from firm.course.learner.records import read_records

SAMPLE = ROOT / "tests/data/carried_1.json"


def button(page, name):
    return page.locator(".drill").get_by_role("button", name=name, exact=True)


def answer_by_touch(page, number):
    place = page.get_by_text(f"Question {number} of")
    place.wait_for()
    while place.count():
        answer_one_step(page)


def answer_one_step(page):
    if page.locator(".drill .cm-editor").count():
        press(button(page, "Give up"))
        press(button(page, "Next"))
    elif page.locator("[name=typed]").count():
        page.get_by_label("Your answer").fill("999")
        press(button(page, "Change the sign"))
        press(button(page, "Check"))
        expect(page.locator(".drill").get_by_role("status")).to_contain_text("You answered -999")
        press(button(page, "Next"))
    else:
        press(button(page, "Show the answer"))
        expect(button(page, "Save and go on")).to_be_in_viewport()
        for box in page.locator(".drill").get_by_role("checkbox").all():
            press(box)
        press(button(page, "Save and go on"))
    page.locator(".drill:not([aria-busy])").wait_for()


def export(page):
    page.goto("index.html")
    with page.expect_download() as saved:
        press(page.get_by_role("button", name="Export my progress"))
    return saved.value.path()


def take_in(page, path):
    page.goto("index.html")
    page.get_by_label("Import a progress file").set_input_files(path)
    said = page.locator("[data-carry] [role=status]")
    expect(said).to_contain_text(re.compile("Merged|Cannot"), timeout=60_000)
    return said.text_content()


def test_after_one_visit_the_drill_works_with_the_server_gone(browser, width):
    context = browser.new_context(viewport={"width": width, "height": 800}, has_touch=True)
    page = context.new_page()
    with serving() as server:
        page.goto(f"{server.address}docs/drill.html")
        page.get_by_text("Ready to work offline").wait_for(timeout=90_000)
    context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.reload()
    page.get_by_label("Topic").select_option("geometry")
    press(button(page, "Practise"))
    pool = matching(topic="geometry")
    for number in range(1, len(pool) + 1):
        answer_by_touch(page, number)
    expect(page.locator(".drill")).to_contain_text(f"You answered {len(pool)} of {len(pool)}")
    page.goto(server.address)
    expect(page.locator("[data-next]")).to_contain_text(f"Drill questions seen: {len(pool)}")
    context.close()


def test_a_mock_by_keyboard_alone_has_a_running_clock_and_names_lessons(device):
    page = device(LAPTOP)
    page.goto("docs/drill.html")
    button(page, "Mock interview").press("Enter")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"39:5\d left"), timeout=60_000)
    while not page.get_by_text("Question 8 of 8").count():
        if page.locator("[name=typed]").count():
            page.keyboard.type("about six\n")
            expect(page.get_by_role("alert")).to_contain_text("is not a number")
            page.keyboard.press("Control+a")
            page.keyboard.type("999\n")
            expect(button(page, "Next")).to_be_focused()
        else:
            page.keyboard.press("Enter")
            expect(page.locator(".drill").get_by_role("checkbox").first).to_be_focused()
        assert page.locator("[data-latex]").count() == page.locator(".drill .katex").count()
        page.keyboard.press("Enter")
        page.locator(".drill:not([aria-busy])").wait_for()
    expect(page.locator(".cm-content")).to_be_focused()
    page.keyboard.type("return 1")
    page.keyboard.press("Shift+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not yet. It ", timeout=60_000)
    button(page, "Give up").press("Enter")
    button(page, "Next").press("Enter")
    expect(page.locator(".drill")).to_contain_text("You answered 8 of 8 and scored 0%")
    page.locator(".drill a").first.press("Enter")
    page.wait_for_url("**/notebooks/*.html")


def test_every_piece_of_timed_code_is_marked_in_the_page(device):
    page, pool = device(PHONE), matching(kind="coding")
    page.goto("docs/drill.html")
    page.get_by_label("Kind").select_option("coding")
    press(button(page, "Practise"))
    for drill in pool:
        clock = re.compile(rf"{drill.minutes}:00|{drill.minutes - 1}:5\d")
        expect(page.get_by_role("timer")).to_have_text(clock, timeout=60_000)
        if drill is pool[0]:
            endless = f"def {drill.code.name}(*_):\n    while True: pass"
            page.get_by_label("Your function").first.fill(endless)
            press(button(page, "Check"))
            expect(page.get_by_role("alert")).to_contain_text("still running", timeout=60_000)
        page.get_by_label("Your function").first.fill(version_of(drill).code(drill.code))
        press(button(page, "Check"))
        expect(page.locator(".drill [role=status]")).to_have_text("Right.", timeout=60_000)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
        press(button(page, "Next"))
    expect(page.locator(".drill")).to_contain_text("scored 100%")


def test_a_double_click_does_not_answer_the_next_screen(device):
    page = device(PHONE)
    page.goto("docs/drill.html")
    page.get_by_label("Kind").select_option("concept")
    press(button(page, "Practise"))
    button(page, "Show the answer").dblclick(delay=80)
    page.wait_for_timeout(500)
    expect(button(page, "Save and go on")).to_be_visible()


def test_the_drill_runs_where_its_lesson_says_that_it_does(device):
    page = device()
    page.goto("notebooks/14_11_interview.html")
    press(button(page, "Practise"))
    page.get_by_text("Question 1 of 15").wait_for()


def test_progress_goes_to_the_terminal_and_back_and_nothing_is_lost(device, width, tmp_path):
    def firm(*arguments):
        arguments = [*arguments, tmp_path / "mine"]
        return (
            CliRunner()
            .invoke(main, list(map(str, arguments)), env={"FIRM_DATA_DIR": str(tmp_path)})
            .output
        )

    page = device(width)
    page.goto("notebooks/14_09_exercises.html")
    check(page, "14.1a", "0.035")
    page.goto("notebooks/14_01_geometry.html")
    field(page, "geometry.1a").fill("12")
    page.goto("docs/drill.html")
    press(button(page, "Practise"))
    answer_by_touch(page, 1)
    from_page = export(page)

    firm("start")
    shutil.copy(ROOT / "solutions/14_01_geometry.ipynb", tmp_path / "mine/exercises")
    Progress(tmp_path).add(Answer("ceiling", datetime.now(UTC), Rating.Good))
    firm("progress", "--import", from_page)
    assert "ic_of_blend = 0.035" in (tmp_path / "mine/exercises/14_09_exercises.ipynb").read_text()
    screen = firm("progress")
    assert "Exercises: 6 of" in screen
    assert "seen 2 of" in screen
    firm("progress", "--export", both := tmp_path / "both.json")

    assert "Merged" in take_in(page, both)
    expect(page.locator("[data-next]")).to_contain_text(re.compile(r"^6 of .* seen: 2\."))
    assert "New here: 0" in take_in(page, both)
    assert read_records(export(page).read_bytes()) == read_records(both.read_bytes())
    page.goto("notebooks/14_01_geometry.html")
    expect(field(page, "geometry.1a")).to_have_value("19")
    expect(field(page, "geometry.2a")).to_contain_text("return")
    press(part(page, "geometry.1a").get_by_text("Earlier versions"))
    press(part(page, "geometry.1a").get_by_role("button", name="Restore"))
    expect(field(page, "geometry.1a")).to_have_value("12")


def test_version_1_of_the_file_opens_whole_in_the_page(device):
    page = device(PHONE)
    assert "New here: 11" in take_in(page, SAMPLE)
    assert read_records(export(page).read_bytes()) == read_records(SAMPLE.read_bytes())
    page.goto("notebooks/14_09_exercises.html")
    expect(part(page, "14.3a").get_by_role("textbox")).to_have_value("Später: <b>dates</b> leak.")
    expect(part(page, "14.4b").get_by_role("status")).to_contain_text("has changed since")


def test_version_1_of_the_browsers_storage_opens_whole(device):
    page, sample = device(), json.loads(SAMPLE.read_text())
    page.goto("index.html")
    page.evaluate(
        """sample => { for (const list of ["work", "drills"]) for (const record of sample[list])
          localStorage.setItem(`signal-combination/1/${list}/${JSON.stringify(record)}`, "") }""",
        sample,
    )
    assert read_records(export(page).read_bytes()) == read_records(SAMPLE.read_bytes())


@pytest.mark.parametrize("content", [b"", b"%PDF\xff", SAMPLE.read_bytes()[:900]], ids=len)
def test_a_bad_file_changes_nothing(device, tmp_path, content):
    page = device()
    (tmp_path / "<b>.json").write_bytes(content)
    assert "Cannot use <b>.json: it is" in take_in(page, tmp_path / "<b>.json")
    assert read_records(export(page).read_bytes()).work == set()
