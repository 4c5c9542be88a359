"""``firm start``: a first copy, and later ones that lose no work."""

import json
import re
import shutil
from urllib.parse import unquote

import nbformat
import pytest

from firm.course import material
from firm.course.learner import start
from firm.course.learner.start import Outcome, copy_course
from firm.course.questions import bank

SHEET, LESSON = "exercises/14_09_exercises.ipynb", "notebooks/14_01_geometry.ipynb"


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A course that the test may correct."""
    copy_course(tmp_path / "course")
    monkeypatch.setattr(material, "COURSE", tmp_path / "course")
    return tmp_path / "course"


@pytest.fixture
def mine(course, tmp_path):
    copy_course(tmp_path / "mine")
    return tmp_path / "mine"


def write_in(path, text):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells[0].source += text
    nbformat.write(notebook, path)


def changed(folder):
    found = copy_course(folder).items()
    return {p.name: how for how, paths in found for p in paths if how != Outcome.KEPT}


def test_work_is_kept_and_a_lost_file_comes_back(mine):
    (mine / SHEET).write_text("my work")
    (mine / "notebooks/glossary.md").unlink()
    assert changed(mine) == {"glossary.md": Outcome.ADDED}
    assert (mine / SHEET).read_text() == "my work"
    assert not (mine / "solutions").exists()


def test_a_lesson_that_was_only_run_gets_its_correction(course, mine):
    notebook = nbformat.read(mine / LESSON, as_version=4)
    notebook.cells[2].outputs = []
    notebook.cells.append(nbformat.v4.new_code_cell(""))
    (mine / LESSON).write_text(json.dumps(notebook))
    write_in(course / LESSON, "A correction.")
    assert changed(mine) == {"14_01_geometry.ipynb": Outcome.UPDATED}
    assert "A correction." in (mine / LESSON).read_text()


def test_each_correction_goes_beside_whatever_has_been_worked_on(course, mine):
    write_in(mine / SHEET, "Mine.")
    for correction in ["One.", "Two."]:
        write_in(course / SHEET, correction)
        assert changed(mine) == {"14_09_exercises.new.ipynb": Outcome.BESIDE}
    write_in(mine / "exercises/14_09_exercises.new.ipynb", "Mine too.")
    assert changed(mine) == {}
    write_in(course / SHEET, "Three.")
    assert changed(mine) == {"14_09_exercises.new2.ipynb": Outcome.BESIDE}
    assert "Mine." in (mine / SHEET).read_text()
    assert "Mine too." in (mine / "exercises/14_09_exercises.new.ipynb").read_text()


def test_a_folder_from_before_the_ledger_is_upgraded_too(course, mine, tmp_path, monkeypatch):
    first = start.read_ledger(tmp_path / "nowhere")
    assert {SHEET, LESSON, "index.md"} <= set(first)
    monkeypatch.setattr(start, "FIRST_RELEASE", (mine / start.LEDGER).rename(tmp_path / "first"))
    shutil.rmtree(mine / ".firm")
    write_in(mine / SHEET, "Mine.")
    write_in(course / SHEET, "New."), write_in(course / LESSON, "New.")
    assert set(changed(mine).values()) == {Outcome.UPDATED, Outcome.BESIDE}


@pytest.mark.parametrize(
    ("ledger", "says"), [("{", "damaged"), ('{"format": 2, "files": {}}', "later")]
)
def test_a_ledger_that_cannot_be_read_changes_nothing(mine, ledger, says):
    (mine / start.LEDGER).write_text(ledger)
    with pytest.raises(ValueError, match=says):
        copy_course(mine)
    assert (mine / start.LEDGER).read_text() == ledger


def prose(path):
    if path.suffix == ".md":
        return path.read_text()
    cells = nbformat.read(path, as_version=4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def test_every_link_in_a_learners_copy_leads_to_a_page_that_jupyterlab_can_show(mine):
    texts = {(mine / name).resolve(): prose(mine / name) for name in material.files()}
    for path, text in texts.items():
        assert "```{" not in text, path
        for file, anchor in re.findall(
            r"\]\((?!http)([\w./]*)#?([^)\s]*)\)", re.sub(r"\$.*?\$", "", text)
        ):
            target = texts[(path.parent / file).resolve() if file else path]
            headings = re.findall(r"^#+ (.*)", target.replace("`", ""), re.M)
            assert unquote(anchor) in ["", *(h.replace(" ", "-") for h in headings)], (path, anchor)


def test_each_lesson_links_to_its_worksheet_and_to_the_next(mine):
    groups = list(bank.sets().values())
    for group, following in zip(groups, [*groups[1:], None], strict=True):
        text = prose(mine / f"notebooks/{group.lesson}.ipynb")
        assert (f"(../exercises/{group.lesson}.ipynb)" in text) == bool(group.questions)
        assert following is None or f"{following.lesson}.ipynb)" in text[-200:]
