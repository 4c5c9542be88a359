"""Answering in the page: the terminal's verdicts, and work that survives mishaps."""

import re

import pytest
from playwright.sync_api import expect
from visiting import PHONE, check, field, part, press

from firm.course.questions import bank
from firm.course.questions.checks import mark
from firm.course.questions.typed import read_numbers
from firm.course.questions.versions import Version, run

EXERCISES = "notebooks/14_09_exercises.html"
OPENING = "def ic_of_replacement(a, b, c):\n    "
RESIDUAL = OPENING + "return (b - c * a) / np.sqrt(1 - c**2)"
each_set = pytest.mark.parametrize(
    "group", [group for group in bank.sets().values() if group.questions], ids=lambda g: g.key
)


def typed(value):
    return ", ".join(map(repr, read_numbers(value)))


def attempts(version, asked):
    """Yield each mistake and then the solution, as typed in the page and as given to Python."""
    if asked.kind == "choice":
        yield from ((letter, letter) for letter in asked.lettered())
    elif asked.kind == "number":
        values = [value for value, _ in version.wrong_answers(asked)]
        yield from ((typed(value), value) for value in [*values, version.answer(asked)])
    else:
        for code in [version.code(asked, mistake) for mistake in [*asked.mistakes, None]]:
            yield code, run(code, version.before(asked))[asked.name]


@each_set
def test_every_solution_and_mistake_gets_the_terminals_verdict(device, group):
    page = device(PHONE)
    page.goto(f"notebooks/{group.lesson}.html")
    ids = [asked.id for question in group.questions for asked in question.parts]
    assert page.locator("[data-part]").count() == len(ids)
    for part_id in ids:
        for text, answer in attempts(*Version.of(part_id)):
            assert check(page, part_id, text) == " ".join(str(mark(part_id, answer)).split())
    expect(page.locator(".current-page > a")).to_have_attribute("data-score", "✓")


def scratch(page, question_id, code):
    holder = page.locator("details.scratch", has=page.locator(f'[data-id="{question_id}"]'))
    holder.evaluate("folded => folded.open = true")
    holder.locator(".cm-content").fill(code)
    holder.get_by_role("button", name="Run").click()
    expect(holder.locator("output")).not_to_have_text("Running…", timeout=120_000)
    return holder.locator("output").text_content()


@each_set
def test_every_number_can_be_worked_out_in_the_page_or_the_page_says_not(device, group):
    questions = [q for q in group.questions if any(p.kind == "number" for p in q.parts)]
    page = device()
    page.goto(f"notebooks/{group.lesson}.html")
    for question in questions:
        version = Version(group, question)
        for asked in [asked for asked in question.parts if asked.kind != "choice"]:
            last_line = f"\nprint(*np.ravel({asked.name}))" if asked.kind == "number" else ""
            output = scratch(page, question.id, version.code(asked) + last_line)
            if question.needs_install:
                assert "Error" in output
            elif last_line:
                assert mark(asked.id, output), output


def test_a_first_visit_costs_less_than_fifteen_megabytes(device, server):
    page = device()
    page.goto("notebooks/14_08_build.html")
    version, asked = Version.of("build.5b")
    assert check(page, asked.id, version.code(asked)) == "build.5b: right."
    assert 10e6 < sum(server.sent.values()) < 15e6


def test_a_number_needs_no_numpy(device, server):
    page = device()
    page.goto("index.html")
    assert check(page, "basics.1a", "2,9 %") == "basics.1a: right."
    assert not any("numpy" in path for path in server.sent)


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (OPENING + "while True: pass", "after 5 seconds in ic_of_replacement, at line 2"),
        (OPENING + "return sum(range(10**15))", "still running after 5 seconds"),
        ("import os; os._exit(1)", "It stopped Python"),
    ],
    ids=["a loop", "a loop that cannot be interrupted", "a crash"],
)
def test_a_loop_or_a_crash_costs_that_answer_only(device, width, code, said):
    page = device(width)
    page.goto(EXERCISES)
    assert check(page, "14.1a", "0.035") == "14.1a: right."
    assert re.match(f"14.5b: wrong.*{said}", check(page, "14.5b", code))
    assert check(page, "14.5b", RESIDUAL) == "14.5b: right."
    expect(part(page, "14.1a").get_by_role("status")).to_have_text("14.1a: right.")


def test_ordinary_slips_are_explained(device):
    page = device()
    page.goto(EXERCISES)
    for part_id, text, said in [
        ("14.1a", " ", "not attempted"),
        ("14.1a", "ic_of_blend = 0.035", "right"),
        ("14.1a", "<b>7</b>", "'<b>7</b>' is not a number"),
        ("14.1a", "7", "Try a hint."),
        ("14.5b", OPENING + '"""Not yet."""', "not attempted"),
        ("14.5b", OPENING + "return (a +", "SyntaxError"),
        ("14.5b", OPENING + "return d", "NameError in ic_of_replacement, at line 2 (return d)"),
        ("14.5b", OPENING + "return ic_of_replacement(a, b, c)", "RecursionError"),
        ("14.5b", OPENING + "return input()", "It raised"),
        ("14.5b", "def other(): pass", "no function called ic_of_replacement"),
        ("14.5b", "import scipy.stats\n" + RESIDUAL, "scipy does not run in a web page"),
        ("14.5b", "print(“hi”)\n" + RESIDUAL.replace("b - c", "b −\xa0c"), "right"),
    ]:
        assert said in check(page, part_id, text)


def test_a_function_can_call_the_learners_own_earlier_one(device):
    page = device()
    page.goto("notebooks/14_08_build.html")
    version, first = Version.of("build.1a")
    assert "right" in check(page, first.id, version.code(first))
    version, later = Version.of("build.4a")
    assert "right" in check(page, later.id, version.code(later).replace("combine.zscore", "zscore"))
    assert scratch(page, "build.4", "zscore(np.array([[1.0, 3.0]]))") == "array([[-1.,  1.]])"


def test_a_scratchpads_own_function_is_not_replaced_by_a_draft(device):
    page = device()
    page.goto(EXERCISES)
    field(page, "14.5b").fill(OPENING + "return (")
    assert "of your ic_of_replacement" in scratch(page, "14.5", "ic_of_replacement(1, 2, 3)")
    scratch(page, "14.5", OPENING + "return 7")
    assert scratch(page, "14.5", "ic_of_replacement(1, 2, 3)") == "7"


def test_stop_ends_its_own_scratchpad_and_no_check(device):
    page = device()
    page.goto(EXERCISES)
    pads = [page.locator("details.scratch").nth(k) for k in range(2)]
    for pad in pads:
        pad.locator("summary").first.tap()
        pad.locator(".cm-content").fill("while True: pass")
        pad.get_by_role("button", name="Run").tap()
    field(page, "14.1a").fill("0.035")
    part(page, "14.1a").get_by_role("button", name="Check").tap()
    for pad in [pads[1], pads[1], pads[0]]:
        pad.get_by_role("button", name="Stop").tap()
    expect(part(page, "14.1a").get_by_role("status")).to_have_text("14.1a: right.", timeout=45_000)
    expect(page.get_by_text("It was stopped.")).to_have_count(2)


def test_the_editor_indents_and_lets_the_keyboard_out(device):
    page = device(1366)
    page.goto(EXERCISES)
    field(page, "14.5b").press("Control+End")
    page.keyboard.type("if True:\nreturn (rho2 - c * rho1) / np.sqrt(1 - c**2)")
    page.keyboard.press("Shift+Enter")
    expect(part(page, "14.5b").get_by_role("status")).to_have_text("14.5b: right.", timeout=60_000)
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(part(page, "14.5b").get_by_role("button", name="Check")).to_be_focused()


def test_answers_drafts_and_the_place_survive_a_reload_and_a_second_tab(device, width):
    page = device(width)
    page.goto(EXERCISES)
    other = page.context.new_page()
    other.goto("notebooks/14_06_cards.html")
    press(other.get_by_role("button", name="Mark as read"))
    check(page, "14.1a", "0.035")
    check(page, "14.3a", "B")
    part(page, "14.3a").get_by_role("textbox").fill("In my words.")
    field(page, "14.5b").fill(OPENING + "return a  # so far")
    page.reload()
    expect(field(page, "14.1a")).to_have_value("0.035")
    expect(part(page, "14.1a").get_by_role("status")).to_have_text("14.1a: right.")
    expect(part(page, "14.3a").locator("[value=B]")).to_be_checked()
    expect(part(page, "14.3a").get_by_role("textbox")).to_have_value("In my words.")
    expect(field(page, "14.5b")).to_contain_text("# so far")

    page.goto("index.html")
    expect(page.locator("#syllabus a", has_text="14.6")).to_have_attribute("data-score", "✓")
    press(page.get_by_role("link", name="Next: 14.9 Exercises, part 14.1b"))
    expect(field(page, "14.1b")).to_be_in_viewport()


def test_a_full_store_is_said_and_the_work_can_be_rescued(device):
    page = device(PHONE)
    page.goto(EXERCISES)
    page.evaluate("""() => { for (let size = 2 ** 22, k = 0; size >= 1; k++)
      try { localStorage.setItem(k, "x".repeat(size)) } catch { size /= 2 } }""")
    assert check(page, "14.1a", "0.035") == "14.1a: right."
    with page.expect_download() as saved:
        page.get_by_role("alert").get_by_role("button").tap()
    assert '"0.035"' in saved.value.path().read_text()


def test_a_lost_connection_is_said_and_the_next_try_works(browser, server):
    page = browser.new_page()
    page.goto(server.address + EXERCISES)
    page.context.route("**/pyodide.wasm.bin", lambda route: route.abort())
    assert "Python did not load" in check(page, "14.1a", "0.035")
    page.context.unroute_all()
    assert check(page, "14.1a", "0.035") == "14.1a: right."
