"""What each experiment measures on one world."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from firm import rules
from firm._base.arrays import Array, CannotFit, Positions, whole_number
from firm.combine.orthogonal import sequential_map, symmetric_map
from firm.evaluation.research import ceiling, independent_signals
from firm.moments import blend_ics
from firm.panel import Panel
from firm.rules.history import History
from firm.synthmkt import World

SMALL, WINDOWS = 100, (6, 12, 24, 48)


def seven_blends(world: World) -> pd.DataFrame:
    moments, split = world.panel.moments, _split(world)
    past = History(world.panel).at(split)
    blends: dict[str, rules.Rule] = {
        "equal": rules.equal,
        "ic": rules.ic,
        "max_icir unshrunk": rules.MaxICIR(shrink=0),
        "max_icir diagonal": rules.MaxICIR(shrink=1),
        "ols": rules.ols,
        "lasso": rules.Lasso(moments.n[:split].sum() ** -0.5),
        "oracle": lambda _: world.oracle,
    }
    table = pd.DataFrame(np.nan, pd.Index(blends, name="rule"), ["in sample", "out of sample"])
    for label, rule in blends.items():
        try:
            ic = moments.blend_ic(rule(past))
        except CannotFit:  # unshrunk max-ICIR, in a world with fewer months than signals
            continue
        table.loc[label] = [ic[:split].mean(), ic[split:].mean()]
    return table


def short_histories(world: World, windows: Sequence[int] = WINDOWS) -> pd.DataFrame:
    panel, split, shrunk = world.panel, _split(world), rules.Shrunk()
    judged, rows = panel.moments[split:], {}
    for window in np.ravel(windows).tolist():
        if whole_number(window, "a window", least=1) > split:
            raise ValueError(
                f"a window of {window} is more than the {split} months before the split"
            )
        months = slice(split - window, split)
        past = History(Panel(panel.X[months], panel.y[months])).at(window)
        curve = {
            lam: judged.blend_ic(w).mean()
            for lam, w in zip(shrunk.grid, shrunk.candidates(past), strict=True)
        }
        best, chosen = max(curve, key=curve.__getitem__), shrunk.choose(past)[0]
        rows[window] = {
            "equal": curve[1],
            "ic": judged.blend_ic(rules.ic(past)).mean(),
            "ols": curve[0],
            "hindsight": curve[best],
            "hindsight_lam": best,
            "folds": curve[chosen],
            "folds_lam": chosen,
        } | {f"lam={lam:.1f}": curve[lam] for lam in sorted(curve)}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("window")


def orthogonal_blends(world: World) -> pd.DataFrame:
    moments, split = world.panel.moments, _split(world)
    judged = moments[split:]
    order = np.argsort(-moments.ic[:split].mean(axis=0))
    maps: dict[str, Callable[[Array], Array]] = {
        "raw": lambda S: np.eye(len(S)),
        "symmetric": symmetric_map,
        "sequential": lambda S: sequential_map(S, order),
    }
    rows = {}
    for label, to_map in maps.items():
        M = np.stack([to_map(S) for S in judged.gram])  # the new signals are Z @ M
        likeness = np.vecdot(judged.gram, M.mT).mean()
        rows[label] = {"ic": judged.blend_ic(M.sum(axis=2)).mean(), "likeness": likeness}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("signals")


def growing_blends(world: World) -> pd.DataFrame:
    later = slice(_split(world), None)
    panel = Panel(world.panel.X[later], world.panel.y[later])
    count = len(panel.signals)
    if count < 2:
        raise ValueError("a blend needs two or more signals, and this world has one")
    K = np.arange(1, count + 1)
    geometry = ceiling(panel)
    rho, c = geometry["mean IC"], geometry["mean correlation"]

    def along(order: Positions) -> Array:
        W = (order < K[:, None]).astype(float)  # row k marks the first k signals
        return blend_ics(W, panel.moments.gram, panel.moments.cross).mean(axis=0)

    # Shift a random choice along the signals, so that at each K all are used equally often.
    shuffled = np.random.default_rng(0).permutation(count)
    columns = {
        "measured": np.mean([along(np.roll(shuffled, k)) for k in range(count)], axis=0),
        "formula": rho * np.sqrt(independent_signals(c, K)),
        "ceiling": geometry["ceiling"],
        "mean_ic": rho,
        "mean_correlation": c,
    }
    return pd.DataFrame(columns, pd.Index(K, name="K"))


def _split(world: World) -> int:
    return len(world.panel.dates) // 2
