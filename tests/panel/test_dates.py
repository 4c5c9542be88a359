"""However the dates were typed or saved, they come out in time order or are refused."""

import io

import numpy as np
import pandas as pd
import pytest

import firm

MONTH_ENDS = pd.date_range("2010-09-30", periods=20, freq="ME")
MONTH_STARTS = pd.date_range("2010-09-01", periods=20, freq="MS")
QUARTERS = pd.period_range("2010Q3", periods=8, freq="Q")


def order_read(dates, through_csv=False):
    """Give each date its true position as a signal, shuffle, and see how the panel orders them."""
    df = pd.DataFrame({"date": dates, "ticker": "A", "at": range(len(dates)), "next_return": 0.0})
    df = df.sample(frac=1, random_state=0)
    if through_csv:
        df = pd.read_csv(io.StringIO(df.to_csv(index=False)))
    return firm.Panel.from_frame(df).X.ravel().tolist()


IN_ORDER = {
    "datetimes": MONTH_ENDS,
    "zoned": MONTH_ENDS.tz_localize("America/New_York"),
    "periods": MONTH_ENDS.to_period("M"),
    "date objects": MONTH_ENDS.date,
    "no frequency": MONTH_ENDS.delete([3, 4, 9]),
    "categories in text order": pd.Categorical(MONTH_ENDS.strftime("%b %Y")),
    "quarters": QUARTERS,
    "quarter first": QUARTERS.strftime("Q%q %Y"),
    "year and quarter digits": QUARTERS.year * 10 + QUARTERS.quarter,
    "nullable integers": pd.array(MONTH_ENDS.year * 100 + MONTH_ENDS.month, dtype="Int64"),
    "floats": MONTH_ENDS.year * 100.0 + MONTH_ENDS.month,
    "decimal years": 2010 + np.arange(20) / 12,
    "years": np.arange(1990, 2030),
    "counts": np.arange(-3, 1300),
    "counts as text": [str(t) for t in range(12)],
    "spreadsheet days": (MONTH_ENDS - pd.Timestamp("1899-12-30")).days,
    "days that look like 2 January": 20100 + 30 * np.arange(20),
    "seconds": MONTH_ENDS.as_unit("s").astype("int64"),
    "padded": [f" {date:%Y-%m-%d} " for date in MONTH_ENDS],
    "no leading zeros": [f"{date.month}/{date.day}/{date.year}" for date in MONTH_ENDS],
}


@pytest.mark.parametrize("through_csv", [False, True])
@pytest.mark.parametrize("kind", IN_ORDER)
def test_dates_of_any_type_come_out_in_time_order(kind, through_csv):
    assert order_read(IN_ORDER[kind], through_csv) == list(range(len(IN_ORDER[kind])))


@pytest.mark.parametrize("through_csv", [False, True])
@pytest.mark.parametrize(
    "layout",
    [
        *["%Y-%m-%d", "%Y-%m-%dT16:00:00Z", "%Y/%m/%d", "%Y%m%d", "%Y%m", "%Y-%m", "%Y.%m"],
        *["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%Y", "%B %d, %Y", "%d%b%Y", "%YM%m"],
        *["%b %Y", "%B %Y", "%m/%Y", "%m/%d/%Y 4:00 PM", "%d/%m/%Y 16:00"],
    ],
)
def test_date_text_is_never_sorted_as_text(layout, through_csv):
    assert order_read(MONTH_ENDS.strftime(layout), through_csv) == list(range(20))


DO_NOT_SORT = {
    **{
        f"{layout} from {dates[0]:%d %b}": dates.strftime(layout)
        for layout in ["%d%m%Y", "%m%d%Y", "%m%Y", "%d%m%y", "%m%d%y", "%m%y"]
        for dates in (MONTH_ENDS, MONTH_STARTS)
    },
    "across 2000": pd.date_range("1999-09-30", periods=8, freq="ME").strftime("%y%m%d"),
    "short months": [f"{date.year}{date.month}" for date in MONTH_ENDS],
    "month.year": MONTH_ENDS.strftime("%m.%Y").astype(float),
    "year.short month": [2024.3, 2024.6, 2024.9, 2024.12],
}


@pytest.mark.parametrize("through_csv", [False, True])
@pytest.mark.parametrize("kind", DO_NOT_SORT)
def test_digits_that_do_not_sort_by_time_are_refused(kind, through_csv):
    with pytest.raises(ValueError, match=r"do not sort by time.*pd\.to_datetime"):
        order_read(DO_NOT_SORT[kind], through_csv)


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (MONTH_STARTS.strftime("%d/%m/%Y"), "ambiguous: day and month"),
        (MONTH_ENDS.strftime("%d/%m/%y"), "four-digit year"),
        (MONTH_ENDS.strftime("%b-%y"), "four-digit year"),
        (["2024-01-31", "2024-02-30", "2024-03-31"], "cannot read '2024-02-30'"),
        (["2024-01-31", "Total"], "cannot read 'Total'"),
        (["31/01/2024", "02/29/2024"], "in one layout with the others"),
        ([pd.Timestamp("2024-01-31"), "2024-02-29"], "being Timestamp and str"),
        ([pd.Timestamp("2024", tz="UTC"), pd.Timestamp("2025")], "some have none"),
        ([(2024, 1), (2023, 12)], "being tuple"),
        (["2024-01-31", None], "'date' is missing in the row"),
        (["2024-01-31", " "], "'date' is missing in the row"),
    ],
)
def test_unreadable_dates_are_refused_with_the_cause(dates, message):
    with pytest.raises(ValueError, match=message):
        order_read(dates)


def test_labels_given_with_arrays_must_be_in_time_order():
    with pytest.raises(ValueError, match="time order, oldest first"):
        firm.Panel(np.ones((2, 3, 1)), np.ones((2, 3)), dates=["Feb 2024", "Jan 2024"])
