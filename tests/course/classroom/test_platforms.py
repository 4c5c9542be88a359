"""A class of 30 through two weeks on Canvas and on Moodle, and an autograder for Gradescope."""

import csv
import json
import os
import subprocess
import sysconfig
import venv
import zipfile

import importers
import nbformat
import pytest
from students import BOOK, as_bytes, from_colab, notebook
from teaching import edit, firm, grades, hand_in, rows, through_libreoffice, zipped

pytestmark = pytest.mark.usefixtures("run_once")

# Made-up names. The first two are namesakes.
NAMES = [("Ann", "Lee"), ("Ann", "Lee"), ("Zoë", "de la Peña"), ("J_R", "O'Neil"), ("伟", "李")]
NAMES += [
    (first, last)
    for first in ["Al", "Bo", "Cy", "Di", "Ed"]
    for last in ["Ek", "Ng", "Oz", "Py", "Ru"]
]
ABSENT, COLAB, PAGE_ONLY, COPIER, WRITER = 5, 6, 7, 8, 2
GERMAN = {
    "recordid": "ID",
    "grade": "Bewertung",
    "modified": "Zuletzt geändert (Bewertung)",
    "hiddenuser": "Teilnehmer/in",
}
ENGLISH = {
    "recordid": "Identifier",
    "grade": "Grade",
    "modified": "Last modified (grade)",
    "hiddenuser": "Participant ",
}


def work(folder, k, week):
    """Return what student ``k`` hands in, and what the checks give it."""
    marks = 8 - (k + week) % 3
    cells = dict.fromkeys(["q14_4c_answer", "q14_2b_answer"][: 8 - marks], "")
    if k == WRITER:
        cells["q14_3a_written"] = 'Nearby months are "alike";\nso folds leak.'
    if k == COPIER:
        book = json.loads(BOOK.read_bytes())["cells"]
        cells, marks = (
            {f"q{c['id']}".replace("-", "_"): c["source"] for c in book if "answer" in c["id"]},
            0,
        )
    done = notebook(folder, **cells)
    return from_colab(done) if k == COLAB else done, marks


def is_late(k, week):
    return (k, week) == (0, 2)


def write_csv(path, lines):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(lines)
    return path


def teach(folder, week, tmp_path, download, *options):
    """Grade, take a notebook by e-mail and a late one, and mark by hand in a real spreadsheet."""
    said = firm("grade", folder, download(lambda k: not is_late(k, week)), *options)
    assert "Not placed" not in said
    expected = {k: work(folder, k, week)[1] for k in range(30) if k != ABSENT}
    by_mail = hand_in(
        tmp_path / f"mail{week}", **{" ".join(NAMES[PAGE_ONLY]): work(folder, PAGE_ONLY, week)[0]}
    )
    assert f"{' '.join(NAMES[PAGE_ONLY])}: 0 to {expected[PAGE_ONLY]}" in firm(
        "grade", folder, by_mail
    )

    edit(folder / "written.csv", "Zoë de la Peña", mark="0.5", comment="Très bien; say why.")
    edit(folder / "grades.csv", "Ed Ru", **{"Q14.1": "0.25"})
    expected[WRITER] += 0.5
    expected[29] -= 1.75
    for sheet in ["grades.csv", "written.csv"]:
        through_libreoffice(folder / sheet)
    stale = (folder / "grades.csv").read_bytes()
    assert b";" in stale
    firm("grade", folder, download(lambda _: True), *options)
    (folder / "grades.csv").write_bytes(stale)  # it was still open, and is saved again
    assert "No earlier mark changed" in firm("grade", folder)

    found = grades(folder)
    assert len(found) == 30
    assert [k for k, row in found.items() if "by hand" in row["status"]] == ["Ed Ru"]
    assert found[" ".join(NAMES[ABSENT])]["status"] == "nothing handed in"
    assert "the book's answer to 14.1a" in found[" ".join(NAMES[COPIER])]["flags"]
    assert sum(bool(row["late"]) for row in found.values()) == (week == 2)
    return expected


def totalled(weeks, expected, tmp_path):
    assert "Students: 30." in firm("term", *weeks, "--to", tmp_path / "term.csv")
    term = rows(tmp_path / "term.csv")
    totals = [sum(week.get(k, 0) for week in expected) for k in range(30)]
    assert sorted(float(row["total"]) for row in term) == sorted(totals)
    namesakes = [row for row in term if row["student"].startswith("Ann Lee")]
    assert [(row["week1"], row["week2"], row["late"]) for row in namesakes] == [
        ("7", "6", "week2"),
        ("6", "8", ""),
    ]
    assert [row["missing"] for row in term if row["missing"]] == ["week1; week2"]
    for listed in [
        lambda week: list(grades(week)),
        lambda week: sorted(os.listdir(week / "feedback")),
    ]:
        assert listed(weeks[0]) == listed(weeks[1])


def test_two_weeks_on_canvas(course, week2, tmp_path):
    points = {71: 18, 72: 9}
    export = write_csv(
        tmp_path / "export.csv",
        [
            [
                "Student",
                "ID",
                "SIS User ID",
                "SIS Login ID",
                "Section",
                "Week 1 (71)",
                "Blends (72)",
                "Final Score",
            ],
            ["", "", "", "", "", "Manual Posting", "", ""],
            ["    Points Possible", "", "", "", "", "18.00", "9.00", "(read only)"],
            *(
                [f"{last}, {first}", 400 + k, f"00{k}", f"s{k}", "A", "", "", ""]
                for k, (first, last) in enumerate(NAMES)
            ),
            ["Student, Test", 999, "", "", "A", "", "", ""],
        ],
    )
    expected = []
    for week, folder in enumerate([course, week2], start=1):
        attachments = {
            (400 + k, 9000 + 100 * week + k): "hw_1.html" if k == PAGE_ONLY else "hw_1.ipynb"
            for k in range(30)
        }

        def download(present, week=week, folder=folder, attachments=attachments):
            files = {}
            for k, ((user, attachment), name) in enumerate(attachments.items()):
                who = "".join(
                    filter(str.isalpha, NAMES[k][1] + NAMES[k][0])
                ).lower() + "_LATE" * is_late(k, week)
                if present(k) and k != ABSENT:
                    files[f"{who}_{user}_{attachment}_{name}"] = (
                        b"<html>" if k == PAGE_ONLY else work(folder, k, week)[0]
                    )
            return zipped(tmp_path / "submissions.zip", files)

        options = ["--roster", export, *["--column", "blends"] * (week == 2)]
        expected.append(marks := teach(folder, week, tmp_path, download, *options))
        assignment = 70 + week
        assert importers.canvas_grades(folder / "upload/canvas_grades.csv", points) == {
            (400 + k, assignment): mark * points[assignment] / 9 for k, mark in marks.items()
        }
        comments = importers.canvas_comments(folder / "upload/canvas_feedback.zip", attachments)
        assert sorted(comments) == [400 + k for k in marks]
        for k, mark in marks.items():
            shown_as, content = comments[400 + k]
            assert f"Score: {mark:g} of 9" in content
            if shown_as.endswith(".ipynb"):
                nbformat.validate(nbformat.reads(content, as_version=4))
    totalled([course, week2], expected, tmp_path)


def test_two_weeks_on_moodle(course, week2, tmp_path):
    expected = []
    for week, folder, words in [(1, course, GERMAN), (2, week2, ENGLISH)]:
        participant = {k: 1000 * week + (k * 7 * week) % 31 for k in range(30)}  # new each week
        status = ["Submitted for grading", "Submitted for grading - 2 days 3 hours late"]
        others = {
            1: ["Vollständiger Name", "E-Mail-Adresse", "Bestwertung", "100,00"],
            2: ["Full name", "Email address", "Maximum Grade", "100.00"],
        }
        name, email, most, hundred = others[week]
        worksheet = write_csv(
            tmp_path / "worksheet.csv",
            [
                [
                    words["recordid"],
                    name,
                    email,
                    "Status",
                    words["grade"],
                    most,
                    "x",
                    words["modified"],
                ],
                *(
                    [
                        f"{words['hiddenuser']}{participant[k]}",
                        " ".join(NAMES[k]),
                        f"s{k}@example.edu",
                        status[is_late(k, week)],
                        "",
                        hundred,
                        "Yes",
                        "-",
                    ]
                    for k in range(30)
                ),
            ],
        )

        def download(present, week=week, folder=folder, participant=participant):
            files = {}
            for k in (k for k in range(30) if present(k) and k != ABSENT):
                who = " ".join(NAMES[k]).replace("_", "")
                start = f"{who}_{participant[k]}_assignsubmission_file{'_' * (week == 1)}"
                files |= (
                    {f"{start}/hw.html": b"<html>"}
                    if k == PAGE_ONLY
                    else {f"{start}/hw.ipynb": work(folder, k, week)[0]}
                )
            return zipped(tmp_path / "download.zip", files)

        expected.append(marks := teach(folder, week, tmp_path, download, "--roster", worksheet))
        assert importers.moodle_grades(folder / "upload/moodle_grades.csv", words) == {
            participant[k]: round(100 * mark / 9, 2) for k, mark in marks.items()
        }
        pages = importers.moodle_files(
            folder / "upload/moodle_feedback.zip", {v: k for k, v in participant.items()}
        )
        assert sorted(pages) == list(marks)
        assert all(f"Score: {mark:g} of 9" in pages[k] for k, mark in marks.items())
        assert "Très bien; say why." in pages[WRITER]
    totalled([course, week2], expected, tmp_path)


def test_without_a_roster_namesakes_are_joined_only_by_an_id_that_lasts(course, week2, tmp_path):
    for n, folder in enumerate([course, week2]):
        files = {
            f"{name}_{10 * n + k}_assignsubmission_file/a.ipynb": b"{}"
            for k, name in enumerate(["Li Wei", "Li Wei", "Bo Ek"], 1)
        }
        firm("grade", folder, zipped(tmp_path / "a.zip", files))
    (term := tmp_path / "term.csv").write_text("my own")
    said = firm("term", course, week2, "--to", term)
    assert "could not be joined across the weeks: Li Wei" in said
    assert [row["missing"] == "" for row in rows(term)] == [True] + [False] * 4
    firm("term", course, week2, "--to", term)
    assert [path.read_text() for path in tmp_path.glob("term (*")] == ["my own"]
    assert "count twice" in firm("term", course, course, ok=False)


def test_the_autograder_needs_only_its_own_zip(course, tmp_path):
    """Its libraries are borrowed here, where setup.sh would download them."""
    root = tmp_path / "autograder"
    with zipfile.ZipFile(course / "upload/gradescope_autograder.zip") as archive:
        archive.extractall(source := root / "source")
        assert all(
            archive.getinfo(k).external_attr >> 16 & 0o111 for k in ["setup.sh", "run_autograder"]
        )
    subprocess.run(["bash", "-n", source / "setup.sh"], check=True)
    assert "ipykernel" in (source / "requirements.txt").read_text()
    venv.create(source / "venv", symlinks=True)
    (libraries,) = source.glob("venv/lib/*/site-packages")
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    lacks_it = subprocess.run([source / "venv/bin/python", "-c", "import firm.panel"], cwd=root)
    assert lacks_it.returncode
    (root / "submission").mkdir()

    def results():
        env = {"AUTOGRADER": str(root), "PATH": os.defpath}
        subprocess.run(["bash", source / "run_autograder"], cwd=root, env=env, check=True)
        return json.loads((root / "results/results.json").read_bytes())["tests"]

    assert "no .ipynb file" in results()[0]["output"]
    peek = f"open({str(source / 'assignment/assignment.json')!r})"
    (root / "submission/Mine (1).ipynb").write_bytes(
        as_bytes(from_colab(notebook(course, q14_4c_answer=peek)))
    )
    file, *parts = results()
    assert (file["visibility"], "outside your own folder" in file["output"]) == ("visible", True)
    assert [test["score"] for test in parts] == [1] * 7 + [0]
    assert {test["visibility"] for test in parts} == {"after_published"}
