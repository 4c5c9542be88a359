"""Lay a figure out again for a phone, where shrinking it would shrink its text too."""

from itertools import pairwise
from math import ceil
from textwrap import fill
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

WIDTH = 4.0  # inches, shown at 358 pixels: 10-point text is then 12 pixels high
LINE = 38  # characters of a title or an axis label
LEGEND_LINE = 44
ROW = 0.22  # inches, for a line of text
LABELS_BELOW = 36  # points from the axes to under their labels


def rearrange(figure: Figure) -> None:
    """Put panels one above another, wrap long labels, and move legends off the data."""
    panels = [ax for ax in figure.axes if ax.get_subplotspec() and ax.get_label() != "<colorbar>"]
    places = list(dict.fromkeys(ax.get_subplotspec() for ax in panels))
    n_rows, n_columns = places[0].get_geometry()[:2] if places[0] else (1, 1)
    height = 0.9 * figure.get_figheight()
    if n_columns > 1:
        height *= 0.92 * len(places) / n_rows
        _stack(figure, panels, places)
    for ax in panels:
        height += ROW * (_wrap(ax.title, LINE) + _wrap(ax.xaxis.label, LINE))
        _wrap(ax.yaxis.label, LINE - 8)
        for text in ax.texts:
            text.set_fontsize(min(float(text.get_fontsize()), 10))
        if legend := ax.get_legend():
            height += _legend_below(ax, legend)
    for legend in list(figure.legends):
        handles, labels, n_columns = _entries(legend)
        legend.remove()
        figure.legend(handles, labels, loc="outside lower center", ncols=n_columns)
        height += ROW * len(labels) / n_columns / 2
    if label := getattr(figure, "_supxlabel", None):
        _wrap(label, LINE + 6)
    figure.set_size_inches(WIDTH, height)
    if figure.get_constrained_layout():
        figure.draw_without_rendering()
        for ax in panels:
            _uncrowd(ax)


def _stack(figure: Figure, panels: list[Axes], places: list[Any]) -> None:
    grid = figure.add_gridspec(len(places), 1, hspace=0.06)
    xlabels = {ax.get_xlabel() for ax in panels} - {""}
    for ax in panels:
        sharing = ax.get_shared_y_axes().get_siblings(ax)
        ax.set_ylabel(ax.get_ylabel() or max(other.get_ylabel() for other in sharing))
        if len(xlabels) == 1 and len(ax.get_shared_x_axes().get_siblings(ax)) > 1:
            ax.set_xlabel(min(xlabels))
        ax.tick_params(labelleft=True, labelbottom=True)
        ax.set_subplotspec(grid[places.index(ax.get_subplotspec())])


def _wrap(text: Text, width: int) -> int:
    """Return how many lines were added. Mathematics cannot be broken."""
    before = text.get_text()
    if len(before) > width and "\n" not in before:
        words = before.split("$")
        words[1::2] = [formula.replace(" ", "") for formula in words[1::2]]
        text.set_text(fill("$".join(words), width, break_long_words=False))
    return text.get_text().count("\n") - before.count("\n")


def _entries(legend: Legend) -> tuple[Any, list[str], int]:
    labels = [fill(text.get_text(), LEGEND_LINE - 6) for text in legend.get_texts()]
    fitting = LEGEND_LINE // (max(map(len, labels)) + 7)
    return legend.legend_handles, labels, max(1, min(fitting, len(labels)))


def _legend_below(ax: Axes, legend: Legend) -> float:
    """Return the height that it takes."""
    handles, labels, n_columns = _entries(legend)
    has_labels = ax.get_xlabel() or ax.xaxis.get_tick_params().get("labelbottom", True)
    drop = LABELS_BELOW + 13 * ax.get_xlabel().count("\n") if has_labels else 4
    figure: Any = ax.figure
    below = offset_copy(ax.transAxes, figure, y=-drop, units="points")
    title = legend.get_title().get_text() or None
    ax.legend(
        handles, labels, title=title, ncols=n_columns, loc="upper center", columnspacing=1.2,
        bbox_to_anchor=(0.45, 0), bbox_transform=below, borderaxespad=0,
    )  # fmt: skip
    return ROW * (ceil(len(labels) / n_columns) + bool(title))


def _uncrowd(ax: Axes) -> None:
    def is_crowded() -> bool:
        boxes = [label.get_window_extent() for label in ax.get_xticklabels() if label.get_text()]
        return any(left.x1 + 9 > right.x0 for left, right in pairwise(boxes))

    if isinstance(ax.xaxis.get_major_locator(), MaxNLocator):
        for count in (4, 3, 2):
            if is_crowded():
                ax.locator_params(axis="x", nbins=count)
    elif is_crowded():  # each of these labels was chosen, so none may go
        is_wordy = max(len(label.get_text()) for label in ax.get_xticklabels()) > 3
        ax.tick_params(axis="x", labelsize=9, labelrotation=45 * is_wordy)
