"""The Sharpe ratio, and how much of it a search would have found by luck."""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from firm._base.arrays import finite, number, ratio, whole_number
from firm._base.foreign import as_pandas
from firm._base.labels import along
from firm.overfit.trials import require_returns, varies


def sharpe_ratio(returns: ArrayLike, periods_per_year: float) -> Any:
    """``SR = mean / sd * sqrt(periods_per_year)``, for one series or for each column.

    The sd is the sample's. A series that never varies scores 0.
    """
    r = finite(returns, "returns", "(dates,)", "(dates, trials)")
    if len(r) < 2:
        raise ValueError("a Sharpe ratio needs returns on 2 or more dates")
    trials = pd.DataFrame(as_pandas(returns)).columns
    require_returns(r.reshape(len(r), -1), trials)
    sd = np.where(varies(r), r.std(axis=0, ddof=1), 0.0)
    SR = ratio(r.mean(axis=0), sd) * np.sqrt(_periods(periods_per_year))
    return along(returns, 1, SR) if r.ndim == 2 else SR


def luck_benchmark(n_trials: float, trial_variance: float) -> float:
    """``SR0 = sqrt(V) ((1 - g) q(1 - 1 / N) + g q(1 - 1 / (N e)))``: the best that luck gives.

    This is Bailey and López de Prado's approximation to the expected best of ``N`` Sharpe ratios
    that scatter around 0 with variance ``V``. ``q`` is the normal quantile and ``g`` is Euler's
    constant. It turns negative below about 1.3 trials, where the true value cannot, so it is
    floored at 0.

    >>> round(luck_benchmark(100, 1.0), 2)
    2.53
    """
    N = number(n_trials, "n_trials", least=1)
    V = number(trial_variance, "trial_variance")
    g = np.euler_gamma
    best = -(1 - g) * ndtri(1 / N) - g * ndtri(1 / (N * math.e))  # -q(p) is q(1 - p), unrounded
    return float(np.sqrt(V) * max(best, 0.0))


def deflated_sharpe(
    sharpe: float,
    n_obs: int,
    n_trials: float,
    trial_variance: float,
    skew: float = 0.0,
    kurtosis: float = 3.0,
    *,
    periods_per_year: float,
) -> float:
    """``DSR = Phi((SR - SR0) / se)``: how sure we can be of beating the luck benchmark ``SR0``.

    For one period, ``se**2 = (1 - skew SR + (kurtosis - 1) / 4 SR**2) / (T - 1)``.
    ``sharpe`` is the chosen trial's, and ``trial_variance`` the variance of all the trials' Sharpe
    ratios. Both are annual. ``skew`` and ``kurtosis`` are those of the chosen trial's ``n_obs``
    returns, which must be independent; ``gate`` counts fewer if they are not. A normal has a
    kurtosis of 3.

    >>> round(deflated_sharpe(2.5, 1250, 100, 0.5, skew=-3, kurtosis=10, periods_per_year=250), 4)
    0.9004
    """
    root = np.sqrt(_periods(periods_per_year))
    SR = number(sharpe, "sharpe", least=-np.inf) / root
    SR0 = luck_benchmark(n_trials, trial_variance) / root
    T = whole_number(n_obs, "n_obs", least=2)
    number(skew, "skew", least=-np.inf)
    number(kurtosis, "kurtosis (3 for a normal, so add 3 to an excess kurtosis)", least=1)
    variance = 1 - skew * SR + (kurtosis - 1) / 4 * SR**2
    if variance <= 0:
        raise ValueError(f"no returns have a skew of {skew} with a kurtosis of only {kurtosis}")
    se = np.sqrt(variance / (T - 1))
    return float(ndtr((SR - SR0) / se))


def _periods(periods_per_year: float) -> float:
    if number(periods_per_year, "periods_per_year") == 0:
        raise ValueError("periods_per_year must be above 0, such as 12 for monthly returns")
    return periods_per_year
