"""Frames in give frames out, matched by label, and no axis is mistaken for another."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from samples import planted

import firm
from firm import combine, overfit

X, Y = planted()
DATES = pd.date_range("2020-01-31", periods=24, freq="ME")
NAMES, SIGNALS = [f"N{i}" for i in range(30)], list("abcd")
SIGNAL, TARGET = pd.DataFrame(X[:, :, 0], DATES, NAMES), pd.DataFrame(Y, DATES, NAMES)
TODAY, W = pd.DataFrame(X[0], NAMES, SIGNALS), pd.Series([0.4, 0.3, 0.2, -0.1], SIGNALS)
ICS = pd.DataFrame(combine.ic_matrix(X, Y), DATES, SIGNALS)

# The function, its labelled inputs, and the labels of its result.
CALLS = {
    "zscore": (combine.zscore, [SIGNAL], [DATES, NAMES]),
    "zscore of a Series": (combine.zscore, [TODAY["a"]], [NAMES]),
    "zscore of one date": (lambda x: combine.zscore(x, axis=0), [TODAY], [NAMES, SIGNALS]),
    "ic_series": (combine.ic_series, [SIGNAL, TARGET], [DATES]),
    "blend": (combine.blend, [TODAY, W], [NAMES]),
    "ic_weights": (combine.ic_weights, [ICS], [SIGNALS]),
    "ic_weights of means": (combine.ic_weights, [ICS.mean()], [SIGNALS]),
    "max_icir": (combine.max_icir, [ICS], [SIGNALS]),
    "toward_equal": (lambda w: combine.toward_equal(w, 0.5), [W], [SIGNALS]),
    "nnls": (combine.nnls, [TODAY, TARGET.iloc[0]], [SIGNALS]),
    "orth_sequential": (combine.orth_sequential, [TODAY], [NAMES, SIGNALS]),
    "orth_symmetric": (combine.orth_symmetric, [TODAY], [NAMES, SIGNALS]),
    "residualise_on": (combine.residualise_on, [TARGET, TODAY], [DATES, NAMES]),
    "residualise_on one date": (combine.residualise_on, [TARGET.iloc[0], TODAY["b"]], [NAMES]),
    "sharpe_ratio": (lambda r: overfit.sharpe_ratio(r, 12), [ICS], [SIGNALS]),
}


def reversed_axes(values):
    return values.iloc[(slice(None, None, -1),) * values.ndim]


@pytest.mark.parametrize("name", CALLS)
def test_labels_are_kept_and_a_second_input_is_matched_to_the_first(name):
    function, (first, *others), axes = CALLS[name]
    result = function(first, *map(reversed_axes, others))
    assert [list(axis) for axis in result.axes] == [list(axis) for axis in axes]
    assert_allclose(result, function(*(np.array(given) for given in [first, *others])), atol=1e-12)


def test_a_label_that_the_second_input_lacks_is_a_gap():
    ic = combine.ic_series(SIGNAL, TARGET.iloc[2:, 1:])
    assert ic.iloc[:2].isna().all()
    assert_allclose(ic.iloc[2:], combine.ic_series(X[2:, 1:, 0], Y[2:, 1:]))


def test_an_exposure_may_be_a_frame_of_dates_and_names():
    residual = combine.residualise_on(TARGET, reversed_axes(SIGNAL))
    assert_allclose(residual, combine.residualise_on(Y, X[:, :, :1]))


def test_one_date_is_standardised_down_its_names():
    assert_allclose(combine.zscore(X[0], axis=0), combine.zscore(X)[0])
    as_text = SIGNAL.set_axis(DATES.strftime("%d %b %Y"))
    assert_allclose(combine.zscore(as_text), combine.zscore(X)[:, :, 0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: combine.zscore(X[0]), "pass axis=0"),
        (lambda: combine.zscore(firm.Panel(X[:, :3], Y[:, :3]).X[5]), "pass axis=0"),
        (lambda: combine.zscore(TODAY), "pass axis=0"),
        (lambda: combine.zscore(X, axis=2), "the one that holds the names"),
        (lambda: combine.zscore(TODAY[["a"]].to_numpy().copy()), "single name"),
        (lambda: combine.blend(X[0, :1], W), "single name"),
        (lambda: firm.trading.positions(SIGNAL[["N0"]]), "single name"),
        (lambda: combine.zscore(SIGNAL.stack()), "rows have two levels"),
        (lambda: combine.ic_series(SIGNAL.T, TARGET.T), "its columns are dates"),
        (lambda: combine.orth_symmetric(SIGNAL), "its rows are dates"),
        (lambda: combine.blend(TODAY, W.drop("c")), "only one has 'c'"),
        (lambda: combine.blend(TODAY.drop(columns="c"), W), "only one has 'c'"),
        (lambda: combine.ic_series(SIGNAL, TARGET.iloc[[0, 0]]), "labels are repeated"),
    ],
)
def test_a_wrong_axis_or_label_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
