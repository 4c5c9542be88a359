"""What the site hands out: notebooks, the course as a wheel, and copies that run on Colab."""

import os
import re
import shutil
from importlib.metadata import version
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from hatchling.builders.wheel import WheelBuilder

from firm.course import material
from web.book.places import ROOT, piece, to_root

COLAB_BRANCH = (
    "colab"  # Colab opens only what GitHub holds, so the workflow pushes the copies there
)
WHEEL = f"signal_combination-{version('signal-combination')}-py3-none-any.whl"
NOTEBOOKS = [name for name in material.files() if name.endswith(".ipynb")]


def repository() -> str:
    """Return the repository's address, which GitHub's workflows know, or else nothing."""
    name = os.environ.get("GITHUB_REPOSITORY")
    return f"https://github.com/{name}" if name else ""


def on_colab(repository: str) -> str:
    there = repository.replace("github.com", "colab.research.google.com/github")
    return f"{there}/blob/{COLAB_BRANCH}" if repository else ""


def add_links(page: BeautifulSoup, name: str) -> None:
    root = to_root(name)
    lesson, worksheet = f"{name}.ipynb", f"exercises/{Path(name).name}.ipynb"
    if lesson in NOTEBOOKS:
        files = {"Notebook": lesson} | ({"Worksheet": worksheet} if worksheet in NOTEBOOKS else {})
        bar = piece("take_away", root=root, files=files, colab=on_colab(repository()))
        page.select("h1")[0].insert_after(bar)
    for holder in page.select("[data-install]"):
        holder.clear()
        holder.append(piece("install", root=root, wheel=WHEEL, repository=repository()))


def write_downloads(site: Path) -> None:
    folder = site / "downloads"
    for name in [*NOTEBOOKS, "constraints.txt"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / name, folder / name)
    (built,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    if Path(built).name != WHEEL:
        raise OSError(f"built {built}, but the pages link to {WHEEL}; install the course afresh")


def write_colab_copies(folder: Path, site: Path, address: str, repository: str) -> None:
    """Write each notebook with a first cell that installs the course, from ``address``."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(site / "downloads" / WHEEL, folder / WHEEL)
    for name in NOTEBOOKS:
        notebook = nbformat.read(ROOT / name, as_version=4)
        code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
        extras = "notebooks,models" if re.search("keras|xgboost", code) else "notebooks"
        install = f'%pip install --quiet "signal-combination[{extras}] @ {address}/{WHEEL}"'
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = _with_addresses(cell.source, Path(name).parent, repository)
        notebook.cells.insert(1, nbformat.v4.new_code_cell(install, id="install"))
        (folder / name).parent.mkdir(exist_ok=True)
        nbformat.write(notebook, folder / name)


def _with_addresses(markdown: str, folder: Path, repository: str) -> str:
    """Colab follows no relative link."""

    def absolute(link: re.Match[str]) -> str:
        path = Path(os.path.normpath(folder / link[1])).as_posix()
        base = on_colab(repository) if path in NOTEBOOKS else f"{repository}/blob/HEAD"
        return f"]({base}/{path}"

    return re.sub(r"\]\(([\w./]+\.(?:ipynb|md))", absolute, markdown)
