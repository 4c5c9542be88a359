"""Read a column of dates so that sorting it gives time order."""

import pandas as pd
from pandas.api.types import infer_dtype

# Layouts other than ISO, once "/", "-", "." and "," have become spaces. Years have four digits:
# with two, neither the century nor which number is the year can be known.
DAYS = ["%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%d%b%Y"]
MONTHS = ["%Y %m", "%m %Y", "%b %Y", "%Y %b", "%b%Y", "%YM%m"]
TIMES = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]
LAYOUTS = [day + time for day in DAYS for time in TIMES] + MONTHS
LAYOUTS += [layout.replace("%b", "%B") for layout in LAYOUTS if "%b" in layout]

# Dates that a CSV reader turns into numbers: how to get their zeros back, and their layout.
SORTABLE = [(".10g", "%Y%m%d"), (".10g", "%Y%m"), (".2f", "%Y.%m")]
UNSORTABLE = [
    *[("08.10g", layout) for layout in ("%d%m%Y", "%m%d%Y")],
    *[("06.10g", layout) for layout in ("%m%Y", "%y%m%d", "%d%m%y", "%m%d%y")],
    *[("04.10g", layout) for layout in ("%m%y", "%y%m")],
    *[(".10g", layout) for layout in ("%Y%m%d", "%Y%m", "%Y.%m")],  # months with no leading 0
    (".4f", "%m.%Y"),
]
STEP = 35  # whole numbers never further apart than this count days or periods

ADVICE = "convert the dates first, with pd.to_datetime(..., format=...)"


def read_dates(labels: pd.Index) -> pd.Index:
    """Return distinct date labels as numbers, periods or timestamps, in the order given."""
    if labels.dtype in ("category", object) or isinstance(labels.dtype, pd.ArrowDtype):
        labels = pd.Index(labels.tolist(), name=labels.name, tupleize_cols=False)
    kind = infer_dtype(labels)
    if kind in ("integer", "floating"):
        return _read_numbers(labels)
    if kind in ("period", "datetime64", "timedelta64"):
        return labels
    if kind in ("date", "datetime"):
        return _timestamps(labels)
    if kind == "string":
        return _read_text(labels.str.strip())
    kinds = sorted({type(label).__name__ for label in labels})
    raise ValueError(f"the dates cannot be put in order, being {' and '.join(kinds)}; {ADVICE}")


def spelled_dates(labels: pd.Index) -> pd.Index:
    """Return numbers such as 20240131 as days, and such as 202401 as months. Leave the rest."""
    if labels.dtype.kind not in "iuf" or (labels % 1 != 0).any():
        return labels
    text = labels.astype("int64").astype(str)
    for digits, layout in [(8, "%Y%m%d"), (6, "%Y%m")]:
        dates = _parse(text, layout) if (text.str.len() == digits).all() else None
        if dates is not None:
            return dates if digits == 8 else dates.to_period("M")
    return labels


def _read_numbers(labels: pd.Index) -> pd.Index:
    """Return numbers as they are, unless they spell dates whose time order is another."""
    ordered = labels.sort_values()
    if len(labels) < 2 or ((labels % 1 == 0).all() and max(ordered[1:] - ordered[:-1]) <= STEP):
        return labels

    def in_order(spellings: list[tuple[str, str]]) -> list[bool]:
        readings = [
            _parse(pd.Index([format(number, digits) for number in ordered]), layout)
            for digits, layout in spellings
        ]
        return [dates.is_monotonic_increasing for dates in readings if dates is not None]

    if not any(in_order(SORTABLE)) and not all(in_order(UNSORTABLE)):
        raise ValueError(
            f"numbers such as {labels[0]} seem to be dates that do not sort by time, as 202401 "
            f"and 20240131 do; {ADVICE}"
        )
    return labels


def _read_text(text: pd.Index) -> pd.Index:
    if text.str.fullmatch(r"\d+").all():
        return _read_numbers(text.astype("int64"))
    if text.str.fullmatch(r"(?i)\d{4}[- ]?Q[1-4]|Q[1-4][- ]?\d{4}").all():
        quarters = text.str.upper().str.replace(r"[- ]", "", regex=True)
        return pd.PeriodIndex(quarters.str.replace(r"^(Q\d)(\d+)", r"\2\1", regex=True), freq="Q")
    if text.str.match(r"\d{4}-\d\d-").all():
        try:
            return _timestamps(text)
        except ValueError:
            pass  # the layouts below find the date at fault

    spaced = text.str.replace(r"[-/.,\s]+", " ", regex=True)
    plausible = [layout for layout in LAYOUTS if _parse(spaced[:1], layout) is not None]
    readings: list[pd.Index] = []
    for layout in plausible:
        dates = _parse(spaced, layout)
        if dates is not None:
            # A month must not become its first day, when its signals may come from its last.
            readings.append(dates if "%d" in layout else dates.to_period("M"))
    if not readings:
        misses = [pd.to_datetime(spaced, format=f, errors="coerce").isna() for f in plausible]
        odd = text[min(misses, key=sum)][0] if misses else text[0]
        raise ValueError(
            f"cannot read {odd!r} as a date with a four-digit year, in one layout with the "
            f"others; {ADVICE}"
        )
    for other in readings[1:]:
        differs = other != readings[0]
        if differs.any():
            raise ValueError(
                f"the date {text[differs][0]!r} is ambiguous: day and month could be either way "
                f"round; {ADVICE}"
            )
    return readings[0]


def _timestamps(labels: pd.Index) -> pd.Index:
    stamps = [pd.Timestamp(label) for label in labels]
    zones = {str(stamp.tzinfo) for stamp in stamps}
    if "None" in zones and len(zones) > 1:
        raise ValueError(f"some dates have a time zone and some have none; {ADVICE}")
    if len(zones) > 1:  # several markets, or one with summer time
        local = pd.DatetimeIndex([stamp.tz_localize(None) for stamp in stamps], name=labels.name)
        if (local == local.normalize()).all():
            return local  # each midnight names a day, which UTC would change
    return pd.to_datetime(labels, format="ISO8601", utc=len(zones) > 1)


def _parse(text: pd.Index, layout: str) -> pd.DatetimeIndex | None:
    dates = pd.to_datetime(text, format=layout, errors="coerce")
    return None if dates.hasnans or dates.year.min() < 1600 or dates.year.max() > 2200 else dates
