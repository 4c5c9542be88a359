"""One look for every figure. These functions only draw; the numbers come from elsewhere."""

from firm.plots.figures import band, gains, reference, running_total, swarm
from firm.plots.style import (
    BLACK,
    BLUE,
    COLOURS,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    RED,
    SKY,
    STYLE,
    colour,
    use_style,
)

__all__ = [
    "BLACK", "BLUE", "COLOURS", "GREEN", "GREY", "ORANGE", "PURPLE", "RED", "SKY", "STYLE", "band",
    "colour", "gains", "reference", "running_total", "swarm", "use_style",
]  # fmt: skip
