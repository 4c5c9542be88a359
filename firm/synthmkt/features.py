"""A market for machine learning: features in six domains, with effects of many shapes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from firm._base.arrays import Array, number, whole_number
from firm.combine import zscore
from firm.synthmkt.returns import market
from firm.synthmkt.worlds import persist

if TYPE_CHECKING:
    import pandas as pd

DOMAINS = ["momentum", "volatility", "volume", "reversion", "microstructure", "fundamental"]
FEATURES, LAGS = 4, 12  # in each domain; in a sequence of returns
PERSISTENCE, OVERLAP = 0.9, 0.3  # a feature's correlation with last month's, and within its domain
MONTHLY_SD, BIG_MOVE = 0.08, 1.0
EFFECTS = [*DOMAINS, "interaction", "sequence"]


@dataclass(frozen=True, eq=False, repr=False)
class FeatureWorld:
    """Frames with a row for each date and name, and the truth that no model gets to see."""

    X: "pd.DataFrame"  #: the features, and the last twelve targets as ``lag_12`` to ``lag_1``
    y: "pd.Series"  #: next month's market-adjusted return, in units of its usual sd
    effects: "pd.DataFrame"  #: the truth: what each effect adds to the expected target
    columns: dict[str, list[str]]  #: the columns of each domain, and of the ``"sequence"``

    @property
    def returns(self) -> "pd.DataFrame":
        """The target as a return, dates x names."""
        return MONTHLY_SD * self.y.unstack()

    def __repr__(self) -> str:
        return "FeatureWorld({} dates, {} names)".format(*self.returns.shape)


def featured(
    seed: int = 0, sizes: float | Mapping[str, float] = 0.05, *, names: int = 200, months: int = 120
) -> FeatureWorld:
    """Return a world whose expected return is a sum of eight effects, each of sd ``sizes``.

    A mapping gives each effect its own size, and 0 to those that it leaves out. Each domain has
    four normal features. With ``a`` and ``b`` its first two (the rest are decoys), the shapes are:

    ==============  =====================================================
    momentum        ``tanh(a + b)``, which levels off
    volatility      ``-|a|``, a peak that no straight line can see
    volume          a step up where ``a > 0.5``
    reversion       ``-a``, only beyond one sd
    microstructure  a step up where both ``a`` and ``b`` are positive
    fundamental     ``a + b / 2``, a straight line
    interaction     reversion's ``b`` times volume's ``b``
    sequence        the sign of the latest big move in the past year
    ==============  =====================================================

    The domains' names are only labels. The features are drawn at random, not computed from prices.
    """
    size = dict.fromkeys(EFFECTS, 0.0) | (
        dict(sizes) if isinstance(sizes, Mapping) else dict.fromkeys(EFFECTS, sizes)
    )
    unknown = size.keys() - set(EFFECTS)
    if unknown:
        raise ValueError(f"there is no effect {min(unknown)!r}; choose from {', '.join(EFFECTS)}")
    scale = np.array([number(size[effect], f"the size of {effect}") for effect in EFFECTS])
    stocks = market(seed, names=names, months=whole_number(months, "months", 1) + LAGS)
    y = zscore(stocks.adjusted[:, :names])

    rng = np.random.default_rng([seed, 3])
    draws = persist(rng.standard_normal((months, names, len(DOMAINS), FEATURES + 1)), PERSISTENCE)
    features = np.sqrt(OVERLAP) * draws[..., :1] + np.sqrt(1 - OVERLAP) * draws[..., 1:]
    effects, lags = np.zeros((months, names, len(EFFECTS))), np.empty((months, names, LAGS))
    effects[..., :-1] = scale[:-1] * _shapes(features)
    for t in range(months):  # each month's return enters the next month's sequence
        lags[t] = y[t : t + LAGS].T
        effects[t, :, -1] = scale[-1] * _latest_big_move(lags[t])
        y[t + LAGS] += effects[t].sum(axis=1)

    columns = {domain: [f"{domain}_{k + 1}" for k in range(FEATURES)] for domain in DOMAINS}
    columns["sequence"] = [f"lag_{k}" for k in range(LAGS, 0, -1)]
    import pandas as pd  # only here, so that the other worlds can be planted in a web page

    index = pd.MultiIndex.from_product([range(months), range(names)], names=["date", "name"])
    X = np.hstack([features.reshape(len(index), -1), lags.reshape(len(index), -1)])
    return FeatureWorld(
        pd.DataFrame(X, index, [column for group in columns.values() for column in group]),
        pd.Series(y[LAGS:].ravel(), index, name="target"),
        pd.DataFrame(effects.reshape(len(index), -1), index, EFFECTS),
        columns,
    )


def _shapes(features: Array) -> Array:
    """Return the effects that depend on features, with mean 0 and variance 1 on each date."""
    a, b = (dict(zip(DOMAINS, np.moveaxis(features[..., k], -1, 0), strict=True)) for k in (0, 1))
    shapes = [
        np.tanh(a["momentum"] + b["momentum"]),
        -np.abs(a["volatility"]),
        a["volume"] > 0.5,
        -a["reversion"] * (np.abs(a["reversion"]) > 1),
        (a["microstructure"] > 0) & (b["microstructure"] > 0),
        a["fundamental"] + b["fundamental"] / 2,
        b["reversion"] * b["volume"],
    ]
    return zscore(np.stack(shapes, axis=-1))


def _latest_big_move(lags: Array) -> Array:
    big = np.sign(lags) * (np.abs(lags) > BIG_MOVE)
    return big[np.arange(len(big)), -1 - np.abs(big)[:, ::-1].argmax(axis=1)]
