"""A rule is a name or an object anywhere, and nothing can be changed under anything else."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from samples import planted
from sklearn import linear_model

import firm
from firm import rules
from firm.ensemble import StackedRegressor

X, Y = planted(dates=40)
PANEL = firm.Panel(X, Y, signals=list("abcd"))


@pytest.mark.parametrize("alpha", [None, 0.01])
def test_a_subclass_gets_its_own_weights_even_if_it_works_in_place(alpha):
    class LongOnly(rules.Ridge):
        def __call__(self, past):
            w = super().__call__(past)
            w[w < 0] = 0
            return w

    result = firm.compare(PANEL, {"long": LongOnly(alpha), "plain": rules.Ridge(alpha)})
    assert result.weights["plain"].min(axis=None) < 0
    assert_allclose(result.weights["long"], result.weights["plain"].clip(lower=0))
    assert_allclose(result.penalties["long"], result.penalties["plain"])


def test_names_and_objects_go_in_one_list():
    def mine(past):
        return past.ask("ic")

    given = ["ic", rules.Ridge(1), mine, rules.Ridge(), rules.equal, "ic", rules.Ridge()]
    result = firm.compare(PANEL, given)
    labels = ["equal", "ic", "Ridge(alpha=1.0)", "mine", "Ridge", "Ridge 2"]
    assert result.table.index.tolist() == labels
    assert_allclose(result.weights[mine], result.weights[rules.ic])
    assert result.today(given[1]).equals(result.today("Ridge(alpha=1.0)"))
    assert firm.card(result, given[1]).title.endswith("Ridge(alpha=1.0)")
    assert firm.compare(PANEL, given[1]).ic.equals(result.ic.iloc[:, [0, 2]])


def test_a_stack_takes_names():
    stacks = {"names": rules.Stack(["equal", "ic", "ols"]), "default": "stack", "ic": "ic"}
    weights = firm.compare(PANEL, stacks | {"one": rules.Stack("ic")}).weights
    assert_allclose(weights["names"], weights["default"])
    assert_allclose(weights["one"], weights["ic"])


def test_a_penalty_can_be_read_by_its_name_and_not_changed():
    assert (rules.Ridge(1).alpha, rules.Lasso([1, 2]).alpha) == (1, [2, 1])
    assert (rules.Shrunk(0.5).lam, rules.Bayes(9).strength) == (0.5, 9)
    rules.BY_NAME["ridge"].grid.clear()
    assert len(rules.BY_NAME["ridge"].grid) == 10
    with pytest.raises(AttributeError):
        rules.BY_NAME["ridge"].alpha = 1


def test_a_stacked_regressor_walks_forward_with_its_folds_purged():
    trained_on = []

    class Spy(linear_model.LinearRegression):
        def fit(self, X, y):
            trained_on.append(len(y) // 30)
            return super().fit(X, y)

    stack = StackedRegressor([("first", Spy(), ["a"])], n_folds=1)
    result = firm.compare(PANEL.replace(horizon=3), [stack], min_history=2, refit_every=10)
    assert trained_on[:2] == [6 - 2, 12]  # the fold of 12 known dates, less the purge; then all
    assert "too few for 1 folds" in result.table["note"].iloc[1]
    assert_allclose(result.ic.iloc[10:, 1], PANEL.moments.ic[14:, 0])


@pytest.mark.parametrize("wrap", [lambda rule: rule, lambda rule: rules.Stack([rule])])
def test_themes_given_in_order_survive_the_loss_of_a_candidate(wrap, tmp_path):
    listed = wrap(rules.Hierarchical(["x", "y", "x", "y"]))
    labelled = wrap(rules.Hierarchical({"a": "x", "b": "y", "c": "x", "d": "y"}))
    pd.testing.assert_frame_equal(*(firm.contribution(PANEL, "b", r) for r in (listed, labelled)))
    page = firm.report(firm.compare(PANEL, [listed]), tmp_path / "r.html", listed, candidate="b")
    assert "What b adds" in page.read_text(encoding="utf-8")


def test_a_count_of_themes_may_be_a_numpy_integer():
    assert_allclose(*(firm.compare(PANEL, [rules.Hierarchical(n)]).ic for n in (3, np.int64(3))))


@pytest.mark.parametrize("copy", [lambda p: p.replace(), lambda p: pickle.loads(pickle.dumps(p))])
def test_a_panel_cannot_be_changed(copy):
    assert PANEL.moments.n.any()
    panel = copy(PANEL)
    for name in ["X", "y", "horizon", "dates", "names", "signals", "moments"]:
        with pytest.raises(AttributeError, match="cannot be changed"):
            setattr(panel, name, getattr(panel, name))
    for array in [panel.X, panel.y, panel.moments.ic, panel.moments.gram]:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    panel.signals.name = "renamed"
    assert panel.signals.name == "signal"


def test_nothing_that_a_caller_does_to_one_part_changes_another():
    def parts(result):
        frames = [result.table, result.ic, result.weights["ridge"], result.penalties["ridge"]]
        return [*frames, result.turnover, result.composite("ic"), result.today("ic")]

    result, fresh = (firm.compare(PANEL, ["ridge", "ic"]) for _ in range(2))
    result.table.index = result.table.index[::-1]
    for part in parts(result):
        part.iloc[0] = part.iloc[-1]
        part.index.name = "renamed"
    result.settings.clear()
    result.weights.clear()
    assert list(map(str, parts(result))) == list(map(str, parts(fresh)))
    assert (repr(result), result.settings) == (repr(fresh), fresh.settings)


def test_the_experiment_and_the_research_table_have_one_ceiling():
    world = firm.synthmkt.stable(names=50)
    later = firm.Panel(world.panel.X[59:], world.panel.y[59:])
    assert firm.experiments.geometry(names=50)["ceiling"][1] == firm.ceiling(later)["ceiling"]
