"""Polars, Arrow and xarray objects, read as pandas ones. narwhals does the work for frames."""

from typing import Any

NATIVE = ("builtins", "numpy", "pandas", "firm")


def is_foreign_frame(values: object) -> bool:
    """Is this a frame from a library other than pandas? Such a frame has no index."""
    if hasattr(values, "iloc") or type(values).__module__.partition(".")[0] in NATIVE:
        return False
    import narwhals as nw

    return isinstance(nw.from_native(values, pass_through=True), nw.DataFrame | nw.LazyFrame)


def as_pandas(values: Any) -> Any:
    """Return a foreign frame, or an xarray of up to two axes, as pandas. Leave anything else."""
    if hasattr(values, "data_vars"):  # an xarray Dataset, whose variables are the columns
        return values.to_dataframe()
    if is_xarray(values) and 0 < values.ndim <= 2:
        return values.to_pandas()
    if not is_foreign_frame(values):
        return values
    import narwhals as nw
    import pandas as pd

    frame = nw.from_native(values)
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    # Column by column, since to_pandas would make a polars user install Arrow.
    columns = {}
    for label, dtype in frame.schema.items():
        columns[label] = column = pd.Series(frame[label].to_numpy(), copy=False)
        if isinstance(dtype, nw.Datetime) and dtype.time_zone:
            columns[label] = pd.to_datetime(column, utc=True).dt.tz_convert(dtype.time_zone)
    return pd.DataFrame(columns, copy=False)


def foreign_like(given: Any, values: Any) -> Any:
    """Return a two-axis array as a frame of the same library, and with the same columns."""
    import narwhals as nw

    frame = nw.from_native(given)
    return nw.from_numpy(values, frame.columns, backend=frame.implementation).to_native()


def is_xarray(values: object) -> bool:
    return hasattr(values, "dims") and hasattr(values, "to_pandas")
