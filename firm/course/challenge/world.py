"""Draw a world of its own kind, with some traps in it.

    return = market + 8% x (noise + sum over themes of (IC + risk x shock) x the theme's best blend)

That blend is made of the values on show on that very date. Nothing else in the files, earlier or
later, says anything about the return.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

from firm._base.arrays import Array
from firm.combine.weights import unit_variance
from firm.course.challenge.traps import TRAPS
from firm.crosssection.standardise import neutral_zscore
from firm.synthmkt.worlds import persist

VOLATILITY = 0.08
LETTERS = list("BCDFGHJKLMNPQRSTVWXZ")  # with no vowel, no name can be read as TRUE, NA or a month


class Level(NamedTuple):
    names: int
    history: int  # months
    future: int
    most_themes: int
    traps: int
    leak: float  # its IC
    disguised: bool  # copies are not exact, and zeros stand for a late starter's gaps


LEVELS = {
    "easy": Level(300, 180, 120, most_themes=5, traps=3, leak=0.35, disguised=False),
    "hard": Level(250, 144, 120, most_themes=8, traps=4, leak=0.2, disguised=True),
}


@dataclass
class Theme:
    """A family of signals, which are all one idea with noise of their own."""

    ic: Array  # (dates,) of their best blend
    keep: float  # their correlation from one month to the next
    risk: float  # the sd of the theme's payoff around its IC
    noise: Array  # (signals,) the sd of each one's own noise, where the idea's is 1
    trap: str = ""


@dataclass
class World:
    """All of the dates. The signals are in the order of their themes, with any copies last."""

    level: Level
    cost: float  # for each dollar traded
    themes: list[Theme]
    theme: np.ndarray  # (signals,) which each belongs to
    values: Array  # (dates, names, signals) with variance 1, no gaps and no faults but the sign
    sound: np.ndarray  # the same shape: is the true value on show?
    blends: Array  # (themes, signals) each theme's best blend, of variance 1
    traps: dict[str, list[int]] = field(default_factory=dict)  # the signals of each
    returns: Array = field(init=False)
    files: pd.DataFrame = field(init=False)  # the signals as handed out
    labels: list[str] = field(init=False)  # of the signals, and then of the copies


def draw(seed: int, level: Level) -> World:
    # Separate streams, so that what is published says nothing of the one that draws the returns.
    kind, signals, faults, luck, looks = np.random.default_rng(seed).spawn(5)
    traps = kind.choice(list(TRAPS), level.traps, replace=False).tolist()
    cost = kind.integers(25 if "too fast" in traps else 5, 41) / 1e4
    themes = _ordinary_themes(kind, level) + _trap_themes(kind, level, traps, cost)
    world = _with_signals(signals, level, cost, themes)
    _plant(faults, world, traps)
    world.returns = _returns(luck, world)
    _publish(looks, world)
    return world


def _ordinary_themes(rng: Generator, level: Level) -> list[Theme]:
    count, months = rng.integers(3, level.most_themes + 1), level.history + level.future
    unequal, drift, risk = rng.uniform(0, 1.5), rng.choice([0, 0.015]), rng.choice([0, 0.06, 0.12])
    share = np.exp(unequal * rng.standard_normal(count))
    mean_ic = rng.uniform(0.045, 0.065) * share / np.linalg.norm(share)
    swings = drift * persist(rng.standard_normal((months, count)), 0.5 ** (1 / 60))
    half_life = rng.choice([3, 6, 12]) * np.exp(rng.uniform(-1.2, 1.2, count))
    return [
        Theme(
            mean_ic[j] + swings[:, j],
            0.5 ** (1 / half_life[j]),
            risk * rng.uniform(),
            np.sort(rng.uniform(0.5, 1.6, rng.integers(2, 5))),
        )
        for j in np.argsort(-mean_ic)
    ]


def _trap_themes(rng: Generator, level: Level, traps: list[str], cost: float) -> list[Theme]:
    month = np.arange(level.history + level.future)
    always, alive = np.ones(len(month)), month < level.history * rng.uniform(0.4, 0.6)
    # A book of z-scores earns IC x volatility x sqrt(pi / 2), and a fresh one trades sqrt(2).
    break_even = cost * np.sqrt(2) / (VOLATILITY * np.sqrt(np.pi / 2))
    one, two = np.zeros(1), np.full(2, 0.6)
    possible = [
        Theme(0 * always, rng.uniform(0.4, 0.6), 0, one, "leak"),
        Theme(0.04 * always, rng.uniform(0.85, 0.95), 0, one, "late starter"),
        Theme(np.where(alive, 0.07, 0.0), rng.uniform(0.8, 0.95), 0, two, "dead"),
        Theme(0.85 * break_even * always, 0, 0, two, "too fast"),
        Theme(0.04 * always, rng.uniform(0.85, 0.95), 0.25, two, "factor bet"),
        Theme(0 * always, rng.uniform(0.6, 0.9), 0, np.ones(6), "filler"),
    ]
    return [theme for theme in possible if theme.trap in traps]


def _with_signals(rng: Generator, level: Level, cost: float, themes: list[Theme]) -> World:
    theme = np.repeat(np.arange(len(themes)), [len(t.noise) for t in themes])
    noise, keep = np.concatenate([t.noise for t in themes]), np.array([t.keep for t in themes])
    shape = level.history + level.future, level.names
    ideas = persist(rng.standard_normal((*shape, len(themes))), keep)
    own = persist(rng.standard_normal((*shape, len(theme))), keep[theme])
    loading = 1 / np.sqrt(1 + noise**2)
    values = loading * (ideas[:, :, theme] + noise * own)
    sound = rng.random(values.shape) >= rng.choice([0, 0, 0.02, 0.05], len(theme))

    members = np.eye(len(themes))[:, theme] * loading
    C = members.T @ members + np.diag(1 - loading**2)
    blends = unit_variance(np.linalg.solve(C, members.T).T, C)
    return World(level, cost, themes, theme, values, sound, blends)


def _plant(rng: Generator, world: World, traps: list[str]) -> None:
    def members(j: int) -> list[int]:
        return np.flatnonzero(world.theme == j).tolist()

    world.traps = {theme.trap: members(j) for j, theme in enumerate(world.themes) if theme.trap}
    ordinary = len(world.themes) - len(world.traps)  # these come first, from the best down
    flipped, wild = (members(j)[0] for j in rng.permutation(2))
    picked = {"wrong sign": flipped, "wild values": wild, "duplicate": members(ordinary - 1)[-1]}
    world.traps |= {trap: [k] for trap, k in picked.items() if trap in traps}
    if "wrong sign" in traps:
        world.values[:, :, flipped] *= -1
        world.blends[:, flipped] *= -1
    if "wild values" in traps:
        world.sound[:, :, wild] = rng.random(world.sound.shape[:2]) > 0.01
    for k in world.traps.get("late starter", []):
        world.sound[: int(world.level.history * rng.uniform(0.65, 0.8)), :, k] = False


def _returns(rng: Generator, world: World) -> Array:
    T, N, _ = world.values.shape
    Z, _ = neutral_zscore(np.where(world.sound, world.values, np.nan))
    ic, risk = np.array([t.ic for t in world.themes]).T, np.array([t.risk for t in world.themes])
    payoff = ic + risk * rng.standard_normal(ic.shape)
    noise = rng.standard_t(6, (T, N)) * np.sqrt(4 / 6)
    market = rng.normal(0.007, 0.04, (T, 1))
    own = noise + np.vecdot(Z, (payoff @ world.blends)[:, None])
    return (market + VOLATILITY * own).clip(min=-0.95).round(5)


def _publish(rng: Generator, world: World) -> None:
    """Add the faults, give each signal its own units, and shuffle them under plain labels."""
    level, traps = world.level, world.traps
    X = np.where(world.sound, world.values, np.nan)
    T, N, K = X.shape
    for k in traps.get("leak", []):
        known = neutral_zscore(world.returns[: level.history, :, None])[0][:, :, 0]
        X[: level.history, :, k] *= np.sqrt(1 - level.leak**2)
        X[: level.history, :, k] += level.leak * known
    for k in traps.get("wild values", []):
        wild = rng.choice([-1, 1], (T, N)) * rng.uniform(50, 500, (T, N))
        X[:, :, k] = np.where(world.sound[:, :, k], X[:, :, k], wild)
    for k in traps.get("duplicate", [])[:1]:
        blur = persist(rng.standard_normal((T, N, 4)), world.themes[world.theme[k]].keep)
        X = np.dstack([X, X[:, :, [k]] + 0.1 * level.disguised * blur])
        traps["duplicate"] += range(K, K + 4)
    X += rng.choice([0, 0, 2, 5], X.shape[2])
    X *= 10 ** rng.uniform(-2, 1.5, X.shape[2])
    for k in traps.get("late starter", []):
        X[~world.sound[:, :, k].any(axis=1), :, k] = 0 if level.disguised else np.nan

    world.labels = [f"s{k + 1:02}" for k in rng.permutation(X.shape[2])]
    codes = rng.choice(len(LETTERS) ** 4, N, replace=False)
    letters = np.array(LETTERS)[np.transpose(np.unravel_index(codes, [len(LETTERS)] * 4))]
    names = sorted("".join(name) for name in letters)
    dates = pd.date_range(end="2026-12-31", periods=T, freq="ME").strftime("%Y-%m-%d")
    rows = pd.MultiIndex.from_product([dates, names], names=["date", "name"])
    decimals = 3 - np.floor(np.log10(np.nanmedian(np.abs(X[-1]), axis=0))).astype(int)
    files = pd.DataFrame(X.reshape(T * N, -1), rows, world.labels)
    world.files = files.round(dict(zip(world.labels, decimals, strict=True))).sort_index(axis=1)
