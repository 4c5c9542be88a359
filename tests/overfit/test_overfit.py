"""The deflated Sharpe ratio, PBO, effective N and the gate."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import overlapping
from scipy import stats

import firm
from firm import combine, overfit

PAPER = {"sharpe": 2.5, "n_obs": 1250, "trial_variance": 0.5, "skew": -3, "periods_per_year": 250}


def noise(seed=0, dates=120, trials=20):
    return np.random.default_rng(seed).normal(size=(dates, trials))


def brute_force_ranks(returns, blocks):
    runs, ranks = np.array_split(returns, blocks), []
    for half in combinations(range(blocks), blocks // 2):
        inside, outside = (
            np.vstack([run for k, run in enumerate(runs) if (k in half) == side])
            for side in (True, False)
        )
        best = np.argmax(inside.mean(axis=0) / inside.std(axis=0))
        later = (outside.mean(axis=0) / outside.std(axis=0)).round(9)
        ranks.append(stats.rankdata(later)[best] / (returns.shape[1] + 1))
    return np.sort(ranks)


@pytest.mark.parametrize(
    ("n_trials", "kurtosis", "published"), [(100, 10, 0.9004), (46, 10, 0.9505), (100, 7, 0.9018)]
)
def test_the_papers_deflated_sharpe(n_trials, kurtosis, published):
    found = overfit.deflated_sharpe(**PAPER, n_trials=n_trials, kurtosis=kurtosis)
    assert found == pytest.approx(published, abs=1e-4)


def test_luck_is_never_negative_and_grows_with_the_search():
    luck = [overfit.luck_benchmark(n, 1) for n in [1, 1.01, 1.2, 1.3, 2, 10, 1e6, 1e18]]
    assert luck[0] == 0
    assert luck == sorted(luck)
    assert np.isfinite(luck[-1])
    assert overfit.luck_benchmark(50, 4) == pytest.approx(
        2 * noise(dates=4000, trials=50).max(1).mean(), rel=0.02
    )


def test_the_band_for_ten_series_that_correlate_at_one_half():
    series = combine.orth_symmetric(noise(trials=10)) @ np.linalg.cholesky(0.5 + np.eye(10) / 2).T
    expected = [1.818, 3.077, 9, 1, 7.75]
    assert overfit.effective_n(series * 1e-6 + 5).tolist() == pytest.approx(expected, abs=1e-3)


def test_the_band_at_its_ends():
    assert np.allclose(overfit.effective_n(noise(trials=1) * [1, 2, 3, 4]), 1)
    assert np.allclose(overfit.effective_n(combine.orth_symmetric(noise(trials=8))), 8)
    assert overfit.effective_n(noise(trials=1) * [1, -1])["average correlation"] == 2


def test_the_band_with_more_trials_than_dates():
    e = np.linalg.eigvalsh(np.corrcoef(returns := noise(dates=15, trials=40), rowvar=False))
    band = overfit.effective_n(returns)
    assert band["Cheverud-Nyholt"] == pytest.approx(1 + 39 * (1 - e.var(ddof=1) / 40))
    assert band["Kaiser"] == np.sum(e > 1)


@given(st.integers(0, 999), st.integers(24, 61), st.integers(2, 12), st.sampled_from([2, 4, 6, 8]))
def test_pbo_equals_brute_force(seed, dates, trials, blocks):
    returns = noise(seed, dates, trials) * np.logspace(-4, 2, trials)
    returns = np.hstack([returns, returns[:, :1], 3 * returns[:, :2]])  # copies tie
    ranks, found = brute_force_ranks(returns, blocks), overfit.pbo(returns, blocks)
    assert np.sort(found.ranks) == pytest.approx(ranks)
    assert found.probability == np.mean(np.log(ranks / (1 - ranks)) <= 0)


def test_pbo_with_many_splits_and_a_trial_that_holds_nothing():
    returns = noise(trials=300)
    assert np.sort(overfit.pbo(returns, 12).ranks) == pytest.approx(brute_force_ranks(returns, 12))
    losers = np.column_stack([np.zeros(120), noise(trials=3) - 5])
    assert set(overfit.pbo(losers).ranks) == {4 / 5}


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (lambda: overfit.pbo(noise(), 40), "at most 22"),
        (lambda: overfit.pbo(noise(), 7), "even"),
        (lambda: overfit.pbo(noise(dates=10)), "too few"),
        (lambda: overfit.pbo(noise(trials=3000), 22), "past the limit"),
        (lambda: overfit.pbo(noise(trials=1) * [1, 1]), "trials that differ"),
        (
            lambda: overfit.pbo(pd.DataFrame(noise(trials=2), columns=["a", "b"]).shift()),
            "'a' has a missing",
        ),
        (lambda: overfit.gate(noise() * ([0] + [1] * 19), 12), "trial 0 never vary"),
        (lambda: overfit.gate(noise(), 12, estimator="mine"), "choose from"),
        (lambda: overfit.gate(pd.DataFrame(noise()).reset_index(), 12), "row numbers, 'index'"),
        (lambda: overfit.gate(noise().cumsum(axis=0), 12), "running total"),
        (lambda: overfit.pbo(pd.DataFrame(noise()).assign(t=pd.Timestamp(0))), "column of dates"),
        (lambda: overfit.gate(noise(), 0), "periods_per_year"),
        (lambda: overfit.deflated_sharpe(**PAPER, n_trials=0.5), "n_trials"),
        (lambda: overfit.deflated_sharpe(**PAPER, n_trials=9, kurtosis=0), "excess"),
    ],
)
def test_bad_input_is_named(call, says):
    with pytest.raises(ValueError, match=says):
        call()


def test_the_gate_uses_the_cautious_end_and_keeps_labels_and_time_order():
    returns = pd.DataFrame(
        noise() + noise(1, trials=1), pd.period_range("2001", periods=120, freq="M")
    )
    returns[7] += 0.3
    verdict = overfit.gate(returns, 12)
    sharpe = returns.mean() / returns.std() * 12**0.5
    shape = stats.skew(returns[7]), stats.kurtosis(returns[7], fisher=False)
    most = overfit.effective_n(returns).max()
    assert verdict.best == 7
    assert verdict.dsr == pytest.approx(
        overfit.deflated_sharpe(sharpe[7], 120, most, sharpe.var(), *shape, periods_per_year=12)
    )
    assert verdict.dsr < overfit.gate(returns, 12, estimator="Kaiser").dsr
    assert overfit.gate(returns.sample(frac=1, random_state=0), 12).reason == verdict.reason


@pytest.mark.parametrize(
    ("dsr", "pbo", "said"),
    [
        (0.95, 0.2, "Pass.*is clear of luck.*holds up"),
        (0.949, 0.0, "Fail.*is not clear of luck.*holds up"),
        (1.0, 0.201, "Fail.*is clear of luck.*does not hold up"),
    ],
)
def test_the_gate_needs_both_tests(dsr, pbo, said):
    verdict = replace(overfit.gate(noise(), 12, blocks=4), dsr=dsr, pbo=pbo)
    assert bool(verdict) == said.startswith("Pass")
    assert re.match(said, verdict.reason)


def test_the_sharpe_ratio_by_hand():
    assert overfit.sharpe_ratio([0.01, 0.03], 8) == pytest.approx(4)
    with pytest.raises(ValueError, match="2 or more dates"):
        overfit.sharpe_ratio([0.01], 12)


def test_sharpe_ratios_of_a_frame_and_of_cash():
    found = overfit.sharpe_ratio(pd.DataFrame({"a": [0.01, 0.03], "cash": 0.01}), 8)
    assert found.to_dict() == {"a": pytest.approx(4), "cash": 0}


def test_returns_are_taken_to_be_normal_unless_said_otherwise():
    z = 0.5 * (2 - 1) ** 0.5 / (1 + 0.5**2 / 2) ** 0.5
    assert overfit.deflated_sharpe(0.5, 2, 1, 1, periods_per_year=1) == stats.norm.cdf(z)


DAYS = pd.bdate_range("2020", periods=120)
WITH_DATES = pd.DataFrame(noise() / 100).assign(when=DAYS.strftime("%Y%m%d").astype(int))
NOT_RETURNS = {
    "a column of dates": WITH_DATES,
    "newest first": WITH_DATES[::-1],
    "dates in polars": pl.from_pandas(WITH_DATES.rename(columns=str).assign(when=DAYS)),
    "a running total": noise().cumsum(axis=0),
    "a short running total": noise(dates=24).cumsum(axis=0),
    "one plus the return": 1 + noise() / 100,
    "one plus a wild return": 1 + noise(),
    "one column of prices": np.column_stack([noise() / 100, 100 + noise(1, trials=1)]),
}


@pytest.mark.parametrize("kind", NOT_RETURNS)
@pytest.mark.parametrize("judge", [overfit.pbo, overfit.gate, overfit.sharpe_ratio])
def test_what_is_not_a_series_of_returns_is_refused(judge, kind):
    with pytest.raises(ValueError, match=r"column of dates|each period's return"):
        judge(NOT_RETURNS[kind], 12)


@pytest.mark.parametrize(
    ("odd_one", "says"),
    [
        (noise(2, dates=600, trials=1).cumsum(axis=0), "trial 20 correlates at 0.9"),
        (1 + noise(2, dates=600, trials=1) / 1000, "trial 20 averages 1.00"),
    ],
)
def test_one_wrong_column_among_returns_is_named(odd_one, says):
    with pytest.raises(ValueError, match=says):
        overfit.pbo(np.hstack([noise(dates=600), odd_one]) / [*[100] * 20, 1])


def test_only_dates_are_put_in_order():
    returns = pd.DataFrame(noise(), index=np.random.default_rng(0).permutation(120))
    assert overfit.pbo(returns, 4).ranks.tolist() == overfit.pbo(noise(), 4).ranks.tolist()


def test_the_winners_own_streaks_count_though_the_rest_have_none():
    returns = noise(dates=3000)
    returns[:, 4] = 1 + overlapping(np.random.default_rng(1), 3, 3000)
    assert overfit.gate(returns, 12, blocks=2).independent_dates == pytest.approx(1000, rel=0.2)


def test_independent_returns_nearly_always_keep_all_their_dates():
    kept = [overfit.gate(noise(seed, trials=3), 12, 2).independent_dates for seed in range(200)]
    assert np.mean(np.equal(kept, 120)) > 0.97


def test_ics_of_frames_with_their_date_column_are_refused():
    with pytest.raises(ValueError, match="column of dates or row numbers, 'when'"):
        combine.ic_series(WITH_DATES, WITH_DATES)


def test_real_returns_in_any_unit_are_accepted():
    returns = firm.datasets.french_returns()
    for unit in [1, 100]:
        assert overfit.gate(unit * returns, 12, blocks=4).independent_dates > 500


def test_an_interest_rate_and_good_returns_in_per_cent_are_returns():
    rate = 0.3 + 0.01 * noise(1, trials=1).cumsum(axis=0)
    assert len(overfit.sharpe_ratio(np.hstack([4 * noise(trials=3), rate]), 12)) == 4
    assert len(overfit.sharpe_ratio(0.8 + 1.2 * noise(dates=60, trials=3), 12)) == 3


def test_overlap_does_not_make_noise_clear_of_luck():
    def clear(span, seed):
        rng = np.random.default_rng(seed)
        returns = 3 * overlapping(rng, span, 120, 1) + overlapping(rng, span, 120, 20)
        return overfit.gate(returns, 12, blocks=2).dsr >= 0.95

    plain, overlapped = (np.mean([clear(span, seed) for seed in range(500)]) for span in (1, 3))
    assert 0.04 < plain < 0.12
    assert overlapped < plain + 0.03  # two standard errors


@pytest.mark.parametrize(("span", "worth"), [(1, 3000), (2, 1500), (3, 1000)])
def test_overlapping_dates_count_for_less(span, worth):
    returns = overlapping(np.random.default_rng(0), span, 3000, 20)
    assert overfit.gate(returns, 12, blocks=2).independent_dates == pytest.approx(worth, rel=0.15)
