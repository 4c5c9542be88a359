"""Last returns, codes, wild values, who may be held, and exposures."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from markets import BUSINESS_ENDS, MONTH_ENDS, as_wide, assert_same, long_frame
from numpy.testing import assert_allclose, assert_array_equal

import firm
from firm import Panel, combine

T, N = 120, 400
NAMES = [f"N{i:03}" for i in range(N)]
rng = np.random.default_rng(0)
TRUE, NOISE, OTHER = rng.normal(size=(3, T, N))
Y = 0.08 * (0.05 * TRUE + NOISE)


def wide(values):
    return pd.DataFrame(values, MONTH_ENDS[: len(values)], NAMES)


def panel_of(x, y=Y, **options):
    return Panel.from_wide({"x": wide(x)}, wide(y), **options)


def mean_ic(panel):
    return np.nanmean(panel.moments.ic)


def sprinkled(values, code):
    return np.where(np.random.default_rng(1).random(values.shape) < 0.005, code, values)


@pytest.mark.parametrize("kind", ["returns", "prices"])
def test_a_delisting_loss_counts_and_distress_earns_nothing(kind):
    rng = np.random.default_rng(0)
    distress = np.tile(np.arange(N) % 2, (T, 1)).astype(float)
    fails = rng.random((T, N)) < 0.02 * distress
    # A distressed name earns just enough while it lives to pay for its risk.
    r = np.where(fails, -0.55, 0.05 * NOISE + distress * 0.55 * 0.02 / 0.98)
    r[np.cumsum(fails, axis=0) > fails] = np.nan
    given = r if kind == "returns" else np.cumprod(1 + r, axis=0)
    panel = panel_of(np.where(np.isnan(r), np.nan, distress), given, horizon=6, target_kind=kind)
    t, i = np.argwhere(fails[10:100] & np.isfinite(r[10:100]))[0] + [10, 0]
    assert panel.y[t - 2, i] == pytest.approx((1 + r[t - 1, i]) * 0.45 - 1)
    assert np.isnan(panel.y[t:, i]).all()
    ic = firm.inference.mean_with_error(panel.moments.ic[:, 0], 6)
    assert abs(ic.mean) < 2 * ic.se < 0.04


@pytest.mark.parametrize("kind", ["returns", "prices"])
def test_a_panel_cut_short_agrees_with_the_whole_on_all_that_it_knows(kind):
    gaps = np.random.default_rng(2).random((T, N)) < 0.2
    given = np.where(gaps, np.nan, Y if kind == "returns" else np.cumprod(1 + Y, axis=0))
    x, options = TRUE / OTHER, {"horizon": 3, "lag": 1, "target_kind": kind}
    whole, cut = panel_of(x, given, **options), panel_of(x[:50], given[:50], **options)
    assert_array_equal(cut.X, whole.X[:50])
    assert_array_equal(cut.y[:46], whole.y[:46])


BEFORE_IT_EXISTS = np.where((np.arange(T)[:, None] < 40) & (np.arange(N) == 3), -0.9999, Y)


@pytest.mark.parametrize(
    ("x", "y", "kind", "what", "code"),
    [
        (TRUE, sprinkled(Y, -99.99), "forward", "the target", -99.99),
        (TRUE, sprinkled(Y, -99.99).astype("float32"), "returns", "the target", -99.99),
        (TRUE, sprinkled(Y, -66), "returns", "the target", -66),
        (TRUE, BEFORE_IT_EXISTS, "returns", "the target", -0.9999),
        (TRUE, sprinkled(Y, -9), "forward", "the target", -9),
        (TRUE, sprinkled(Y, 99.99), "returns", "the target", 99.99),
        (np.where(OTHER > 0.5, 99, TRUE), Y, "forward", "the signal 'x'", 99),
        (sprinkled(TRUE, -999), Y, "forward", "the signal 'x'", -999),
        (sprinkled(TRUE, 999999), Y, "forward", "the signal 'x'", 999999),
        (sprinkled(100 * TRUE / OTHER, -999), Y, "forward", "the signal 'x'", -999),
    ],
)
def test_a_code_is_refused_until_it_is_named(x, y, kind, what, code):
    with pytest.raises(ValueError, match=rf"{what} holds {code},.*missing=\[{code}\]"):
        panel_of(x, y, target_kind=kind)
    blank = [np.where(np.isclose(values, code, 1e-7), np.nan, values) for values in (x, y)]
    assert_same(
        panel_of(x, y, target_kind=kind, missing=[code]), panel_of(*blank, target_kind=kind)
    )


def test_arrays_are_checked_for_codes_too_and_the_check_can_be_waived():
    X = sprinkled(TRUE, -999)[:, :, None]
    with pytest.raises(ValueError, match="-999"):
        Panel(X, Y)
    assert Panel(X, Y, missing=[]).replace(horizon=2).X.min() == -999
    assert np.nanmin(Panel(X, Y, missing=-999).X) > -9
    assert panel_of(X[:, :, 0], missing=[], tame=False).X.min() == -999


def test_each_column_may_have_its_own_codes():
    signals = {
        "a": wide(sprinkled(TRUE, -999)),
        "days": wide((500 * OTHER**2).round().clip(0, 999)),
    }
    with pytest.raises(ValueError, match=r"missing=\[-999, 999\].*missing=\{'days': \[\]\}"):
        Panel.from_wide(signals, wide(Y), missing=[-999])
    panel = Panel.from_wide(signals, wide(Y), missing={"a": -999, "days": []}, tame=False)
    assert (np.nanmin(panel.X) > -9, np.nanmax(panel.X)) == (True, 999)
    assert len(firm.contribution(panel, "a", method="rank")) == 6


HONEST = {
    "Cauchy": TRUE / OTHER,
    "lognormal": np.exp(3 * TRUE),
    "rounded and heavy": np.round(20 * TRUE / OTHER),
    "heavy, rounded and slow": np.round(-20 * np.abs(TRUE / OTHER))[::12].repeat(12, axis=0),
    "one outlier, carried forward": np.where(TRUE[::4].max() == TRUE, 400, TRUE)[::4].repeat(
        4, axis=0
    ),
    "negated ranks": -1.0 * TRUE.argsort().argsort(),
    "scores to 999": np.round(999 * np.random.default_rng(3).random((T, N))),
    "three levels": np.round(TRUE).clip(-1, 1),
    "a rare flag": 1.0 * (TRUE > 2.8),
    "a flag with dust": (TRUE > 2) + 1e-16 * OTHER,
    "mostly zero": TRUE * (OTHER > 1.6),
    "normal": TRUE,
}


@pytest.mark.parametrize("kind", HONEST)
def test_honest_signals_are_accepted_and_keep_their_information(kind):
    tamed, raw = panel_of(HONEST[kind]), panel_of(HONEST[kind], tame=False)
    assert tamed.summary()["wild signal values, pulled in"] == np.sum(tamed.X != raw.X)
    assert_array_equal(raw.X[:, :, 0], HONEST[kind])
    if "heavy" not in kind and kind not in ("Cauchy", "lognormal"):
        assert tamed.tamed <= 0.0002 * T * N
    assert firm.compare(tamed, []).warnings == []


def fading(half_life):
    news = np.where(np.random.default_rng(4).random((T, N)) < 1 / 63, TRUE, 0.0)
    start = np.tile(news[::-1, ::-1], (2, 1))  # so that every name has had some
    return pd.DataFrame(np.vstack([start, news])).ewm(halflife=half_life).mean().to_numpy()[-T:]


FLAG = 1.0 * (TRUE > 1.645)
EVENTS = {
    "a flag with a tie-break": FLAG + 1e-3 * OTHER,
    "a flag less its sector's mean": FLAG - FLAG.reshape(T, 8, -1).mean(axis=2).repeat(50, axis=1),
    "a rare flag with a tie-break": (TRUE > 2.33) + 1e-3 * OTHER,
    "news that fades fast": fading(2),
    "news that fades slowly": fading(5),
}


@pytest.mark.parametrize("kind", EVENTS)
def test_a_quiet_signal_keeps_its_events_and_still_loses_a_bad_tick(kind):
    assert mean_ic(panel_of(EVENTS[kind], EVENTS[kind], missing=[])) > 0.9
    spoilt = EVENTS[kind].copy()
    spoilt[-1, 0] = 1e9
    assert panel_of(spoilt).X.max() <= np.abs(EVENTS[kind]).max() * 1.6


def test_several_bad_ticks_on_one_date_are_no_flag():
    spoilt = TRUE.copy()
    spoilt[-1, :20] = 50 + OTHER[-1, :20]
    assert panel_of(spoilt).X.max() < 5


def test_a_wild_ratio_regains_most_of_its_ic():
    truth = Panel(TRUE[:, :, None], TRUE)
    price_to_earnings = np.exp(2.5 * TRUE)
    raw, tamed = (panel_of(price_to_earnings, truth.y, tame=tame) for tame in (False, True))
    assert mean_ic(raw) < 0.45
    assert mean_ic(tamed) > 0.8


def test_one_bad_tick_takes_no_more_than_the_largest_honest_position():
    x = TRUE.copy()
    x[-1, 0] = 1e4
    spoilt, clean = (firm.compare(panel_of(v), []).today("equal")["position"] for v in (x, TRUE))
    assert spoilt["N000"] == pytest.approx(clean.abs().max(), rel=0.1)
    assert "(1 were)" in firm.card(firm.compare(panel_of(x), []), "equal").fields["Normalisation"]


def test_a_name_outside_the_universe_is_in_nothing():
    df = long_frame()
    inside = np.random.default_rng(0).random(len(df)) < 0.6
    expected = Panel.from_frame(df.where(pd.Series(inside), axis=0).fillna(df[["date", "ticker"]]))
    df.loc[~inside, ["s0", "next_return"]] = -999  # which would be refused, or move every z-score
    members = pd.DataFrame(inside.reshape(120, 40), BUSINESS_ENDS, expected.names)
    for panel in [
        Panel.from_frame(df.assign(in_index=inside), universe="in_index"),
        Panel.from_frame(df.assign(m=np.where(inside, 1, np.nan)), universe="m"),
        Panel.from_wide(*as_wide(df), universe=members.iloc[::-1, ::-1]),
    ]:
        assert_same(panel, expected)
        assert panel.summary()["name-dates outside the universe"] == np.sum(~inside)
        book = firm.compare(panel, ["ridge"]).today("ridge")["position"][panel.names]
        assert_array_equal(book != 0, inside[-40:])
    assert np.isnan(panel.replace(X=np.ones(panel.X.shape)).X[:, :, 0]).sum() == np.sum(~inside)


def test_membership_holds_until_the_next_list_and_a_leaver_keeps_its_last_target():
    lists = pd.DataFrame({"N000": [True, False], "N001": True}, pd.to_datetime(["2011", "2012"]))
    panel = panel_of(TRUE, Y, target_kind="returns", universe=lists)
    assert np.flatnonzero(np.isfinite(panel.X[:, 0, 0])).tolist() == list(range(12, 24))
    assert panel.y[23, 0] == pytest.approx(Y[24, 0])
    assert np.isnan(panel.X[:, 2:]).all()


@pytest.mark.parametrize(
    ("universe", "says"),
    [
        (wide(np.abs(TRUE)), "True or False, not 0.12"),
        ((wide(TRUE) > 0).mask(OTHER > 2), "gap for the member"),
        (wide(TRUE) > 9, "no name on any date"),
        (wide(TRUE).add_prefix("x") > 0, "shares no name"),
        (wide(np.full((T, N), "yes")), "holds text"),
    ],
)
def test_a_bad_universe_is_named(universe, says):
    with pytest.raises(ValueError, match=says):
        panel_of(TRUE, universe=universe)


SECTOR = pd.Series(np.array(list("ab"))[np.arange(N) % 2], NAMES, name="sector")
BETA = wide(OTHER + np.arange(N) % 2)


@pytest.mark.parametrize(
    "neutralise",
    [
        lambda p: p.neutralised(SECTOR).neutralised({"beta": BETA}),
        lambda p: p.neutralised({"sector": SECTOR, "beta": BETA.set_axis(BUSINESS_ENDS)}),
        lambda p: p.neutralised(SECTOR).replace(horizon=2).neutralised(BETA.stack().rename("beta")),
    ],
)
def test_neutral_to_both_and_the_card_and_report_say_so(neutralise, tmp_path):
    panel = neutralise(panel_of(TRUE + BETA.to_numpy()))
    for exposure in (BETA, np.tile(SECTOR == "a", (T, 1))):
        assert_allclose(combine.ic_series(panel.X[:, :, 0], exposure), 0, atol=1e-9)
    result = firm.compare(panel, [])
    page = firm.report(result, tmp_path / "r.html").read_text(encoding="utf-8")
    for text in (firm.card(result, "equal").fields["Normalisation"], page):
        assert "neutral to: sector, beta" in text
        assert "not neutralised" not in text


@pytest.mark.parametrize(
    ("size", "stored"),
    [
        (20 + 2 * OTHER, lambda size: size.astype("float32")),
        (20 + 2 * OTHER, lambda size: size.round(2)),
        (np.exp(20 + 2 * OTHER), lambda size: size.astype("float32")),
    ],
    ids=["float32", "two decimals", "wild enough to be tamed"],
)
def test_a_signal_neutralised_on_itself_is_gone_and_the_summary_says_so(size, stored):
    panel = Panel.from_wide({"good": wide(TRUE), "size": wide(stored(size))}, wide(Y))
    neutral = panel.neutralised(wide(size))
    assert not neutral.X[:, :, 1].any()
    assert combine.ic_series(neutral.X[:, :, 0], TRUE).min() > 0.95
    lost = neutral.summary().filter(like="neutralising").to_dict()
    assert lost == {"dates on which neutralising left nothing of size": T}


def test_each_names_exposure_holds_until_its_own_next_row():
    changes = pd.concat({MONTH_ENDS[0]: SECTOR, MONTH_ENDS[30]: pd.Series({"N000": "b"})})
    moved = SECTOR.mask(SECTOR.index == "N000", "b")
    panel = panel_of(TRUE)
    expected = [panel.neutralised(SECTOR).X[:30], panel.neutralised(moved).X[30:]]
    assert_allclose(panel.neutralised(changes).X, np.vstack(expected), atol=1e-12)


def test_exposures_from_a_larger_file_or_from_polars():
    panel = Panel.from_wide({"x": wide(TRUE).iloc[:, :40]}, wide(Y))
    long = BETA.rename_axis(index="date", columns="ticker").stack().rename("b").reset_index()
    expected = combine.residualise_on(panel.X[:, :, 0], BETA.to_numpy()[:, :40, None])
    for exposures in (BETA, pl.from_pandas(long[["ticker", "date", "b"]])):
        assert_allclose(panel.neutralised(exposures).X[:, :, 0], expected)
