"""The hierarchical, Bayesian, regime and adaptive rules."""

import numpy as np
import pandas as pd
import pytest
import slow
from numpy.testing import assert_allclose
from samples import planted
from scipy import integrate, stats

import firm
from firm import rules, synthmkt
from firm.rules import absences, learning, patterns
from firm.rules.history import History

NEW = ["hierarchical", "bayes", "regime", "adaptive"]
X, Y = planted(dates=40, gaps=0.1)


def past_of(panel):
    return History(panel).at(len(panel.dates) - 1)


def test_hierarchical_by_hand():
    past = past_of(firm.Panel(X, Y, signals=list("abcd")))
    A, b = slow.rows(X[:-1], Y[:-1])
    member = np.array([[1, 1, 0, 1], [0, 0, 1, 0]])
    W = member / (A @ member.T).std(axis=0)[:, None]
    expected = slow.unit((W @ A.T @ b).clip(min=0) @ W)
    for themes in [["x", "x", "y", "x"], {"c": 2, "a": 1, "d": 1, "b": 1}]:
        assert_allclose(rules.Hierarchical(themes)(past), expected)
    with pytest.raises(ValueError, match="signal 'b' has no theme"):
        rules.Hierarchical({"a": 1})(past)


def test_clustering_finds_the_planted_themes():
    world = synthmkt.stable(4, names=100)
    assert pd.factorize(rules.Hierarchical().theme_of(past_of(world.panel)))[0].tolist() == [
        *world.theme
    ]


def test_bayes_is_a_regression_with_imaginary_rows():
    A, b = slow.rows(X[:-1], Y[:-1])
    prior, root = slow.ols(A.sum(axis=1, keepdims=True), b) * np.ones(4), 300**0.5
    expected = np.linalg.lstsq(np.vstack([A, root * np.eye(4)]), np.r_[b, root * prior])[0]
    past = past_of(firm.Panel(X, Y))
    assert_allclose(rules.Bayes(300)(past), slow.unit(expected))
    assert_allclose(rules.Bayes(1e15)(past_of(firm.Panel(X, -Y))), 0.25, atol=1e-6)


@pytest.mark.parametrize(("horizon", "hold"), [(1, 1), (3, 1), (2, 5)])
def test_adaptive_equals_plain_gaussian_conditioning(horizon, hold, monkeypatch):
    """With a span for each date nothing is summarised, so the textbook formulas must agree."""
    monkeypatch.setattr(patterns, "SPANS", 500)
    patterns.time_patterns.cache_clear()
    past = History(firm.Panel(X[:14], Y[:14], horizon), hold=hold).at(13)
    values, vectors = np.linalg.eigh(past.pooled[0])
    u, h = past.moments.cross @ vectors / values**0.5, horizon
    T, own = len(u), np.mean((u[h:] - u[:-h]) ** 2, axis=0) / 2
    n = (T - h) / h
    pooled = min(learning.POOLING / (n + learning.POOLING), 3 / n / np.log(own).var())
    noise = (1 - pooled) * own + pooled * own.mean()
    flat = values**0.5 * vectors.sum(axis=0)
    flat, t = flat / np.linalg.norm(flat), np.r_[np.arange(T), T - 1 + h + np.arange(hold)]
    lag, levels = np.abs(t[:, None] - t), np.linspace(0, 1, 2001)
    surprises = u.T.ravel() - np.outer(levels, np.repeat(flat, T))
    total, chances = np.zeros(4), []
    for share, half_life, size, tilt in rules.beliefs(past).index:
        prior = np.diag(size**2 * values**tilt / np.sum(values**tilt))
        kept = 1 - share + share * 0.5 ** (lag / half_life)
        S = np.kron(prior, kept[:T, :T]) + np.kron(np.diag(noise), (1 - lag[:T, :T] / h).clip(0))
        density = stats.multivariate_normal(cov=S).pdf(surprises) * stats.norm.pdf(levels, 0, 0.1)
        density *= 4 if share == 0 else 1
        today = np.outer(levels, flat) + surprises @ np.linalg.solve(
            S, np.kron(prior, kept[:T, T:].mean(axis=1, keepdims=True))
        )
        total += integrate.simpson(density[:, None] * today, axis=0)
        chances.append(integrate.simpson(density))
    assert_allclose(rules.beliefs(past), chances / np.sum(chances), atol=1e-6)
    assert_allclose(rules.adaptive(past), slow.unit(vectors @ (total / values**0.5)), atol=1e-6)
    patterns.time_patterns.cache_clear()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda X: X[:, :, :1],
        lambda X: X[:, :, [0, 0, 1]],
        lambda X: np.dstack([X[:, :, 0], -X[:, :, 0]]),
        lambda X: np.dstack([X, np.ones(Y.shape), np.full(Y.shape, np.nan)]),
        lambda X: np.where(np.arange(40)[:, None, None] < [0, 0, 0, 25], np.nan, X),
        lambda X: np.where((np.arange(40) // 8 == 2)[:, None, None], np.nan, X),
        lambda X: np.random.default_rng(0).normal(size=(*Y.shape, 60)),
    ],
)
@pytest.mark.parametrize("window", [None, 1, 15])
def test_awkward_panels_give_finite_weights(spoil, window):
    result = firm.compare(firm.Panel(spoil(X), Y, 2), NEW, min_history=1, window=window)
    for name in NEW:
        assert_allclose(result.weights[name].abs().sum(axis=1, skipna=False), 1)


def late_starters(rng):
    X = 0.45 * rng.normal(size=(120, 200, 1)) + 0.9 * rng.normal(size=(120, 200, 10))
    y = 0.02 * X.sum(axis=2) + rng.normal(size=(120, 200))
    return np.where(np.arange(120)[:, None, None] < 12 * np.arange(-1, 9), np.nan, X), y, 1


def one_wild_theme(rng):
    X, w = rng.normal(size=(60, 1000, 12)), np.full((60, 12), 0.015)
    X[:, :, :3] = 0.6 * X[:, :, :3] + 0.8 * rng.normal(size=(60, 1000, 1))
    w[:, :3] += 0.06 * rng.normal(size=(60, 1))
    return X, np.vecdot(X, w[:, None]) + rng.normal(size=(60, 1000)), 1


def brief_runs_and_yearly_fits(rng):
    X, w = (
        rng.normal(size=(120, 300, 6)),
        0.02 + 0.05 * synthmkt.worlds.persist(rng.normal(size=(120, 6)), 0.5),
    )
    return X, np.vecdot(X, w[:, None]) + rng.normal(size=(120, 300)), 12


ON_THE_LINE = pytest.mark.xfail(reason="it gains -0.0020 +- 0.0001 over 2,048 draws", strict=True)


@pytest.mark.parametrize(
    "world",
    [late_starters, one_wild_theme, pytest.param(brief_runs_and_yearly_fits, marks=ON_THE_LINE)],
)
def test_adaptive_stays_near_equal_weights_where_there_is_nothing_to_use(world):
    def gain(seed):
        X, y, refit_every = world(np.random.default_rng(seed))
        result = firm.compare(firm.Panel(X, y), ["adaptive"], refit_every=refit_every)
        return result.gain("adaptive").mean

    gains = firm.experiments.repeat(gain, 32, n_jobs=1)
    assert gains.mean() - 2 * gains.sem() > -0.002  # noise makes this harder to pass, not easier


def test_a_late_signal_is_filled_in_by_regression_on_the_others():
    late = np.where(np.arange(40)[:, None, None] < [0, 0, 25, 0], np.nan, X)
    past = past_of(firm.Panel(late, Y))
    cross, C, _ = absences.filled(past, past.moments)
    seen, old = np.isfinite(past.ic), [0, 1, 3]
    assert_allclose(cross[seen], past.moments.cross[seen])
    expected = C.sum(axis=1) * cross[seen].sum() / (C.sum(axis=1) * seen).sum()
    slopes = np.linalg.solve(C[np.ix_(old, old)], C[old, 2])
    assert_allclose(cross[:25, 2], expected[2] + (cross[:25, old] - expected[old]) @ slopes)


def test_overlapping_targets_do_not_tempt_the_adaptive_rule():
    def gain(seed):
        panel = synthmkt.drifting(seed, sd=0, names=100, persistence=0.97).panel
        summed = pd.DataFrame(panel.y).rolling(6).sum().shift(-5).to_numpy()
        return firm.compare(firm.Panel(panel.X, summed, 6), ["adaptive", "ic"], 24).table["gain"]

    mean = firm.experiments.repeat(gain, 8, n_jobs=1).mean()
    assert mean["adaptive"] > max(mean["ic"], -0.005)
