"""A rule made of other rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from firm._base.arrays import Array
from firm.combine.regression import non_negative_fit
from firm.combine.weights import unit_variance, unit_weights
from firm.rules.classical import equal, ic, ols
from firm.rules.lookup import as_rules, by_label
from firm.rules.past import Rule
from firm.rules.pasts import Known, many_dates


@many_dates
@dataclass(frozen=True)
class Stack:
    """``w = mix W``: the bases' weights, mixed by non-negative regression on their forecasts.

    Only forecasts that the bases made on earlier dates, out of sample, enter the regression.
    """

    bases: Sequence[Rule | str] = (equal, ic, ols)

    def __post_init__(self) -> None:
        object.__setattr__(self, "bases", as_rules(self.bases))

    def __call__(self, past: Known) -> Array:
        W, record = past.replay(self.candidates)
        mix = unit_weights(non_negative_fit(record.gram, record.cross))
        return unit_weights(np.vecmat(mix, W))

    def candidates(self, past: Known) -> Array:
        """Return each base's weights, scaled to a composite of variance 1 over the window."""
        C, _ = past.pooled
        W = np.stack([past.ask(base) for base in self.bases], axis=-2)
        return unit_variance(W, C)

    def _by_label(self, signals: pd.Index) -> Self:
        return replace(self, bases=[by_label(base, signals) for base in self.bases])
