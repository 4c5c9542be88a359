"""A deck for each meeting, made of the lessons' own definitions, figures and questions.

Each is one file, with its pictures and scripts inside, so it works from a memory stick.
"""

import base64
import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from markupsafe import Markup

from firm.course.drills import markup
from firm.course.questions import bank
from web.book import figures, pages, scripts, votes
from web.book.links import jupyter_anchor
from web.book.places import ROOT, TEMPLATES, WEB, piece

Slide = dict[str, Any]
MEETINGS = tomllib.loads((WEB / "book" / "meetings.toml").read_text(encoding="utf-8"))["meeting"]
GUIDE, SUMMARY, MOST_TERMS = "docs/instructors", "What to remember", 2

_drawn: dict[str, list[str]] = {}  # by page: the names of its figures, in order


def collect(page: BeautifulSoup, name: str) -> None:
    """Note a page's figures and, on the guide, link each meeting to its deck."""
    holders = page.select("[data-figure]")
    _drawn[name] = [json.loads(str(holder["data-figure"]))["wide"]["name"] for holder in holders]
    for holder in page.select("[data-slides]"):
        holder.clear()
        holder.append(piece("decks", meetings=MEETINGS))


def write_decks(site: Path) -> None:
    (site / "slides").mkdir(exist_ok=True)
    with TemporaryDirectory() as folder:
        script, style = scripts.bundle_slides(Path(folder))
    template = TEMPLATES.get_template("slides.html")
    for number, meeting in enumerate(MEETINGS, start=1):
        slides = [slide for lesson in meeting["lessons"] for slide in _lesson(lesson)]
        more = [votes.vote_on(bank.questions()[key][1]) for key in meeting.get("votes", [])]
        deck = template.render(
            number=number, title=meeting["title"], plan=_plan(number), html=_html,
            slides=slides + [{"kind": "vote", "vote": vote} for vote in more],
            script=script, style=style,
        )  # fmt: skip
        page = BeautifulSoup(deck, "html.parser")
        pages.typeset(page)
        (site / "slides" / f"meeting-{number}.html").write_text(str(page), encoding="utf-8")


def _plan(number: int) -> dict[str, str]:
    (row,) = re.findall(rf"^\| {number} \|(.*)\|$", _read(f"{GUIDE}.md"), re.MULTILINE)
    return dict(zip(["read", "do", "set"], map(str.strip, row.split("|")), strict=True))


def _lesson(lesson: str) -> Iterator[Slide]:
    title, asks = re.findall(
        rf"\| \[(.+?)\]\(notebooks/{lesson}.ipynb\) \| (.+?) \|", _read("index.md")
    )[0]
    (_, opening), *sections = _sections(lesson)
    pictures = iter(_drawn[f"notebooks/{lesson}"])
    yield {"kind": "lesson", "title": title, "text": asks, "notes": _prose(opening[1:])}
    yield from _figures(title, opening, pictures)
    for heading, blocks in sections:
        yield from _statements(lesson, heading, blocks)
        yield from _figures(heading, blocks, pictures)
        yield from ({"kind": "vote", "vote": vote} for vote in votes.votes_on(lesson, heading))
        if heading == SUMMARY:
            points = re.findall(r"^- (.+)", "\n".join(blocks), re.MULTILINE) or blocks[-1:]
            notes = "Ask for the figure or the example that showed this."
            yield from (
                {"kind": "idea", "title": SUMMARY, "text": p, "notes": notes} for p in points
            )
    if lesson.endswith("interview"):
        yield from ({"kind": "vote", "vote": vote} for vote in votes.interview_votes())


def _sections(lesson: str) -> list[tuple[str, list[str]]]:
    """Return each heading with its paragraphs. A figure is among them, as its alt text."""
    texts = []
    for cell in nbformat.read(ROOT / "notebooks" / f"{lesson}.ipynb", 4).cells:
        if cell.cell_type == "markdown" and "generated" not in cell.metadata.get("tags", []):
            texts.append(
                re.sub(
                    r'<div class="caption">\s+|\s+</div>|(?s:<details>.*?</details>)',
                    "",
                    cell.source,
                )
            )
        elif "mystnb" in cell.metadata:
            texts.append(
                f"![{cell.metadata.mystnb.image.alt}]{'?' * ('firm.explore(' in cell.source)}"
            )
    pieces = re.split(r"^(?:# .*|## (.*))$", "\n\n".join(texts), flags=re.MULTILINE)[1:]
    return [
        (heading or "", text.strip().split("\n\n"))
        for heading, text in zip(pieces[::2], pieces[1::2], strict=True)
    ]


def _statements(lesson: str, heading: str, blocks: list[str]) -> Iterator[Slide]:
    """A section's own definitions or, failing those, the glossary's; and then its formulas."""
    link = re.escape(f"({lesson}.ipynb#{jupyter_anchor(heading)})")
    texts = [re.sub(r"(?m)^> ?", "", block) for block in blocks if block.startswith("> **")]
    if not texts:
        texts = re.findall(rf"(?m)^(\*\*.*) \[[^]]*\]{link}$", _read("notebooks/glossary.md"))[
            :MOST_TERMS
        ]
    formulas = re.findall(
        rf"(?m)^\| (.+?) \| (.+?) \| \[\w+.*\]{link} \|$", _read("notebooks/formulas.md")
    )
    texts += [
        f"{what}\n\n# {formula}" for what, formula in formulas if not any("$$" in t for t in texts)
    ]
    yield from (
        {"kind": "idea", "title": heading, "text": text, "notes": _prose(blocks)} for text in texts
    )


def _figures(heading: str, blocks: list[str], pictures: Iterator[str]) -> Iterator[Slide]:
    for k, block in enumerate(blocks):
        if found := re.fullmatch(r"!\[(.*)\](\??)", block):
            svg = (figures.FOLDER / f"{next(pictures)}-light.svg").read_bytes()
            caption = re.match(r"\*\*(.+?)\*\*(.*)", "".join(blocks[k + 1 : k + 2]))
            live = (
                "In the lesson this figure has sliders. Open it there, and have the room predict."
            )
            yield {
                "kind": "figure",
                "title": caption[1] if caption else heading,
                "alt": found[1],
                "picture": f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}",
                "notes": "\n\n".join(
                    [live * bool(found[2]), _prose(blocks[:k][-1:]), _prose(blocks[k + 1 :], 2)]
                ),
            }


def _prose(blocks: list[str], most: int = 3) -> str:
    return "\n\n".join([b for b in blocks if not b.startswith(("![", "|", ">"))][:most])


def _html(markdown: str, is_notes: bool = False) -> Markup:
    """The speaker's window has none of our fonts, so its formulas are left to the browser."""

    def formula(latex: str, shown: bool) -> str:
        if is_notes:
            return convert(latex, display="block" if shown else "inline")
        tag = "div" if shown else "span"
        return f'<{tag} class="math">{markup.delimited(latex, shown)}</{tag}>'

    return Markup(markup.html(re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", markdown), formula))


def _read(path: str) -> str:
    return (ROOT / path).read_text(encoding="utf-8")
