"""What a trade costs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from firm._base.arrays import Array, number


@dataclass(frozen=True)
class Costs:
    """Each dollar traded pays ``spread / 2 + fee + impact x volatility x sqrt(order / volume)``.

    The defaults are round numbers for a fairly liquid stock, not estimates.
    """

    spread: float = 0.001  #: from bid to ask, as a fraction of the price
    fee: float = 0.0001  #: as a fraction of the price
    impact: float = 0.7  #: the square-root law's constant
    volatility: float = 0.02  #: a name's daily sd
    volume: float = 2e7  #: a name's daily trading, in dollars

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            number(value, name)
        if self.volume == 0:
            raise ValueError("volume must be above 0")

    def of(self, order: ArrayLike, capital: float) -> Array:
        """Return the cost of each order. Orders and costs are fractions of ``capital``."""
        size = np.abs(order)
        participation = size * number(capital, "capital") / self.volume
        impact = self.impact * self.volatility * np.sqrt(participation)
        return size * (self.spread / 2 + self.fee + impact)
