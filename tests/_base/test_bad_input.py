"""A mistake in a call gives an error that names it."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from samples import planted
from sklearn.linear_model import LinearRegression

import firm
from firm import combine, rules

X, Y = planted()
PANEL = firm.Panel(X, Y, signals=list("abcd"))
ROW = pd.Series([1.0, 2.0, 4.0], list("abc"))

MISTAKES = {
    "rectangular array of numbers": lambda: combine.zscore([[1, 2], [3]]),
    "X is empty": lambda: combine.zscore([]),
    r"must have shape \(dates, names, signals\)": lambda: combine.ic_matrix(Y, Y),
    r"y covers \(30, 24\)": lambda: firm.Panel(X, Y.T),
    "'pearson' or 'rank'": lambda: combine.ic_matrix(X, Y, "kendall"),
    "y shares no label": lambda: combine.ic_series(ROW, ROW.reset_index(drop=True)),
    "X has 4 signals": lambda: combine.blend(X, [1, 2]),
    r"w has a missing or infinite value at position \[1\]": lambda: combine.blend(X, [1, np.nan]),
    "lam must be a number, from 0 to 1": lambda: combine.toward_equal([1, 2], 40),
    "alpha must be a number, 0 or more": lambda: rules.Ridge(-1),
    "horizon must be a whole number, 1 or more": lambda: firm.Panel(X, Y, horizon=0),
    "3 signal labels for 4 signals": lambda: firm.Panel(X, Y, signals=list("abc")),
    "must be a Panel": lambda: firm.compare(X),
    "did you mean 'ridge'": lambda: firm.compare(PANEL, ["Rigde"]),
    "a function of a Past or a regressor, not 3": lambda: firm.compare(PANEL, ["ic", 3]),
    "a name or a function, not LinearRegression": lambda: rules.Stack([LinearRegression()]),
    "unknown rule 'icc'": lambda: rules.Stack(["icc"]),
    "themes must be a whole number": lambda: rules.Hierarchical(2.5),
    "no date has a target and a signal that vary": lambda: firm.ceiling(firm.Panel(0 * X, Y)),
    r"pass Ridge\(\) instead": lambda: firm.compare(PANEL, {"mine": rules.Ridge}),
    "kept for equal weights": lambda: firm.compare(PANEL, {"equal": "ic"}),
    "no date is left to judge.*at least 25": lambda: firm.compare(PANEL, min_history=24),
    "window must be a whole number": lambda: firm.compare(PANEL, window=0),
}
ALONE_OR_STACKED = [lambda rule: rule, lambda rule: rules.Stack([rule])]


@pytest.mark.parametrize("message", MISTAKES)
def test_the_error_names_the_mistake(message):
    with pytest.raises(ValueError, match=message):
        MISTAKES[message]()


@pytest.mark.parametrize("wrap", ALONE_OR_STACKED)
@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ([1, 2], "2 weights for 4 signals"),
        ([1, 2, np.nan, 4], "missing or infinite"),
        (None, "must have shape"),
        (pd.Series(1.0, list("abcz")), r"'z'\], but the signals are"),
    ],
)
def test_a_bad_answer_from_a_rule_is_refused(answer, message, wrap):
    with pytest.raises(ValueError, match=message) as caught:
        firm.compare(PANEL, {"mine": wrap(lambda past: answer)})
    assert caught.value.__notes__ == ["while fitting the rule 'mine'"]


@pytest.mark.parametrize("wrap", ALONE_OR_STACKED)
@pytest.mark.parametrize("labelled", [True, False])
def test_a_series_of_weights_is_matched_by_label(labelled, wrap):
    def sorted_weights(past):
        return pd.Series([0.4, 0.1, 0.3, 0.2], past.signals if labelled else None).sort_values()

    weights = firm.compare(PANEL, {"mine": wrap(sorted_weights)}).weights["mine"]
    assert_allclose(weights.iloc[-1], [0.4, 0.1, 0.3, 0.2])
