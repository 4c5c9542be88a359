"""Give a page its figures and its mathematics, and make each kind of passage known at a glance."""

import json
import re

from bs4 import BeautifulSoup
from docutils import nodes

from web.book import opening
from web.book.places import piece, to_root
from web.book.scripts import run_with_node

STATEMENT = re.compile(r"(Definition|Proposition)\s(\d+)\.(\d+)")
FOLDS = {"Hint": "hint", "Solution": "solution", "Answer": "solution"}
SENTENCE = 7  # words, from which a table's cell needs room on a phone


def add_figures(page: BeautifulSoup, name: str, doctree: nodes.document) -> None:
    cells = [
        node for node in doctree.findall(nodes.container) if node.get("nb_element") == "cell_code"
    ]
    for cell, shown in zip(cells, page.select("div.cell"), strict=True):
        for holder in shown.select("[data-figure]"):
            holder["data-alt"] = cell["cell_metadata"]["mystnb"]["image"]["alt"]
    for holder in page.select("[data-opening]"):
        holder.append(BeautifulSoup(opening.KEPT.read_text(encoding="utf-8"), "html.parser"))
    for holder in page.select("[data-figure]"):
        drawn = json.loads(str(holder["data-figure"]))
        alt = holder.get("data-alt", opening.ALT)
        holder.replace_with(piece("figure", folder=f"{to_root(name)}_images", alt=alt, **drawn))


def mark_kinds(page: BeautifulSoup) -> None:
    for quote in page.select("blockquote"):
        if found := STATEMENT.match(quote.get_text().strip()):
            quote.attrs |= {"class": found[1].lower(), "id": "-".join(found.groups()).lower()}
    for summary in page.select("details > summary"):
        if summary.parent and (kind := FOLDS.get(summary.get_text().partition(" ")[0])):
            summary.parent["class"] = kind
    for tag in page.select("details.hide, details.hide > summary > *"):  # not the theme's loud box
        tag["class"] = " ".join(k for k in tag.get_attribute_list("class") if "admonition" not in k)
    for section in page.select("section#what-to-remember"):
        section["class"] = "summary"


def typeset(page: BeautifulSoup) -> None:
    found = page.select(".math")
    if not found:
        return
    formulas = [(_kept_whole(tag.get_text().strip()[2:-2]), tag.name == "div") for tag in found]
    typeset = json.loads(run_with_node("typeset.ts", given=json.dumps(formulas)))
    for tag, html in zip(found, typeset, strict=True):
        tag.clear()
        tag.append(BeautifulSoup(html, "html.parser"))


def _kept_whole(formula: str) -> str:
    """Let a line of several equations break between them, and not inside one."""
    if r"\qquad" not in formula:
        return formula
    return r"\qquad\allowbreak".join(f"{{{part}}}" for part in formula.split(r"\qquad"))


def cue_what_is_wide(page: BeautifulSoup) -> None:
    """Put whatever may not fit a phone in a frame, which says when there is more to the right."""
    for wrapper in page.select(".table-wrapper, .math-wrapper"):
        wrapper.unwrap()
    for printout in page.select(".output.stream"):
        if not re.search(r"\S  +\S", printout.get_text()):  # with no columns to keep, it can wrap
            printout["class"] = "output stream sentences"
    for cell in page.select("table.docutils td"):
        if len(cell.get_text().split()) >= SENTENCE:
            cell["class"] = " ".join([*cell.get_attribute_list("class"), "sentence"])
    for tag in page.select("table, div.math, div > .highlight"):
        scroller = tag.wrap(page.new_tag("div"))
        scroller.wrap(page.new_tag("div", attrs={"class": "wide"}))
