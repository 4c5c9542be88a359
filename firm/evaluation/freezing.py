"""Gather what a walk-forward knows on its newest date into a ``Blend``."""

from typing import Any

import numpy as np

from firm._base.arrays import Array
from firm.evaluation.blends import Blend, Step
from firm.evaluation.feeds import LOOKED_AT, RARE, digests, names_covered
from firm.evaluation.walks import Walk, fit_rules, history_of, scores_of
from firm.panel import Panel
from firm.panel.recipe import Recipe
from firm.panel.timeline import in_weekdays, timeline
from firm.trading.following import aims_of, follow


def frozen(panel: Panel, settings: dict[str, Any], label: str, walk: Walk) -> Blend:
    if walk.weights is None or walk.forecasts is not None:
        raise ValueError(f"{label!r} is a regressor, and only a rule's weights can be saved")
    if not walk.answered[-1]:
        raise ValueError(f"{label!r} has no weights on the newest date, because {walk.failure}")
    first = len(panel.dates) - len(walk.ic)
    averages = follow(*aims_of(scores_of([walk], panel.X[first:])), walk.speed[:, None])[:, 0]
    before, after = np.vstack([np.zeros(len(panel.names)), averages[-2:]])[-2:]
    held = (before != 0) | (after != 0)

    def step(which: int, weights: Array, rate: float, average: Array) -> Step:
        habits = [
            panel._done.habits[s][which].tolist() for s in panel.signals if panel._done.habits
        ]
        return Step(weights.tolist(), float(rate), average[held].tolist(), habits or None)

    recent = slice(-LOOKED_AT, None)
    feeds = np.dstack([panel._feed(signal)[recent] for signal in panel.signals])
    covered = names_covered(feeds)
    digested = digests(feeds, panel.names)
    changes = np.isclose(digested[1:], digested[:-1], 1e-12, 0).mean(axis=0) < RARE
    days = in_weekdays(timeline(panel.dates))[recent]
    steps = np.diff(days)
    return Blend(
        str(label),
        str(panel.dates[-1]),
        Recipe.of(panel),
        panel.names[held].tolist(),
        step(0, walk.weights[-1], walk.speed[-1], before),
        step(1, _next_weights(panel, settings, label, walk), walk.next_rate, after),
        settings.get("cap"),
        [_fewest(counts) for counts in covered.T],
        [float(d) if always else None for d, always in zip(digested[-1], changes, strict=True)],
        [float(days[-1]), float(np.median(steps)), float(steps.max())],
    )


def _fewest(counts: Array) -> float:
    """How few names is ordinary for a signal, since it first arrived?"""
    return float(np.quantile(counts[np.argmax(counts > 0) :], RARE))


def _next_weights(panel: Panel, settings: dict[str, Any], label: str, walk: Walk) -> Array:
    if walk.next_weights is not None:
        return walk.next_weights
    history = history_of(panel, settings["window"], settings["refit_every"], settings["method"])
    T = len(panel.dates)
    t = history.last_refit(T, T - len(walk.ic))
    weights, _, failures = fit_rules({label: walk.rule}, history, range(t, t + 1))
    if failures:
        raise ValueError(f"{label!r} cannot be fitted for the next date: {failures[label]}")
    return weights[label][0]
