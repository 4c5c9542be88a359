"""Eight simulated signal libraries, for a held-out test of blending net of trading costs.

These worlds were written without sight of the rule `net` or of its results, and must never be used
to tune it. Each is a function of a seed. Targets are the next period's simple returns, before
costs, with a deviation of about 0.08 a month. Every IC set here is for one period's return.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator, default_rng
from numpy.typing import ArrayLike
from unseen import Array, _ar1, _returns, _signals

from firm import Panel

MONTHLY, WEEKLY, DAILY = 12, 52, 252


def _market(rng: Generator, X: Array, returns: Array, periods: int = MONTHLY) -> Panel:
    """Add a market factor to returns of monthly size, and scale them to `periods` dates a year."""
    T, N = returns.shape
    market = np.outer(0.03 * rng.standard_normal(T), rng.normal(1, 0.25, N))
    y = np.maximum((0.93 * returns + market) * np.sqrt(MONTHLY / periods) + 0.07 / periods, -0.95)
    return Panel(X, np.where(np.isnan(X).all(axis=2), np.nan, y), 1)


def _factors(rng: Generator, X: Array, risk: ArrayLike) -> Array:
    """Draw unrewarded, fat-tailed factor returns with spells of turmoil; risk is in units of IC."""
    T, _, K = X.shape
    turmoil = np.exp(0.35 * _ar1(rng, (T, 1), 0.9) - 0.35**2)
    shocks = np.sqrt(3 / 5) * rng.standard_t(5, (T, K)) * turmoil * np.asarray(risk)
    return 0.08 * np.einsum("tnk,tk->tn", X, shocks)


def _news(X: Array, phi: ArrayLike) -> Array:
    """Recover the unit-variance innovations of series with autocorrelation phi."""
    keep = np.asarray(phi)
    return np.concatenate([X[:1], (X[1:] - keep * X[:-1]) / np.sqrt(1 - keep**2)])


def _fade(news: Array, phi: ArrayLike) -> Array:
    """Accumulate innovations into unit-variance series with autocorrelation phi."""
    x, keep = news.copy(), np.asarray(phi)
    for t in range(1, len(x)):
        x[t] = keep * x[t - 1] + np.sqrt(1 - keep**2) * x[t]
    return x


def classic_styles(seed: int) -> Panel:
    """Value, quality, momentum, revisions, reversal, seasonality; value and momentum are risky."""
    rng, sizes = default_rng([seed, 1]), [3, 2, 2, 2, 2, 1]
    X, C = _signals(rng, 216, 180, sizes, 0.55, [0.98, 0.96, 0.88, 0.6, 0.1, 0.0])
    ic = np.repeat([0.015, 0.013, 0.025, 0.022, 0.031, 0.014], sizes) * rng.uniform(0.6, 1.4, 12)
    risk = np.repeat([0.05, 0.02, 0.09, 0.02, 0.04, 0.02], sizes)
    return _market(rng, X, _returns(rng, X, C, ic, risk=0.02) + _factors(rng, X, risk))


def interchangeable(seed: int) -> Panel:
    """Ten signals with the same speed, strength, risk and overlap: equal weights are right."""
    rng = default_rng([seed, 2])
    X, C = _signals(rng, 180, 150, [10], 0.2, [0.8])
    return _market(rng, X, _returns(rng, X, C, np.full(10, 0.022)))


def noisy_readings(seed: int) -> Panel:
    """Nine slow traits, six of them read through errors that are fresh on every date."""
    rng = default_rng([seed, 3])
    traits, C = _signals(rng, 192, 180, [3] * 3, 0.3, [0.97, 0.94, 0.9])
    error = rng.permutation(np.append(rng.uniform(0.35, 0.8, 6), np.zeros(3)))  # share of variance
    X = np.sqrt(1 - error) * traits + np.sqrt(error) * rng.standard_normal(traits.shape)
    return _market(rng, X, _returns(rng, traits, C, rng.uniform(0.01, 0.033, 9)))


def stale_news(seed: int) -> Panel:
    """Ten slow signals, of which six pay only for their recent changes, and four for levels."""
    rng = default_rng([seed, 4])
    phi = rng.uniform(0.85, 0.97, 10)
    X, C = _signals(rng, 200, 160, [1] * 10, 0.0, phi)
    brief = rng.permutation(10) < 6
    unpriced = _fade(_news(X, phi), np.where(brief, rng.uniform(0.1, 0.6, 10), phi))
    ic = np.where(brief, rng.uniform(0.02, 0.042, 10), rng.uniform(0.006, 0.018, 10))
    returns = _returns(rng, unpriced, C, ic, risk=0.02) + _factors(rng, X, 0.04)
    return _market(rng, X, returns)


def ageing_library(seed: int) -> Panel:
    """Fourteen signals of drifting quality: three are arbitraged, three useless, two backwards."""
    rng = default_rng([seed, 5])
    speeds = rng.permutation([0.0, 0.3, 0.55, 0.75, 0.88, 0.95, 0.98])
    X, C = _signals(rng, 240, 140, [2] * 7, 0.35, speeds)
    ic = rng.uniform(0.018, 0.038, 14) + 0.012 * _ar1(rng, (240, 14), 0.98)
    fading, useless, backwards, _ = np.split(rng.permutation(14), [3, 6, 8])
    ic[:, fading] *= 1.5 * 0.5 ** (np.arange(240)[:, None] / rng.uniform(40, 100, 3))
    ic[:, useless] = 0
    ic[:, backwards] *= -0.6
    return _market(rng, X, _returns(rng, X, C, ic))


def small_caps(seed: int) -> Panel:
    """Names list and delist; tails are fat, coverage patchy, and the edge is in volatile names."""
    rng, sizes, T, N = default_rng([seed, 6]), [3, 2, 2, 2], 180, 280
    X, C = _signals(rng, T, N, sizes, 0.4, [0.97, 0.9, 0.65, 0.15])
    volatility = np.exp(0.35 * _ar1(rng, (T, N), 0.98) + 0.25 * _ar1(rng, (T, 1), 0.9) - 0.185)
    ic = np.repeat([0.024, 0.026, 0.022, 0.028], sizes) * rng.uniform(0.3, 1.7, 9)
    returns = volatility * _returns(rng, X, C, ic, risk=0.05, df=4)
    t, first = np.arange(T)[:, None], rng.integers(-110, T - 12, N)
    last = np.maximum(first, 0) + rng.integers(24, 170, N)
    returns -= 0.3 * ((t == last) & (rng.random(N) < 0.3))  # some leave in distress
    absent = ((t < first) | (t > last))[:, :, None]
    young = (t < first + 12)[:, :, None] & np.repeat([False, True, False, False], sizes)
    uncovered = rng.random((N, 9)) < np.repeat([0.05, 0.0, 0.3, 0.0], sizes)
    return _market(rng, np.where(absent | young | uncovered, np.nan, np.sinh(0.7 * X)), returns)


def weekly_desk(seed: int) -> Panel:
    """Weekly: eight signals from flows to value; two are refreshed quarterly, one is useless."""
    rng, T, N = default_rng([seed, 7]), 728, 80
    traits, C = _signals(rng, T, N, [2, 2, 1, 1, 2], 0.35, [0.2, 0.7, 0.85, 0.93, 0.97])
    ic = np.array([0.021, 0.016, 0.014, 0.01, 0.0, 0.011, 0.01, 0.008]) * rng.uniform(0.6, 1.4, 8)
    risk = [0.02, 0.02, 0.02, 0.02, 0.05, 0.09, 0.04, 0.04]
    returns = _returns(rng, traits, C, ic, risk=0.02, df=6) + _factors(rng, traits, risk)
    t, X = np.arange(T)[:, None], traits.copy()
    reported = np.maximum(t - (t + rng.integers(0, 13, N)) % 13, 0)
    X[:, :, 6:] = traits[reported, np.arange(N), 6:]
    return _market(rng, X, returns, WEEKLY)


def daily_desk(seed: int) -> Panel:
    """Daily: reversal of the names' own returns, drift after rare events, and six other signals."""
    rng, T, N = default_rng([seed, 8]), 800, 80
    X, _ = _signals(rng, T, N, [1, 1, 2, 2, 2], 0.3, [0.0, 0.0, 0.5, 0.9, 0.98])
    events = rng.standard_normal((T, N)) * (rng.random((T, N)) < 1 / 21) * np.sqrt(21)
    X[:, :, 1] = _fade(events, 0.92)
    ic = np.array([0.0, 0.006, 0.007, 0.005, 0.004, 0.0, 0.003, 0.003]) * rng.uniform(0.6, 1.4, 8)
    returns = _returns(rng, X[:, :, 1:], np.eye(7), ic[1:], risk=0.035, df=4)
    returns *= np.exp(0.25 * _ar1(rng, (T, 1), 0.97) - 0.0625)
    for t in range(1, T):
        X[t, :, 0] = (returns[t - 1].mean() - returns[t - 1]) / returns[t - 1].std()
        returns[t] += 0.08 * 0.01 * X[t, :, 0]
    return _market(rng, X, returns, DAILY)


_CALENDARS = {
    classic_styles: MONTHLY,
    interchangeable: MONTHLY,
    noisy_readings: MONTHLY,
    stale_news: MONTHLY,
    ageing_library: MONTHLY,
    small_caps: MONTHLY,
    weekly_desk: WEEKLY,
    daily_desk: DAILY,
}
WORLDS: dict[str, Callable[[int], Panel]] = {
    world.__name__.replace("_", " "): world for world in _CALENDARS
}
PERIODS: dict[str, int] = dict(zip(WORLDS, _CALENDARS.values(), strict=True))
MIN_HISTORY: dict[str, int] = {
    name: 60 if periods == MONTHLY else 2 * periods for name, periods in PERIODS.items()
}
