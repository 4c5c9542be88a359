"""The generated notebooks, and the commands that a learner runs on them."""

import json
import runpy
import tempfile
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from click.testing import CliRunner
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.validator import Validator

from firm.course.cli import main, shared
from firm.course.learner.checking import check_notebook
from firm.course.questions import bank
from firm.course.questions.kernel import Limits
from firm.course.questions.versions import Version

ROOT = Path(__file__).parents[3]
TOOL = runpy.run_path(ROOT / "tools" / "questions.py")
WITH_WORKSHEETS = [group for group in bank.sets().values() if group.questions]
each_worksheet = pytest.mark.parametrize("group", WITH_WORKSHEETS, ids=lambda group: group.key)


def read(folder, group):
    return nbformat.read(ROOT / folder / f"{group.lesson}.ipynb", as_version=4)


def firm(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


def answered(path, **cells):
    """Save lesson 14.9's blank worksheet, with some cells rewritten or, if None, deleted."""
    notebook = read("exercises", bank.sets()["exercises"])
    for cell in notebook.cells:
        cell.source = cells.get("q" + cell.id.replace("-", "_"), cell.source)
    notebook.cells = [cell for cell in notebook.cells if cell.source is not None]
    nbformat.write(notebook, path)
    return path


@pytest.mark.parametrize("group", bank.sets().values(), ids=lambda group: group.key)
def test_nothing_has_drifted_from_its_source(group):
    stale = [path for path, new in TOOL["notebooks_of"](group) if TOOL["is_stale"](path, new)]
    assert stale == [], "run make questions"


def test_an_edit_is_noticed():
    path, notebook = list(TOOL["notebooks_of"](bank.sets()["stacking"]))[-1]
    notebook.cells[-1].source += " "
    assert TOOL["is_stale"](path, notebook)


@pytest.mark.parametrize("folder", ["exercises", "solutions"])
def test_no_notebook_is_without_a_source(folder):
    assert {p.stem for p in (ROOT / folder).glob("*.ipynb")} == {g.lesson for g in WITH_WORKSHEETS}


@each_worksheet
@pytest.mark.parametrize(
    ("folder", "status"), [("solutions", "right"), ("exercises", "not attempted")]
)
def test_solutions_earn_everything_and_blanks_nothing(group, folder, status):
    report = check_notebook(ROOT / folder / f"{group.lesson}.ipynb", Limits(120))
    expected = {part.id: status for question in group.questions for part in question.parts}
    assert {k: verdict.status for k, verdict in report.verdicts.items()} == expected
    assert report.failures == []


@each_worksheet
def test_a_blank_holds_no_answer(group):
    notebook = read("exercises", group)
    MetadataValidator().validate_nb(read("solutions", group))
    text = "\n".join(cell.source for cell in notebook.cells)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    assert "### BEGIN" not in text
    for question in group.questions:
        version = Version(group, question)
        for part in question.parts:
            secrets = [version.solution(part), part.worked.strip()[:50], *part.points, *part.hints]
            assert [secret for secret in secrets if secret in text] == []


def test_a_crash_or_a_loop_costs_that_part_only(tmp_path):
    path = answered(
        tmp_path / "my work é.ipynb",
        q14_1a_answer="helper = 0.04\nic_of_blend = 1 / 0",
        q14_1b_answer="ic_in_the_limit = helper",
        q14_2a_answer="n = 0\nwhile True: n += 1",
        q14_2b_answer="weights_after_shrinking = [0.54, 0.29 0.17]",
        q14_3a_answer="why_time_order = input()",
        q14_4a_answer="import os; os._exit(1)",
        q14_4b_answer="ic_of_best = helper - 0.0094",
        q14_4b_check=None,
        q14_4c_check='firm.check("14.4c", 0.029)',
        q14_5b_answer="def ic_of_replacement(a, b, c):\n    return d",
    )
    before = path.read_bytes()
    result = firm("check", path, "--timeout", 3)
    shown = " ".join(result.output.split())
    for expected in [
        "14.1a wrong It did not finish. See cell 5 (the answer to 14.1a): ZeroDivisionError",
        "at line 2: ic_of_blend = 1 / 0",
        "14.1b right",
        "still running after 3 seconds, at line 2: while True",
        "(the answer to 14.2b): SyntaxError",
        "(the answer to 14.3a): waits for input()",
        "(the answer to 14.4a): the kernel died",
        "14.4b right 14.4c right 14.5a not attempted",
        "NameError in ic_of_replacement, at line 2",
        "Total: 3 of 17 right, 6 wrong, 8 not attempted",
        "Written answers still blank: 14.3a, 14.5a",
    ]:
        assert expected in shown
    assert (shown.count("SyntaxError"), shown.count("NameError"), shown.count(".py")) == (1, 1, 0)
    assert (result.exit_code, path.read_bytes()) == (1, before)


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"", "empty"),
        (b'{"cells": [{"cell_ty', "truncated"),
        (b"%PDF-1.4 \xff", "not a Jupyter notebook"),
        (b"[1, 2]", "not a Jupyter notebook"),
        (b'{"cells": []}', "no exercises"),
    ],
)
def test_a_file_that_cannot_be_marked(tmp_path, content, why):
    (tmp_path / "a.ipynb").write_bytes(content)
    result = firm("check", tmp_path)
    assert (result.exit_code, why in result.output) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_learners_own_notebook_in_any_encoding(tmp_path, encoding):
    cells = [
        {"cell_type": "code", "source": ["import firm\r\n", "firm.check('14.1b', '4 %')  # é"]}
    ]
    path = tmp_path / "own.ipynb"
    path.write_text(json.dumps({"cells": cells}, ensure_ascii=False), encoding=encoding)
    assert firm("check", path).exit_code == 0


def test_a_scratch_check_takes_nothing_away_and_is_named_when_wrong(tmp_path):
    path = answered(tmp_path / "a.ipynb", q14_1a_answer="ic_of_blend = 0.035")
    notebook = nbformat.read(path, as_version=4)
    scratch = 'firm.check("14.1a", 0.5)\nfirm.check("14.1b", 0.5)'
    notebook.cells.append(nbformat.v4.new_code_cell(scratch))
    nbformat.write(notebook, path)
    verdicts = check_notebook(path, Limits()).verdicts
    assert verdicts["14.1a"]
    assert f"(Checked in cell {len(notebook.cells)}.)" in verdicts["14.1b"].message


@pytest.mark.parametrize("lesson", ["14_09_exercises", "14_10_weekend"])
def test_a_lesson_is_not_mistaken_for_its_worksheet(lesson):
    result = firm("check", ROOT / f"notebooks/{lesson}.ipynb")
    assert (result.exit_code, f"check exercises/{lesson}.ipynb" in result.output) == (2, True)


def test_a_worksheet_with_no_editions_is_still_known_to_ask_another_question(tmp_path):
    path = answered(
        tmp_path / "old.ipynb",
        q14_1_prompt="You hold 20 signals.",
        q14_1a_answer="ic_of_blend = 0.037",
        q14_1a_check='firm.check("14.1a", ic_of_blend)',
        q14_1b_answer="ic_in_the_limit = 0.04",
        q14_2a_answer="weights_by_ic = [1, 2, 3]",
    )
    verdicts = check_notebook(path, Limits()).verdicts
    found = [
        (verdicts[k].status, "has changed" in verdicts[k].message)
        for k in ["14.1a", "14.1b", "14.2a"]
    ]
    assert found == [("out of date", True), ("right", True), ("wrong", False)]


@pytest.mark.parametrize(("folder", "passes"), [("exercises", False), ("solutions", True)])
def test_the_validate_button_tells_a_blank_from_a_solution(folder, passes):
    failed = Validator().validate(str(ROOT / folder / "14_01_geometry.ipynb")).get("failed", [])
    assert len(failed) == (0 if passes else 5)


def test_the_validate_button_fails_a_blank_assignment(tmp_path):
    firm("assign", tmp_path, "--questions", "14.1,14.5", "--seed", 1)
    (blank,) = tmp_path.glob("release/*/*.ipynb")
    assert len(Validator().validate(str(blank))["failed"]) == 5


def test_a_long_temporary_folder_is_no_obstacle(tmp_path, monkeypatch):
    scratch = tmp_path / ("x" * 100)
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    assert firm("check", ROOT / "solutions/14_01_geometry.ipynb").exit_code == 0


@pytest.mark.parametrize(
    ("platform", "folder", "written"),
    [
        ("linux", "my course", "'my course'"),
        ("win32", "my course", '"my course"'),
        ("win32", "a&b", '"a&b"'),
        ("win32", "mine", "mine"),
    ],
)
def test_start_gives_a_command_that_the_shell_can_run(
    platform, folder, written, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(shared, "sys", SimpleNamespace(platform=platform, stdout=None))
    assert f"jupyter lab {written}\n" in firm("start", folder).output


def test_a_worksheet_from_before_its_set_changed_is_marked_on_its_own_questions(tmp_path):
    notebook, moved = (read("solutions", bank.sets()[key]) for key in ["priors", "regimes"])
    notebook.cells = [cell for cell in notebook.cells if not cell.id.startswith("priors_4")]
    notebook.cells += [cell for cell in moved.cells if cell.id.startswith("priors_1")]
    nbformat.write(notebook, tmp_path / "old.ipynb")
    verdicts = check_notebook(tmp_path / "old.ipynb", Limits(120)).verdicts
    assert {k: bool(v) for k, v in verdicts.items()} == dict.fromkeys(
        ["priors.2a", "priors.1a", "priors.1b"], True
    )
