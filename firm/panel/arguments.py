"""Read what is passed to ``Panel`` itself: arrays, their labels, and a universe."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from firm._base.arrays import ONE_SIGNAL, Array, floats, read_only
from firm._base.foreign import as_pandas
from firm._base.labels import require_overlap
from firm.panel import assembly
from firm.panel.wide import read_wide

Labels = Iterable[Hashable] | None


def on_labels(frame: Any, dates: pd.Index, names: pd.Index, what: str) -> pd.DataFrame:
    """Return a frame of dates x names on a panel's own labels."""
    if (
        isinstance(frame, pd.DataFrame)
        and frame.index.equals(dates)
        and frame.columns.equals(names)
    ):
        return frame
    frame = read_wide(frame, what)
    require_overlap(frame.columns, names, f"{what} shares no name with the panel")
    values, _ = assembly.on_the_dates(dates, frame.reindex(columns=names))
    return pd.DataFrame(values, dates, names)


def own_copy(array: Array) -> Array:
    owner = array if array.base is None else array.base
    if isinstance(owner, np.ndarray) and not owner.flags.writeable:
        return array
    return read_only(array.copy())


def axis_labels(given: Labels, kind: str, length: int) -> pd.Index:
    if given is None:
        return pd.RangeIndex(length, name=kind)
    if isinstance(given, pd.Index):
        labels = given.copy(deep=True)
    else:
        labels = pd.Index(list(given), name=kind, tupleize_cols=False)
    if len(labels) != length:
        raise ValueError(f"there are {len(labels)} {kind} labels for {length} {kind}s")
    if labels.has_duplicates:
        raise ValueError(f"the {kind} {labels[labels.duplicated()][0]!r} is repeated")
    return labels


def read_universe(universe: Any, dates: pd.Index, names: pd.Index) -> Array:
    if isinstance(as_pandas(universe), pd.DataFrame):
        universe = on_labels(universe, dates, names, "the universe")
    members = assembly.members(floats(universe, "the universe", ONE_SIGNAL))
    if members.shape != (len(dates), len(names)):
        raise ValueError(f"the universe has shape {members.shape}, which is not that of y")
    return members
