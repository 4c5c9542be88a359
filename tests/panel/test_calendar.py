"""Which stamps are one period, and what a horizon spans: the clean answer, or a refusal."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markets import (
    BUSINESS_ENDS,
    MONTH_ENDS,
    TWO_MARKETS,
    as_they_are,
    as_wide,
    assert_same,
    at,
    in_utc,
    last_weekday,
    long_frame,
    restamped,
)
from numpy.testing import assert_allclose

import firm
from firm import Panel

DF = long_frame()
CLEAN = Panel.from_frame(DF)
DAYS = pd.bdate_range("2010", "2020-03-31")
PRICES = pd.DataFrame(
    np.exp(0.01 * np.random.default_rng(0).normal(size=(len(DAYS), 40)).cumsum(axis=0)),
    DAYS,
    CLEAN.names,
)
MONTHLY_SIGNALS, _ = as_wide(DF)
DAILY_SIGNALS = {"s": PRICES.pct_change().iloc[1:300]}


def traded(signals, prices, horizon=1, **options):
    return Panel.from_wide(signals, prices, horizon, target_kind="prices", **options)


def days_earlier(days):
    return lambda dates: dates - pd.Timedelta(days=days)


@pytest.mark.parametrize("markets", TWO_MARKETS)
def test_two_markets_share_their_months(markets):
    df = restamped(DF, *TWO_MARKETS[markets])
    assert_same(Panel.from_frame(df), CLEAN)
    assert_same(Panel.from_wide(*as_wide(df)), CLEAN)


@pytest.mark.parametrize("stamp", [days_earlier(15), days_earlier(3), days_earlier(-1)])
def test_markets_that_close_days_apart_are_refused_and_then_wait_a_month_longer(stamp):
    df = restamped(DF, as_they_are, stamp)
    for make in (Panel.from_frame, lambda df, **options: Panel.from_wide(*as_wide(df), **options)):
        with pytest.raises(ValueError, match=r"dates 2010-0.*20 names.*period='M'"):
            make(df)
        assert make(df, period="M").horizon == 2


def test_daily_closes_in_london_and_new_york_overlap():
    df = restamped(long_frame(dates=DAYS[:120]), *TWO_MARKETS["two closes"])
    with pytest.raises(ValueError, match="period='D'"):
        Panel.from_frame(df)
    assert_same(Panel.from_frame(df, period="D"), CLEAN.replace(horizon=2))
    assert len(Panel.from_frame(df, period="as given").dates) == 240


def null_panels(seed):
    """Yield what is accepted of one null market. The later half's returns run a fortnight late."""
    fortnights = long_frame(seed, pd.date_range("2010-01-15", periods=241, freq="SME"))
    fortnights["next_return"] += fortnights.groupby("ticker")["next_return"].shift(-1)
    mid_month = fortnights["date"].dt.day == 15
    staggered = fortnights[mid_month == (fortnights.index % 2 == 0)].dropna()
    yield Panel.from_frame(staggered, period="M")
    df = long_frame(seed)
    yield Panel.from_frame(restamped(df, *TWO_MARKETS["two month ends"]))


def test_accepted_null_panels_have_few_false_winners():
    def won(seed):
        tables = (firm.compare(p, ["ic", "adaptive"]).table for p in null_panels(seed))
        return pd.Series([((t["gain"] > 0) & (t["p_adjusted"] < 0.05)).any() for t in tables])

    assert (firm.experiments.repeat(won, 60, n_jobs=1).mean() <= 0.05).all()


def rising_prices(strays):
    df = DF.assign(price=1.01 ** DF["date"].factorize()[0]).drop(columns="next_return")
    extra = df[df["ticker"] == "N07"].iloc[strays]
    return pd.concat([df, extra.assign(date=extra["date"] + pd.Timedelta(days=14))])


@pytest.mark.parametrize("strays", [slice(None), [40], [-1]], ids=["each month", "one", "last"])
def test_a_stray_row_is_named_and_never_shortens_the_horizon(strays):
    options = {"target": "price", "target_kind": "prices", "horizon": 6}
    with pytest.raises(ValueError, match=r"20\d\d-\d\d-14 \(only 'N07'\).*period='M'"):
        Panel.from_frame(rising_prices(strays), **options)
    panel = Panel.from_frame(rising_prices(strays), **options, period="M")
    assert_allclose(panel.y[:114], 1.01**6 - 1)


def test_a_stray_last_row_gives_no_book():
    df = pd.concat([DF, DF[-1:].assign(date=pd.Timestamp("2020-01-14"))])
    with pytest.raises(ValueError, match="covers 1 names where it had 40"):
        firm.compare(Panel.from_frame(df, period="M"), []).today("equal")


def test_returns_within_a_period_are_compounded():
    df = pd.DataFrame({"date": DAYS[:64], "ticker": "A", "s": 1.0, "r": 0.01})
    panel = Panel.from_frame(df, target="r", target_kind="returns", period="M")
    assert_allclose(panel.y[:, 0], [1.01**20 - 1, 1.01**23 - 1, np.nan])


def test_a_missing_month_still_counts_toward_the_horizon():
    df = rising_prices([])
    panel = Panel.from_frame(df[df["date"] != MONTH_ENDS[50]], "date", "ticker", "price", 6,
                             target_kind="prices")  # fmt: skip
    assert_allclose(np.unique(panel.y.round(9)), [1.01**6 - 1, np.nan])
    assert np.isnan(panel.y[:, 0]).sum() == 6 + 1


@pytest.mark.parametrize("holidays", [[], ["2010-05-31", "2013-03-29", "2018-03-30"]])
def test_calendar_month_ends_meet_the_last_trading_day(holidays):
    prices = PRICES.drop(pd.to_datetime(holidays))
    monthly = prices.groupby(prices.index.to_period("M")).tail(1)
    panel = traded(MONTHLY_SIGNALS, monthly)
    assert_allclose(panel.y, monthly.pct_change().shift(-1)[:120])
    assert panel.horizon == 1


def test_signals_dated_after_their_monthly_prices_are_refused():
    monthly = PRICES.loc[BUSINESS_ENDS - pd.offsets.BDay(1)]
    with pytest.raises(ValueError, match=r"look-ahead.*lag=1"):
        traded(MONTHLY_SIGNALS, monthly)


DATED = {
    "integers": lambda dates: dates.strftime("%Y%m%d").astype(int),
    "periods": lambda dates: dates.to_period("D"),
    "Arrow": lambda dates: pd.Index(dates, dtype="timestamp[ns][pyarrow]"),
    "text": lambda dates: dates.strftime("%d %b %Y"),
    "Berlin": lambda dates: dates.tz_localize("Europe/Berlin"),
}


@pytest.mark.parametrize("signals_too", [False, True])
@pytest.mark.parametrize("kind", DATED)
def test_daily_prices_give_every_month_a_target_however_they_are_dated(kind, signals_too):
    signals = {"s": MONTHLY_SIGNALS["s0"]}
    clean = traded(signals, PRICES, 21)
    if signals_too:
        signals = {"s": signals["s"].set_axis(DATED[kind](MONTH_ENDS))}
    assert np.isfinite(clean.y).all()
    assert_same(traded(signals, PRICES.set_axis(DATED[kind](DAYS)), 21), clean)


def test_midnight_in_two_zones_is_one_day():
    signals = {"s": DAILY_SIGNALS["s"].tz_localize("UTC")}
    berlin = PRICES.tz_localize("Europe/Berlin")
    assert_same(traded(signals, berlin), traded(DAILY_SIGNALS, PRICES))
    with pytest.raises(ValueError, match=r"Sunday to Thursday.*tz_convert"):
        traded(signals, berlin.tz_convert("UTC"))


@pytest.mark.parametrize("period", [None, "D"])
def test_converted_midnights_are_never_paired_by_their_day(period):
    naive = PRICES.tz_localize("Asia/Tokyo").tz_convert("UTC").tz_localize(None)
    for signals, prices in [(DAILY_SIGNALS, naive), ({"s": naive}, PRICES)]:
        with pytest.raises(ValueError, match="tz_convert"):
            traded(signals, prices, period=period)


def test_a_plain_date_is_the_close():
    assert_same(traded(DAILY_SIGNALS, PRICES.shift(16, freq="h")), traded(DAILY_SIGNALS, PRICES))
    with pytest.raises(ValueError, match=r"not clear which came first.*lag=1"):
        traded(DAILY_SIGNALS, PRICES.shift(570, freq="min"))  # the open
    morning, rose = PRICES.shift(10, freq="h"), PRICES.diff() > 0
    held = np.isfinite(traded({"s": morning}, morning, universe=rose).X[:, :, 0])
    assert (held[1:] == rose[:-1]).all(axis=None)


@pytest.mark.parametrize("kind", ["forward", "prices"])
def test_no_period_pairs_a_signal_with_an_earlier_price(kind):
    first = PRICES.groupby(DAYS.to_period("M")).head(1)
    forward = first.pct_change().shift(-1)
    target = forward if kind == "forward" else first
    panel = Panel.from_wide(MONTHLY_SIGNALS, target, target_kind=kind, period="M")
    assert_allclose(panel.y, forward[1:121])
    assert panel.horizon == 2
    df = pd.concat([MONTHLY_SIGNALS["s0"].stack().rename("s"), target.stack().rename("p")], axis=1)
    df = df.rename_axis(["date", "ticker"])
    assert np.isnan(Panel.from_frame(df, target="p", target_kind=kind, period="M").y[:120]).all()


def test_a_long_closure_delays_a_monthly_signal_and_a_hole_in_daily_prices_is_no_day():
    closed = PRICES.drop(pd.bdate_range("2011-01-31", "2011-02-04"))
    assert np.isfinite(traded(MONTHLY_SIGNALS, closed, 21).y).all()
    holed = PRICES[:300].drop(DAYS[100:122])
    assert np.flatnonzero(np.isnan(traded({"s": holed}, holed).y[:, 0])).tolist() == [99, 277]


def test_weekly_rows_fall_into_their_own_months_and_fridays_wait_for_monday():
    weekly = {"w": PRICES.resample("W-FRI").last()["2010":"2019"], "m": MONTHLY_SIGNALS["s0"]}
    assert len(traded(weekly, PRICES, 21, period="M").dates) == 120
    mondays = PRICES.resample("W-MON").last().pct_change().shift(-1)
    with pytest.raises(ValueError, match="period='W'"):
        Panel.from_wide({"w": weekly["w"]}, mondays)
    assert_allclose(Panel.from_wide({"w": weekly["w"]}, mondays, period="W").y, mondays[:522])


@pytest.mark.parametrize(("signals_by", "prices_by"), [("W", "BMS"), ("QE", "W-THU"), ("ME", "W")])
def test_calendars_of_two_speeds_never_trade_at_an_earlier_or_a_shared_price(signals_by, prices_by):
    def sampled(frame, by):
        return frame.reindex(pd.date_range("2011", "2019", freq=by), method="ffill")

    prices = sampled(PRICES, prices_by)
    panel = traded({"s": sampled(PRICES.diff(), signals_by)}, prices)
    dated = np.isfinite(panel.y[:, 0])
    rows = np.abs(prices.pct_change().iloc[1:, 0].to_numpy() - panel.y[dated, :1]).argmin(axis=1)
    assert (prices.index[rows] >= last_weekday(pd.Series(panel.dates[dated]))).all()
    assert len(set(rows)) == len(rows) > 25


def test_a_history_that_speeds_up_keeps_its_slow_targets():
    prices = pd.concat([PRICES[:"2011"].asfreq("BME"), PRICES["2012":"2015"].asfreq("W-FRI")])
    assert np.isfinite(traded({"s": prices}, prices).y[:-1]).all()


def test_a_horizon_among_blank_rows_is_unclear():
    df = DF.set_index(["date", "ticker"]).unstack().asfreq("D").stack()
    with pytest.raises(ValueError, match="not clear what horizon counts"):
        Panel.from_frame(df, horizon=30)
    assert Panel.from_frame(df, horizon=30, period="as given").overlap == 1


def test_a_sparse_daily_panel_is_accepted():
    df = long_frame(dates=DAYS[:300]).sample(frac=0.25, random_state=0)
    assert len(Panel.from_frame(df).dates) == 300


def test_a_wide_frame_that_still_has_its_date_column_is_refused():
    frame = PRICES.set_axis(DATED["integers"](DAYS)).rename_axis("date").reset_index()
    with pytest.raises(ValueError, match="column of dates or row numbers, 'date'"):
        traded({"s": frame}, frame)


def test_a_signal_after_the_close_is_traded_at_the_next():
    signals = {"s": DAILY_SIGNALS["s"].shift(20, freq="h").tz_localize("America/New_York")}
    closes = PRICES.shift(22, freq="h").tz_localize("Europe/Berlin")  # 16:00 in New York
    assert_allclose(traded(signals, closes).y, traded(DAILY_SIGNALS, PRICES, lag=1).y)


def test_a_seven_day_ticker_with_no_signal_has_no_effect():
    prices = PRICES[:300].drop(DAYS[100])  # a holiday
    signals = {"s": prices.pct_change()}
    with_coin = prices.resample("D").asfreq().assign(coin=1.0)
    assert_same(traded(signals, with_coin, 2), traded(signals, prices, 2))

    def long(prices):
        df = pd.DataFrame({"p": prices.stack(), "s": signals["s"].stack()})
        df = df.rename_axis(["date", "ticker"])
        return Panel.from_frame(df, target="p", target_kind="prices")

    assert_allclose(long(with_coin).y[:, :40], long(prices).y)


def test_a_seven_day_ticker_with_a_signal_is_named_and_a_seven_day_market_is_kept():
    prices = PRICES[:300].resample("D").asfreq().assign(coin=1.0)
    with pytest.raises(ValueError, match=r"only 'coin'.*period='B'"):
        traded({"s": prices}, prices)
    settled = traded({"s": prices}, prices, period="B")
    assert_allclose(settled.y[:, :40], traded({"s": PRICES[:300]}, PRICES[:300]).y)
    always = prices.ffill().mask(np.random.default_rng(0).random(prices.shape) < 0.2)
    assert len(traded({"s": always}, always).dates) == len(prices)


@pytest.mark.parametrize(
    "dates",
    [
        pd.date_range("2020", periods=120, freq="h"),
        pd.date_range("2020", periods=120, freq="W-FRI"),
        pd.date_range("2020", periods=120, freq="SME"),
        pd.date_range("1990", periods=120, freq="QS"),
        MONTH_ENDS[:60].append(pd.date_range("2015-01-09", periods=60, freq="W-FRI")),
        DAYS[np.sort(np.random.default_rng(0).choice(1000, 120, replace=False))],
        pd.RangeIndex(120),
    ],
    ids=["hours", "weeks", "fortnights", "quarters", "two speeds", "irregular", "counts"],
)
def test_a_calendar_that_all_the_names_share_is_left_alone(dates):
    assert_same(Panel.from_frame(long_frame(dates=dates)), CLEAN)


STAMPS = [
    as_they_are,
    last_weekday,
    days_earlier(1),
    days_earlier(10),
    at(16, None),
    at(0, "Europe/Berlin"),
    at(0, "America/New_York"),
    at(16.5, "Europe/London"),
    in_utc(at(0, "Asia/Tokyo")),
    in_utc(at(16, "America/New_York")),
    lambda dates: dates.dt.strftime("%Y-%m-%d"),
    lambda dates: dates.dt.strftime("%Y%m%d").astype(int),
    lambda dates: dates.dt.to_period("M"),
]
DTYPES = [
    lambda df: df,
    lambda df: df.convert_dtypes(),
    lambda df: df.astype(object),
    lambda df: df.astype({"ticker": "category", "s0": "float32"}),
    lambda df: df.astype({"ticker": "string[pyarrow]", "next_return": "double[pyarrow]"}),
]


@settings(max_examples=200)
@given(
    first=st.sampled_from(STAMPS),
    second=st.none() | st.sampled_from(STAMPS),
    dtype=st.sampled_from(DTYPES),
    strays=st.just([]) | st.lists(st.tuples(st.integers(0, 239), st.integers(1, 27)), max_size=3),
    kind=st.sampled_from(["forward", "returns"]),
    wide=st.booleans(),
    order=st.integers(0, 99),
)
def test_any_spoiling_gives_the_clean_answer_or_a_refusal(
    first, second, dtype, strays, kind, wide, order
):
    df = long_frame(dates=MONTH_ENDS[:24], names=10, signals=2)
    clean = Panel.from_frame(df, horizon=3, target_kind=kind)
    for row, days in strays:
        df.loc[len(df)] = [df["date"][row] - pd.Timedelta(days=days), df["ticker"][row], 1, 2, 0.5]
    df = restamped(df, first, second or first).sample(frac=1, random_state=order)
    try:
        if wide and not df.duplicated(["date", "ticker"]).any() and second is None:
            panel = Panel.from_wide(*as_wide(df), 3, target_kind=kind)
        else:
            panel = Panel.from_frame(dtype(df), horizon=3, target_kind=kind)
    except ValueError as refusal:
        assert strays or second, refusal  # noqa: PT017
        assert any(word in str(refusal) for word in ["period=", "convert the dates", "repeated"])  # noqa: PT017
    else:
        assert_same(panel, clean)
