"""One market's prices and signals, and the ways in which people stamp and store them."""

import numpy as np
import pandas as pd

MONTH_ENDS = pd.date_range("2010-01-31", periods=120, freq="ME")
BUSINESS_ENDS = pd.date_range("2010-01-01", periods=120, freq="BME")


def long_frame(seed=0, dates=MONTH_ENDS, names=40, signals=6):
    """Return signals that know nothing, but whose factors move the returns of all the names."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(names, signals)) + 0.3 * rng.normal(size=(len(dates), names, signals))
    factors = 0.01 * rng.normal(size=(len(dates), 1, signals))
    y = np.vecdot(X, factors) + 0.03 * rng.normal(size=(len(dates), names))
    labels = [f"N{i:02}" for i in range(names)]
    index = pd.MultiIndex.from_product([dates, labels], names=["date", "ticker"])
    df = pd.DataFrame(X.reshape(-1, signals), index).add_prefix("s").assign(next_return=y.ravel())
    return df.reset_index()


def second_half(df):
    return (df["ticker"].factorize(sort=True)[0] % 2).astype(bool)


def restamped(df, first, second):
    """Stamp half the names in one way, and half in another."""
    stamps = zip(first(df["date"]), second(df["date"]), second_half(df), strict=True)
    return df.assign(date=[theirs if other else own for own, theirs, other in stamps])


def as_wide(df, target="next_return"):
    wide = df.pivot(index="date", columns="ticker")
    return {k: wide[k] for k in df.columns if k.startswith("s")}, wide[target]


def at(hour, zone):
    return lambda dates: (dates + pd.Timedelta(hours=hour)).dt.tz_localize(zone)


def in_utc(stamp):
    return lambda dates: stamp(dates).dt.tz_convert("UTC")


def as_they_are(dates):
    return dates


def last_weekday(dates):
    return dates - pd.to_timedelta((dates.dt.day_of_week - 4).clip(lower=0), "D")


def as_text(offset):
    return lambda dates: dates.dt.strftime(f"%Y-%m-%d 00:00{offset}")


# Two markets whose rows are plainly the same months.
TWO_MARKETS = {
    "two midnights as text": (as_text("+00:00"), as_text("-05:00")),
    "two midnights in UTC": (at(0, "UTC"), in_utc(at(0, "America/New_York"))),
    "two month ends": (as_they_are, last_weekday),
    "two closes": (at(16.5, "Europe/London"), at(16, "America/New_York")),
}


def assert_same(panel, clean):
    np.testing.assert_allclose(panel.X, clean.X, atol=1e-6)
    np.testing.assert_allclose(panel.y, clean.y, atol=1e-6)
    assert panel.horizon == clean.horizon
