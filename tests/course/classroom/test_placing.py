"""Whose file is this? No notebook here needs running."""

from collections import Counter

import pytest
from teaching import edit, firm, grades, rows, zipped

BLACKBOARD = "HW_1_{}_attempt_2027-01-1{}-09-30-00{}"
GRADESCOPE = b"""---
submission_11:
  :submitters:
  - :name: Ann Lee
    :sid: '007'
    :email: Ann@example.edu
  - :name: Bo Ek
    :sid:
    :email: bo@example.edu
  :created_at: 2027-01-19 04:10:05.123456000 Z
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess {}
"""


def placed(course, tmp_path, names, *options):
    files = names if isinstance(names, dict) else dict.fromkeys(names, b"{}")
    said = firm("grade", course, zipped(tmp_path / "a.zip", files), *options)
    return Counter(row["student"] for row in rows(course / "files.csv")), said


def roster(tmp_path, text):
    (tmp_path / "list.csv").write_text(text, encoding="utf-8-sig")
    return "--roster", tmp_path / "list.csv"


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["lee_101_9001_hw.ipynb", "lee_LATE_101_9002_hw-1.ipynb", "lee_102_9003_hw.ipynb"],
         {"lee (101)": 2, "lee (102)": 1}),
        (["al_11_9001_hw_1_2027.ipynb", "bo_12_text.html", "cy_LATE_13_link.html",
          "team_1_14_9002_a.ipynb", "team_2_15_9003_2027_a.ipynb", "di_16_9004_a.ipynb"],
         {"al": 1, "bo": 1, "cy": 1, "team_1": 1, "team_2": 1, "di": 1}),
        (["anon_aB3xZ_9001_a.ipynb", "LATE_anon_aB3xZ_9002_b.ipynb", "anon_12345_9003_a.ipynb"],
         {"anon aB3xZ": 2, "anon 12345": 1}),
        (["Al B_7_assignsubmission_file_a.ipynb", "x/Cy_8_assignsubmission_file/a.pdf",
          "Al B_7_assignsubmission_onlinetext/onlinetext.html",
          "Default group_assignsubmission_file/a.ipynb"],
         {"Al B": 2, "Cy": 1, "Default group": 1}),
        ({BLACKBOARD.format("a_lee", 1, ".txt"): b"Name: Ann Lee (a_lee)",
          BLACKBOARD.format("a_lee", 1, "_a.ipynb"): b"{}",
          BLACKBOARD.format("b_lee", 1, ".txt"): b"Name: Bo Lee (b_lee)",
          BLACKBOARD.format("b_lee", 2, "_a.ipynb"): b"{}",
          BLACKBOARD.format("cy", 1, "_a.ipynb"): b"{}"},
         {"Ann Lee": 2, "Bo Lee": 2, "cy": 1}),
        (["11-55 - Ann Lee - Oct 10, 2025 1022 AM/a.ipynb", "index.html",
          "11-55 - Ann Lee - Oct 11, 2025 915 PM/b.ipynb",
          "12-55 - Ann Lee - Oct 10, 2025 1022 AM/a.ipynb"],
         {"Ann Lee (11)": 2, "Ann Lee (12)": 1}),
        ({"x/submission_11/a.ipynb": b"{}", "x/submission_metadata.yml": GRADESCOPE},
         {"Ann Lee; Bo Ek": 1}),
        (["ann/FIN_501_2027_hw1.ipynb", "bo/FIN_501_2027_hw1.ipynb"], {"ann": 1, "bo": 1}),
        (["fin_501_2027_ann.ipynb", "fin_501_2027_bo.ipynb"],
         {"fin_501_2027_ann": 1, "fin_501_2027_bo": 1}),
        (["all/ann.ipynb", "all/Ann (1).ipynb", "all/j.r. bo.ipynb", "__MACOSX/._x", "all/.x"],
         {"ann": 2, "j.r. bo": 1}),
        (["ann/hw.ipynb", "ann/hw.pdf", "bo/hw.ipynb", "bo/.ipynb_checkpoints/a.ipynb"],
         {"ann": 2, "bo": 1}),
        (["ann.ipynb", "late/cy.ipynb", "late/di.ipynb"], {"ann": 1, "cy": 1, "di": 1}),
        (["A/ann.ipynb", "A/bo.ipynb", "B/cy.ipynb"], {"ann": 1, "bo": 1, "cy": 1}),
        (["ann/mine.ipynb", "bo/final.ipynb", "README.txt"], {"ann": 1, "bo": 1}),
        (["a/ic.ipynb", "a/v2.ipynb", "b/ic.ipynb"], {"a ic": 1, "v2": 1, "b": 1}),
        (["ann/hw1.ipynb"], {"ann": 1}),
        (["assignment/ann.ipynb", "assignment/bo.pdf"], {"ann": 1, "bo": 1}),
        (["hw_1_2026_a.ipynb", "hw_1_2026_b.ipynb"], {"hw_1_2026_a": 1, "hw_1_2026_b": 1}),
        (["ann/assignment/assignment.ipynb", "ann/assignment/timestamp.txt"], {"ann": 2}),
        (["ann.ipynb", "../../bo.ipynb", "/cy.ipynb", "Zoe\u0308.ipynb"],
         {"ann": 1, "bo": 1, "cy": 1, "Zoë": 1}),
    ],
)  # fmt: skip
def test_who_sent_what(course, tmp_path, names, students):
    found, _ = placed(course, tmp_path, names)
    assert {k.casefold(): n for k, n in found.items()} == {
        k.casefold(): n for k, n in students.items()
    }
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.zip", "week1"]


CLASS = """FIN 501, spring
Last name;First name;E-mail;Student ID
Lee;Ann;ann.lee@example.edu;2700101
Lee;Ann;alee2@example.edu;2700102
de la Peña;Zoë;zoe@example.edu;2700103
Ek;Bo;bo@example.edu;2700104
"""


@pytest.mark.parametrize(
    ("name", "owner"),
    [
        ("zoe_de_la_pena hw1.ipynb", "Zoë de la Peña"),
        ("Ek, Bo/FIN_501_2027_hw1.ipynb", "Bo Ek"),
        ("hw1-2700101.ipynb", "Ann Lee (ann.lee@example.edu)"),
        ("alee2.ipynb", "Ann Lee (alee2@example.edu)"),
        ("ekbo_55_9001_hw.ipynb", "Bo Ek"),
        ("Ann Lee.ipynb", ""),
        ("leeann_56_9002_hw.ipynb", ""),
        ("Bo Ek and Zoë de la Peña.ipynb", ""),
        ("assignment.ipynb", ""),
    ],
)
def test_a_roster_places_a_file_or_lists_it(course, tmp_path, name, owner):
    found, said = placed(course, tmp_path, [name], *roster(tmp_path, CLASS))
    assert found == {owner: 1}
    assert ("Not placed" in said) == (not owner)
    assert len(grades(course)) == 4
    assert grades(course)["Ann Lee (alee2@example.edu)"]["score"] == (
        "0" if "alee2" in name else ""
    )


def test_an_unplaced_file_is_placed_by_hand_or_by_a_later_roster(course, tmp_path):
    _, said = placed(course, tmp_path, ["Ann Lee.ipynb", "Cy Ng.ipynb"], *roster(tmp_path, CLASS))
    assert "could be from Ann Lee (alee2@example.edu) or Ann Lee (ann.lee@example.edu)" in said
    firm("grade", course, *roster(tmp_path, CLASS + "Ng;Cy;cy@example.edu;2700105"))
    edit(course / "files.csv", "", student="Ann Lee")
    assert "write one of those" in firm("grade", course, ok=False)
    edit(course / "files.csv", "Ann Lee", student="alee2@example.edu")
    assert "Not placed" not in firm("grade", course)
    assert [k for k, row in grades(course).items() if row["score"]] == [
        "Ann Lee (alee2@example.edu)",
        "Cy Ng",
    ]


def test_a_roster_that_comes_second_keeps_the_marks(course, tmp_path):
    placed(course, tmp_path, ["ekbo_55_9001_hw.ipynb", "gone_56_9002_hw.ipynb"])
    edit(course / "grades.csv", "ekbo", score="4")
    firm("grade", course, *roster(tmp_path, CLASS))
    assert grades(course)["Bo Ek"]["score"] == "4"
    assert "not on the roster" in grades(course)["gone"]["status"]


def test_a_groups_file_counts_for_its_members(course, tmp_path):
    worksheet = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)\n"
    for k, (name, group) in enumerate([("Al", "Team_1"), ("Bo", "Team_1"), ("Cy", "Team_2")]):
        worksheet += f"Participant {k + 1},{name},Submitted,{group},,10.00,-\n"
    found, _ = placed(
        course, tmp_path, ["Team_1_3_assignsubmission_file/a.ipynb"], *roster(tmp_path, worksheet)
    )
    assert found == {"Al; Bo": 1}


def test_last_weeks_worksheet_is_refused_and_this_weeks_joins_the_rows(course, tmp_path):
    placed(course, tmp_path, ["Al_201_assignsubmission_file/a", "Team_7_assignsubmission_file/a"])
    worksheet = "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade)\n"
    worksheet += "Participant {0}01,Al,,,9.00,-\nParticipant {0}02,Bo,Team,,9.00,-\n"
    said = firm("grade", course, *roster(tmp_path, worksheet.format(1)), ok=False)
    assert "different assignments" in said
    firm("grade", course, *roster(tmp_path, worksheet.format(2)))
    assert [(k, row["score"]) for k, row in grades(course).items()] == [("Al", "0"), ("Bo", "0")]


def test_everyone_on_an_untidy_roster_gets_one_row(course, tmp_path):
    listed = 'name,id\n"Al\xa0\nRoy",123\n,456\n---,'
    placed(course, tmp_path, ["Al Roy.ipynb"], *roster(tmp_path, listed))
    assert sorted(grades(course)) == ["456", "Al Roy"]


def test_a_roster_may_lose_its_leading_zeros(course, tmp_path):
    placed(course, tmp_path, ["Al.ipynb"], *roster(tmp_path, "name,id\nAl,00123"))
    firm("grade", course, *roster(tmp_path, "name,id\nAl,123"))
    assert list(grades(course)) == ["Al"]


def test_times_in_a_download_are_held_against_the_deadline(course, tmp_path):
    names = [BLACKBOARD.format("al", 1, "_a.ipynb"), BLACKBOARD.format("bo", 2, "_a.ipynb")]
    placed(course, tmp_path, names, "--due", "2027-01-11 21:30")
    assert [row["late"] for row in grades(course).values()] == ["", "12.0 hours late"]
    edit(course / "grades.csv", "bo", late="")
    firm("grade", course)
    assert grades(course)["bo"]["late"] == "no"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a,b\n1,2", "no row of headers"), ("name\nAl\nal", "twice"), ("name\n", "lists no students")],
)
def test_a_roster_that_cannot_be_used_says_why(course, tmp_path, text, cause):
    assert cause in firm("grade", course, *roster(tmp_path, text), ok=False)
