"""The ordinary slips of grading lose nothing, and each can be taken back."""

import base64
import json
import shutil
from hashlib import sha256
from pathlib import Path
from random import Random

import pytest
from bs4 import BeautifulSoup
from students import from_colab, notebook
from teaching import edit, firm, grades, hand_in, rows, scores

from firm.course.classroom import record, running
from firm.course.classroom.course import digest

pytestmark = pytest.mark.usefixtures("run_once")
WORDS = {"q14_3a_written": "Months are alike."}
PICTURE = base64.b64encode(b"\x89PNG a photo").decode()


def earning(course, marks, **cells):
    spoilt = ["14_4c", "14_2b", "14_1b"][: 8 - marks]
    return notebook(course, **{f"q{part}_answer": "" for part in spoilt} | cells)


def page_of(course, student):
    (path,) = course.glob(f"feedback/{student}-??????.html")
    return BeautifulSoup(path.read_bytes(), "html.parser")


@pytest.mark.parametrize("saved", [lambda work: work, from_colab], ids=["jupyter", "colab"])
@pytest.mark.parametrize("who", [["ann", "bo"], ["ann"]])
def test_the_wrong_weeks_files_change_no_mark(course, week2, tmp_path, saved, who):
    first = hand_in(tmp_path / "one", ann=earning(course, 7, **WORDS), bo=earning(course, 6))
    firm("grade", course, first)
    edit(course / "written.csv", "ann", comment="Say why.")
    wrong = hand_in(tmp_path / "two", **dict.fromkeys(who, saved(notebook(week2))))
    for folder in [wrong, first]:
        assert "No earlier mark changed" in firm("grade", course, folder)
        assert scores(course) == {"ann": "7", "bo": "6"}
    assert "Say why." in page_of(course, "ann").get_text()


def test_only_our_own_pages_are_removed(course, tmp_path):
    firm("grade", course, hand_in(tmp_path / "in", me=notebook(course), bo=notebook(course)))
    (notes := course / "feedback/notes-202409.html").write_text("mine")
    next(course.glob("results/me-*")).unlink()
    assert "me: 8 to no row" in firm("grade", course)
    assert (list(grades(course)), notes.read_text()) == (["bo"], "mine")
    assert not list(course.glob("feedback/me-*"))
    firm("grade", course, "--undo")
    assert scores(course) == {"bo": "8", "me": "8"}


def test_a_copy_that_respells_file_names_drops_nobody(course, tmp_path):
    firm("grade", course, hand_in(tmp_path / "in", Zoë=notebook(course)))
    (path,) = course.glob("results/*.json")
    path.rename(path.with_name(path.name.encode().decode("cp437")))  # as an old zip program does
    firm("grade", course)
    assert scores(course) == {"Zoë": "8"}


def test_settings_are_remembered_and_a_fall_is_announced(course, tmp_path):
    slow = notebook(course)
    answer = next(cell for cell in slow["cells"] if cell["id"] == "14_4c-answer")
    answer["source"] = "import time; time.sleep(5)\n" + "".join(answer["source"])
    firm("grade", course, hand_in(tmp_path / "in", ann=slow), "--timeout", 4)
    assert "ann: 7 to 8 (in 14.4)" in firm("grade", course, "--timeout", 60)
    firm("grade", course, hand_in(tmp_path / "in", bo=notebook(course)))
    assert scores(course) == {"ann": "8", "bo": "8"}
    assert "ann: 8 to 7" in firm("grade", course, "--undo", 2)
    assert "ann: 7 to 8" in firm("grade", course, "--undo", 4)
    assert "no such step" in firm("grade", course, "--undo", 40, ok=False)


def test_a_hand_mark_is_remembered_while_the_machine_agrees(course, tmp_path):
    firm("grade", course, hand_in(tmp_path / "in", ann=earning(course, 7), bo=earning(course, 7)))
    edit(course / "grades.csv", "ann", **{"Q14.4": "3"})
    edit(course / "grades.csv", "bo", score="7!")
    for marks in [8, 5]:
        firm(
            "grade",
            course,
            hand_in(tmp_path / "in", ann=earning(course, marks), bo=earning(course, marks)),
        )
    assert scores(course) == {"ann": "6", "bo": "7"}


def test_a_zero_for_someone_who_then_hands_in_is_flagged(course, tmp_path):
    firm("grade", course, hand_in(tmp_path / "in", ann=notebook(course)))
    with (course / "grades.csv").open("a") as sheet:
        sheet.write("bo,0\n")
    firm("grade", course, hand_in(tmp_path / "late", bo=earning(course, 6)))
    assert "by hand, before work that earns 6 from the checks" in grades(course)["bo"]["status"]
    edit(course / "grades.csv", "bo", score="")
    assert "bo: 0 to 6" in firm("grade", course)


@pytest.mark.parametrize("above", ["sep=;\n", "Week 1 marks;;;\n;;;\n"])
def test_lines_above_the_headers_are_passed_over(course, tmp_path, above):
    firm("grade", course, hand_in(tmp_path / "in", ann=notebook(course)))
    edit(sheet := course / "grades.csv", "ann", ";", **{"Q14.1": "0,5"})
    sheet.write_text(above + sheet.read_text(encoding="utf-8-sig"))
    firm("grade", course)
    assert scores(course) == {"ann": "6.5"}


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text.replace(b",key", b",other"), "no column 'key'"),
        (lambda text: text.replace(b"ann,", b"bo,", 1), "sorted in part"),
        (lambda text: text + text.splitlines()[1], "two rows for ann"),
        (lambda text: text.replace(b",ok,", b",\xe9,"), "save it as CSV UTF-8"),
        (lambda text: text.replace(b"student,", b"who,"), "no row of headers with 'student'"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_is_refused_and_kept(course, tmp_path, spoil, cause):
    firm("grade", course, hand_in(tmp_path / "in", ann=notebook(course), bo=earning(course, 7)))
    sheet = course / "grades.csv"
    sheet.write_bytes(spoilt := spoil(sheet.read_bytes()))
    assert cause in firm("grade", course, ok=False)
    assert sheet.read_bytes() == spoilt
    sheet.unlink()
    firm("grade", course)
    assert scores(course) == {"ann": "8", "bo": "7"}


@pytest.mark.parametrize("line", ["import google.colab", "%matplotlib widget", "import seaborn_x"])
def test_a_line_that_fails_atop_the_set_up_costs_nothing(course, tmp_path, line):
    firm("grade", course, hand_in(tmp_path / "in", ann=from_colab(notebook(course), line)))
    assert scores(course) == {"ann": "8"}


def test_words_under_the_check_and_photos_reach_the_marker(course, tmp_path):
    def with_cell(cell):
        work = notebook(course)
        work["cells"].insert([c["id"] for c in work["cells"]].index("14_3a-check") + 1, cell)
        return work

    pasted = {"source": "![x](attachment:a%20b)", "attachments": {"a b": {"image/png": PICTURE}}}
    inline = f"See ![x](data:image/png;base64,{PICTURE})"
    firm("grade", course, hand_in(
        tmp_path / "in",
        al=with_cell({"cell_type": "code", "source": "# Months are\n# alike."}),
        bo=with_cell({"cell_type": "markdown", **pasted}),
        cy=from_colab(notebook(course, q14_3a_written=inline)),
        di=from_colab(notebook(course)),
    ))  # fmt: skip
    assert [row["answer"] for row in rows(course / "written.csv")] == [
        "Months are\nalike.",
        "[picture: see written.html]",
        "See [picture: see written.html]",
    ]
    assert (course / "written.html").read_text(encoding="utf-8").count(PICTURE) == 2


def test_feedback_explains_itself_and_agrees_with_the_instructor(course, tmp_path):
    work = notebook(course, q14_4c_answer="ic_of_equal = 0.4321", **WORDS)
    firm("grade", course, hand_in(tmp_path / "in", ann=work, bo=work))
    edit(course / "written.csv", "ann", comment="<i>Why</i> does that matter?")
    edit(course / "grades.csv", "bo", score="0", **{"message to student": "See me."})
    firm("grade", course)
    ann, bo = (" ".join(page_of(course, name).get_text().split()) for name in ["ann", "bo"])
    for expected in [
        "You gave 0.4321. Wrong.",
        "Reread “If you knew the truth”, in the lesson 14.2 Weights from estimates",
        "<i>Why</i> does that matter?",
    ]:
        assert expected in ann
    assert len(page_of(course, "ann").select("ul.quiet li")) == 4
    assert "same work as bo" in grades(course)["ann"]["flags"]
    assert "same work" not in ann
    assert "Score: 0 of 9. Your instructor set this total" in bo
    assert "See me." in bo
    assert "Right." not in bo


def test_a_folder_of_the_first_release_migrates_whole(tmp_path):
    course = Path(shutil.copytree(Path(__file__).parents[2] / "data/course_1", tmp_path / "c"))
    edit(course / "grades.csv", "b", ";", late="two days", remark="Ill.")
    with (course / "grades.csv").open("a") as sheet:
        sheet.write("on paper;4,5\n")
    for _ in range(2):
        firm("grade", course)
        assert scores(course) == {"a": "8.5", "b": "6", "on paper": "4.5"}
        b, (answer,) = grades(course)["b"], rows(course / "written.csv")
        assert (b["status"], b["late (yours)"], b["remark"]) == (
            "14.1 set by hand",
            "two days",
            "Ill.",
        )
        assert (answer["mark"], answer["comment"], answer["note"]) == ("0.5", "Good start.", "")
    (course / record.NAME).unlink()
    assert "lost its record.sqlite" in firm("grade", course, ok=False)


def test_the_first_format_of_the_record_opens(assigned, tmp_path):
    course = Path(shutil.copytree(assigned, tmp_path / "c"))
    with record.Record(course) as opened:
        opened._db.executescript("DROP TABLE events; DROP TABLE files;")
        opened._db.executescript((Path(__file__).parents[2] / "data/record_1.sql").read_text())
    firm("grade", course)
    assert scores(course) == {"Ann Lee": "7.5", "Bo Ek": "2"}
    assert grades(course)["Ann Lee"]["late"] == "late"
    assert rows(course / "written.csv")[0]["comment"] == "Say why."


class Interrupted(BaseException):
    pass


@pytest.mark.parametrize("seed", range(6))
def test_no_sequence_of_slips_loses_a_mark_or_a_comment(course, week2, tmp_path, monkeypatch, seed):
    """The model is three dictionaries. Some edits are made in sheets that were opened earlier."""
    rng, names = Random(seed), ["ann", "bo", "cy"]
    checked, hand, comments = dict.fromkeys(names, 5), {}, {}
    left_open = {}
    firm(
        "grade",
        course,
        hand_in(tmp_path / "first", **{n: earning(course, 5, **WORDS) for n in names}),
    )

    def run(*paths):
        """Grade, perhaps with a failure at some write, and then again as anyone would."""
        writes = iter(range(rng.randrange(60), -1, -1))

        def failing(function):
            def call(*args, **kwargs):
                if next(writes, 1) == 0:
                    raise Interrupted
                return function(*args, **kwargs)

            return call

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", failing(Path.replace))
            patch.setattr(Path, "unlink", failing(Path.unlink))
            patch.setattr(record.Record, "_insert", failing(record.Record._insert))
            try:
                return running.grade(course, paths)
            except Interrupted:
                pass
        return running.grade(course, paths)

    for turn in range(25):
        name, slip = (
            rng.choice(names),
            rng.choice(["work", "wrong", "first", "edit", "edit", "undo"]),
        )
        if slip == "edit":
            sheet, column, noted, text = rng.choice([
                ("grades.csv", "score", hand, f"{turn / 4 + 0.125:g}"),
                ("written.csv", "comment", comments, f"Remark {turn}, «{name}»"),
            ])  # fmt: skip
            if sheet in left_open and rng.random() < 0.5:
                (course / sheet).write_text(left_open[sheet], encoding="utf-8", newline="")
            edit(course / sheet, name, **{column: text})
            noted[name] = text
            left_open[sheet] = (course / sheet).read_bytes().decode()
            run()
        elif slip == "work":
            checked[name] = rng.choice([5, 6, 7, 8])
            work = earning(course, checked[name], **WORDS) | {"turn": turn}
            run(hand_in(tmp_path / str(turn), **{name: work}))
        elif slip == "undo":
            run(hand_in(tmp_path / str(turn), **{name: earning(course, 8) | {"turn": turn}}))
            running.grade(course, undo=0)
        elif slip == "wrong":
            who = rng.sample(names, rng.choice([1, 3]))
            run(hand_in(tmp_path / str(turn), **dict.fromkeys(who, notebook(week2))))
        else:
            run(tmp_path / "first")
        assert scores(course) == {n: hand.get(n, str(checked[n])) for n in names}
        found = {row["student"]: row["comment"] for row in rows(course / "written.csv")}
        assert found == {n: comments.get(n, "") for n in names}


def test_another_weeks_sheet_is_refused(course, week2, tmp_path):
    for folder in [course, week2]:
        firm("grade", folder, hand_in(tmp_path / folder.name[-1], ann=notebook(folder)))
    shutil.copy(course / "grades.csv", week2)
    assert "another assignment's sheet" in firm("grade", week2, ok=False)


def test_a_mark_can_be_changed_back_in_a_sheet_that_stays_open(course, tmp_path):
    firm("grade", course, hand_in(tmp_path / "in", ann=notebook(course)))
    in_the_spreadsheet = (sheet := course / "grades.csv").read_bytes()
    for mark in ["1", "0.5", "1", "55!"]:
        sheet.write_bytes(in_the_spreadsheet)
        edit(sheet, "ann", score=mark)
        firm("grade", course)
        assert scores(course) == {"ann": mark.rstrip("!")}
    edit(sheet, "ann", score="56")
    assert "from 0 to 9" in firm("grade", course, ok=False)


@pytest.mark.parametrize("name", ["ann_lee_hw1", "mine"])
def test_marks_follow_a_file_to_its_student(course, tmp_path, name):
    firm("grade", course, hand_in(tmp_path / "in", **{name: notebook(course, **WORDS)}))
    edit(course / "written.csv", name, mark="1", comment="Good.")
    (tmp_path / "list.csv").write_text("name\nAnn Lee\n")
    firm("grade", course, "--roster", tmp_path / "list.csv")
    if name == "mine":
        edit(course / "files.csv", "mine", student="Ann Lee")
        firm("grade", course)
    assert scores(course) == {"Ann Lee": "9"}
    assert "Good." in page_of(course, "Ann-Lee").get_text()


def test_canvas_says_which_file_is_the_later(course, tmp_path):
    firm("grade", course, hand_in(tmp_path / "b", chenbo_11_9050_a=earning(course, 6)))
    firm("grade", course, hand_in(tmp_path / "a", chenbo_11_9001_a=earning(course, 5)))
    assert scores(course) == {"chenbo": "6"}
    firm("grade", course, hand_in(tmp_path / "mail", Bo_Chen_4471_2027_hw1=notebook(course)))
    assert scores(course) == {"chenbo": "8"}


def test_work_that_the_first_release_replaced_stays_replaced(course, tmp_path):
    first, second = (hand_in(tmp_path / str(n), ann=earning(course, n)) for n in [8, 5])
    versions = [
        digest([["ann.ipynb", sha256((f / "ann.ipynb").read_bytes()).hexdigest()]])
        for f in [first, second]
    ]
    old = {"format": 1, "student": "ann", "id": "", "file": "ann.ipynb", "versions": versions}
    old |= {"verdicts": {"14.1a": ["right", ""]}, "written": {}, "problems": []}
    (course / "results").mkdir()
    (course / "results/ann-000000.json").write_text(json.dumps(old))
    for folder in [first, second]:
        assert "No earlier mark changed" in firm("grade", course, folder)
        assert [grades(course)["ann"][k] for k in ["score", "status"]] == ["1", "ok"]
    assert "ann: 1 to 5" in firm("grade", course, "--again")
