"""Line up exposures with a panel, and take them out of its signals."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from firm._base.arrays import Array
from firm._base.foreign import as_pandas, is_foreign_frame
from firm._base.labels import require_overlap
from firm.combine import residualise_on
from firm.panel.assembly import as_known_on
from firm.panel.calendar import as_given
from firm.panel.frames import NUMBERS, label_positions

Exposures = pd.DataFrame | pd.Series | Mapping[Hashable, Any]


class Exposure(NamedTuple):
    """One exposure on a panel's labels. Text becomes a dummy for each of its values."""

    label: str
    values: Array  # (dates or 1, names, columns)
    kinds: list[Any]  # the text of each dummy, or nothing for a number


def align_exposures(exposures: Exposures, dates: pd.Index, names: pd.Index) -> list[Exposure]:
    columns = _columns(exposures, names, "exposure")
    return [_aligned(column, label, dates, names) for label, column in columns]


def neutralise(X: Array, exposures: list[Array], tamed: list[bool]) -> Array:
    """Return the signals' residuals on all the exposures at once."""
    T, N, _ = X.shape
    B = np.concatenate([np.broadcast_to(b, (T, N, b.shape[2])) for b in exposures], axis=2)
    lacking = np.isnan(B).any(axis=2)
    neutral = np.empty_like(X)
    for k, was_tamed in enumerate(tamed):
        x = np.where(lacking, np.nan, X[:, :, k])
        residual = residualise_on(x, B)
        if was_tamed:
            residual[_explained_but_for_its_ends(x, B)] *= 0
        neutral[:, :, k] = residual
    return neutral


def varies(X: Array) -> np.ndarray:
    """Tell on which dates each signal differs across the names."""
    return np.fmax.reduce(X, axis=1) > np.fmin.reduce(X, axis=1)


def _explained_but_for_its_ends(x: Array, B: Array) -> np.ndarray:
    """Taming moved the ends of a signal and not of its exposure. That difference is no signal."""
    low, high = np.fmin.reduce(x, axis=1), np.fmax.reduce(x, axis=1)
    inner = np.where((x > low[:, None]) & (x < high[:, None]), x, np.nan)
    enough = np.isfinite(inner).sum(axis=1) > np.maximum(B.shape[2] + 2, np.isfinite(x).sum(1) / 2)
    return enough & varies(inner) & ~varies(residualise_on(inner, B))


def _columns(given: Any, names: pd.Index, label: str) -> list[tuple[str, pd.Series]]:
    """Return each exposure as a Series, indexed by name or by date and name."""
    table = as_pandas(given)
    if isinstance(table, Mapping):
        if not all(map(np.isscalar, table.values())):
            return [pair for key, one in table.items() for pair in _columns(one, names, str(key))]
        table = pd.Series(table)
    if not isinstance(table, pd.Series | pd.DataFrame) or table.empty or table.index.nlevels > 2:
        raise ValueError("exposures must be indexed by name, or by date and name")
    if isinstance(table, pd.Series):
        own_label = label == "exposure" and table.name is not None
        return [(str(table.name) if own_label else label, table)]
    if is_foreign_frame(given):  # it has no index, so its first columns serve
        keys = [key for key, column in table.items() if column.isin(names).mean() > 0][:1]
        keys += [key for key, column in table.items() if key == "date" or column.dtype.kind == "M"]
        table = table.set_index(keys or table.columns[0])
    is_wide = table.columns.isin(names).any() and not table.index.isin(names).any()
    if table.index.nlevels == 1 and is_wide:
        return [(label, pd.Series(table.stack()))]
    return [(str(key), column) for key, column in table.items()]


def _aligned(column: pd.Series, label: str, dates: pd.Index, names: pd.Index) -> Exposure:
    index = column.index
    if index.nlevels == 2 and not index.get_level_values(1).isin(names).any():
        index = index.swaplevel()  # type: ignore[attr-defined]
    i, own = label_positions(pd.Series(index.get_level_values(-1), name="name"), is_date=False)
    require_overlap(own, names, "the exposures' index does not match the panel")
    t, stamps = np.zeros_like(i), pd.Index([0])
    if index.nlevels == 2:
        t, stamps = label_positions(pd.Series(index.get_level_values(0), name="date"), True)
    if pd.Index(t * len(own) + i).has_duplicates:
        raise ValueError("the exposures have more than one row for a name on a date")

    is_text = column.dtype == "category" or infer_dtype(column.dropna().tolist()) not in NUMBERS
    grid = np.full((len(stamps), len(own)), np.nan)
    if is_text:
        codes, texts = column.factorize()
        grid[t, i] = np.where(codes < 0, np.nan, codes)
    else:
        grid[t, i] = column.to_numpy(dtype=float, na_value=np.nan)
    wide = pd.DataFrame(np.where(np.isfinite(grid), grid, np.nan), stamps, own)
    if index.nlevels == 1:
        values = wide.reindex(columns=names).to_numpy()
    else:
        values = as_known_on(as_given(dates), wide.ffill(), names, f"the exposure {label!r}")
    return (
        _dummies(values, label, pd.Index(texts))
        if is_text
        else Exposure(label, values[:, :, None], [])
    )


def _dummies(codes: Array, label: str, texts: pd.Index) -> Exposure:
    kinds, n_names = np.unique(codes[~np.isnan(codes)]), codes.shape[1]
    if len(kinds) > 0.9 * n_names:
        raise ValueError(
            f"the exposure {label!r} is text with {len(kinds)} values for {n_names} names, which "
            "would leave nothing; if they are numbers, convert them with pd.to_numeric"
        )
    dummies = np.where(np.isnan(codes)[:, :, None], np.nan, codes[:, :, None] == kinds)
    return Exposure(label, dummies, texts[kinds.astype(int)].tolist())
