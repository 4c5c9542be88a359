"""Line up a table of exposures with a panel."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from firm._base.arrays import Array
from firm._base.labels import require_overlap
from firm.panel.frames import NUMBERS, label_positions

Exposures = pd.DataFrame | pd.Series | Mapping[Hashable, object]


def align_exposures(exposures: Exposures, dates: pd.Index, names: pd.Index) -> Array:
    """Return exposures by name, or by date and name, as an array. Text becomes dummies."""
    by_name = isinstance(exposures, Mapping) and all(map(np.isscalar, exposures.values()))
    table = pd.DataFrame(pd.Series(exposures) if by_name else exposures)  # type: ignore[arg-type]
    if table.index.nlevels > 2 or table.empty:
        raise ValueError("exposures must be indexed by name, or by date and name")
    if table.index.nlevels == 1 and table.columns.isin(names).all() and table.shape[1] > 1:
        raise ValueError("the exposures have a column for each name; pass exposures.stack()")
    has_names = [table.index.get_level_values(k).isin(names).any() for k in (0, -1)]
    if has_names == [True, False]:
        table = table.swaplevel()

    wanted, places = [dates, names][-table.index.nlevels :], []
    for level, labels in enumerate(wanted):
        codes, own = label_positions(
            pd.Series(table.index.get_level_values(level)), labels is dates
        )
        require_overlap(own, labels, "the exposures' index does not match the panel")
        places.append(labels.get_indexer(own)[codes])
    known = np.min(places, axis=0) >= 0
    if pd.MultiIndex.from_arrays(places)[known].has_duplicates:
        raise ValueError("the exposures have more than one row for a name on a date")
    values = np.hstack([_as_numbers(column[known], len(names)) for _, column in table.items()])
    B = np.full((*map(len, wanted), values.shape[1]), np.nan)
    B[tuple(place[known] for place in places)] = values
    return B


def _as_numbers(column: pd.Series, n_names: int) -> Array:
    if column.dtype != "category" and infer_dtype(column.dropna()) in NUMBERS:
        return column.to_numpy(dtype=float, na_value=np.nan)[:, None]
    if column.nunique() > 0.9 * n_names:
        raise ValueError(
            f"the exposure {column.name!r} is text with {column.nunique()} values for {n_names} "
            "names, which would leave nothing; if they are numbers, convert them with pd.to_numeric"
        )
    return np.where(column.isna().to_numpy()[:, None], np.nan, pd.get_dummies(column, dtype=float))
