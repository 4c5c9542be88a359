"""What a trade costs."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from firm._base.arrays import NAMES, Array, floats, number, read_only

ByName = float | pd.Series | Mapping[Hashable, float] | ArrayLike
FRACTIONS = {"spread", "fee", "volatility"}


@dataclass(frozen=True)
class Costs:
    """Each dollar traded pays ``spread / 2 + fee + impact x volatility x sqrt(order / volume)``.

    Each may be one number, or one for each name: a Series or a mapping by label, or an array in the
    names' order. The defaults are round numbers for a fairly liquid stock, not estimates.
    """

    spread: ByName = 0.001  #: from bid to ask, as a fraction of the price
    fee: ByName = 0.0001  #: as a fraction of the price
    impact: ByName = 0.7  #: the square-root law's constant
    volatility: ByName = 0.02  #: a name's daily sd
    volume: ByName = 2e7  #: a name's daily trading, in dollars

    def __post_init__(self) -> None:
        for field, given in vars(self).items():
            object.__setattr__(self, field, _checked(given, field))

    def of(self, order: ArrayLike, capital: float) -> Array:
        """Return the cost of each order. Orders and costs are fractions of ``capital``."""
        costs = self
        if isinstance(order, pd.Series | pd.DataFrame):
            costs = self.for_names(order.axes[-1])
        flat, steep = costs.prices(capital)
        size = np.abs(order)
        return size * (flat + steep * np.sqrt(size))

    def prices(self, capital: float) -> tuple[Array, Array]:
        """Return ``flat`` and ``steep``, where each dollar pays ``flat + steep x sqrt(order)``."""
        spread, fee, impact, volatility, volume = map(np.asarray, vars(self).values())
        steep = impact * volatility * np.sqrt(number(capital, "capital") / volume)
        return spread / 2 + fee, steep

    def for_names(self, names: pd.Index) -> "Costs":
        """Return these costs in the order of ``names``, all of which must have theirs."""
        by_name = {field: given for field, given in vars(self).items() if np.ndim(given)}
        for field, given in by_name.items():
            if isinstance(given, pd.Series):
                by_name[field] = given = given.reindex(names)
            if len(given) != len(names):
                raise ValueError(f"{field} has {len(given)} values for {len(names)} names")
            lacking = names[np.isnan(np.asarray(given))]
            if len(lacking):
                raise ValueError(
                    f"there is no {field} for {len(lacking)} of the names, such as "
                    f"{lacking.tolist()[0]!r}; give each one, as with reindex(names).fillna(...)"
                )
        return replace(self, **by_name)


def _checked(given: Any, field: str) -> Any:
    if isinstance(given, Mapping):
        given = pd.Series(given)
    values = floats(given, f"{field}, by name,", NAMES) if np.ndim(given) else np.array([given])
    known = values[~np.isnan(values)] if np.ndim(given) else values
    for value in known.tolist():
        if number(value, field) >= 1 and field in FRACTIONS:
            raise ValueError(f"{field} is a fraction, not {value:g}: 10 basis points are 0.001")
        if value == 0 and field == "volume":
            raise ValueError("volume must be above 0")
    if not isinstance(given, pd.Series):
        return read_only(values.copy()) if np.ndim(given) else given
    if given.index.has_duplicates:
        raise ValueError(f"{field} has more than one value for some name")
    return pd.Series(values, given.index.copy(), copy=True)
