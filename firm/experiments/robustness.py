"""Every kind of world against every kind of rule, walking forward."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from firm import synthmkt
from firm.evaluation.walkforward import compare
from firm.experiments.draws import repeat

WORLDS: dict[str, Callable[..., synthmkt.World]] = {
    "stable": synthmkt.stable,
    "drifting, 24 months": synthmkt.drifting,
    "drifting, 6 months": partial(synthmkt.drifting, half_life=6),
    "identical signals": partial(synthmkt.drifting, sd=0),
    "three negative": partial(synthmkt.stable, flipped=[1, 6, 11]),
}
# Names, months before judging starts, and window.
HISTORIES = {"704 names, 59 growing": (704, 59, None), "100 names, 12 growing": (100, 12, None)}
ROLLING = {"100 names, 12 rolling": (100, 12, 12)}
CHALLENGERS = ["bayes", "adaptive"]
RULES = ["ic", "ols", "shrunk", "ridge", *CHALLENGERS]


def contest(seed: int = 0, draws: int = 1, rolling: bool = False) -> pd.DataFrame:
    """Return the mean IC of six classical rules and two new ones, by seed, world and history.

    Unlike the other experiments, this refits every month. ``rolling`` adds five settings in which
    every rule sees only the latest twelve months.
    """
    return pd.DataFrame(repeat(partial(_one_draw, rolling=rolling), draws, seed))


def shortfall(ic: pd.DataFrame) -> pd.DataFrame:
    """Return how far each rule's IC lies below that of the best classical rule in its row."""
    return ic.rsub(ic.drop(columns=CHALLENGERS).max(axis=1), axis=0)


def _one_draw(seed: int, rolling: bool) -> pd.DataFrame:
    rows = {}
    for history, (names, months, window) in (HISTORIES | ROLLING if rolling else HISTORIES).items():
        for world, make in WORLDS.items():
            panel = make(seed, names=names).panel
            ic = compare(panel, RULES, months, window).ic
            ic.insert(2, "ic rolling", compare(panel, ["ic"], months, window=12).ic["ic"])
            rows[world, history] = ic.mean()
    return pd.DataFrame(rows).T.rename_axis(index=["world", "history"], columns=None)
