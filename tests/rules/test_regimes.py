"""The regime rule."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import planted

import firm
from firm import Panel, rules, synthmkt
from firm.rules import regimes
from firm.rules.history import History


def two_states(dates, horizon=1):
    """Return the past of a panel whose two signals take turns, eight dates each, at being good."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(dates + horizon, 400, 2))
    good = np.eye(2)[np.arange(len(X)) // 8 % 2]
    y = np.vecdot(X, 0.5 * good[:, None] - 0.1) + rng.normal(size=X.shape[:2])
    return History(Panel(X, y, horizon)).at(len(X) - 1)


def test_regime_follows_planted_regimes():
    world = synthmkt.switching(5, duration=20)
    weights = firm.compare(world.panel, ["regime"], 59).weights["regime"]
    favours_first = weights.iloc[:, :20].sum(axis=1) > 0.5
    assert np.mean(favours_first == (world.information[58:-1, 0] > 0)) > 0.85


@pytest.mark.parametrize("horizon", [1, 3])
def test_the_state_is_stepped_forward_to_today(horizon):
    chances, mean_ic = rules.Regime().forecast(two_states(161, horizon))
    # Each state is left on one date in eight, and the last known date is plainly in the first.
    assert chances[mean_ic[:, 0].argmax()] == pytest.approx(0.5 + 0.75**horizon / 2, abs=0.02)
    good, bad = np.array([0.4, -0.1]) / np.sqrt(1.17)
    assert_allclose(np.sort(mean_ic), [[bad, good]] * 2, atol=0.02)


def test_a_signal_that_is_expected_to_lose_gets_no_weight():
    assert_allclose(rules.Regime()(two_states(161)), [1, 0])


@pytest.mark.parametrize(("dates", "states"), [(0, 1), (1, 1), (11, 1), (14, 2)])
def test_a_short_history_has_one_regime(dates, states):
    past = two_states(dates)
    chances, mean_ic = rules.Regime().forecast(past)
    assert (len(chances), chances.sum()) == (states, pytest.approx(1))
    assert states > 1 or (mean_ic == past.mean_ic).all()


def test_units_and_a_dead_signal_do_not_hide_the_regimes():
    ic = two_states(161).ic
    plain = regimes._fit(ic.tobytes(), 2, 2)
    shifted = regimes._fit(np.column_stack([ic / 1000 + 5, 0 * ic[:, 0]]).tobytes(), 3, 2)
    assert_allclose(np.sort(shifted.model.transmat_, None), np.sort(plain.model.transmat_, None))
    panel = two_states(161)._history.panel
    with_dead = Panel(np.dstack([panel.X, np.ones(panel.y.shape)]), panel.y)
    assert_allclose(rules.Regime()(History(with_dead).at(161)), [1, 0, 0])
    assert_allclose(rules.Regime(1)(two_states(161)), 0.5, atol=0.05)


def test_ics_that_never_move_have_one_regime():
    X, y = (np.repeat(values, 40, axis=0) for values in planted(dates=1))
    assert len(rules.Regime().forecast(History(Panel(X, y)).at(39))[0]) == 1
