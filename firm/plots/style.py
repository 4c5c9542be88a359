"""The colours and settings that every figure shares."""

from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.rcsetup import cycler

# Paul Tol's and Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN = "#0072B2", "#E69F00", "#009E73"
RED, PURPLE, SKY = "#D55E00", "#AA4499", "#56B4E9"
GREY, BLACK = "#777777", "#111111"
COLOURS = {
    "equal": GREY,
    "oracle": BLACK,
    "ic": BLUE,
    "max_icir": RED,
    "ols": ORANGE,
    "shrunk": GREEN,
    "ridge": SKY,
    "lasso": "#999933",
    "nnls": "#44AA99",
    "stack": PURPLE,
    "symmetric": "#332288",
    "sequential": "#CC6677",
    "ewic": "#004488",
    "hierarchical": "#117733",
    "bayes": "#661100",
    "regime": "#6699CC",
    "adaptive": "#882255",
    "net": "#EE3377",
}
# Heat maps fade to nothing and not to white, so that they suit a dark page too.
AMOUNTS = LinearSegmentedColormap.from_list("amounts", [to_rgba(BLUE, 0), to_rgba(BLUE)])
SIGNED = LinearSegmentedColormap.from_list(
    "signed", [(0, (RED, 1)), (0.5, (RED, 0)), (0.5, (BLUE, 0)), (1, (BLUE, 1))]
)
STYLE: dict[Any, Any] = {
    "figure.figsize": (7, 3.6),
    "figure.dpi": 110,
    "figure.facecolor": "white",  # opaque, so that a figure reads the same on a dark page
    "figure.constrained_layout.use": True,
    "font.size": 10.5,
    "axes.titlesize": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, SKY]),
    "grid.color": "#EBEBEB",
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
}


def use_style() -> None:
    """Give matplotlib the course's look, and have pandas show three decimals."""
    plt.rcParams.update(STYLE)
    pd.set_option("display.float_format", "{:z.3f}".format, "display.width", 120)


def colour(rule: object) -> str:
    """Return the colour that a rule, or a variant like ``"ic rolling"``, keeps through the book."""
    return COLOURS.get(str(rule).partition(" ")[0], BLUE)
