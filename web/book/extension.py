"""The Sphinx extension: build the scripts, dress each page, then add the search and downloads."""

import re
import shutil
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from sphinx.application import Sphinx
from sphinx.ext import mathjax

from web.book import exercises, figures, handouts, links, pages, runtime, scripts, search, slides
from web.book.places import ROOT


def setup(app: Sphinx) -> dict[str, Any]:
    # MathJax's writers leave the LaTeX in the page, where the build then typesets it.
    inline, shown = mathjax.html_visit_math, mathjax.html_visit_displaymath
    app.add_html_math_renderer("at build time", (inline, None), (shown, None))
    app.connect("config-inited", configure)
    app.connect("builder-inited", prepare)
    app.connect("source-read", unlink_worksheets)
    app.connect("autodoc-process-signature", name_functions)
    app.connect("html-page-context", dress)
    app.connect("html-collect-pages", lambda _: [("search", {"title": "Search"}, "search.html")])
    app.connect("build-finished", finish)
    return {"parallel_write_safe": False}


def configure(_: Sphinx, config: Any) -> None:
    config.html_context["repository"] = handouts.repository()


def prepare(app: Sphinx) -> None:
    site = Path(app.outdir)
    app.builder.search = False  # type: ignore[attr-defined]
    scripts.bundle(site, runtime.pack(site))
    app.add_css_file("book.css", priority=800)
    app.add_js_file("book.js", loading_method="defer")


def unlink_worksheets(_: Sphinx, __: str, source: list[str]) -> None:
    """A worksheet is not a page. The site says in its own words where to get one."""
    source[0] = re.sub(r"\[the worksheet\]\(\.\./exercises/[^)]+\)", "", source[0])


def name_functions(*event: Any) -> tuple[str | None, str | None]:
    """Show a default that is a function by its name, and a table of them as an ellipsis."""
    signature, returned = event[-2:]
    if signature:
        signature = re.sub(r"\{[^{}]*<function[^{}]*\}", "...", signature)
        signature = re.sub(r"<function (\w+)>", r"\1", signature)
    return signature, returned


def dress(app: Sphinx, name: str, _: str, context: dict[str, Any], doctree: Any) -> None:
    # These two serve Sphinx's own search. One takes the "/" key, even from someone typing code.
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if Path(script.filename or "").name not in ("doctools.js", "sphinx_highlight.js")
    ]
    if doctree is None:
        return
    page = BeautifulSoup(context["body"], "html.parser")
    slides.collect(page, name)
    pages.add_figures(page, name, doctree)
    exercises.add_forms(page, name)
    handouts.add_links(page, name)
    pages.mark_kinds(page)
    links.add_links(page, name, app)
    search.collect(page, name)
    pages.typeset(page)
    pages.cue_what_is_wide(page)
    context["body"] = str(page)
    if name == "index":
        context["next"] = {
            "link": "notebooks/00_before_you_start.html",
            "title": "Before you start",
        }
    contents = BeautifulSoup(context["toc"], "html.parser")
    pages.typeset(contents)
    context["toc"] = str(contents)


def finish(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    site = Path(app.outdir)
    shutil.copytree(figures.FOLDER, site / "_images", dirs_exist_ok=True)
    search.write_index(site)
    slides.write_decks(site)
    handouts.write_downloads(site)
    if repository := handouts.repository():
        address = f"{repository}/raw/{handouts.COLAB_BRANCH}"
        handouts.write_colab_copies(ROOT / "_build" / "colab", site, address, repository)
    scripts.bundle_offline(site)
