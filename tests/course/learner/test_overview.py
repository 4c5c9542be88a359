"""``firm progress``: its screen, and the file that it exports and imports."""

import json
import shutil
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner

from firm.course.cli import main
from firm.course.learner import folder
from firm.course.learner.records import Records, Work, read_records
from firm.course.questions import bank

ROOT = Path(__file__).parents[3]
SAMPLE = ROOT / "tests/data/carried_1.json"
SHEET = "my-course/exercises/14_09_exercises.ipynb"


def firm(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture(autouse=True)
def started(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FIRM_DATA_DIR", str(tmp_path / "data"))
    firm("start", "my-course")


def answer(**sources):
    notebook = nbformat.read(SHEET, as_version=4)
    for cell in notebook.cells:
        cell.source = sources.get(f"q{cell.id.removesuffix('-answer')}", cell.source)
    nbformat.write(notebook, SHEET)


def exported():
    firm("progress", "--export", "out.json")
    return read_records(Path("out.json").read_bytes())


def test_a_new_learner_is_sent_to_the_first_lesson():
    assert "Next: read notebooks/00_before_you_start.ipynb" in firm("progress").output


def test_one_screen_says_what_is_done_and_what_is_next(monkeypatch):
    shutil.copy(ROOT / "solutions/14_01_geometry.ipynb", "my-course/exercises")
    answer(q14_1a="ic_of_blend = 0.035", q14_1b="ic_in_the_limit = 9")
    screen = firm("progress", "my-course").output
    assert len(screen.splitlines()) <= 24
    assert max(map(len, screen.splitlines())) <= 80
    for said in [
        "5 of 5 done",
        "1 of 17 1 wrong",
        "Exercises: 6 of",
        "Next: 14.1b, in exercises/14_09",
    ]:
        assert said in " ".join(screen.split())
    monkeypatch.setattr(folder, "_answers", None)  # nothing has changed, so nothing may be run
    monkeypatch.chdir("my-course/notebooks")
    assert firm("progress").output == screen


def test_checking_a_folder_passes_over_what_is_not_begun():
    answer(q14_1a="ic_of_blend = 0.035")
    lines = firm("check", "my-course").output.splitlines()
    assert len(lines) < 30
    assert lines[-1] == f"Next: 14.1b, in {Path(SHEET)}"


def test_a_damaged_worksheet_is_named_and_the_rest_is_shown():
    Path(SHEET).write_text('{"cells": [')
    output = firm("progress").output
    assert "14_09_exercises.ipynb: the notebook is truncated" in output
    assert "Next:" in output


def test_version_1_opens_whole_fills_blanks_and_leaves_work_alone():
    answer(q14_1a="ic_of_blend = 0.5  # mine")
    assert "9 saved answers and 2 drill answers" in firm("progress", "--import", SAMPLE).output
    sheet = "\n".join(cell.source for cell in nbformat.read(SHEET, as_version=4).cells)
    for text in ["0.5  # mine", "weights_by_ic = [0.75, 0.25, 0]", "Später", "(b - c * a)"]:
        assert text in sheet
    sample, out = read_records(SAMPLE.read_bytes()), exported()
    assert (sample.work < out.work, sample.drills == out.drills) == (True, True)
    assert {(w.id, w.status) for w in out.work - sample.work} == {
        ("14.1a", "wrong"),
        ("14.2a", "right"),
    }

    assert "0 saved answers and 0 drill" in firm("progress", "--import", SAMPLE).output
    firm("progress", "--import", "out.json")
    assert exported() == out


def carry_in(id, text, **fields):
    work = Work(id, "answer", "2020-01-01T00:00:00Z", text, **{"status": "right"} | fields)
    Path("in.json").write_text(Records(frozenset([work])).as_text())
    firm("progress", "--import", "in.json")
    return work


@pytest.mark.parametrize(
    ("part", "text"),
    [
        ("14.1a", "ic_of_blend = 3,5 %"),
        (
            "14.5b",
            "def ic_of_replacement(a, b, c):\n “doc”\n return (b − c * a) / (1 - c**2) ** 0.5",
        ),
    ],
)
def test_what_is_right_in_the_page_is_right_in_the_worksheet_and_keeps_its_time(part, text):
    work = carry_in(part, text)
    assert f"{part}  right" in firm("check", SHEET).output
    assert exported().work == {work}


def test_an_answer_changed_and_changed_back_is_the_latest():
    carry_in("14.1a", "0.035")
    for old, new in [("0.035", "0.5"), ("0.5", "0.035")]:
        exported()
        Path(SHEET).write_text(Path(SHEET).read_text().replace(f"blend = {old}", f"blend = {new}"))
        assert exported().latest("14.1a", "answer").text == new


def test_an_answer_to_an_earlier_question_is_not_filled_in():
    carry_in("14.1a", "0.037", edition="earlier")
    assert "0.037" not in Path(SHEET).read_text()


def test_a_function_travels_with_what_it_uses():
    answer(
        q14_1a="from math import sqrt, pi\nimport os\ndef root(x): return sqrt(x)",
        q14_5b="def ic_of_replacement(a, b, c):\n    return (b - c * a) / root(1 - np.square(c))",
    )
    text = exported().latest("14.5b", "answer").text
    assert [word in text for word in ["import sqrt", "def root", "import os", "numpy"]] == [
        1,
        1,
        0,
        0,
    ]


def test_a_worksheet_and_its_newer_copy_count_once():
    answer(q14_1a="ic_of_blend = 0.035")
    shutil.copy(SHEET, SHEET.replace(".ipynb", ".new.ipynb"))
    answer(q14_1a="ic_of_blend = 9")
    assert (
        f"All notebooks. Total: 1 of {len(bank.parts())} right, 0 wrong"
        in firm("check", "my-course").output
    )


def test_an_export_keeps_what_the_file_held_and_spares_any_other_file():
    shutil.copy(SAMPLE, "out.json")
    assert exported() == read_records(SAMPLE.read_bytes())
    before = Path(SHEET).read_bytes()
    assert "not a progress file" in firm("progress", "--export", SHEET).output
    assert Path(SHEET).read_bytes() == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_reads_the_same(encoding):
    resaved = SAMPLE.read_text().replace("\n", "\r\n").encode(encoding)
    assert read_records(resaved) == read_records(SAMPLE.read_bytes())


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('"version": 1', '"version": 2', "upgrade the course"),
        ('"rating": 1}\n ]\n}', "", "cut short"),
        ('"rating": 3', '"rating": 9', "not a valid Rating"),
        ('"text": "1"', '"text": 1', "should be text"),
        ('"kind": "read", ', "", "'kind' is missing"),
        ("10:00:00.000Z", "10:00:00", "no zone"),
        ("signal-combination progress", "recipes", "not a progress file"),
    ],
)
def test_a_bad_file_is_refused_whole(old, new, says):
    Path("bad.json").write_text(SAMPLE.read_text().replace(old, new))
    result = firm("progress", "--import", "bad.json")
    assert (result.exit_code, says in result.output) == (1, True)
    table = json.loads(exported().as_text())
    assert (table["work"], table["drills"]) == ([], [])
