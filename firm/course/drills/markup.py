"""Markdown with mathematics, as HTML that MathJax can finish."""

from html import escape

from markdown_it import MarkdownIt

from firm.course.questions.text import MATH

SLOT = "\ue000"  # a character with no meaning, to keep formulas away from the Markdown parser


def html(markdown: str) -> str:
    r"""Return HTML with ``\( \)`` around the formulas, which both Anki and Jupyter look for.

    >>> html("*If* $a_1 < b_1$")
    '<p><em>If</em> \\(a_1 &lt; b_1\\)</p>\n'
    """
    formulas = [
        rf"\[{shown}\]" if shown else rf"\({inline}\)" for shown, inline in MATH.findall(markdown)
    ]
    page: str = MarkdownIt("js-default").render(MATH.sub(SLOT, markdown))
    for formula in formulas:
        page = page.replace(SLOT, escape(formula, quote=False), 1)
    return page
