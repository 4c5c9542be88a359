"""The simulated market and its worlds have the properties that they claim."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, stats

from firm import combine, synthmkt


@pytest.fixture(scope="module")
def market():
    return synthmkt.market(seed=0)


@pytest.fixture(scope="module", params=[synthmkt.stable, synthmkt.drifting])
def make(request):
    return request.param


@pytest.fixture(scope="module")
def world(make):
    return make(seed=0)


@pytest.mark.parametrize("seed", range(5))
def test_704_of_1000_names_are_listed_throughout(seed):
    market = synthmkt.market(seed)
    assert market.returns.shape == (119, 1000)
    assert_array_equal(market.listed_throughout, range(704))


def test_the_others_list_and_delist_once(market):
    listed = np.isfinite(market.returns[:, 704:])
    assert (np.diff(listed, axis=0, prepend=False, append=False).sum(axis=0) == 2).all()
    assert (~listed[0]).sum() > 50
    assert (~listed[-1]).sum() > 50


def test_returns_load_on_the_market_by_their_beta(market):
    slopes = np.polyfit(market.index, market.returns[:, :704], 1)[0]
    assert np.polyfit(market.beta[:704], slopes, 1)[0] == pytest.approx(1, abs=0.1)


def test_names_in_an_industry_move_together(market):
    C, industry = np.corrcoef(market.adjusted[:, :704].T), market.industry[:704]
    alike = industry[:, None] == industry
    assert C[alike & ~np.eye(704, dtype=bool)].mean() > 0.1
    assert abs(C[~alike].mean()) < 0.02


def test_volatility_is_unequal_and_tails_are_fat(market):
    returns = market.adjusted[:, :704]
    sd = returns.std(axis=0)
    assert np.quantile(sd, 0.95) > 2 * np.quantile(sd, 0.05)
    assert np.corrcoef(sd, market.volatility[:704])[0, 1] > 0.9
    assert stats.kurtosis(returns / sd, axis=None) > 1  # name by name, so not from the mixture
    assert np.nanmin(market.returns) > -1


def test_a_seed_fixes_the_world(make):
    first, again, other = (make(seed, names=10, months=6).panel for seed in (1, 1, 2))
    np.testing.assert_equal((first.X, first.y), (again.X, again.y))
    assert (first.X != other.X).all()
    assert (first.y != other.y).all()


def test_a_small_universe_is_the_start_of_the_large_one(make, world):
    small = make(seed=0, names=100)
    assert world.panel.X.shape == (119, 704, 40)
    assert_allclose(small.panel.X, world.panel.X[:, :100], atol=1e-12)
    assert_allclose(small.panel.y, world.panel.y[:, :100], atol=1e-12)
    assert_array_equal(small.oracle, world.oracle)


def test_the_stated_truth_is_what_the_panel_shows(world):
    X, y = world.panel.X, world.panel.y
    errors = (combine.ic_matrix(X, y) - world.true_ic) * np.sqrt(704)
    assert errors.std() == pytest.approx(1, abs=0.05)
    assert np.abs(errors.mean(axis=0)).max() < 4 / np.sqrt(119)
    assert_allclose(np.corrcoef(X.reshape(-1, 40).T), world.correlation, atol=0.03)
    assert np.corrcoef(X[1:].ravel(), X[:-1].ravel())[0, 1] == pytest.approx(0.8, abs=0.01)


def test_an_optimiser_cannot_beat_the_oracle(world):
    def loss(w):
        return -w @ world.true_ic[70] / np.sqrt(w @ world.correlation @ w)

    best = optimize.minimize(loss, combine.equal(40))
    assert best.fun - 1e-5 < loss(world.oracle[70]) < best.fun + 1e-12
    assert_allclose(np.abs(world.oracle).sum(axis=1), 1)
    moments = world.panel.moments
    assert moments.blend_ic(world.oracle).mean() > moments.blend_ic(combine.equal(40)).mean()


@pytest.mark.parametrize("half_life", [6, 24])
def test_information_drifts_with_its_half_life(half_life):
    world = synthmkt.drifting(0, half_life, names=3, months=1000, themes=200, own_noise=[1])
    path = world.information
    assert (path.mean(), path.std()) == pytest.approx((0.04, 0.035), abs=0.002)
    later = np.corrcoef(path[half_life:].ravel(), path[:-half_life].ravel())[0, 1]
    assert later == pytest.approx(0.5, abs=0.04)


def test_flipping_changes_only_those_signs():
    plain, flipped = (synthmkt.stable(names=10, flipped=f) for f in ([], [0, 7]))
    sign = np.where(np.isin(range(40), [0, 7]), -1, 1)
    assert_allclose(flipped.panel.X, plain.panel.X * sign)
    assert_allclose(flipped.oracle, plain.oracle * sign, atol=1e-12)


def test_transient_names_have_signals_only_while_listed():
    world = synthmkt.stable(names=50, transients=True)
    assert np.isnan(world.panel.y).any()
    assert_array_equal(np.isnan(world.panel.y), np.isnan(world.market.returns))
    assert_array_equal(np.isnan(world.panel.X).all(axis=2), np.isnan(world.market.returns))


def test_themes_have_their_own_speeds_and_risks():
    risk = np.array([0, 0.1, 0.2])
    settings = {"information": [0.05] * 3, "own_noise": [0], "shared_noise": 0, "months": 600}
    world = synthmkt.tradable(persistence=[0, 0.5, 0.9], factor_risk=risk, **settings)
    X, ic = world.panel.X, world.panel.moments.ic
    assert np.mean(X[1:] * X[:-1], axis=(0, 1)) == pytest.approx([0, 0.5, 0.9], abs=0.02)
    assert ic.std(axis=0) == pytest.approx(np.sqrt(1 / 200 + risk**2), rel=0.12)
    assert ic.mean() == pytest.approx(world.true_ic.mean(), abs=0.012)
    assert world.panel.y.std() == pytest.approx(0.08, rel=0.05)
    with pytest.raises(ValueError, match="one for each of the 4 themes"):
        synthmkt.tradable(factor_risk=[0.1, 0.2])
