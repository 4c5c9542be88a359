"""What the site hands out, used as a visitor with nothing installed would use it."""

import re
import shlex

import nbformat
import pytest
from bs4 import BeautifulSoup
from installing import environment_without_the_course
from lessons import ROOT
from visiting import SITE, press, serving

from web.book import handouts

REPOSITORY = "https://github.com/example/course"


def test_a_lesson_hands_out_its_worksheet(device, width):
    page = device(width)
    page.goto("notebooks/14_04_stacking.html")
    with page.expect_download() as saved:
        press(page.get_by_role("link", name="Worksheet ↓"))
    assert saved.value.path().read_bytes() == (ROOT / "exercises/14_04_stacking.ipynb").read_bytes()


def test_the_command_on_the_install_page_installs_the_course(device, tmp_path):
    page, run = device(), environment_without_the_course(tmp_path)
    page.goto("docs/install.html")
    command = shlex.split(page.locator("[data-install] pre").inner_text())
    assert "Successfully installed" in run(*command[1:])
    run("-m", "firm", "start", "mine")
    assert len(list(tmp_path.glob("mine/*/*.ipynb"))) == len(handouts.NOTEBOOKS)


@pytest.mark.parametrize("name", ["", "example/course"])
def test_links_to_colab_and_the_repository_appear_when_the_address_is_known(name, monkeypatch):
    monkeypatch.setenv("GITHUB_REPOSITORY", name)
    page = BeautifulSoup("<h1></h1><div data-install></div>", "html.parser")
    handouts.add_links(page, "notebooks/14_04_stacking")
    colab = "https://colab.research.google.com/github/example/course/blob/colab"
    expected = [f"{colab}/{kind}/14_04_stacking.ipynb" for kind in ("notebooks", "exercises")]
    assert [a["href"] for a in page.select("[href^=http]")] == (
        [*expected, REPOSITORY] if name else []
    )


def test_a_colab_copy_runs_where_the_course_is_not_installed(tmp_path):
    run, copies = environment_without_the_course(tmp_path), tmp_path / "colab"
    with serving(copies) as server:
        handouts.write_colab_copies(copies, SITE, server.address.rstrip("/"), REPOSITORY)
        sheet = copies / "exercises/14_01_geometry.ipynb"
        code = (
            f"import nbclient, nbformat; print(nbclient.execute(nbformat.read({str(sheet)!r}, 4)))"
        )
        said = run("-c", code)
    assert "geometry.1a: not attempted" in said
    for path in copies.rglob("*.ipynb"):
        text = "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells)
        assert not re.search(r"\]\((?!https)[^)]*\.(ipynb|md)", text)
        assert ("models] @" in text) == (path == copies / "notebooks/part2_4_does_it_ship.ipynb")
