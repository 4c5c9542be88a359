"""Monthly stock returns that nothing predicts."""

from dataclasses import dataclass

import numpy as np

from firm._base.arrays import Array, Positions, whole_number

NAMES, MONTHS, INDUSTRIES = 704, 119, 10
TRANSIENTS = 296 / NAMES  # for each name listed throughout; the default market has 1,000 in all
TAIL = 5  # degrees of freedom of every shock


@dataclass(frozen=True, eq=False)
class Market:
    """Simulated returns. The names listed throughout come first."""

    returns: Array  #: (months, names), NaN while a name is not listed
    index: Array  #: (months,) the market factor's return
    beta: Array  #: (names,) exposure to the market factor
    industry: Positions  #: (names,) from 0 to 9
    volatility: Array  #: (names,) monthly sd of a name's own shock

    @property
    def listed_throughout(self) -> Positions:
        """The positions of the names that have a return in every month."""
        return np.flatnonzero(np.isfinite(self.returns).all(axis=0))

    @property
    def adjusted(self) -> Array:
        """Returns less beta times the market's."""
        return self.returns - np.outer(self.index, self.beta)


def market(seed: int = 0, *, names: int = NAMES, months: int = MONTHS) -> Market:
    """Simulate ``return = beta x market + industry + own shock``, with fat tails in all three.

    ``names`` are listed throughout. About 40% as many again list late, delist early, or both.
    Listings have nothing to do with returns, so the survivors carry no bias, as real ones would.
    """
    rng = np.random.default_rng([whole_number(seed, "seed", least=0), 0])
    whole_number(months, "months", least=3)
    transients = round(whole_number(names, "names", least=3) * TRANSIENTS)
    total = names + transients

    def shocks(*shape: int) -> Array:
        return rng.standard_t(TAIL, shape) * np.sqrt(1 - 2 / TAIL)

    beta, industry = rng.normal(1.0, 0.3, total), rng.integers(INDUSTRIES, size=total)
    volatility = rng.lognormal(np.log(0.07), 0.35, total)
    index = 0.007 + 0.045 * shocks(months)
    returns = np.outer(index, beta) + 0.03 * shocks(months, INDUSTRIES)[:, industry]
    returns = np.maximum(returns + volatility * shocks(months, total), -0.95)  # limited liability

    life = rng.integers(1, months, transients)
    first = rng.integers(1 - life, months)
    age = np.arange(months)[:, None] - first
    returns[:, names:][(age < 0) | (age >= life)] = np.nan
    return Market(returns, index, beta, industry, volatility)
