"""Collect the passages that the search looks in. Nothing that is folded away is among them."""

import copy
import json
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from firm.course.questions.text import plain

PASSAGE = "h1, h2, h3, p, tbody > tr, dt.sig"
LEFT_OUT = "details, form, .cell, .toctree-wrapper, [data-worksheet], [data-drill], .no-search"
WEIGHTS = {"notebooks/glossary": 1.3, "notebooks/references": 0.6, "docs/": 0.5, "index": 0.5}

_passages: dict[str, list[dict[str, object]]] = {}


def collect(page: BeautifulSoup, name: str) -> None:
    """Give each passage an anchor, and remember it."""
    weight = next((w for start, w in WEIGHTS.items() if name.startswith(start)), 1)
    title, heading = _text(page.select("h1")[0]), ""
    _passages[name] = []
    for k, tag in enumerate(page.select(PASSAGE)):
        if tag.css.closest(LEFT_OUT) or tag.find_parent(["td", "th"]):
            continue
        text, is_heading = _text(tag), tag.name.startswith("h")
        heading = text if tag.name in ("h2", "h3") else heading
        tag["id"] = tag.get("id") or f"p{k}"
        in_bold = [bold.get_text() for bold in tag.select("strong")]
        _passages[name].append({
            "id": f"{name}.html#{tag['id']}",
            "place": f"{title}: {heading}" if heading else title,
            "heading": heading,
            "bold": " ".join(term for term in in_bold if len(term) < 40),
            "text": text,
            "weight": weight * (0.7 if is_heading or tag.name == "tr" else 1),
        })  # fmt: skip


def write_index(site: Path) -> None:
    """Write a script and not JSON, which a page opened as a file could not load."""
    passages = [passage for page in _passages.values() for passage in page]
    text = json.dumps(passages, ensure_ascii=False, separators=(",", ":"))
    (site / "_static" / "passages.js").write_text(f"var PASSAGES = {text};", encoding="utf-8")


def _text(tag: Tag) -> str:
    tag = copy.copy(tag)
    for mark in tag.select(".headerlink"):
        mark.decompose()
    for formula in tag.select(".math"):
        formula.replace_with(plain(f"${formula.get_text().strip()[2:-2]}$"))
    for cell in tag.select("td:not(:last-child)"):
        cell.append(" · ")
    return " ".join(tag.get_text().split())
