"""What a rule is shown of the past: all that was known, and nothing else."""

from functools import wraps

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import planted

import firm
from firm import Panel, Past, compare, rules
from firm.rules.history import History


@pytest.mark.parametrize("window", [None, 4])
@pytest.mark.parametrize("horizon", [1, 3, 6])
def test_a_rule_sees_the_targets_up_to_the_horizon(horizon, window):
    X, y = planted()
    seen = []

    def spy(past):
        seen.append(past.y)
        return np.ones(4)

    result = firm.compare(firm.Panel(X, y, horizon), {"spy": spy}, min_history=5, window=window)
    assert len(seen[0]) == (window or 5)
    for t, targets in zip(result.weights["spy"].index, seen, strict=True):
        assert_array_equal(targets, y[: t - horizon + 1][-(window or 0) :])


@pytest.mark.parametrize("window", [None, 1, 4])
def test_running_sums_equal_fresh_ones_in_any_order_of_dates(window):
    panel = Panel(*planted(gaps=0.1), horizon=2)
    history = History(panel, window)
    for t in [0, 1, 2, 3, 3, 4, 9, 10, 11, 5, 6, 23, 22]:
        past = history.at(t)
        assert len(past.ic) == min(max(t - 1, 0), window or 99)
        for kept, fresh in zip(past.pooled, past.moments.totals().pooled(), strict=True):
            assert_allclose(kept, fresh, atol=1e-12)
        assert_allclose(past.ic_sums.total, np.nansum(past.ic, axis=0), atol=1e-12)
        assert past.hold == 1


def test_a_signal_that_has_left_the_window_sums_to_exactly_nothing():
    X, y = planted()
    X[8:, :, 0] = np.nan
    history = History(Panel(X, y), window=5)
    sums = [history.at(t).ic_sums for t in range(24)]
    assert (sums[-1].counts[0], sums[-1].total[0], sums[-1].products[0, 1]) == (0, 0, 0)


def test_a_record_holds_the_dates_whose_targets_are_known():
    panel = Panel(*planted(), horizon=3)
    W, history, moments = np.eye(4)[:2], History(panel), panel.moments
    for t, tried in [(3, slice(0)), (5, slice(0)), (6, slice(3, 4)), (20, slice(3, 18))]:
        _, record = history.at(t).replay(lambda _: W)
        assert_allclose(record.ic, moments.ic[tried, :2].sum(axis=0))
        assert_allclose(record.cross, 30 * moments.cross[tried, :2].sum(axis=0))
        assert_allclose(record.gram, 30 * moments.gram[tried, :2, :2].sum(axis=0))


@pytest.mark.parametrize(("horizon", "window", "hold"), [(1, None, 1), (3, 9, 1), (2, None, 4)])
@pytest.mark.parametrize("name", [k for k in rules.BY_NAME if k not in ("ewic", "regime")])
def test_many_dates_at_once_equal_one_at_a_time(name, horizon, window, hold, monkeypatch):
    X, y = planted(gaps=0.1)
    X[:8, :, 1], X[14:, :, 2], y[10] = np.nan, np.nan, np.nan
    rule, panel = rules.BY_NAME[name], Panel(X, y, horizon)
    monkeypatch.setattr("firm.rules.history.BLOCK_SIZE", 7 * 20**2)  # blocks of seven dates
    together = compare(panel, {"rule": rule}, 1, window, refit_every=hold).weights["rule"]
    monkeypatch.setattr("firm.evaluation.walks.takes_many", lambda _: False)
    monkeypatch.setattr("firm.rules.history.takes_many", lambda _: False)
    singly = compare(panel, {"rule": rule}, 1, window, refit_every=hold).weights["rule"]
    assert_allclose(together, singly, atol=1e-9)


def test_whatever_a_student_writes_is_handed_one_past():
    handed = set()

    def mine(past):
        handed.add(type(past))
        return past.mean_ic

    class OwnCandidates(rules.Ridge):
        def candidates(self, past):
            return super().candidates(past) + mine(past)

    class OwnThemes(rules.Hierarchical):
        def theme_of(self, past):
            return (mine(past) > 0).astype(int)

    class OwnCall(rules.MaxICIR):
        def __call__(self, past):
            return mine(past)

    own = [OwnCandidates(), OwnCandidates(1), OwnThemes(), OwnCall(), rules.Stack(["ic", mine])]
    for rule in [*own, mine, wraps(rules.ic)(lambda past: mine(past))]:
        handed.clear()
        compare(Panel(*planted()), {"mine": rule})
        assert handed == {Past}
