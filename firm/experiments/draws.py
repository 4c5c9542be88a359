"""Run an experiment on many seeds, and say what they have in common."""

import warnings
from collections.abc import Callable
from typing import Any

import joblib
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from firm._base.arrays import whole_number
from firm._base.threads import one_blas_thread, threads_can_start
from firm._base.waiting import with_bar


def repeat(
    trial: Callable[[int], Any], draws: int, seed: int = 0, n_jobs: int = -1
) -> pd.DataFrame | pd.Series:
    """Return ``trial(s)`` for the seeds ``s`` from ``seed`` on, in one table indexed by seed.

    A trial returns a number, a dict or Series (which becomes a row), or a DataFrame. Trials run on
    ``n_jobs`` joblib workers, by default one for each core, and the numbers are the same for any
    count. A run of more than two seconds shows a progress bar.
    """
    first = whole_number(seed, "seed", least=0)
    seeds = pd.RangeIndex(first, first + whole_number(draws, "draws", least=1), name="seed")
    jobs = (joblib.delayed(_run)(trial, s) for s in seeds)
    if draws == 1 or not threads_can_start():  # joblib tends its workers from a thread
        n_jobs = 1
    running = joblib.Parallel(n_jobs, return_as="generator")(jobs)
    name = getattr(getattr(trial, "func", trial), "__name__", "").strip("_")
    label = f"Draws of {name}" if name.isidentifier() else "Draws"
    with warnings.catch_warnings():
        # joblib replaces a worker that has grown, as by loading Keras. No trial is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        outcomes = list(with_bar(running, draws, label))
    if isinstance(outcomes[0], pd.DataFrame):
        return pd.concat(outcomes, keys=seeds)
    if isinstance(outcomes[0], dict | pd.Series):
        return pd.DataFrame(outcomes).set_axis(seeds)
    return pd.Series(outcomes, seeds)


def summarise(table: pd.DataFrame | pd.Series) -> pd.DataFrame:
    """Sum up a table with a row for each draw: the first draw, then the mean, sd and 90% range."""
    table = pd.DataFrame(table).astype(float)  # True and False have no quantiles
    summary = {"our draw": table.iloc[0], "mean": table.mean(), "sd": table.std()}
    return pd.DataFrame(summary | {"5%": table.quantile(0.05), "95%": table.quantile(0.95)})


def means(table: pd.DataFrame) -> pd.DataFrame:
    """Show each column's mean over the draws, ± its standard error, as text.

    Columns with two levels are laid out as a grid, with the first level across the top.
    """
    cells = table.mean().map("{:z.3f}".format) + table.sem().map(" ± {:.3f}".format)
    if table.columns.nlevels != 2:
        return cells.to_frame("mean")
    across, down = (table.columns.unique(level) for level in (0, 1))
    grid = cells.unstack(0).reindex(index=down, columns=across)
    return grid.fillna("").rename_axis(index=None, columns=None)


def how_often(held: ArrayLike) -> str:
    """Say in what share of the draws a claim held, with Wilson's 95% interval.

    >>> how_often([True] * 37 + [False] * 63)
    '37% of 100 draws (95% interval 28% to 47%)'
    """
    from scipy.stats import binomtest

    held = np.asarray(held)
    if held.dtype != bool or held.ndim != 1 or held.size == 0:
        raise ValueError("held must be one True or False for each draw")
    low, high = binomtest(int(held.sum()), held.size).proportion_ci(method="wilson")
    return f"{held.mean():.0%} of {held.size} draws (95% interval {low:.0%} to {high:.0%})"


def _run(trial: Callable[[int], Any], seed: int) -> Any:
    # The number of BLAS threads can change the last digits, and it depends on the worker count.
    with one_blas_thread():
        return trial(seed)
