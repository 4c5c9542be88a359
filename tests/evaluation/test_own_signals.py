"""From a researcher's frames to a report."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.linear_model import LinearRegression

import firm
from firm import combine

rng = np.random.default_rng(0)
DAYS, NAMES = pd.bdate_range("2020-01-13", periods=60), list("ABCDEFGHIJKL")


def wide():
    return pd.DataFrame(rng.normal(size=(60, 12)), DAYS, NAMES)


SIGNALS = {"a": wide(), "b": wide(), "c": wide()}
RETURNS = 0.01 * (wide() + 0.4 * SIGNALS["a"].shift(1).fillna(0))
PRICES = (1 + RETURNS).cumprod()
PANEL = firm.Panel.from_wide(SIGNALS, PRICES, target_kind="prices")


@pytest.mark.parametrize(("horizon", "lag"), [(1, 0), (1, 1), (5, 2)])
@pytest.mark.parametrize(("kind", "frame"), [("prices", PRICES), ("returns", RETURNS)])
def test_targets_are_built_alike_from_any_input(horizon, lag, kind, frame):
    expected = PRICES.shift(-lag - horizon) / PRICES.shift(-lag) - 1
    long = pd.DataFrame({k: v.stack() for k, v in (SIGNALS | {"p": frame}).items()})
    options = {"horizon": horizon, "target_kind": kind, "lag": lag}
    for panel in [
        firm.Panel.from_wide(SIGNALS, frame, **options),
        firm.Panel.from_frame(long.rename_axis(["date", "ticker"]), target="p", **options),
    ]:
        assert_allclose(panel.y, expected, atol=1e-12)
        assert panel.horizon == horizon + lag


def test_wide_frames_are_matched_by_label():
    untidy = {
        "a": SIGNALS["a"].iloc[::-1, ::-1],
        "b": SIGNALS["b"].set_axis(DAYS.strftime("%d/%m/%Y")).add_suffix(" "),
        "c": SIGNALS["c"].iloc[5:, 1:].astype("Float64"),
    }
    panel, expected = firm.Panel.from_wide(untidy, PRICES, target_kind="prices"), PANEL.X.copy()
    expected[:5, :, 2] = expected[:, 0, 2] = np.nan
    assert_allclose(panel.X, expected)
    assert_allclose(panel.y, PANEL.y)


@pytest.mark.parametrize(("horizon", "lag", "wait"), [(5, 0, 1), (5, 1, 2), (20, 0, 4)])
def test_weekly_signals_wait_for_their_daily_target(horizon, lag, wait):
    weekly = {"a": SIGNALS["a"][::5]}
    assert (
        firm.Panel.from_wide(weekly, PRICES, horizon, target_kind="prices", lag=lag).horizon == wait
    )


def test_a_return_missing_in_the_middle_is_never_filled():
    gap = RETURNS.copy()
    gap.iloc[10, 0] = np.nan
    y = firm.Panel.from_wide(SIGNALS, gap, 3, target_kind="returns").y
    assert np.flatnonzero(np.isnan(y[:57, 0])).tolist() == [8, 9]
    assert y[7, 0] == pytest.approx(PRICES.iloc[9, 0] / PRICES.iloc[7, 0] - 1)  # as known on day 10


@pytest.mark.parametrize(
    ("signals", "target", "options", "says"),
    [
        (SIGNALS, RETURNS, {"target_kind": "prices"}, "are these returns"),
        (SIGNALS, 100 * RETURNS, {"target_kind": "returns"}, "divide by 100"),
        (SIGNALS, RETURNS, {"lag": 1}, "lag built in"),
        (SIGNALS, RETURNS.shift(200, freq="D"), {}, "no row for the signals of 2020-01-13"),
        (SIGNALS, RETURNS.rename(columns=str.lower), {}, "shares no name"),
        ({"a": SIGNALS["a"].reset_index()}, RETURNS, {}, "dates as the index"),
        ({"a": SIGNALS["a"].iloc[[0, 0, 1]]}, RETURNS, {}, "more than once"),
        (SIGNALS["a"], RETURNS, {}, "mapping"),
    ],
)
def test_bad_frames_are_named(signals, target, options, says):
    with pytest.raises(ValueError, match=says):
        firm.Panel.from_wide(signals, target, **options)


def test_neutralising():
    sector = pd.Series([*"xxxxyyyyzzz", None], NAMES)[::-1]
    expected = SIGNALS["b"] - SIGNALS["b"].T.groupby(sector).transform("mean").T
    assert_allclose(PANEL.neutralised(sector).X[:, :, 1], expected[NAMES], atol=1e-12)
    neutral = PANEL.neutralised(SIGNALS["c"].stack().sample(frac=1, random_state=0))
    assert_allclose(combine.ic_series(neutral.X[:, :, 0], PANEL.X[:, :, 2]), 0, atol=1e-9)
    assert not neutral.X[:, :, 2].any()


def test_rank_ic_turnover_and_today_follow_from_the_composite():
    result = firm.compare(PANEL, {"ic": "ic", "model": LinearRegression()}, method="rank")
    for label in ["equal", "ic", "model"]:
        scores = result.composite(label)
        by_hand = [
            stats.spearmanr(s, y)[0]
            for s, y in zip(scores[:-1].to_numpy(), PANEL.y[12:], strict=False)
        ]
        assert_allclose(result.ic[label], by_hand)
        book = scores.sub(scores.mean(axis=1), axis=0)
        book = book.div(book.abs().sum(axis=1), axis=0)
        assert result.turnover[label] == pytest.approx(book.diff()[1:].abs().sum(axis=1).mean())
        assert_allclose(result.today(label)["position"][NAMES], book.iloc[-1])


def test_a_copy_is_redundant_and_adds_nothing_new():
    panel = firm.Panel.from_wide({"a": SIGNALS["a"], "copy": 2 * SIGNALS["a"]}, RETURNS.shift(-1))
    assert firm.redundancy(panel).loc["copy", ["closest", "explained"]].tolist() == [
        "a",
        pytest.approx(1),
    ]
    assert firm.ceiling(panel)["independent signals"] == pytest.approx(1)
    assert firm.contribution(panel, "copy")["mean"][["residual IC", "gain"]].tolist() == [0, 0]
    assert firm.contribution(PANEL, "a", "ic").loc["gain", "p_value"] < 0.01


def test_the_report_stands_alone_and_keeps_names_as_text(tmp_path, browser):
    name = "<img src=x onerror=alert(1)> $\\x$ é"
    panel = PANEL.replace(signals=[name, "b", "c"], names=[name, *NAMES[1:]])
    result = firm.compare(panel, {name: "ic"})
    path = firm.report(result, tmp_path / "r.html", name, candidate=name, title=name, sources=name)
    page, asked = browser.new_page(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(path.as_uri())
    assert (page.title(), page.locator("img").count()) == (name, 4)
    assert page.get_by_role("rowheader", name=name).count() == 4
    assert [url for url in asked if not url.startswith("data:")] == [path.as_uri()]


@pytest.mark.parametrize("kind", ["prices", "returns"])
def test_a_total_loss_stays_in_the_target(kind):
    returns = RETURNS.copy()
    returns.iloc[20, 0], returns.iloc[21:, 0] = -1, np.nan
    frame = returns if kind == "returns" else (1 + returns).cumprod()
    y = firm.Panel.from_wide(SIGNALS, frame, 5, target_kind=kind).y[:, 0]
    assert (y[15:20].tolist(), np.isnan(y[20:]).all()) == ([-1] * 5, True)


def test_a_signal_dated_on_a_sunday_is_traded_on_monday():
    weekly = {("a", 1): SIGNALS["a"].resample("W").last()}
    panel = firm.Panel.from_wide(weekly, PRICES, 5, target_kind="prices")
    assert_allclose(panel.y[0], PRICES.iloc[10] / PRICES.iloc[5] - 1)
    assert panel.horizon == 2  # next Monday's price is not yet known on next Sunday
