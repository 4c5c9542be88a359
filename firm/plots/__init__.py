"""One look for every figure. These functions only draw; the numbers come from elsewhere."""

from firm.plots.earnings import bars, profit
from firm.plots.figures import band, gains, reference, running_total, swarm
from firm.plots.style import (
    AMOUNTS,
    BLACK,
    BLUE,
    COLOURS,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    RED,
    SIGNED,
    SKY,
    STYLE,
    colour,
    use_style,
)

__all__ = [
    "AMOUNTS", "BLACK", "BLUE", "COLOURS", "GREEN", "GREY", "ORANGE", "PURPLE", "RED", "SIGNED",
    "SKY", "STYLE", "band", "bars", "colour", "gains", "profit", "reference", "running_total",
    "swarm", "use_style",
]  # fmt: skip
