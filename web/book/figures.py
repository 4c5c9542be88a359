"""An IPython extension that has a lesson's kernel draw its figures for the site.

Each becomes four SVG files: for a wide screen and a phone, in the light and the dark theme.
"""

import colorsys
import io
import json
import re
from collections.abc import Iterable
from hashlib import sha256
from html import escape
from itertools import product
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure

from firm.plots.explorer import Explorer, are_categories
from web.book.phones import rearrange

FOLDER = Path(__file__).parents[2] / "_build" / "figures"
DARK_PAGE, DARK_INK = 0.08, 0.9  # the lightness that white and black turn into
LEAST_LUMA = 0.5  # a darker colour is lost on the dark page
PIXELS_AN_INCH = 100


def load_ipython_extension(shell: Any) -> None:
    from IPython.display import HTML, display

    def show_figure(figure: Figure) -> None:
        display(HTML(markup(saved(figure))))

    at_display = shell.display_formatter.ipython_display_formatter
    at_display.for_type(Figure, show_figure)
    at_display.for_type(Explorer, lambda explorer: display(HTML(explorer_markup(explorer))))


def saved(figure: Figure) -> dict[str, Any]:
    """Save a figure in all four forms. It is left as a phone shows it."""
    wide = _write(figure)
    rearrange(figure)
    return {"wide": wide, "narrow": _write(figure)}


def markup(drawn: dict[str, Any], frames: Iterable[dict[str, Any]] = ()) -> str:
    """Return a placeholder, which ``pages.py`` turns into pictures."""
    names = [[frame["wide"]["name"], frame["narrow"]["name"]] for frame in frames]
    return f'<div data-figure="{escape(json.dumps(drawn | {"frames": names}))}"></div>'


def explorer_markup(explorer: Explorer) -> str:
    # The first frame's margins serve them all, so that the axes keep still.
    first, boxes = _frame(explorer, explorer.start), []
    for _ in ("wide", "narrow"):
        first.draw_without_rendering()
        boxes.append((first.axes[0].get_position(original=True), first.get_size_inches()))
        rearrange(first)

    frames = {}
    for values in product(*explorer.sliders.values()):
        figure, drawn = _frame(explorer, values), {}
        figure.set_layout_engine("none")
        for width, (box, size) in zip(("wide", "narrow"), boxes, strict=True):
            if width == "narrow":
                rearrange(figure)
            figure.axes[0].set_position(box)
            figure.set_size_inches(*size)
            drawn[width] = _write(figure)
        frames[values] = drawn

    settings = zip(explorer.sliders.items(), explorer.start, strict=True)
    controls = "".join(_control(label, options, value) for (label, options), value in settings)
    picture = markup(frames[explorer.start], frames.values())
    return f'<form class="explorer" autocomplete="off">{controls}{picture}</form>'


def darkened(svg: str) -> str:
    """Return a figure for the dark theme: greys are reversed, and colours keep their hue."""
    svg = re.sub(r"((?:fill|stroke): )(#[0-9a-f]{6})", lambda m: m[1] + _on_dark(m[2]), svg)
    svg = re.sub(r"(?<=opacity: )0\.\d+", lambda m: f"{float(m[0]) ** 0.85:.2f}", svg)
    return svg.replace("<svg ", f'<svg fill="{_on_dark("#000000")}" ', 1)  # black goes unwritten


def _on_dark(colour: str) -> str:
    red, green, blue = to_rgb(colour)
    hue, lightness, saturation = colorsys.rgb_to_hls(red, green, blue)
    if saturation < 0.1:
        return to_hex((DARK_INK - (DARK_INK - DARK_PAGE) * lightness**1.7,) * 3)
    while 0.3 * red + 0.59 * green + 0.11 * blue < LEAST_LUMA:
        lightness += 0.01
        red, green, blue = colorsys.hls_to_rgb(hue, lightness, min(saturation, 0.8))
    return to_hex((red, green, blue))


def _frame(explorer: Explorer, values: tuple[Any, ...]) -> Figure:
    figure = Figure()
    explorer.draw(figure.add_subplot(), *values)
    return figure


def _control(label: str, options: list[Any], value: Any) -> str:
    if are_categories(options):
        buttons = "".join(
            f'<label><input type="radio" name="{escape(label)}" value="{k}"'
            f"{' checked' * (option == value)}> {escape(option)}</label>"
            for k, option in enumerate(options)
        )
        return (
            f'<div class="control" role="radiogroup" aria-label="{escape(label)}" '
            f'data-count="{len(options)}"><span>{escape(label)}</span><div>{buttons}</div></div>'
        )
    return (
        f'<label class="control" data-count="{len(options)}"><span>{escape(label)}</span>'
        f'<input type="range" max="{len(options) - 1}" value="{options.index(value)}" '
        f'data-values="{escape(json.dumps(list(map(str, options))))}">'
        f"<output>{value}</output></label>"
    )


def _write(figure: Figure) -> dict[str, Any]:
    text = io.StringIO()
    with plt.rc_context({"svg.hashsalt": ""}):
        figure.savefig(text, format="svg", transparent=True, dpi=220, metadata={"Date": None})
    svg = text.getvalue()
    name = sha256(svg.encode()).hexdigest()[:12]
    FOLDER.mkdir(parents=True, exist_ok=True)
    (FOLDER / f"{name}-light.svg").write_text(svg, encoding="utf-8")
    (FOLDER / f"{name}-dark.svg").write_text(darkened(svg), encoding="utf-8")
    width, height = (round(PIXELS_AN_INCH * inches) for inches in figure.get_size_inches())
    return {"name": name, "width": width, "height": height}
