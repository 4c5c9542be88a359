"""The adaptive rule: its algebra against textbook formulas, and worlds built to break it."""

from itertools import product

import numpy as np
import pytest
import slow
from numpy.testing import assert_allclose
from samples import planted
from scipy import integrate, stats

import firm
from firm import rules, synthmkt
from firm.rules import learning
from firm.rules.history import History
from firm.rules.learning import absences, dense, patterns, readings, sparse

X, Y = planted(dates=40, gaps=0.1)


def explained(kind, read):
    return [found[0] for found in kind.explain(readings.Readings(*(part[None] for part in read)))]


def past_of(panel):
    return History(panel).at(len(panel.dates) - 1)


@pytest.mark.parametrize(("horizon", "hold"), [(1, 1), (3, 1), (2, 5)])
def test_dense_hypotheses_equal_plain_gaussian_conditioning(horizon, hold, monkeypatch):
    """With a span for each date nothing is summarised, so the textbook formulas must agree."""
    monkeypatch.setattr(patterns, "SPANS", 500)
    monkeypatch.setattr(readings, "_persistence", lambda *_: 0.7)
    patterns.time_patterns.cache_clear()
    past = History(firm.Panel(X[:14], Y[:14], horizon), hold=hold).at(13)
    read = readings.read(past)
    patterns.time_patterns.cache_clear()
    values, vectors, h = read.values, read.vectors, horizon
    u = past.moments.cross @ vectors / values**0.5
    T, flat = len(u), values**0.5 * vectors.sum(axis=0)
    flat, t = flat / np.linalg.norm(flat), np.r_[np.arange(T), T - 1 + h + np.arange(hold)]
    lag, levels = np.abs(t[:, None] - t), np.linspace(0, 1, 1001)
    surprises = u.T.ravel() - np.outer(levels, np.repeat(flat, T))
    noise = np.kron(np.diag(read.noise), ((1 - lag / h).clip(0) * 0.7**lag)[:T, :T])
    of_noise = stats.multivariate_normal(cov=noise).pdf(u.T.ravel())
    found = zip(dense.HYPOTHESES, *explained(dense, read), strict=True)
    for (share, half_life, size, tilt, _), evidence, w in found:
        prior = np.diag(size**2 * values**tilt / np.sum(values**tilt))
        kept = 1 - share + share * 0.5 ** (lag / half_life)
        S = np.kron(prior, kept[:T, :T]) + noise
        density = stats.multivariate_normal(cov=S).pdf(surprises) / of_noise
        density *= stats.halfnorm.pdf(levels, scale=0.1)
        today = np.outer(levels, flat) + surprises @ np.linalg.solve(
            S, np.kron(prior, kept[:T, T:].mean(axis=1, keepdims=True))
        )
        total = integrate.simpson(density, x=levels)
        mean = integrate.simpson(density[:, None] * today, x=levels, axis=0) / total
        assert_allclose([evidence, *w], [np.log(total), *vectors @ (mean / values**0.5)], atol=1e-6)


def by_every_pair_of_weights(read, slab):
    """Return the evidence and mean weights of two signals, from a fine grid with a spike at 0."""
    w = (np.arange(-600, 600) + 0.5) / 1200
    in_slab = 2 * stats.norm.pdf(w, 0, slab) * np.where(w > 0, 0.98, 0.02) / 1200
    w, mass = np.append(w, 0), np.append(0.5 * in_slab, 0.5)
    pairs = np.dstack(np.meshgrid(w, w)).reshape(-1, 2)
    means = pairs @ (read.vectors * read.values**0.5)
    constant = read.constant[0]
    fit = (means * (constant @ read.seen[0]) - means**2 * (constant @ constant) / 2) @ (
        1 / read.noise
    )
    posterior = np.outer(mass, mass).ravel() * np.exp(fit)
    return np.log(posterior.sum()), posterior @ pairs / posterior.sum()


@pytest.mark.parametrize(("c", "within"), [(0, 0.01), (0.6, 0.5)])
def test_sparse_hypotheses_are_near_the_exact_sum_and_never_above_it(c, within):
    rng = np.random.default_rng(0)
    signals = c**0.5 * rng.normal(size=(31, 100, 1)) + (1 - c) ** 0.5 * rng.normal(
        size=(31, 100, 2)
    )
    read = readings.read(
        past_of(firm.Panel(signals, 0.06 * signals[:, :, 0] + rng.normal(size=(31, 100))))
    )
    found = zip(product(sparse.USEFUL, sparse.SLABS), *explained(sparse, read), strict=True)
    for (_, slab), evidence, w in found:
        exact, mean = by_every_pair_of_weights(read, slab)
        assert exact - within < evidence < exact + 1e-3
        assert_allclose(w, mean, atol=within / 30)


def test_the_weights_are_the_hypotheses_averaged_by_bayes_rule():
    past = past_of(firm.Panel(X[:8], Y[:8]))
    (a, A), (b, B) = (explained(kind, readings.read(past)) for kind in (dense, sparse))
    before = rules.beliefs(History(firm.Panel(X, Y)).at(1))
    odds = before * np.exp(np.r_[a, b])
    assert_allclose(rules.beliefs(past), odds / odds.sum())
    assert_allclose(rules.adaptive(past), slow.unit(odds.to_numpy() @ np.vstack([A, B])))
    assert_allclose([before.sum(), before.xs(0, level="size").sum()], [1, learning.ALIKE])


@pytest.mark.parametrize("persistence", [0.3, 0.9])
def test_the_noise_of_overlapping_targets_is_measured(persistence):
    world = synthmkt.drifting(0, sd=0, names=100, months=600, persistence=persistence)
    panel = synthmkt.held_for(world.panel, 6)
    read = readings.read(past_of(panel))
    plain = patterns.time_patterns(len(past_of(panel).ic), 6, 1, persistence).constant[0]
    assert_allclose(read.noise.mean(), 1 / 100, rtol=0.1)
    assert_allclose(read.constant[0] @ read.constant[0], plain @ plain, rtol=0.1)


@pytest.mark.parametrize("c", [0, 0.3])
def test_one_good_signal_in_sixty_is_found(c):
    rng = np.random.default_rng(0)
    signals = c**0.5 * rng.normal(size=(60, 400, 1)) + (1 - c) ** 0.5 * rng.normal(
        size=(60, 400, 60)
    )
    past = past_of(firm.Panel(signals, 0.05 * signals[:, :, 7] + rng.normal(size=(60, 400))))
    assert rules.adaptive(past)[7] > 0.7
    assert rules.beliefs(past).groupby("useful").sum()[np.inf] < 0.01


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


@pytest.mark.parametrize(
    "world",
    [late_starters, one_wild_theme, brief_runs_and_yearly_fits],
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
        return firm.compare(synthmkt.held_for(panel, 6), ["adaptive", "ic"], 24).table["gain"]

    mean = firm.experiments.repeat(gain, 8, n_jobs=1).mean()
    assert mean["adaptive"] > max(mean["ic"], -0.005)
