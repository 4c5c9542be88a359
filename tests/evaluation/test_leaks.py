"""Panels that already hold the future."""

import re

import numpy as np
import pandas as pd
import pytest
from samples import overlapping

import firm
from firm import Panel


def panel_of(y, horizon=1):
    return Panel(np.random.default_rng(1).normal(size=(*y.shape, 2)), y, horizon)


@pytest.mark.parametrize(
    ("dates", "names", "span", "declared"),
    [(24, 30, 6, 1), (120, 100, 2, 1), (120, 100, 3, 1), (120, 100, 6, 5), (600, 200, 21, 5)],
)
def test_undeclared_overlap_stops_the_verdict_and_gives_the_horizon(dates, names, span, declared):
    y = overlapping(np.random.default_rng(1), span, dates, names)
    with pytest.raises(ValueError, match=f"horizon={span},"):
        firm.compare(panel_of(y, declared), [])
    assert firm.compare(panel_of(y, span), []).warnings == []


@pytest.mark.parametrize("months", [1, 2, 3, 6, 12])
def test_real_momentum_is_not_taken_for_overlap(months):
    returns = firm.datasets.french_returns()
    y = np.log1p(returns).rolling(months).sum().dropna().to_numpy()
    firm.compare(panel_of(y, months), [])
    if months > 1:
        # Momentum itself can add a month to the estimate, which errs on the safe side.
        with pytest.raises(ValueError, match=f"horizon=({months}|{months + 1}),"):
            firm.compare(panel_of(y), [])


def test_a_lasting_premium_is_not_overlap():
    rng = np.random.default_rng(0)
    firm.compare(panel_of(rng.normal(size=50) + rng.normal(size=(60, 50))), [])


def test_prices_are_refused_and_a_persistent_target_can_be_allowed():
    rng = np.random.default_rng(0)
    prices = rng.uniform(10, 500, 50) * np.exp(0.05 * rng.normal(size=(60, 50)).cumsum(axis=0))
    with pytest.raises(ValueError, match=r"target_kind='prices'.*check_overlap=False"):
        firm.compare(panel_of(prices), [])
    result = firm.compare(panel_of(prices), [], check_overlap=False)
    assert len(firm.contribution(result.panel, 0, **result.settings)) == 6


@pytest.mark.parametrize(("signals_by", "target_by", "months"), [("B", "BME", 6), ("BME", "B", 3)])
def test_the_horizon_is_given_in_the_targets_own_periods(signals_by, target_by, months):
    rng, days = np.random.default_rng(0), pd.bdate_range("2010", "2019-12-31")
    level = pd.DataFrame(rng.normal(size=(len(days), 60)).cumsum(axis=0), days)
    signals = {k: pd.DataFrame(rng.normal(size=level.shape), days).asfreq(signals_by) for k in "ab"}
    target = (level.shift(-21 * months) - level).asfreq(target_by)
    with pytest.raises(ValueError, match="horizon=") as refusal:
        firm.compare(Panel.from_wide(signals, target), [])
    horizon = int(re.search(r"horizon=(\d+)", str(refusal.value))[1])
    assert horizon == pytest.approx(months * (21 if target_by == "B" else 1), rel=0.05)
    assert "nothing beat" in firm.compare(Panel.from_wide(signals, target, horizon), ["ic"]).verdict
