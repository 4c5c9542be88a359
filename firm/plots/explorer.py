"""A figure with sliders, declared once: live widgets in Jupyter, ready-drawn frames in the book."""

import base64
import io
import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from itertools import product
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from firm._base.extras import needs

STATIC = "FIRM_STATIC_EXPLORERS"  # the book sets this, because its pages have no kernel


@dataclass(frozen=True, repr=False)
class Explorer:
    """What ``explore`` returns. Leave it at the end of a cell to show it."""

    draw: Callable[..., object]
    sliders: dict[str, list[Any]]
    start: tuple[Any, ...]
    alt: str

    def frame(self, *values: Any) -> bytes:
        """Return the figure at one setting of the sliders, as a PNG."""
        # Fixed margins keep the axes still from frame to frame, and halve the drawing time.
        figure = Figure()
        figure.set_layout_engine("none")
        self.draw(figure.add_axes((0.11, 0.15, 0.86, 0.76)), *values)
        pixels, size = FigureCanvasAgg(figure).print_to_buffer()
        image, png = Image.frombytes("RGBA", size, pixels).convert("RGB"), io.BytesIO()
        image.quantize(128, Image.Quantize.MAXCOVERAGE).save(png, "png")
        return png.getvalue()

    def widget(self) -> Any:
        """Return sliders that redraw the figure in a running kernel."""
        with needs("notebooks"):
            import ipywidgets

        picture = ipywidgets.HTML(self._img(self.start))
        sliders = [
            ipywidgets.SelectionSlider(
                options=options, value=value, description=label, style={"description_width": "9em"},
                layout={"width": "28em", "max_width": "100%"},
            )
            for (label, options), value in zip(self.sliders.items(), self.start, strict=True)
        ]  # fmt: skip

        def redraw(_: object) -> None:
            picture.value = self._img([slider.value for slider in sliders])

        for slider in sliders:
            slider.observe(redraw, "value")
        return ipywidgets.VBox([*sliders, picture])

    def html(self) -> str:
        """Return sliders and every frame, for a page with no kernel and no network."""
        controls = "".join(
            f'<label><span>{escape(label)}</span><input type="range" max="{len(options) - 1}" '
            f'value="{options.index(value)}" autocomplete="off" '
            f'data-values="{escape(json.dumps(list(map(str, options))))}"><output></output></label>'
            for (label, options), value in zip(self.sliders.items(), self.start, strict=True)
        )
        frames = json.dumps([self._encoded(values) for values in product(*self.sliders.values())])
        script = files(__package__).joinpath("explorer.js").read_text(encoding="utf-8")
        return (
            f'<div class="explorer">{controls}{self._img(self.start)}'
            f"<script>({script})(document.currentScript.parentElement, {frames})</script></div>"
        )

    def _encoded(self, values: Iterable[Any]) -> str:
        return base64.b64encode(self.frame(*values)).decode()

    def _img(self, values: Iterable[Any]) -> str:
        source = f"data:image/png;base64,{self._encoded(values)}"
        return f'<img alt="{escape(self.alt)}" style="max-width: 100%" src="{source}">'

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        if os.environ.get(STATIC):
            return {"text/html": self.html()}
        # The picture is for viewers that run no widgets, such as GitHub.
        still = {"text/plain": repr(self), "image/png": self._encoded(self.start)}
        return {**self.widget()._repr_mimebundle_(), **still}

    def __repr__(self) -> str:
        return f"Explorer({', '.join(self.sliders)})"


def explore(
    draw: Callable[..., object],
    sliders: Mapping[str, Iterable[Any]],
    start: Iterable[Any] | None = None,
    alt: str = "",
) -> Explorer:
    """Give a figure sliders. ``draw(ax, *values)`` gets one value from each, in order.

    ``sliders`` maps a label to the values it steps through. ``start`` holds the values shown first,
    and ``alt`` describes the figure to someone who cannot see it.
    """
    steps = {label: list(values) for label, values in sliders.items()}
    if not steps or not all(steps.values()):
        raise ValueError("there must be a slider, and every slider needs a value")
    first = tuple(values[0] for values in steps.values()) if start is None else tuple(start)
    if len(first) != len(steps) or any(
        v not in s for v, s in zip(first, steps.values(), strict=True)
    ):
        raise ValueError(f"start must hold one of the values of each slider, not {first}")
    return Explorer(draw, steps, first, alt)
