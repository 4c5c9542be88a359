"""Run notebooks, and save their outputs in place or, with --for-book, in the book's cache."""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import nbformat
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from nbclient import NotebookClient

from firm._base.widgets import STILL

WIDGET = "application/vnd.jupyter.widget-view+json"
BOOK_CACHE = "_build/.jupyter_cache"
AT_ONCE = 2  # a lesson's draws use every core; a second lesson fills the time between them


def executed(path: Path, for_book: bool) -> nbformat.NotebookNode:
    print(f"running {path}\n", end="", flush=True)  # one write, so lines never interleave
    notebook: nbformat.NotebookNode = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        timeout=600,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
        extra_arguments=["--ext=web.book.figures"] if for_book else [],
    ).execute()
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    for cell in notebook.cells:
        drop_widget(cell)
    return notebook


def drop_widget(cell: nbformat.NotebookNode) -> None:
    """A saved widget opens as an error until its cell is run, so keep only its still picture."""
    if any(WIDGET in output.get("data", {}) for output in cell.get("outputs", [])):
        cell.outputs = [
            o for o in cell.outputs if STILL not in o.get("data", {}).get("text/html", "")
        ]
        for output in cell.outputs:
            output.get("data", {}).pop(WIDGET, None)
        # nbval still runs the cell. It compares no pictures, and that is all there is to compare.
        cell.metadata.tags = sorted({*cell.metadata.get("tags", []), "nbval-ignore-output"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="by default, every lesson")
    parser.add_argument("--for-book", action="store_true")
    options = parser.parse_args()
    paths = options.notebooks or sorted(Path("notebooks").glob("*.ipynb"))

    os.environ["TQDM_DISABLE"] = "1"
    if options.for_book:
        os.environ["PYTHONPATH"] = str(Path.cwd())  # for the kernels to find web/book
    with ProcessPoolExecutor(AT_ONCE) as pool:
        for path, notebook in zip(
            paths, pool.map(partial(executed, for_book=options.for_book), paths), strict=True
        ):
            if options.for_book:
                bundle = CacheBundleIn(notebook, str(path))
                get_cache(BOOK_CACHE).cache_notebook_bundle(bundle, overwrite=True)
            else:
                nbformat.write(notebook, path)


if __name__ == "__main__":
    main()
