"""The test that decides: it passes searches among good trials, and seldom passes noise."""

import numpy as np
import pandas as pd
import pytest
from samples import overlapping

from firm import overfit
from firm.inference import mean_with_error


def search(seed, sharpe, per_year=12, trials=10, c=0.95):
    rng = np.random.default_rng(seed)
    shared, own = rng.normal(size=(10 * per_year, 1)), rng.normal(size=(10 * per_year, trials))
    return 0.01 * (sharpe / per_year**0.5 + c**0.5 * shared + (1 - c) ** 0.5 * own)


def passes(make, draws):
    seeds = range(10_000, 10_000 + draws)
    return np.mean([overfit.reality_check(make(seed), 12).passed for seed in seeds])


@pytest.mark.parametrize("per_year", [12, 252])
def test_ten_like_strategies_with_a_sharpe_ratio_of_two_pass(per_year):
    assert passes(lambda seed: search(seed, 2, per_year), 40) >= 0.8


@pytest.mark.parametrize(
    "noise",
    [
        lambda seed: search(seed, 0),
        lambda seed: search(seed, 0, c=0),
        lambda seed: search(seed, 0)[:, 0],
        lambda seed: 0.01 * overlapping(np.random.default_rng(seed), 3, 240, 5),
    ],
    ids=["alike", "unrelated", "single", "overlapping"],
)
def test_noise_seldom_passes(noise):
    assert passes(noise, 200) <= 0.05


def test_one_strategy_is_an_ordinary_test_of_its_mean():
    returns = pd.Series(search(0, 1.5)[:, 0], name="mine")
    found = overfit.reality_check(returns, 12)
    assert (found.best, found.p_value) == ("mine", mean_with_error(returns).p_value)
    assert found
    assert "chosen in advance" in found.reason
    assert not overfit.reality_check(-returns, 12)


def test_a_wider_search_needs_more_evidence():
    trials = search(0, 0, trials=50, c=0)
    among_many = overfit.reality_check(trials, 12)
    assert among_many.p_value > 5 * overfit.reality_check(trials[:, among_many.best], 12).p_value


@pytest.mark.parametrize(
    ("returns", "cause"),
    [
        (search(0, 1).cumsum(axis=0)[:, 0], "running total"),
        (1 + search(0, 1)[:, 0], "1 \\+ the return"),
        (search(0, 1)[:10], "20 or more dates"),
        ([0.01, np.nan] * 20, "missing"),
    ],
)
def test_what_is_not_a_record_of_returns_is_refused(returns, cause):
    with pytest.raises(ValueError, match=cause):
        overfit.reality_check(returns, 12)
