"""A figure with sliders, declared once: live widgets in Jupyter, ready-drawn frames in the book."""

import base64
import io
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from firm._base import widgets
from firm._base.extras import needs


def are_categories(values: Iterable[Any]) -> bool:
    """Words have no order to slide along."""
    return all(isinstance(value, str) for value in values)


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
        sliders = []
        for (label, options), value in zip(self.sliders.items(), self.start, strict=True):
            kind = (
                ipywidgets.RadioButtons if are_categories(options) else ipywidgets.SelectionSlider
            )
            sliders.append(kind(options=options, value=value, description=label))
            sliders[-1].style.description_width = "9em"
            sliders[-1].layout = {"width": "28em", "max_width": "100%"}

        def redraw(_: object) -> None:
            picture.value = self._img([slider.value for slider in sliders])

        for slider in sliders:
            slider.observe(redraw, "value")
        return ipywidgets.VBox([*sliders, picture]).add_class(widgets.LIVE)

    def _encoded(self, values: Iterable[Any]) -> str:
        return base64.b64encode(self.frame(*values)).decode()

    def _img(self, values: Iterable[Any]) -> str:
        source = f"data:image/png;base64,{self._encoded(values)}"
        return f'<img alt="{escape(self.alt)}" style="max-width: 100%" src="{source}">'

    def _ipython_display_(self) -> None:
        # The picture is for viewers that run no widgets, such as GitHub.
        picture = {"text/plain": repr(self), "image/png": self._encoded(self.start)}
        still = f"{self._img(self.start)}<p>Run this cell to move the sliders.</p>"
        widgets.show(self.widget()._repr_mimebundle_() | picture, still)

    def __repr__(self) -> str:
        return f"Explorer({', '.join(self.sliders)})"


def explore(
    draw: Callable[..., object],
    sliders: Mapping[str, Iterable[Any]],
    start: Iterable[Any] | None = None,
    alt: str = "",
) -> Explorer:
    """Give a figure sliders. ``draw(ax, *values)`` gets one value from each, in order.

    ``sliders`` maps a label to the values it steps through, and words become buttons.
    ``start`` holds the values shown first,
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
