"""What an entrant does with a handout."""

from functools import cache

import numpy as np
import pandas as pd

from firm import combine
from firm.course.challenge.making import secret_of
from firm.course.challenge.world import LEVELS, Level, draw

SMALL = Level(40, 40, 30, most_themes=3, traps=3, leak=0.3, disguised=False)


@cache
def with_trap(trap, level="hard"):
    """Return the first world that has a trap, and its secret."""
    seed = next(s for s in range(100) if trap in draw(s, LEVELS[level]._replace(names=5)).traps)
    world = draw(seed, LEVELS[level])
    return world, secret_of(world, seed, level)


def signals_of(world, secret):
    """Return the future's signals as handed out, by label."""
    rows = world.files.loc[secret.dates[0] :]
    return {label: rows[label].to_numpy().reshape(secret.returns.shape) for label in rows}


def average(signals):
    return combine.blend(np.dstack(list(signals.values())), combine.equal(len(signals)))


def entry(folder, seed=0):
    future = pd.read_csv(folder / "handout/future.csv", index_col=["date", "name"])
    weights = np.random.default_rng(seed).random(future.shape[1])
    return (
        (future.groupby("date").rank().fillna(20) @ weights).round(3).rename("score").reset_index()
    )
