"""Markdown with mathematics, as HTML."""

from collections.abc import Callable
from html import escape

from markdown_it import MarkdownIt

from firm.course.questions.text import MATH

SLOT = "\ue000"  # a character with no meaning, to keep formulas away from the Markdown parser


def delimited(latex: str, shown: bool) -> str:
    """Return a formula between the brackets that Anki looks for."""
    return escape(rf"\[{latex}\]" if shown else rf"\({latex}\)", quote=False)


def html(markdown: str, formula: Callable[[str, bool], str] = delimited) -> str:
    r"""Return HTML. ``formula`` writes each piece of LaTeX, and is told if it stands on its own.

    >>> html("*If* $a_1 < b_1$")
    '<p><em>If</em> \\(a_1 &lt; b_1\\)</p>\n'
    """
    page: str = MarkdownIt("js-default").render(MATH.sub(SLOT, markdown))
    for shown, inline in MATH.findall(markdown):
        page = page.replace(SLOT, formula(shown or inline, bool(shown)), 1)
    return page
