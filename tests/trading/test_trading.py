"""Positions, netting and costs."""

import numpy as np
import pandas as pd
import pytest

from firm import trading


def test_two_books_by_hand():
    books = np.array([[[0.5, -0.3]], [[0.5, 0.1]]])  # two dates, one name, two books
    assert trading.turnover(books).to_numpy() == pytest.approx(np.array([[0.4, 0.1], [0.2, 0.2]]))
    costs = trading.Costs(spread=0.02, fee=0.001, impact=1, volatility=0.1, volume=400)
    earned = trading.backtest(books, [[0.1], [np.nan]], 100, costs)

    def cost(q):
        return q * (0.011 + 0.1 * (q / 4) ** 0.5)

    assert earned.iloc[0].tolist() == pytest.approx(
        [0.01, 0.01 - cost(0.1), 0.01 - cost(0.25) - cost(0.15)]
    )
    assert earned.iloc[1].isna().all()


def test_copies_of_a_book_cost_what_one_does_and_netting_never_costs_more():
    rng = np.random.default_rng(0)
    books, returns = trading.positions(rng.normal(size=(9, 20, 4))), rng.normal(size=(9, 20))
    one = trading.backtest(books[:, :, 0], returns, 1e9)
    pd.testing.assert_frame_equal(trading.backtest(books[:, :, [0] * 5], returns, 1e9), one)
    several = trading.backtest(books, returns, 1e9)
    assert (several["apart"] < several["netted"]).all()


def test_normal_trades_net_to_the_formula():
    rng = np.random.default_rng(1)
    trades = 0.2**0.5 * rng.normal(size=(50, 400, 1)) + 0.8**0.5 * rng.normal(size=(50, 400, 16))
    total = trading.turnover(trades.cumsum(axis=0)).sum()
    assert total["net"] / total["gross"] == pytest.approx(0.5, abs=0.01)


def test_gaps_are_not_held_and_a_missing_return_is_never_filled():
    book = trading.positions([[1, np.nan, 3], [2, 2, 2]])
    assert book.tolist() == [[-0.5, 0, 0.5], [0, 0, 0]]
    assert trading.backtest(book, [[0, np.nan, 0.2], [1, 1, 1]], 0)["gross"].tolist() == [0.1, 0]
    with pytest.raises(ValueError, match="delisting return"):
        trading.backtest(book, [[np.nan, 0, 0.2], [1, 1, 1]], 0)


SCORES = pd.DataFrame(
    [[1, 2, 6], [3, 1, 2], [0, 5, 1]], pd.date_range("2020", periods=3, freq="ME"), list("abc")
)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda r: r[list("cba")],
        lambda r: r[::-1],
        lambda r: r.assign(other=1.0),
        lambda r: r.set_axis(pd.date_range("2020", periods=3, freq="BME")),
        lambda r: pd.concat([r.shift(-3, freq="ME"), r]),
        lambda r: r.set_axis(r.index.strftime("%d/%m/%Y")).add_suffix(" "),
    ],
    ids=[
        "names reversed",
        "dates reversed",
        "another name",
        "business month ends",
        "earlier dates",
        "read from a file",
    ],
)
def test_returns_are_matched_to_the_book_by_label(spoil):
    book = trading.positions(SCORES)
    earned = trading.backtest(book, spoil(SCORES / 100), 1e6)
    pd.testing.assert_series_equal(
        earned["gross"], (book * SCORES / 100).sum(axis=1).rename("gross")
    )
    assert trading.turnover(book).index.equals(SCORES.index)
    assert trading.orders(book)[0].columns.equals(SCORES.columns)


def test_daily_returns_are_not_taken_for_a_monthly_books():
    with pytest.raises(ValueError, match=r"2020-02-01.*between two of the book's"):
        trading.backtest(trading.positions(SCORES), SCORES.resample("D").ffill() / 100, 1e6)


def test_a_slow_book_is_an_exponential_average_of_its_aims():
    scores = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 8)))
    average = trading.positions(scores).ewm(alpha=0.2).mean()
    expected = average.div(average.abs().sum(axis=1), axis=0)
    pd.testing.assert_frame_equal(trading.positions(scores, rate=0.2), expected)


def test_a_cap_moves_the_excess_to_the_same_side():
    assert trading.positions([[8, 1, 1, -4, -3, -3]], cap=0.3)[0] == pytest.approx(
        [0.3, 0.1, 0.1, -0.2, -0.15, -0.15]
    )
    # One long can hold no more than the cap, so the shorts shrink to match it.
    assert trading.positions([[3, -1, -1, -1]], cap=0.3)[0] == pytest.approx([0.3] + [-0.1] * 3)
    scores = np.random.default_rng(0).standard_t(2, size=(200, 60))
    book = trading.positions(scores, 0.5, cap=0.04)
    assert np.abs(book).max() == pytest.approx(0.04)
    assert np.abs(book.sum(axis=1)).max() < 1e-12
    assert np.median(np.abs(book).sum(axis=1)) == pytest.approx(1)


def test_costs_by_name_are_matched_by_label_and_kept_as_given():
    spread = pd.Series({"c": 0.06, "b": 0.04, "a": 0.02})
    costs = trading.Costs(spread, 0, 0)
    spread[:] = 0
    assert costs.of(pd.Series({"a": 1, "c": -2}), 0).tolist() == pytest.approx([0.01, 0.06])
    earned = trading.backtest(trading.positions(SCORES), SCORES * 0, 0, costs)
    assert earned["netted"].iloc[0] == pytest.approx(-(0.01 / 3 + 0.02 / 6 + 0.03 / 2))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"spread": 10}, "10 basis points are 0.001"),
        ({"spread": SCORES / 100}, "by name"),
        ({"fee": {"a": -0.1}}, "fee must be a number"),
        ({"volume": [1e6, 0]}, "volume must be above 0"),
        ({"spread": "0.001"}, "spread must be a number"),
    ],
)
def test_costs_that_make_no_sense_are_refused(settings, cause):
    with pytest.raises(ValueError, match=cause):
        trading.Costs(**settings)
