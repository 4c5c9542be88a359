"""The decomposition, the stacking estimators and the two extra learners."""

import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor

from firm import combine, ensemble, synthmkt
from firm.ensemble import StackedClassifier, StackedRegressor

WORLD = synthmkt.featured(1, 0.2, names=30, months=25)
X, y = WORLD.X, WORLD.y
DATE = X.index.get_level_values("date")
BASES = [
    ("line", Ridge(), WORLD.columns["fundamental"]),
    ("near", KNeighborsRegressor(), None),
    ("odds", LogisticRegression(), WORLD.columns["momentum"]),
]


def stacked(X=X, y=y, dates=None, **settings):
    return StackedRegressor(BASES, **{"n_folds": 4} | settings).fit(X, y, dates)


@pytest.mark.parametrize("models", [1, 2, 7])
def test_the_three_terms_add_up_to_the_measured_error(models):
    rng = np.random.default_rng(models)
    truth = rng.normal(size=9)
    f = rng.normal(size=(5, models, 9)) + rng.normal(size=(5, 1, 9)) + rng.normal(size=(models, 1))
    terms = ensemble.decompose(f, truth)
    assert terms.sum() == pytest.approx(np.mean((f.mean(axis=1) - truth) ** 2))
    assert terms["variance"] == pytest.approx(f.var(axis=0).mean() / models)


def test_a_target_is_matched_by_label():
    assert stacked(X, y[::-1]).weights_.equals(stacked().weights_)


def test_the_stack_equals_one_built_by_hand():
    stack, columns = stacked(horizon=2, embargo=1), WORLD.columns["momentum"]
    for train, test in combine.time_folds(25, 4, gap=2):
        model = LogisticRegression().fit(X.loc[train, columns], y.loc[train] > 0)
        expected = model.predict_proba(X.loc[test, columns])[:, 1]
        assert stack.out_of_fold_.loc[test, "odds"].to_numpy() == pytest.approx(expected)
    made = stack.out_of_fold_.dropna()
    assert made.index.equals(X.loc[5:].index)
    meta = LinearRegression(positive=True).fit(made, y.loc[5:])
    assert stack.predict(X).to_numpy() == pytest.approx(meta.predict(stack.transform(X)))


@pytest.mark.parametrize("horizon", [1, 3])
@pytest.mark.parametrize("today", [5, 12, 19])
@pytest.mark.parametrize("rewrite", [np.cos, lambda values: values * np.nan])
def test_rewriting_the_future_changes_no_out_of_fold_forecast(horizon, today, rewrite):
    later_X, later_y = X.copy(), y.where(today - horizon >= DATE, rewrite(y))
    later_X[today < DATE] *= -2
    if today == 5 and later_y.isna().any():
        later_y.iloc[-60:] = 1.0  # the meta-learner needs some row to fit on
    before, after = stacked(horizon=horizon), stacked(later_X, later_y, horizon=horizon)
    pd.testing.assert_frame_equal(before.out_of_fold_.loc[:today], after.out_of_fold_.loc[:today])
    assert not before.out_of_fold_.equals(after.out_of_fold_)


def test_any_row_order_and_any_kind_of_date():
    expected = stacked().predict(X)
    text = pd.date_range("2019-11-30", periods=25, freq="ME").strftime("%d/%m/%Y")[DATE]
    flat = X.reset_index(drop=True).assign(month=text).sample(frac=1, random_state=0)
    found = stacked(flat, y.reset_index(drop=True)[flat.index], date="month").predict(flat)
    assert found.index.equals(flat.index)
    assert found.sort_index().to_numpy() == pytest.approx(expected.to_numpy())


def test_it_is_a_scikit_learn_estimator():
    stack = StackedRegressor(
        [("line", Ridge(), [0, 1]), ("all", Ridge(), None)], Ridge(), n_folds=2
    )
    changed = clone(stack).set_params(line__alpha=7, all=LinearRegression(), meta__alpha=3)
    assert (changed.get_params()["line__alpha"], stack.get_params()["line__alpha"]) == (7, 1)
    assert isinstance(changed.bases[1][1], LinearRegression)
    search = GridSearchCV(stack, {"all__alpha": [1, 1e9]}, cv=[(range(600), range(600, 750))])
    search.fit(X.to_numpy(), y.to_numpy(), dates=DATE.to_numpy())
    assert search.best_params_ == {"all__alpha": 1}
    assert pickle.loads(pickle.dumps(search)).predict(X.to_numpy()).shape == (750,)
    assert not hasattr(stack.bases[0][1], "coef_")


def test_the_classifier():
    labels = (y > 0).map({True: "up", False: "down"})
    stack = StackedClassifier(BASES, n_folds=3).fit(X.loc[:19], labels.loc[:19])
    chances = stack.predict_proba(X.loc[20:])
    assert stack.predict(X.loc[20:]).tolist() == stack.classes_[chances.argmax(axis=1)].tolist()
    assert np.corrcoef(chances[:, 1], WORLD.effects.loc[20:].sum(axis=1))[0, 1] > 0.2


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (lambda: stacked(X.reset_index(drop=True), y.to_numpy()), "whole dates"),
        (lambda: stacked(X, y[1:]), r"only one has \(0, 0\)"),
        (lambda: stacked(X.drop(columns="momentum_2")), "'odds' needs the column 'momentum_2'"),
        (lambda: stacked(horizon=9), "too few"),
        (lambda: stacked(X, y * np.nan), "no row with a target"),
        (lambda: StackedRegressor([BASES[0]] * 2).fit(X, y), "name of its own"),
        (lambda: StackedRegressor([Ridge()]).fit(X, y), "name, estimator"),
    ],
)
def test_bad_input_is_named(call, says):
    with pytest.raises(ValueError, match=says):
        call()


def test_the_lstm_reads_order_and_its_fits_do_not_touch_each_other():
    world = synthmkt.featured(2, {"sequence": 0.5}, months=60)
    lags, truth = world.X[world.columns["sequence"]], world.effects["sequence"]
    model = ensemble.LSTMRegressor().fit(lags, world.y)
    said = model.predict(lags)
    ensemble.LSTMRegressor().fit(lags, -world.y)
    assert pickle.loads(pickle.dumps(model)).predict(lags[:5]) == pytest.approx(said[:5])
    assert clone(model).fit(lags, world.y).predict(lags) == pytest.approx(said)
    line = Ridge().fit(lags, world.y).predict(lags)
    assert np.corrcoef(said, truth)[0, 1] > np.corrcoef(line, truth)[0, 1]


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[models\]"'):
        ensemble.xgboost()


def test_the_featured_world_plants_what_it_says():
    world = synthmkt.featured(3, 0.1)
    fit = LinearRegression().fit(world.effects, world.y)
    assert fit.coef_ == pytest.approx(np.ones(8), abs=0.25)
    assert world.X["lag_1"].loc[1:].tolist() == world.y.loc[:118].tolist()
    assert abs(world.X["volatility_1"].corr(world.effects["volatility"])) < 0.05
