"""Fill in a question's text, and make its mathematics legible where nothing renders it."""

import re
from collections.abc import Mapping
from functools import cache
from textwrap import fill
from typing import Any

GAP = re.compile(r"<<(.+?)(?::([+.,\d]*[fg%d]))?>>")  # <<expression>> or <<expression:format>>
MATH = re.compile(r"\$\$(.+?)\$\$|\$(.+?)\$", re.DOTALL)
RAISED = str.maketrans("0123456789-+⊤", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵀ")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def filled(text: str, values: Mapping[str, Any]) -> str:
    """Replace each ``<<expression:format>>`` in the course's own text by its value.

    >>> filled("<<K>> signals reach <<rho * K**0.5:.2f>>", {"K": 4, "rho": 0.02})
    '4 signals reach 0.04'
    """
    return GAP.sub(lambda gap: format(eval(gap[1], dict(values)), gap[2] or ""), text).strip()


def plain(markdown: str) -> str:
    r"""Return Markdown as it should read in a terminal.

    >>> plain(r"**Best:** $\frac{\rho_2 - c\rho_1}{\sqrt{1 - c^2}}$")
    'Best: (ρ₂ - cρ₁)/√(1 - c²)'
    """
    markdown = re.sub(r"\[([^\]]+)\]\([^)]+\)", r"\1", markdown)
    markdown = re.sub(r"(?<![\w*])(\*{1,2})(?=\w)([^*\n]+?)\1(?![\w*])", r"\2", markdown)
    try:
        return MATH.sub(lambda math: _formula(math[1] or math[2]), markdown)
    except ModuleNotFoundError:  # the checker must run with NumPy alone, so the LaTeX stays
        return markdown


def wrapped(text: str, width: int = 88, indent: str = "") -> str:
    """Wrap each line of a text on its own."""
    lines = [
        fill(
            line,
            width,
            initial_indent=indent,
            subsequent_indent=indent + "  " * line.startswith("- "),
            break_long_words=False,
            break_on_hyphens=False,
        )
        for line in text.splitlines()
    ]
    return "\n".join(line or indent.rstrip() for line in lines)


def _formula(latex: str) -> str:
    latex = re.sub(r"([_^])\{([^{}]{2,})\}", r"\1(\2)", latex)
    text = " ".join(_converter().latex_to_text(f"${latex}$").split())
    text = re.sub(r"\^(?:\(([-\d]+)\)|([\d⊤]))", lambda m: (m[1] or m[2]).translate(RAISED), text)
    text = re.sub(r"_(\d)", lambda m: m[1].translate(LOWERED), text)
    text = re.sub(r"_\((\w+)\)", r"_\1", text)
    # LaTeX swallows the space after a macro, which leaves operators lopsided.
    text = re.sub(r"\s*([=×≈∝≤≥<>±→])\s*", r" \1 ", text).strip()
    text = re.sub(r"(?<=[α-ωΑ-Ω])([-+]) ", r" \1 ", text)
    return re.sub(r"√\((\w|[\d.]+)\)", r"√\1", text)


@cache
def _converter() -> Any:
    from pylatexenc import latex2text

    def fraction(node: Any, l2tobj: Any) -> str:
        # The library drops the brackets that tell (a + b)/c from a + b/c.
        sides = [l2tobj.nodelist_to_text([side]).strip() for side in node.nodeargd.argnlist]
        single = r"[\d.]+|\w(_\w)?(\^\d)?|√\([^()]*\)"
        return "/".join(side if re.fullmatch(single, side) else f"({side})" for side in sides)

    known = {"frac": fraction, "top": "⊤", "le": "≤", "ge": "≥", "star": "*", "qquad": " "}
    context = latex2text.get_default_latex_context_db()
    macros = [latex2text.MacroTextSpec(name, text) for name, text in known.items()]
    context.add_context_category("course", macros=macros, prepend=True)
    spaces = {"between-macro-and-chars": True, "between-latex-constructs": True}
    return latex2text.LatexNodes2Text(context, strict_latex_spaces=spaces)
