"""From a long DataFrame, in the shapes that people keep one, to a panel."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr
from numpy.testing import assert_array_equal
from samples import planted

import firm

DATES = pd.date_range("2020-01-31", periods=24, freq="ME", name="date")
NAMES = pd.Index([f"É{i:02}" for i in range(30)], name="ticker")
SIGNALS = ["value", "size", "trend", "quality"]
VALUES = [*SIGNALS, "next_return"]
X, Y = (np.round(a * 64) / 64 for a in planted(gaps=0.1))  # exact in float32 and in text


@pytest.fixture
def df():
    values = np.dstack([X, Y]).reshape(-1, 5)
    return pd.DataFrame(values, pd.MultiIndex.from_product([DATES, NAMES]), VALUES).reset_index()


def saved(df, edit=lambda text: text, **options):
    return pd.read_csv(io.StringIO(edit(df.to_csv(index=False, lineterminator="\n", **options))))


SAME = {
    "as it is": lambda df: df,
    "shuffled": lambda df: df.sample(frac=1, random_state=0),
    "multi-index": lambda df: df.set_index(["date", "ticker"]),
    "name first": lambda df: df.set_index(["ticker", "date"]).sort_index(),
    "date as index": lambda df: df.set_index("date"),
    "index and columns": lambda df: df.set_index(["date", "ticker"], drop=False),
    "repeated row labels": lambda df: df.set_axis([0] * len(df)),
    "nullable": lambda df: df.convert_dtypes(),
    "objects": lambda df: df.convert_dtypes().astype(object),
    "categorical": lambda df: df.astype("category"),
    "unused category": lambda df: df.astype({"ticker": pd.CategoricalDtype(["Z", *NAMES[::-1]])}),
    "float32": lambda df: df.astype(dict.fromkeys(VALUES, "float32")),
    "Arrow-backed": lambda df: df.convert_dtypes(dtype_backend="pyarrow"),
    "Arrow dates": lambda df: df.astype({"date": "date32[pyarrow]"}),
    "absent rows": lambda df: df.dropna(subset=VALUES, how="all"),
    "csv": saved,
    "csv with n/a": lambda df: saved(df, na_rep="n/a"),
    "csv with blank rows": lambda df: saved(df, lambda text: text + ",,,,,,\n" * 2),
    "csv with trailing commas": lambda df: saved(df, lambda text: text.replace("\n", ",\n")),
    "a padded name": lambda df: saved(df, lambda text: text.replace("É03", " É03 ", 1)),
    "a loose accent": lambda df: saved(df, lambda text: text.replace("É", "E\u0301", 1)),
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_panel_and_is_left_alone(df, form):
    given = SAME[form](df)
    before = given.copy()
    panel = firm.Panel.from_frame(given)
    assert_array_equal(panel.X, X)
    assert_array_equal(panel.y, Y)
    assert panel.dates.tolist() == DATES.tolist()
    assert panel.names.tolist() == NAMES.tolist()
    assert panel.signals.tolist() == SIGNALS
    pd.testing.assert_frame_equal(given, before)


FOREIGN = {
    "polars": pl.from_pandas,
    "polars dates and categories": lambda df: pl.from_pandas(df).cast(
        {"date": pl.Date, "ticker": pl.Categorical, "size": pl.Float32}
    ),
    "lazy polars": lambda df: pl.from_pandas(df).lazy(),
    "Arrow": pa.Table.from_pandas,
}


@pytest.mark.parametrize("library", FOREIGN)
def test_frames_of_other_libraries(df, library):
    panel = firm.Panel.from_frame(FOREIGN[library](df))
    np.testing.assert_equal((panel.X, panel.y), (X, Y))
    assert (panel.dates.tolist(), panel.names.tolist()) == (DATES.tolist(), NAMES.tolist())


def test_wide_polars_frames_in_a_time_zone():
    def wide(values):
        frame = pd.DataFrame(values, DATES.tz_localize("Asia/Tokyo"), NAMES)
        return pl.from_pandas(frame.reset_index())

    panel = firm.Panel.from_wide({"a": wide(X[:, :, 0])}, pd.DataFrame(Y, DATES, NAMES))
    np.testing.assert_equal((panel.X, panel.y), (X[:, :, :1], Y))
    a, b = wide(X[:, :, 0]).drop("date"), wide(Y).drop("date").select(NAMES[::-1].tolist())
    assert np.allclose(firm.combine.ic_series(a, b), firm.combine.ic_series(X[:, :, 0], Y))
    assert firm.combine.zscore(a).columns == a.columns


def test_arrow_integers_as_dates(df):
    days = df["date"].dt.strftime("%Y%m%d").astype("int64[pyarrow]")
    assert_array_equal(firm.Panel.from_frame(df.assign(date=days)[::-1]).y, Y)


def test_xarrays_are_matched_by_label():
    signals = xr.DataArray(X, {"date": DATES, "ticker": NAMES, "signal": SIGNALS})
    target = xr.DataArray(Y, {"date": DATES, "ticker": NAMES})[:, ::-1].T
    panel = firm.Panel(signals.transpose("signal", ...), target)
    np.testing.assert_equal((panel.X, panel.y), (X, Y))
    assert (panel.names.tolist(), panel.signals.tolist()) == (NAMES.tolist(), SIGNALS)
    expected = firm.combine.ic_matrix(X, Y)
    assert_array_equal(firm.combine.ic_matrix(signals, target), expected)
    assert np.allclose(firm.combine.ic_series(signals[:, :, 0], target.T), expected[:, 0])


def test_a_list_of_pieces_keeps_its_masks_and_minds_its_labels():
    masked = [np.ma.array(np.nan_to_num(date, nan=1e6), mask=np.isnan(date)) for date in X]
    assert_array_equal(firm.Panel(masked, Y).X, X)
    frames = [pd.DataFrame(date, NAMES, SIGNALS) for date in X]
    with pytest.raises(ValueError, match="pieces have different labels"):
        firm.Panel([frames[0][::-1], *frames[1:]], Y)


def test_ids_of_one_era_are_named_as_the_cause():
    date = np.repeat(np.arange(1000), 200)
    df = pd.DataFrame({"date": date, "ticker": date // 5 * 200 + np.arange(len(date)) % 200})
    with pytest.raises(
        ValueError, match=r"a name has 5 of the dates\. If each id lasts for one era"
    ):
        firm.Panel.from_frame(df.assign(x=1.0, next_return=0.0))


REFUSED = [
    (lambda df: pd.concat([df, df.iloc[[33, 2]]]), "date 2020-02-29.* and ticker É03 are repeated"),
    (lambda df: df.assign(sector="Tech"), r"'sector' holds text.*'Tech'.*signals=\[\.\.\.\]"),
    (lambda df: df.assign(sector="Tech").astype({"sector": "category"}), "'sector' holds text"),
    (lambda df: df.assign(filed=df["date"]), "'filed' holds text or dates"),
    (lambda df: saved(df, na_rep="#DIV/0!"), "'next_return' holds text.*#DIV/0!"),
    (lambda df: saved(df, decimal=","), "holds text"),
    (lambda df: saved(df, sep=";"), "no date column 'date'; it has .'date;ticker;"),
    (lambda df: pd.read_csv(io.StringIO(df.to_csv())), "'Unnamed: 0'.*may be row numbers"),
    (lambda df: df.reset_index(), "'index' may be row numbers"),
    (lambda df: df.sample(300, random_state=0).reset_index(), "'index' may be row numbers"),
    (lambda df: df.assign(row=df.index[::-1]), "'row' may be row numbers"),
    (lambda df: df.rename(columns={"ticker": "Ticker"}), "no name column 'ticker'.*'Ticker'"),
    (lambda df: df.rename(columns={"size": "value"}), "more than one column called 'value'"),
    (lambda df: df.assign(ticker=df["ticker"].mask(df.index == 7)), "missing.*position 7"),
    (lambda df: df.drop(columns=SIGNALS), "no signal columns"),
    (lambda df: df.iloc[:0], "no rows"),
    (lambda df: df.to_numpy(), "must be a pandas, polars or Arrow frame"),
]


@pytest.mark.parametrize(("spoil", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_a_faulty_frame_is_refused_with_the_cause(df, spoil, message):
    with pytest.raises(ValueError, match=message):
        firm.Panel.from_frame(spoil(df))


def test_signals_can_be_chosen(df):
    panel = firm.Panel.from_frame(df.assign(sector="Tech"), signals=["trend", "value"], horizon=2)
    assert_array_equal(panel.X, X[:, :, [2, 0]])
    assert panel.horizon == 2


def test_a_date_for_every_row_is_refused_before_it_fills_the_memory():
    df = pd.DataFrame({"date": range(5000), "ticker": range(5000), "x": 1.0, "next_return": 0.0})
    with pytest.raises(ValueError, match="Check that the names share their dates"):
        firm.Panel.from_frame(df)


def test_the_newest_dates_get_weights_and_a_composite_but_are_not_judged(df):
    df.loc[df["date"] >= DATES[-2], "next_return"] = np.nan
    result = firm.compare(firm.Panel.from_frame(df, horizon=2))
    assert result.ic.index[-1] == DATES[-3]
    for label, weights in result.weights.items():
        assert weights.loc[DATES[-1]].notna().all()
        scored = result.composite(label).loc[DATES[-1]].notna()
        assert_array_equal(scored, np.isfinite(X[-1]).any(axis=1))


@pytest.mark.parametrize("disguise", [lambda y: y, lambda y: 5 - 100 * y, pd.Series.rank])
def test_a_signal_that_is_the_target_draws_a_warning(df, disguise):
    panel = firm.Panel.from_frame(df.assign(oops=disguise(df["next_return"])))
    with pytest.warns(UserWarning, match="look-ahead: signal 'oops'"):
        result = firm.compare(panel, ["ic"])
    assert "look-ahead: signal 'oops'" in repr(result)


def test_honest_signals_draw_no_warning(df):
    assert firm.compare(firm.Panel.from_frame(df), ["ic"]).warnings == []
