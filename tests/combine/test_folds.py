"""Folds that only look forward, and the stack that is fitted on them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from samples import planted
from sklearn.model_selection import TimeSeriesSplit

from firm import combine


def test_no_date_is_on_both_sides_of_a_fold():
    date_of_row = np.repeat(np.arange(10), 7)
    folds = combine.time_folds(10, 3)
    assert len(folds) == 3
    for train, test in folds:
        assert train.max() < test.min()
        assert np.isin(date_of_row, test).sum() == 2 * 7


@given(st.integers(1, 40), st.integers(2, 8), st.integers(0, 6))
def test_folds_agree_with_scikit_learn(n_dates, n_folds, gap):
    try:
        expected = list(TimeSeriesSplit(n_folds, gap=gap).split(range(n_dates)))
    except ValueError:
        with pytest.raises(ValueError, match="too few"):
            combine.time_folds(n_dates, n_folds, gap)
    else:
        np.testing.assert_equal(combine.time_folds(n_dates, n_folds, gap), expected)


def test_the_least_that_makes_a_fold():
    np.testing.assert_equal(combine.time_folds(2, 1), [([0], [1])])


def test_the_purge_shortens_training_and_never_the_test_fold():
    for plain, purged in zip(combine.time_folds(30, 4), combine.time_folds(30, 4, 2), strict=True):
        assert_array_equal(purged[0], plain[0][:-2])
        assert_array_equal(purged[1], plain[1])


def test_the_stack_is_fitted_only_on_rows_that_were_predicted():
    preds, y = planted()
    folds = combine.time_folds(24, 3)
    expected = combine.stack(preds, y, folds)
    for filler in (np.nan, y[:6]):
        preds[:6, :, 3] = filler
        assert_array_equal(combine.stack(preds, y, folds), expected)


@pytest.mark.parametrize(
    ("folds", "message"),
    [
        ([([0, 5], [3, 4])], "trains on date 5 and is tested on date 3, which is look-ahead"),
        ([([0, 1], [1, 2])], "look-ahead"),
        ([([0], [23, 24])], "positions from 0 to 23"),
        ([(np.arange(0), np.arange(3))], "needs a date to train on"),
        ([], "folds is empty"),
    ],
)
def test_the_stack_refuses_bad_folds(folds, message):
    with pytest.raises(ValueError, match=message):
        combine.stack(*planted(), folds)
