"""Each job done by firm and by its fastest peers. Peers get their input ready in their own form."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import bottleneck
import holdout
import numpy as np
import pandas as pd
import polars as pl
from phacker.cscv import cscv
from skfolio.alpha import EWSharpeOptimalAlpha
from skfolio.containers import AssetPanel
from skfolio.descriptor import Passthrough
from skfolio.preprocessing import CSStandardScaler

import firm
from firm import combine, overfit, rules
from firm._base.arrays import Array
from firm.rules.learning.patterns import time_patterns

PENALTIES = np.geomspace(0.001, 100, 10)


class Job(NamedTuple):
    name: str
    target: float  # times faster than the fastest peer
    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]]
    tolerance: float | None = 1e-9  # none, if the peer does a smaller job


def panel(
    shape: tuple[int, int, int], gaps: float = 0.05, ties: bool = False
) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    X = rng.standard_normal(shape)
    y = 0.02 * X[:, :, :5].sum(axis=2) + rng.standard_normal(shape[:2])
    X = X.round().clip(-1, 1) if ties else X
    X[rng.random(shape, dtype=np.float32) < gaps] = np.nan
    return X, y


def long_frame(X: Array, y: Array) -> pd.DataFrame:
    T, N, K = X.shape
    return (
        pd.DataFrame(X.reshape(-1, K))
        .add_prefix("s")
        .assign(date=np.repeat(pd.bdate_range("2010", periods=T), N))
        .assign(ticker=np.tile([f"N{i}" for i in range(N)], T), next_return=y.ravel())
    )


def verdict(X: Array, y: Array) -> Job:
    frame = long_frame(X, y)
    numbers = frame.drop(columns="ticker")

    def ours() -> str:
        time_patterns.cache_clear()  # or a second run would be quicker than anyone's first
        return firm.compare(firm.Panel.from_frame(frame)).verdict

    peer = {"pandas": lambda: numbers.groupby("date").corr()}
    return Job("Frame to default verdict", 1, ours, peer, tolerance=None)


def cross_sections(X: Array, y: Array, ties: bool) -> Iterator[Job]:
    T, N, K = X.shape
    columns = {f"s{k}": X[:, :, k].ravel() for k in range(K)}
    frame = pl.DataFrame(
        {"date": np.repeat(np.arange(T), N), "y": y.ravel(), **columns}, nan_to_null=True
    )

    def polars_ic(method: Any) -> Array:
        ics = [pl.corr(s, "y", method=method) for s in columns]
        return frame.group_by("date").agg(ics).sort("date").drop("date").to_numpy()

    def polars_z() -> Array:
        s = pl.col(list(columns))
        return frame.select((s - s.mean().over("date")) / s.std(ddof=0).over("date")).to_numpy()

    def bottleneck_z() -> Array:
        Z = X - bottleneck.nanmean(X, axis=1)[:, None]
        Z /= bottleneck.nanstd(X, axis=1)[:, None]
        return Z

    ranked = {"polars": lambda: polars_ic("spearman")}
    yield Job("Rank IC matrix", 2 if ties else 4, lambda: combine.ic_matrix(X, y, "rank"), ranked)
    if not ties:
        plain = {"polars": lambda: polars_ic("pearson")}
        yield Job("Pearson IC matrix", 2, lambda: combine.ic_matrix(X, y), plain)
        yield Job(
            "z-score",
            1,
            lambda: combine.zscore(X),
            {"polars": polars_z, "bottleneck": bottleneck_z},
        )


def walk_forward(X: Array, y: Array) -> Iterator[Job]:
    """skfolio drops a name that lacks any signal, so its gaps are filled with 0 beforehand."""
    T, N, K = X.shape
    fields = {f"s{k}": np.nan_to_num(X[:, :, k]) for k in range(K)}
    fields["idio_returns"] = np.vstack([np.zeros(N), y[:-1]])
    fields["idio_variances"] = np.ones((T, N))
    assets = AssetPanel(fields, np.arange(T), np.arange(N).astype(str))

    def theirs(alphas: Array) -> Array:
        found = []
        for alpha in alphas:
            model = EWSharpeOptimalAlpha(
                descriptors=[(f"s{k}", Passthrough(f"s{k}")) for k in range(K)],
                half_life=1e9,
                ridge_scale=alpha,
                outlier_transformer="passthrough",
                scoring_transformer=CSStandardScaler(),
            )
            with warnings.catch_warnings(action="ignore"):
                found.append(combine.ic_series(model.fit_transform(assets)[12:], y[12:]))
        return np.mean(found, axis=1)

    def ours(alphas: Array) -> Array:
        ridges = {f"ridge {alpha}": rules.Ridge(alpha) for alpha in alphas}
        return firm.compare(firm.Panel(X, y), ridges).ic[list(ridges)].mean().to_numpy()

    for name, target, alphas in [("ten ridges", 10, PENALTIES), ("one ridge", 4, PENALTIES[5:6])]:
        peer = {"skfolio": lambda a=alphas: theirs(a)}
        yield Job(f"Walk-forward, {name}", target, lambda a=alphas: ours(a), peer, 1e-3)


def pbo(dates: int, trials: int) -> Job:
    returns = np.random.default_rng(0).standard_normal((dates - dates % 16, trials))
    peers = {
        "phacker": lambda: cscv(returns, 16)[0],
        "holdout-backtest": lambda: holdout.probability_of_backtest_overfitting(returns).pbo,
    }
    return Job("PBO, 16 blocks", 2, lambda: overfit.pbo(returns).probability, peers)
