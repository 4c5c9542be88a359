"""The adaptive rule: Bayesian model averaging over beliefs about the true weights.

``readings`` turns the past into noisy readings of those weights. ``dense`` explains them as equal
weights plus deviations that may fade, and ``sparse`` as a few good signals among useless ones.
Each hypothesis gives weights, and they are averaged by how well it explains the readings.
"""

from collections.abc import Iterable
from itertools import groupby

import numpy as np
import pandas as pd
from scipy.special import softmax

from firm._base.arrays import Array
from firm._base.blocks import in_blocks
from firm.combine.weights import equal, unit_weights
from firm.rules.learning import dense, sparse
from firm.rules.learning.patterns import SHAPES
from firm.rules.learning.readings import Readings, read
from firm.rules.past import Past
from firm.rules.pasts import Known, many_dates

# The chances before any data. Equal weights have so many that a short history cannot move far.
ALIKE, DIFFERENT, FEW = 0.38, 0.38, 0.24
PRIOR = np.concatenate([dense.prior(ALIKE, DIFFERENT), sparse.prior(FEW)])
ROOMIER = 4  # blocks this much larger than usual keep the threads busy


@many_dates
def adaptive(past: Known) -> Array:
    """``w = sum(chance x weights)``: leave equal weights as far as the past shows to be worthwhile.

    The sum is over hypotheses about how much the signals differ, how fast that changes, and whether
    only a few of them matter. ``beliefs`` shows their chances. The rule has no settings, and reads
    the latest 2,520 dates.
    """
    if isinstance(past, Past):
        return _posterior([past])[1][0]
    return _posterior(past)[1]


def beliefs(past: Past) -> pd.Series:
    """Return the posterior probability that ``adaptive`` gives to each of its hypotheses.

    ``size`` is how large an IC the differences between signals add up to, and 0 is equal weights.
    A ``fading share`` of their variance fades, with a ``half-life``. With a ``tilt`` above 1, they
    lie mostly in what many signals share. Only about ``useful`` signals have any weight, or all do
    if that is infinite.
    """
    names = ["fading share", "half-life", "size", "tilt", "useful"]
    index = pd.MultiIndex.from_tuples(dense.HYPOTHESES + sparse.HYPOTHESES, names=names)
    chances, _ = _posterior([past])
    return pd.Series(chances[0], index)


def _posterior(pasts: Iterable[Past]) -> tuple[Array, Array]:
    """Return each date's chances and weights. Dates whose readings have one shape go together."""
    found, dates = [], [(read(past), past.n_signals) for past in pasts]
    for shape, alike in groupby(dates, lambda date: date[0] and date[0].seen.shape):
        if shape is None:
            found += [(PRIOR[None], equal(K)[None]) for _, K in alike]
        else:
            stacked = [np.array(part) for part in zip(*(each for each, _ in alike), strict=True)]
            width = np.prod(shape) * len(dense.HYPOTHESES) // len(SHAPES) // ROOMIER
            found.append(in_blocks(_by_bayes_rule, *stacked, width=width))
    chances, weights = map(np.vstack, zip(*found, strict=True))
    return chances, weights


def _by_bayes_rule(*parts: Array) -> tuple[Array, Array]:
    readings = Readings(*parts)
    evidence, weights = zip(dense.explain(readings), sparse.explain(readings), strict=True)
    chances = softmax(np.log(PRIOR) + np.hstack(evidence), axis=1)
    return chances, unit_weights(np.vecmat(chances, np.hstack(weights)))
