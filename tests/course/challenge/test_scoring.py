"""``firm challenge`` and ``firm score``, as an entrant and an instructor use them."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sitting import SMALL, entry

from firm.course import challenge
from firm.course.challenge.reading import read_entry
from firm.course.challenge.secret import Secret, write_arrays
from firm.course.challenge.world import LEVELS

TESTS = Path(__file__).parents[2]
sys.path.append(str(TESTS / "course/classroom"))
from teaching import firm, hand_in, rows, through_libreoffice, zipped  # noqa: E402


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made") / "my challenge"
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(LEVELS, "easy", SMALL)
        assert "can be guessed" in firm("challenge", folder, "--seed", 3)
    return folder


@pytest.fixture
def folder(made, tmp_path):
    return Path(shutil.copytree(made, tmp_path / "final"))


def csv(table, **options):
    return table.to_csv(**{"index": False} | options).encode()


def saved(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return path


def board(folder):
    return {row["entry"]: row for row in rows(folder / "scores.csv")}


def fill(folder, label, **cells):
    sheet = pd.read_csv(folder / "memos.csv", dtype=str, sep=None, engine="python")
    for column, text in cells.items():
        sheet.loc[sheet["entry"] == label, column] = text
    sheet.to_csv(folder / "memos.csv", index=False, sep=";")


def dated(layout):
    return lambda e: csv(e.assign(date=pd.to_datetime(e["date"]).dt.strftime(layout)))


UNTIDY = {
    "an index column": lambda e: csv(e, index=True),
    "any order": lambda e: csv(e.sample(frac=1, random_state=0)[["score", "name", "date"]]),
    "excel": lambda e: b"\xef\xbb\xbf" + csv(e, lineterminator="\r\n") + b",,\r\n\r\n",
    "an old mac": lambda e: csv(e, lineterminator="\r"),
    "european": lambda e: b"sep=;\n" + csv(e, sep=";", decimal=","),
    "tabs": lambda e: csv(e, sep="\t"),
    "r": lambda e: csv(e, index=True, quoting=2),
    "case and spaces": lambda e: csv(e).swapcase().replace(b",", b" , "),
    "a note in latin-1": lambda e: e.assign(note="é").to_csv().encode("latin-1"),
    "a title": lambda e: b"My entry\n\n" + csv(e),
    "written twice": lambda e: csv(e) * 2,
    "with the history": lambda e: csv(pd.concat([e[:5].assign(date="2001-01-31"), e])),
    **{
        layout: dated(layout)
        for layout in ["%m/%d/%y", "%d/%m/%Y", "%d.%m.%y", "%Y%m%d", "%d-%b-%y", "%Y-%m"]
    },
    "a time zone": dated("%Y-%m-%dT23:00:00-05:00"),
}
WRONG = {
    "it is empty": lambda e: b"",
    "no column called score.*alpha": lambda e: csv(e.rename(columns={"score": "alpha"})),
    "does not start with the headers": lambda e: csv(e, header=False),
    "two columns called score": lambda e: csv(pd.concat([e, e["score"]], axis=1)),
    "headers, and no rows": lambda e: csv(e[:0]),
    "save it as CSV": lambda e: e.to_csv().encode("utf-16"),
    "lacks 1 of the 1,200 rows": lambda e: csv(e[1:]),
    "all those of 2026-12-31": lambda e: csv(e[:-40]),
    "may be for another": lambda e: csv(e.assign(name=e["name"] + "X")),
    "line 4, 'ACME' is not a name": lambda e: csv(
        e.assign(name=e["name"].mask(e.index == 2, "ACME"))
    ),
    "read as 2001-01.*before the future's": lambda e: csv(e.assign(date="2001-01-31")),
    "'2027-01-31' is not one of": lambda e: csv(e.replace("2026-12-31", "2027-01-31")),
    "'45000' is not a date": lambda e: csv(e.assign(date=45000)),
    "line 1202.*another score": lambda e: csv(pd.concat([e, e[:1].assign(score=9)])),
    "'#DIV/0!' is not a plain": lambda e: csv(e.assign(score="#DIV/0!")),
    "'inf' is not a plain": lambda e: csv(e.assign(score=np.inf)),
    "'1,000' is not a plain": lambda e: csv(e.assign(score=e.index.map("{:,}".format))),
    "holds nothing": lambda e: csv(e.assign(score=1)),
    "line 2 has more cells": lambda e: csv(e).replace(b".", b","),
}


@pytest.mark.parametrize("how", UNTIDY)
def test_a_file_as_people_save_it_gives_the_same_scores(made, how):
    clean = entry(made)
    scores, _ = read_entry(UNTIDY[how](clean), Secret.load(made))
    assert scores.ravel() == pytest.approx(clean["score"].to_numpy(), rel=1e-14)


def test_so_does_one_from_a_real_spreadsheet(made, tmp_path):
    through_libreoffice(path := saved(tmp_path / "in/ann.csv", csv(entry(made))))
    scores, _ = read_entry(path.read_bytes(), Secret.load(made))
    assert scores.ravel() == pytest.approx(entry(made)["score"].to_numpy())


@pytest.mark.parametrize("says", WRONG)
def test_a_wrong_file_is_told_what_is_wrong(made, says):
    with pytest.raises(ValueError, match=says):
        read_entry(WRONG[says](entry(made)), Secret.load(made))


def test_a_blank_is_no_position(made):
    table = entry(made)
    table.loc[:49, "score"] = np.nan
    _, notes = read_entry(csv(table, na_rep="NA"), Secret.load(made))
    assert notes == ["blank scores, not held: 50", "dates with no position: 1"]


def test_a_seed_makes_the_same_challenge_and_none_is_overwritten(made, tmp_path, monkeypatch):
    monkeypatch.setitem(LEVELS, "easy", SMALL)
    again = challenge.make(tmp_path, seed=3) / "future.csv"
    assert again.read_bytes() == (made / "handout/future.csv").read_bytes()
    assert "already holds a challenge" in firm("challenge", tmp_path, ok=False)
    assert "folder above" in firm("score", again.parent, again, ok=False)
    assert "folder first" in firm("score", again, tmp_path, ok=False)


def test_entries_accumulate_and_a_bad_one_harms_no_other(folder, tmp_path):
    ann, bob = (saved(tmp_path / f"in/{n}.csv", csv(entry(folder, k))) for k, n in enumerate("ab"))
    said = firm("score", folder, ann, saved(tmp_path / "in/bad.csv", b"oops"), ok=False)
    assert "bad.csv was not scored" in said
    first = board(folder)["a"]
    firm("score", folder, bob, ann, folder / "scores.csv", folder / "memos.csv")
    assert list(board(folder))[2:] == ["equal", "adaptive", "net", "oracle"]
    assert (board(folder)["a"]["net_sharpe"], first["note"]) == (first["net_sharpe"], "")

    assert "a: try 2" in firm("score", folder, saved(ann, bob.read_bytes()))
    assert "later entry still counts" in firm(
        "score", folder, saved(ann, csv(entry(folder))), ok=False
    )
    assert board(folder)["a"]["ic"] == board(folder)["b"]["ic"]
    assert len(list(folder.glob("entries/*.npz"))) == 3


def test_files_of_one_name_are_never_merged_and_text_stays_text(folder, tmp_path):
    names = ["ann/entry.csv", "bob/entry.csv", "in/equal.csv", "in/=1+<img src=x>.csv"]
    files = [saved(tmp_path / name, csv(entry(folder, k))) for k, name in enumerate(names)]
    firm("score", folder, *files)
    assert board(folder).keys() >= {"entry (ann)", "entry (bob)", "equal (in)", "'=1+<img src=x>"}
    pages = [folder / "leaderboard.html", *folder.glob("debriefs/*")]
    assert len(pages) == 5
    assert not any("<img" in page.read_text() for page in pages)


def test_an_entry_saved_as_scores_csv_is_not_lost(folder):
    content = csv(entry(folder))
    assert "scores (yours 1).csv" in firm("score", folder, saved(folder / "scores.csv", content))
    assert (folder / "scores (yours 1).csv").read_bytes() == content


def test_marks_and_memos_reach_the_term(folder, tmp_path):
    week = tmp_path / "week1"
    firm("assign", week, "--questions", "14.1", "--seed", 7)
    key = (week / "source/assignment/assignment.ipynb").read_bytes()
    roster = "Student,ID,SIS Login ID,Section\nAnn Lee,11,al,A\nBo Wu,12,bw,A\nCy Day,13,cd,A\n"
    roster = saved(tmp_path / "roster.csv", roster.encode())
    firm("grade", week, hand_in(tmp_path / "in", **{"Ann Lee": key}), "--roster", roster)

    download = {
        "leeann_11_5001_entry.csv": csv(entry(folder, 1)),
        "leeann_11_5002_memo.pdf": b"%PDF",
        "wubo_LATE_12_5003_entry.csv": csv(entry(folder, 2)),
    }
    firm("score", folder, zipped(tmp_path / "submissions.zip", download))
    firm("score", folder, saved(tmp_path / "mail/final cy_day v2.csv", csv(entry(folder, 3))))
    fill(folder, "leeann", memo="7,5", comment="Good <b>work</b>", private="ask about s03")
    firm("score", folder, saved(tmp_path / "mail/bo wu.csv", csv(entry(folder, 4))))
    assert "ask about s03" in (folder / "memos.csv").read_text()
    assert "Good &lt;b&gt;work" in next(folder.glob("debriefs/leeann*")).read_text()

    term = tmp_path / "term.csv"
    assert "both seem to be Bo Wu's" in firm("term", week, folder, "--to", term, ok=False)
    fill(folder, "bo wu", student="nobody")
    assert "still unmarked: 2" in firm("term", week, folder, "--to", term)
    marks = {k: float(row["mark"]) for k, row in board(folder).items() if row["mark"]}
    assert [(r["student"], float(r["final"]), r["late"], r["max_total"]) for r in rows(term)] == [
        ("Ann Lee", pytest.approx(marks["leeann"] + 7.5), "", "22"),
        ("Bo Wu", marks["wubo"], "final", "22"),
        ("Cy Day", marks["final cy_day v2"], "", "22"),
    ]
    for memo in ["11", "80%", "8/10"]:
        fill(folder, "wubo", memo=memo)
        assert f"from 0 to 10, not '{memo}'" in firm("score", folder, ok=False)


def test_nobody_in_a_download_is_passed_over_in_silence(folder, tmp_path):
    download = {
        "leeann_11_5001_future.csv": csv(entry(folder, 1)),
        "wubo_12_5002_memo.pdf": b"%PDF\0",
        "daycy_13_5003_final.csv": csv(entry(folder, 2)),
        "daycy_13_5004_baseline.csv": csv(entry(folder, 3)),
    }
    said = firm("score", folder, zipped(tmp_path / "canvas.zip", download), ok=False)
    assert "wubo_12_5002_memo.pdf was not scored" in said
    assert "are from one entrant" in said
    assert list(board(folder))[:-4] == ["leeann"]


def test_partners_share_an_entry_and_the_latest_attempt_counts(folder, tmp_path):
    listed = b"submission_1:\n  :submitters:\n  - :name: Ann\n  - :name: Bo\n"
    together = {"submission_metadata.yml": listed, "submission_1/e.csv": csv(entry(folder))}
    attempts = {
        f"Final_cy_attempt_2027-01-0{day}-10-00-00_e.csv": csv(entry(folder, seed))
        for day, seed in [(2, 0), (1, 1)]
    }
    zips = zipped(tmp_path / "g.zip", together), zipped(tmp_path / "b.zip", attempts)
    for _ in range(2):
        firm("score", folder, *zips)
    assert len({board(folder)[name]["net_sharpe"] for name in ["Ann", "Bo", "cy"]}) == 1


def test_format_1_opens_whole(tmp_path):
    folder = Path(shutil.copytree(TESTS / "data/challenge_1", tmp_path / "old"))
    before = pd.read_csv(folder / "scores.csv", index_col="entry")
    found = challenge.score(folder)
    numbers = before.columns.drop("note")
    assert found.table[numbers].to_numpy(float) == pytest.approx(
        before[numbers].to_numpy(), abs=1e-5, nan_ok=True
    )
    assert "Your memo earns 8" in found.debriefs["Ann Lee"].read_text()


def test_a_secret_that_cannot_be_read_is_reported(folder):
    (folder / "secret.npz").write_bytes((folder / "secret.npz").read_bytes()[:900])
    assert "is damaged" in firm("score", folder, ok=False)
    write_arrays(folder / "secret.npz", {"format": 2}, {})
    assert "upgrade" in firm("score", folder, ok=False)
