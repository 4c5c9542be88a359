"""firm assign and firm grade, as an instructor runs them."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook
from students import FORMULA, QUESTIONS, cases, moodle_zip, notebook
from teaching import edit, firm, grades, hand_in, rows

from firm.course.classroom.drawing import chosen_questions, draw_numbers, same_as_book
from firm.course.classroom.record import Record
from firm.course.questions import bank
from firm.course.questions.checks import mark
from firm.course.questions.versions import Version


def test_the_release_holds_no_answer_and_no_hidden_test(assigned):
    released = (assigned / "release/assignment/assignment.ipynb").read_text(encoding="utf-8")
    key = (assigned / "source/assignment/assignment.ipynb").read_text(encoding="utf-8")
    for secret in ["BEGIN", "firm.check", "Answer:", "np.linalg.solve", "Key points"]:
        assert (secret in key, secret in released) == (True, False)


def test_assign_never_overwrites(course):
    (key := course / "source/assignment/assignment.ipynb").write_text("my edits")
    firm("assign", course, "--questions", *QUESTIONS.replace(",", ", ").split(), "--seed", 7)
    assert "another" in firm("assign", course, "--questions", "14.1", "--seed", 7, ok=False)
    assert key.read_text() == "my edits"
    assert "whole sets" in firm(
        "assign", course / "x", "--questions", "14.99", "--seed", 1, ok=False
    )
    assert not (course / "x").exists()


@pytest.mark.parametrize("key", [key for key, group in bank.sets().items() if group.questions])
def test_the_books_numbers_and_letters_fail_for_a_class(key):
    for question, numbers in draw_numbers(chosen_questions([key]), seed=11).items():
        assert all(bank.find(k)[2].kind == "function" for k in same_as_book(question, numbers))
        for part in bank.questions()[question][1].parts:
            version, _ = Version.of(part.id, numbers)
            assert mark(part.id, version.answer(part), numbers)
            assert not part.write or version.worked(part, {})


def test_a_class_with_every_fault(course, tmp_path, monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_SECRET", "1")
    expected = cases(course)
    download = moodle_zip(tmp_path / "class.zip", expected)
    before = download.read_bytes()
    firm("grade", course, download, "--timeout", 10, "--memory", 600)
    found = grades(course)
    assert {k: float(row["score"]) for k, row in found.items()} == {
        k: v[1] for k, v in expected.items()
    }
    assert [
        (k, found[k]["status"]) for k, v in expected.items() if v[2] not in found[k]["status"]
    ] == []
    assert [found["syntax"][k] for k in ["max_score", "Q14.1", "Q14.3", "Q14.4"]] == [
        "9",
        "2",
        "1",
        "2",
    ]
    assert download.read_bytes() == before

    assert "'=1+1 <b>" in [row["student"] for row in rows(course / "grades.csv")]
    assert [row["answer"] for row in rows(course / "written.csv")] == ["'" + FORMULA]
    pages = [path.read_text(encoding="utf-8") for path in course.rglob("*.html")]
    assert len(pages) == len(expected) + 2
    assert not any("<script" in page or "1+1 <b>" in page for page in pages)
    assert "Graded now: 0" in firm("grade", course, download, "--timeout", 10, "--memory", 600)


def test_hand_marks_survive_regrades(course, tmp_path):
    first = notebook(course, q14_3a_written="Months are alike.", q14_4c_answer="ic_of_equal = 9")
    inbox = hand_in(tmp_path / "in", **{"007": first, "bo": first})
    firm("grade", course, inbox)
    edit(
        course / "written.csv",
        "007",
        student_note="kept",
        mark="0,5",
        comment="Say why.",
        delimiter=";",
    )
    edit(course / "grades.csv", "bo", **{"Q14.1": "0.25", "late days": "2"})
    sheet = course / "grades.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"007,", b"7,") + b"on paper,6\r\n")
    firm("grade", course)
    late = hand_in(tmp_path / "late", **{"007": notebook(course, q14_3a_written="Other words.")})
    firm("grade", course, late)

    found = grades(course)
    assert {k: row["score"] for k, row in found.items()} == {
        "007": "8.5",
        "bo": "5.25",
        "on paper": "6",
    }
    assert (found["bo"]["late days"], found["bo"]["status"]) == ("2", "14.1 set by hand")
    marked = rows(course / "written.csv")[0]
    assert (marked["student_note"], "has changed" in marked["note"]) == ("kept", True)
    assert "Say why." in next(course.glob("feedback/007*")).read_text(encoding="utf-8")

    edit(sheet, "bo", **{"Q14.1": ""})
    firm("grade", course)
    assert grades(course)["bo"]["score"] == "7"
    for bad, says in [("good", "not a number"), ("5", "from 0 to 1")]:
        edit(course / "written.csv", "bo", mark=bad)
        assert says in firm("grade", course, inbox, ok=False)
        assert rows(course / "written.csv")[1]["mark"] == bad


def test_a_later_batch_loses_nothing_and_words_are_found_beside_their_cell(course, tmp_path):
    work = notebook(course)
    place = [cell["id"] for cell in work["cells"]].index("14_3a-check")
    work["cells"].insert(place, {"cell_type": "markdown", "source": "In a cell of my own."})
    work["cells"] = [{k: cell[k] for k in ["cell_type", "source"]} for cell in work["cells"]]
    firm("grade", course, hand_in(tmp_path / "in", lee_101_9001_a=work))
    assert grades(course)["lee"]["status"] == "ok"
    firm("grade", course, hand_in(tmp_path / "late", lee_LATE_101_9002_b=b"%PDF"))
    assert (grades(course)["lee"]["score"], "earlier" in grades(course)["lee"]["status"]) == (
        "8",
        True,
    )
    assert rows(course / "written.csv")[0]["answer"] == "In a cell of my own."
    edit(course / "grades.csv", "lee", **{"Q14.1": "20"})
    assert "from 0 to 2" in firm("grade", course, ok=False)


def test_late_work_stands_against_the_first_download_and_a_stale_sheet(course, tmp_path):
    for name in ["ann", "bob"]:
        (tmp_path / "on" / name).mkdir(parents=True)
        work = notebook(course, q14_4c_answer="ic_of_equal = 9")
        hand_in(tmp_path / "on" / name, **{f"{name}_hw1": work})
    (tmp_path / "late").mkdir()
    hand_in(tmp_path / "late" / "bob", bob_hw1=notebook(course))
    firm("grade", course, tmp_path / "on")
    stale = (course / "grades.csv").read_bytes()
    for batch in ["late", "on"]:
        firm("grade", course, tmp_path / batch)
        assert {k: row["score"] for k, row in grades(course).items()} == {"ann": "7", "bob": "8"}

    (course / "grades.csv").write_bytes(stale)
    edit(course / "grades.csv", "ann", score="5")
    firm("grade", course)
    assert {k: (row["score"], row["status"]) for k, row in grades(course).items()} == {
        "ann": ("5", "score set by hand"),
        "bob": ("8", "ok"),
    }


def test_work_counts_wherever_a_student_put_it(tmp_path):
    firm("assign", course := tmp_path / "c", "--questions", "14.3,geometry.2", "--seed", 7)
    work = nbformat.read(course / "release/assignment/assignment.ipynb", as_version=4)
    cells = {cell.id: cell for cell in work.cells}
    cells["14_3a-write"].source += "\n\nMonths are alike."
    cells["geometry_2a-answer"].source = "def ic_of_average(rho, C): return rho.sum()"
    work.cells.append(
        nbformat.v4.new_code_cell("def ic_of_average(rho, C): return rho.sum() / C.sum() ** 0.5")
    )
    firm("grade", course, hand_in(tmp_path / "in", ann=work))
    assert grades(course)["ann"]["geometry.2"] == "1"
    assert rows(course / "written.csv")[0]["answer"] == "Months are alike."


@pytest.mark.parametrize("file", ["assignment.ipynb", "mine.ipynb", "assignment/hw1.ipynb"])
def test_students_folders_can_be_named_one_by_one(course, tmp_path, file):
    folders = [tmp_path / "ann", tmp_path / "Li Wei_12_assignsubmission_file_", tmp_path / "bob"]
    for folder in folders:
        (folder / file).parent.mkdir(parents=True)
        (folder / file).write_text("{}")
    for paths in [folders, [folder / file for folder in folders]]:
        firm("grade", course, *paths)
        assert list(grades(course)) == ["ann", "bob", "Li Wei"]
    (folders[2] / file).write_text("[]")
    firm("grade", course, folders[2])
    assert [row["student"] for row in rows(course / "files.csv")].count("bob") == 2


def test_an_interrupted_run_resumes(course, tmp_path):
    slow = notebook(course, q14_4c_check="import time; time.sleep(4)")
    inbox = hand_in(tmp_path / "in", a=notebook(course), b=slow)

    def has_a_result():
        with Record(course) as record:
            return bool(record.events("result"))

    command = [sys.executable, "-m", "firm", "grade", course, inbox, "--jobs", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as running:
        while running.poll() is None and not has_a_result():
            time.sleep(0.05)
        running.send_signal(signal.SIGINT)
        assert "Traceback" not in running.communicate()[1]
    assert "Students: 2. Graded now: 1." in firm("grade", course, inbox)
    assert [row["score"] for row in grades(course).values()] == ["8", "8"]


def test_plain_nbgrader_gives_the_same_marks(course):
    students = {name: cases(course)[name] for name in ["Zoë de la Peña", "copier", "syntax"]}
    for k, (files, _, _) in enumerate(students.values()):
        (inbox := course / "submitted" / f"s{k}" / "assignment").mkdir(parents=True)
        hand_in(inbox, assignment=files[0])
    subprocess.run(
        [sys.executable, "-m", "nbgrader", "autograde", "assignment"], cwd=course, check=True
    )
    firm("grade", course, course / "submitted")
    subprocess.run([sys.executable, "-m", "nbgrader", "export"], cwd=course, check=True)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        theirs = [book.find_submission("assignment", f"s{k}") for k in range(3)]
        assert [(s.score, s.max_score) for s in theirs] == [(8, 9), (0, 9), (7, 9)]
    assert {k: row["score"] for k, row in grades(course).items()} == {
        "s0": "8",
        "s1": "0",
        "s2": "7",
    }


def test_every_question_names_a_section_that_exists():
    for _, question in bank.questions().values():
        lesson, heading = question.section
        cells = nbformat.read(Path(__file__).parents[3] / f"notebooks/{lesson}.ipynb", 4).cells
        assert any(f"## {heading}" in cell.source.splitlines() for cell in cells), question.id


def test_a_set_keeps_the_questions_that_moved_to_other_lessons():
    assert {"priors.1", "priors.2", "priors.3"} <= set(chosen_questions(["priors"]))
    assert chosen_questions(["regimes"]) == ["priors.1", "regimes.1"]
    with pytest.raises(ValueError, match="there is no question '14'"):
        chosen_questions(["14"])
