"""Make names into links: numbered statements, the glossary's terms, and firm's functions."""

import re
from functools import cache

from bs4 import BeautifulSoup, Tag
from docutils.nodes import make_id
from sphinx.application import Sphinx

from firm.course.questions.reading import open_notebook
from web.book.pages import STATEMENT
from web.book.places import ROOT, to_root

UNLINKED = ["a", "pre", "code", "h1", "h2", "h3", "summary", "label", "dt", "textarea", "strong"]


def jupyter_anchor(heading: str) -> str:
    """Name a heading as JupyterLab does, so that one link works there and here."""
    return heading.replace(" ", "-")


def add_links(page: BeautifulSoup, name: str, app: Sphinx) -> None:
    _anchor_terms(page)
    _link_statements(page, name)
    _link_functions(page, name, app)
    if name == "notebooks/glossary":
        _link_to_definitions(page)


@cache
def _prose() -> dict[str, str]:
    """Return the text of each lesson, less what is folded away."""
    lessons = {path.stem: open_notebook(path) for path in sorted(ROOT.glob("notebooks/*.ipynb"))}
    texts = {
        k: "\n".join(c.source for c in v.cells if c.kind == "markdown") for k, v in lessons.items()
    }
    return {k: re.sub(r"(?s)<details>.*?</details>", "", text) for k, text in texts.items()}


def _term(text: str) -> str:
    return "term-" + make_id(text).removesuffix("s")


def _anchor_terms(page: BeautifulSoup) -> None:
    """A term is in bold where it is defined."""
    seen = set()
    for bold in page.select("strong"):
        term = _term(bold.get_text())
        if len(term) < 50 and term not in seen and not bold.find_parent(["details", "form"]):
            bold["id"] = term
            seen.add(term)


def _link_to_definitions(glossary: BeautifulSoup) -> None:
    """Where the lesson has the term in bold, go to that line and not to its section."""
    for link in glossary.select("p > a.internal"):
        lesson = str(link["href"]).partition(".html")[0]
        defined = set(map(_term, re.findall(r"\*\*(.+?)\*\*", _prose().get(lesson, ""))))
        terms = [_term(bold.get_text()) for bold in reversed(link.find_previous_siblings("strong"))]
        if terms and terms[0] in defined:
            link["href"] = f"{lesson}.html#{terms[0]}"


def _link_statements(page: BeautifulSoup, name: str) -> None:
    stated = {
        found[1]: lesson
        for lesson, text in _prose().items()
        for found in re.finditer(rf"> \*\*({STATEMENT.pattern})", text)
    }
    for text in page.find_all(string=STATEMENT):
        if text.find_parent(UNLINKED):
            continue
        pieces: list[Tag | str] = []
        for piece in re.split(r"((?:Definition|Proposition) \d+\.\d+)", str(text)):
            if piece in stated:
                address = f"{to_root(name)}notebooks/{stated[piece]}.html#{make_id(piece)}"
                pieces.append(page.new_tag("a", href=address, string=piece))
            else:
                pieces.append(piece)
        text.replace_with(*pieces)


def _link_functions(page: BeautifulSoup, name: str, app: Sphinx) -> None:
    documented = app.env.domaindata["py"]["objects"]
    prefixes = ["", "firm.", "firm.rules."] if name == "docs/interface" else ["", "firm."]
    for code in page.select("code.literal"):
        called = code.get_text().partition("(")[0]
        found = [documented[p + called] for p in prefixes if p + called in documented]
        is_qualified = "." in called or name == "docs/interface"
        if found and is_qualified and not code.find_parent(UNLINKED):
            address = f"{to_root(name)}{found[0].docname}.html#{found[0].node_id}"
            code.wrap(page.new_tag("a", href=address))
