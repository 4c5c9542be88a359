"""A learner's week, across two real wheels."""

import shutil
from pathlib import Path

import nbformat
from hatchling.builders.wheel import WheelBuilder
from installing import environment_without_the_course

from firm.course.questions.versions import Version

ROOT = Path(__file__).parents[3]
SHEET, LESSON = "exercises/14_09_exercises.ipynb", "notebooks/14_01_geometry.ipynb"


def swap(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_an_upgrade_corrects_keeps_work_and_says_what_changed(tmp_path):
    source, mine, run = (
        tmp_path / "source",
        tmp_path / "mine",
        environment_without_the_course(tmp_path),
    )
    for name in ["firm", "notebooks", "exercises", "docs"]:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ["pyproject.toml", "README.md", "index.md"]:
        shutil.copy(ROOT / name, source)

    def install():
        (wheel,) = WheelBuilder(str(source)).build(directory=str(tmp_path), versions=["standard"])
        assert "Successfully installed" in run("-m", "pip", "install", wheel)
        return run("-m", "firm", "start", "mine")

    install()
    swap(mine / SHEET, "ic_of_blend = ...", "ic_of_blend = 0.035")
    assert "Exercises: 1 of" in run("-m", "firm", "progress", "mine")
    work = (mine / SHEET).read_bytes()

    (old, part), (new, _) = Version.of("14.1a"), Version.of("14.1a", {"K": 4})
    swap(source / "pyproject.toml", 'version = "', 'version = "1!')
    swap(source / "firm/course/questions/sets/14_09_exercises.toml", "K = [10,", "K = [4,")
    swap(source / SHEET, "You hold 10", "You hold 4")
    swap(source / SHEET, old.edition(part), new.edition(part))
    swap(source / LESSON, "Your team has", "A correction. Your team has")
    said = install()

    assert "Updated 1 file" in said
    assert "A correction." in (mine / LESSON).read_text()
    assert (mine / SHEET).read_bytes() == work
    assert "14_09_exercises.new.ipynb" in said
    fresh = nbformat.read(mine / "exercises/14_09_exercises.new.ipynb", as_version=4)
    assert any("You hold 4" in cell.source for cell in fresh.cells)
    assert "14.1a  out of date" in run("-m", "firm", "check", f"mine/{SHEET}")
    assert "1 out of date" in run("-m", "firm", "progress", "mine")
    in_a_cell = f"import firm; firm.check('14.1a', 0.035, edition={old.edition(part)!r})"
    assert "out of date. This question has changed" in run("-c", in_a_cell)
    assert "Updated" not in run("-m", "firm", "start", "mine")
