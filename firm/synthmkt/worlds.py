"""Plant weak signals on the market, and keep the truth about them apart from the panel."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from firm._base.arrays import Array, Positions, finite, number, read_only, whole_number
from firm.combine import zscore
from firm.combine.weights import unit_weights
from firm.panel import Panel
from firm.synthmkt.returns import MONTHS, NAMES, Market, market


@dataclass(frozen=True, eq=False, repr=False)
class World:
    """A panel, and the truth that no rule gets to see."""

    panel: Panel  #: the signals and the target
    oracle: Array  #: (dates, signals) each date's best linear weights, with absolute sum 1
    true_ic: Array  #: (dates, signals) the IC that endlessly many names would show
    correlation: Array  #: (signals, signals) the signals' true correlations
    information: Array  #: (dates, themes) how strongly each theme moves the target
    theme: Positions  #: (signals,) the theme that each signal measures
    market: Market  #: the returns underneath; the panel's names are its first

    def __repr__(self) -> str:
        return f"World({self.panel!r}, {self.information.shape[1]} themes)"


def stable(
    seed: int = 0,
    *,
    information: Sequence[float] = (0.10, 0.08, 0.06, 0.04, 0.03, 0, 0, 0),
    own_noise: Sequence[float] = (1, 1.75, 2.5, 3.25, 4),
    months: int = MONTHS,
    **settings: Any,
) -> World:
    """Return the world where signals differ in quality, and stay as they are.

    There is a theme for each entry of ``information``, and in each theme a signal for each entry of
    ``own_noise``. Other settings, such as ``names``, go to ``plant``.
    """
    path = np.tile(
        finite(information, "information", "(themes,)"), (whole_number(months, "months", 3), 1)
    )
    return plant(seed, path, own_noise, **settings)


def drifting(
    seed: int = 0,
    half_life: float = 24,
    *,
    mean: float = 0.04,
    sd: float = 0.035,
    themes: int = 8,
    own_noise: Sequence[float] = (2.3,) * 5,
    months: int = MONTHS,
    **settings: Any,
) -> World:
    """Return the world where signals are alike in the long run, but take turns at being good.

    Each theme's information is a stationary AR(1) with the given ``mean``, ``sd`` and
    ``half_life`` in months. Other settings, such as ``names``, go to ``plant``.
    """
    if number(half_life, "half_life") == 0:
        raise ValueError("half_life must be above 0")
    rng = np.random.default_rng([whole_number(seed, "seed", least=0), 1])
    shocks = rng.standard_normal(
        (whole_number(months, "months", 3), whole_number(themes, "themes", 1))
    )
    path = mean + number(sd, "sd") * persist(shocks, 0.5 ** (1 / half_life))
    return plant(seed, path, own_noise, **settings)


def switching(
    seed: int = 0,
    duration: float = 12,
    *,
    information: Sequence[Sequence[float]] = ((0.08,) * 4 + (0,) * 4, (0,) * 4 + (0.08,) * 4),
    own_noise: Sequence[float] = (2.3,) * 5,
    months: int = MONTHS,
    **settings: Any,
) -> World:
    """Return the world that jumps between regimes, which last ``duration`` months on average.

    ``information`` has a row for each regime, and they come round in turn. Other settings, such as
    ``names``, go to ``plant``.
    """
    rows = finite(information, "information", "(regimes, themes)")
    rng = np.random.default_rng([whole_number(seed, "seed", least=0), 4])
    jumps = rng.random(whole_number(months, "months", 3)) < 1 / number(
        duration, "duration", least=1
    )
    regime = (rng.integers(len(rows)) + jumps.cumsum()) % len(rows)
    return plant(seed, rows[regime], own_noise, **settings)


def tradable(
    seed: int = 0,
    *,
    information: Sequence[float] = (0.05, 0.04, 0.03, 0.03),
    persistence: float | Sequence[float] = (0.1, 0.6, 0.9, 0.98),
    factor_risk: float | Sequence[float] = 0.0,
    own_noise: Sequence[float] = (1, 1, 1),
    names: int = 200,
    months: int = 180,
    **settings: Any,
) -> World:
    """Return the world whose themes have their own speeds and risks, and whose target is money.

    A name's monthly return has an sd of about 8%. The settings are those of ``stable`` and
    ``plant``.
    """
    settings |= {"persistence": persistence, "factor_risk": factor_risk, "names": names}
    settings.setdefault("volatility", 0.08)
    return stable(seed, information=information, own_noise=own_noise, months=months, **settings)


def plant(
    seed: int,
    information: ArrayLike,
    own_noise: Sequence[float],
    *,
    names: int = NAMES,
    shared_noise: float = 0.9,
    persistence: float | Sequence[float] = 0.8,
    factor_risk: float | Sequence[float] = 0.0,
    volatility: float = 1.0,
    flipped: Sequence[int] = (),
    transients: bool = False,
) -> World:
    """Return a world whose themes carry the given ``information``, as (months, themes).

    ::

        payoff = information + factor_risk x (a shock for each theme and month)
        target = volatility x (standardised market-adjusted return + sum of payoff x theme)
        signal = theme + shared_noise x (the theme's noise) + own_noise x (its own noise)

    Themes and noises have variance 1 and month-to-month correlation ``persistence``. That and
    ``factor_risk`` may be given for each theme. With a ``volatility`` such as 0.08, the target is a
    return that can be traded. The signals at the positions ``flipped`` get the wrong sign. The
    panel holds ``names`` that are listed throughout; up to 704, a smaller universe is the start of
    the larger one. With ``transients`` it also holds those that list and delist.
    """
    information = finite(information, "information", "(months, themes)")
    own = finite(own_noise, "own_noise", "(signals in a theme,)")
    months, themes = information.shape
    theme = np.repeat(np.arange(themes), len(own))
    if not np.isin(flipped, range(len(theme))).all():
        raise ValueError(f"flipped must hold signal positions from 0 to {len(theme) - 1}")
    sign = np.where(np.isin(range(len(theme)), flipped), -1.0, 1.0)

    # Every signal is a fixed mix of independent sources: themes, shared noises and own noises.
    member = np.eye(themes)[:, theme]
    shared = number(shared_noise, "shared_noise") * member
    loadings = sign * np.vstack([member, shared, np.diag(np.tile(own, themes))])

    whole_number(names, "names", least=3)
    stocks = market(seed, names=names if transients else max(names, NAMES), months=months)
    if transients:
        returns = zscore(stocks.adjusted)
    else:
        returns = zscore(stocks.adjusted[:, stocks.listed_throughout])[:, :names]

    keep = _by_theme(persistence, "persistence", themes, most=1)
    sources = _sources(seed, months, returns.shape[1], np.concatenate([keep, keep, keep[theme]]))
    risk = _by_theme(factor_risk, "factor_risk", themes)
    payoff = information + risk * np.random.default_rng([seed, 5]).standard_normal((months, themes))
    X, y = sources @ loadings, returns + np.vecdot(sources[:, :, :themes], payoff[:, None])
    y *= number(volatility, "volatility")
    X[np.isnan(y)] = np.nan

    covariance = loadings.T @ loadings
    sd = np.sqrt(np.diag(covariance))
    C = covariance / np.outer(sd, sd)
    target_sd = np.sqrt(1 + (information**2 + risk**2).sum(axis=1))
    rho = information @ loadings[:themes] / np.outer(target_sd, sd)
    labels = [f"{_theme_name(j)}{k + 1}" for j in range(themes) for k in range(len(own))]
    panel = Panel(read_only(X), y, signals=labels)
    return World(panel, unit_weights(rho @ np.linalg.pinv(C)), rho, C, information, theme, stocks)


def held_for(panel: Panel, horizon: int) -> Panel:
    """Return a world's panel with overlapping targets, each summed over ``horizon`` months."""
    h = whole_number(horizon, "horizon", least=1)
    unknown = np.full((h - 1, panel.y.shape[1]), np.nan)
    y = sliding_window_view(np.vstack([panel.y, unknown]), h, axis=0).sum(axis=2)
    return Panel(panel.X, y, h, signals=panel.signals)


def _by_theme(given: Any, what: str, themes: int, most: float = np.inf) -> Array:
    values = [number(value, what, most) for value in np.ravel(given).tolist()]
    if len(values) not in (1, themes):
        raise ValueError(f"{what} must be one number, or one for each of the {themes} themes")
    return np.resize(values, themes)


def _sources(seed: int, months: int, names: int, persistence: Array) -> Array:
    """Return independent series with mean 0 and variance 1, as (months, names, sources)."""
    # Only the shocks' variance matters, and uniform ones are several times quicker to draw than
    # normal ones. They are drawn name by name, so asking for fewer names changes none of the rest.
    shocks = np.random.default_rng([seed, 2]).random((names, months, len(persistence)))
    shocks -= 0.5
    shocks *= np.sqrt(12)
    return persist(shocks.swapaxes(0, 1), persistence)


def persist(shocks: Array, phi: float | Array) -> Array:
    """Turn independent shocks into an AR(1) of the same variance along the first axis, in place."""
    new = np.sqrt(1 - phi**2)
    for t in range(1, len(shocks)):
        shocks[t] = phi * shocks[t - 1] + new * shocks[t]
    return shocks


def _theme_name(j: int) -> str:
    return ascii_uppercase[j % 26] * (j // 26 + 1)
