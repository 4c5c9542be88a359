"""Rules with a penalty, which they choose on their own record."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from firm._base.arrays import Array, number
from firm.combine.solvers import lasso_path, ridge_path
from firm.combine.weights import shrink_to_equal, unit_weights
from firm.rules.classical import ols
from firm.rules.pasts import Known, many_dates

Penalty = float | Sequence[float] | None


class Penalised(ABC):
    """A rule with a penalty, given as one number or as several to choose among.

    The choice is the one with the best mean IC out of sample so far, over all earlier dates even
    when the fitting window rolls. Ties, and dates with no record yet, go to the heaviest penalty.
    """

    def __init__(self, name: str, penalty: float | Sequence[float], most: float = np.inf) -> None:
        checked = [number(value, name, most) for value in np.ravel(penalty).tolist()]
        if not checked:
            raise ValueError(f"{name} must hold at least one number")
        self._name = name
        self._grid = tuple(sorted(checked, reverse=True))

    @property
    def name(self) -> str:
        """What the penalty is called."""
        return self._name

    @property
    def grid(self) -> list[float]:
        """The penalties to choose among, heaviest first."""
        return list(self._grid)

    @property
    def penalty(self) -> float | list[float]:
        """The one penalty, or the several. It also goes by its own name, such as ``alpha``."""
        return self._grid[0] if len(self._grid) == 1 else self.grid

    @abstractmethod
    def candidates(self, past: Any) -> Array:
        """Return the weights at each penalty, as (penalties, signals)."""

    def choose(self, past: Known) -> tuple[Any, Array]:
        """Return today's penalty and its weights."""
        if len(self._grid) == 1:
            return self._grid[0], self.candidates(past)[..., 0, :]
        weights, record = past.replay(self.candidates)
        best = record.ic.round(9).argmax(axis=-1)
        chosen = np.take_along_axis(weights, best[..., None, None], axis=-2)
        return np.take(self._grid, best).tolist(), chosen[..., 0, :]

    def __call__(self, past: Known) -> Array:
        _, w = self.choose(past)
        return w

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name}={self.penalty})"


@many_dates
class Shrunk(Penalised):
    """``(1 - lam) w + lam / K``: move the regression's weights toward equal weights.

    By default ``lam`` is chosen among 0, 0.1, ..., 1.
    """

    lam = Penalised.penalty

    def __init__(self, lam: Penalty = None) -> None:
        super().__init__("lam", [k / 10 for k in range(11)] if lam is None else lam, most=1)

    def candidates(self, past: Known) -> Array:
        lam = np.array(self.grid)[:, None]
        return shrink_to_equal(ols(past)[..., None, :], lam)


@many_dates
class Ridge(Penalised):
    """``w = inv(C + alpha I) rho``, as in ``combine.ridge``.

    By default ``alpha`` is chosen among ten values from 0.001 to 100.
    """

    alpha = Penalised.penalty

    def __init__(self, alpha: Penalty = None) -> None:
        grid = [0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100]
        super().__init__("alpha", grid if alpha is None else alpha)

    def candidates(self, past: Known) -> Array:
        C, rho = past.pooled
        return unit_weights(ridge_path(C, rho, self.grid))


@many_dates
class Lasso(Penalised):
    """``w = argmin w'C w / 2 - w'rho + alpha sum(abs(w))``, as in ``combine.lasso``.

    By default ``alpha`` is chosen among seven values from 0.001 to 0.1.
    """

    alpha = Penalised.penalty

    def __init__(self, alpha: Penalty = None) -> None:
        grid = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1]
        super().__init__("alpha", grid if alpha is None else alpha)

    def candidates(self, past: Known) -> Array:
        C, rho = past.pooled
        return unit_weights(lasso_path(C, rho, self.grid))
