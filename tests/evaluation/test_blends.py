"""A saved blend gives what the walk-forward would have held."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from samples import long_frame, priced
from sklearn.linear_model import LinearRegression

import firm
from firm.trading import Costs

TERMS = {"costs": Costs(0.02, 0, 0), "min_history": 12}
SIGNALS, PRICES = priced(names=40)
SECTOR = pd.Series(["a", "b"] * 20, PRICES.columns, name="sector")


def untidy():
    rng = np.random.default_rng(0)
    frame = long_frame(SIGNALS | {"next_return": PRICES.shift(-1) / PRICES - 1})
    frame["flag"] = rng.normal(size=len(frame)) + 40 * (rng.random(len(frame)) < 0.06)
    frame.loc[len(frame) - 40 :, "flag"] = [40, *rng.normal(size=39)]  # kept only by its habits
    frame.loc[len(frame) - 3, "fast"] = 500  # a bad tick
    frame.loc[rng.random(len(frame)) < 0.05, "mid"] = -999
    frame["listed"] = rng.random(len(frame)) > 0.1
    frame.loc[len(frame) - 40, "listed"] = True
    return frame.drop(index=[len(frame) - 10, len(frame) - 45])  # one leaves, and one comes back


FRAME = untidy()
LAST = FRAME["date"] == FRAME["date"].max()
TODAY = FRAME[LAST].drop(columns="next_return")


def compared(frame, rule="net", neutral=False, **settings):
    panel = firm.Panel.from_frame(frame, universe="listed", missing=[-999])
    return firm.compare(panel.neutralised(SECTOR) if neutral else panel, [rule], **TERMS | settings)


def same_table(found, expected):
    held = expected[expected["position"] != 0]
    assert_allclose(found.loc[held.index], held, atol=1e-12)
    assert found["position"].abs().sum() == pytest.approx(held["position"].abs().sum())


@pytest.mark.parametrize(
    ("rule", "settings"),
    [
        ("net", {}),
        ("net", {"cap": 0.05, "refit_every": 5, "window": 20, "method": "rank"}),
        ("net", {"neutral": True}),
        ("ridge", {"refit_every": 5}),
        ("stack", {"refit_every": 4}),
        ("adaptive", {"costs": None}),
        ("equal", {"rate": 0.1}),
    ],
)
def test_today_and_tomorrow_are_the_walk_forwards(rule, settings, tmp_path):
    whole = compared(FRAME, rule, **settings)
    exposures = SECTOR if "neutral" in settings else None
    for result in [whole, compared(FRAME[~LAST], rule, **settings)]:
        blend = firm.load(result.blend(rule).save(tmp_path / "blend.json"))
        assert blend == result.blend(rule)
        for frame in [TODAY, TODAY.drop(columns="date"), FRAME]:
            same_table(blend.score(frame, exposures=exposures), whole.today(rule))
    assert (tmp_path / "blend.json").stat().st_size < 10_000


@pytest.fixture(scope="module")
def blend():
    return compared(FRAME[~LAST]).blend("net")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda f: f.iloc[::-1, ::-1],
        lambda f: f.assign(note="text"),
        lambda f: f.set_index("ticker"),
        lambda f: f.set_index(["date", "ticker"]),
        lambda f: f.drop(columns="date").set_index("ticker").rename_axis(None),
        lambda f: f.assign(date=f["date"].dt.strftime("%d/%m/%Y"), ticker=f["ticker"] + " "),
        lambda f: f.assign(date=f["date"] - pd.Timedelta(days=2)),
        lambda f: pl.DataFrame(f.to_dict("list")),
    ],
)
def test_a_frame_is_read_by_label(blend, spoil):
    same_table(blend.score(spoil(TODAY)), blend.score(TODAY))


def test_a_slow_book_walks_through_the_dates_that_it_missed():
    whole = compared(FRAME, "equal", rate=0.2)
    old = compared(FRAME[FRAME["date"] < "2013-07"], "equal", rate=0.2).blend("equal")
    same_table(old.score(FRAME), whole.today("equal"))
    with pytest.raises(ValueError, match="trades slowly, so the frame must hold each"):
        old.score(TODAY)


def test_wide_signals_and_prices():
    def net(rows):
        signals = {label: wide[rows] for label, wide in SIGNALS.items()}
        panel = firm.Panel.from_wide(signals, PRICES, target_kind="prices")
        return firm.compare(panel, "net", **TERMS)

    same_table(net(slice(-1)).blend("net").score(SIGNALS), net(slice(None)).today("net"))


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (TODAY.drop(columns="slow"), "no signal column 'slow'"),
        (TODAY.drop(columns="listed"), "needs a column 'listed'"),
        (TODAY.rename(columns={"ticker": "id"}), "no name column 'ticker'"),
        (TODAY.rename(columns={"date": "when"}), "no date column 'date'"),
        (TODAY.assign(slow=np.nan), r"'slow' tells apart 0 names.*without=\['slow'\]"),
        (TODAY.rename(columns={"date": "asof"}).astype({"asof": str}), "no date column 'date'"),
        (TODAY.drop(columns=["date", "ticker"]).assign(id=range(len(TODAY))), "no name column"),
        (FRAME[FRAME["date"] == "2013-11-30"].assign(date=TODAY["date"].max()), "stopped changing"),
        (TODAY.assign(slow=0.0), "'slow' tells apart 0 names"),
        (TODAY[:8], "Mend the feed"),
        (TODAY.assign(ticker=range(len(TODAY))), "shares no name"),
        (pd.concat([TODAY, TODAY]), "are repeated"),
        (FRAME[FRAME["date"] < "2012"], "look-ahead"),
        (TODAY.to_numpy(), "pass a frame"),
    ],
)
def test_a_frame_that_cannot_be_scored_says_why(blend, frame, cause):
    with pytest.raises(ValueError, match=cause):
        blend.score(frame)


def test_a_dead_signal_can_be_left_out(blend):
    found = blend.score(TODAY.assign(slow=np.nan), without=["slow"])
    same_table(found, compared(FRAME).today("net", without="slow"))
    same_table(blend.score(TODAY.drop(columns="slow"), without="slow"), found)


def test_a_daily_blend_minds_neither_the_time_of_day_nor_a_holiday():
    signals, prices = priced(freq="B")
    frame = long_frame(signals | {"next_return": (prices.shift(-1) / prices - 1)})
    days, panel = prices.index, firm.Panel.from_frame(frame[frame["date"] < prices.index[-1]])
    blend = firm.compare(panel, [], rate=0.2, **TERMS).blend("equal")
    for day, stamp in [
        (days[-2], days[-2] + pd.Timedelta(hours=16)),
        (days[-1], days[-1] + pd.Timedelta(hours=9)),
        (days[-1], days[-1] + pd.offsets.BDay()),
    ]:
        rows = frame[frame["date"] == day]
        same_table(blend.score(rows.assign(date=stamp)), blend.score(rows))


def test_exposures_must_be_those_of_the_fit(blend):
    with pytest.raises(ValueError, match=r"neutral to \['sector'\]"):
        compared(FRAME, neutral=True).blend("net").score(TODAY)
    with pytest.raises(ValueError, match="neutral to nothing"):
        blend.score(TODAY, exposures=SECTOR)


@pytest.mark.parametrize(
    ("rule", "cause"), [(LinearRegression(), "is a regressor"), ("symmetric", "day's own signals")]
)
def test_what_has_no_weights_for_tomorrow_cannot_be_saved(rule, cause):
    with pytest.raises(ValueError, match=cause):
        compared(FRAME, rule).blend(rule)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:200], "cannot be opened"),
        (lambda text: "[]", "cannot be opened"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "later release"),
        (lambda text: text.replace('"names"', '"nomes"'), "lacks 'names'"),
        (lambda text: text.replace('"n01",', ""), "do not match its labels"),
    ],
)
def test_a_damaged_file_is_refused(blend, spoil, cause, tmp_path):
    path = blend.save(tmp_path / "blend.json")
    path.write_text(spoil(path.read_text()))
    with pytest.raises(ValueError, match=cause):
        firm.load(path)


def test_the_first_format_opens():
    """By hand: the aim is (-0.5, 0, 0.5), and the book moves a quarter of the way to it."""
    path = Path(__file__).parents[1] / "data" / "blend_1.json"
    assert json.loads(path.read_text())["format"] == 1
    frame = pd.DataFrame({"ticker": list("ABC"), "value": [1, 2, 3], "trend": [10, 20, 30]})
    found = firm.load(path).score(frame.assign(date="2024-02-29"))["position"]
    assert found.to_dict() == pytest.approx(
        {"A": 0.25 / 0.75, "B": -0.375 / 0.75, "C": 0.125 / 0.75}
    )
