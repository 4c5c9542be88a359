"""Do to a later frame what was done to a panel's signals."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from firm._base.arrays import DATE_LABEL, Array
from firm._base.foreign import as_pandas
from firm.crosssection.taming import winsorise
from firm.panel.assembly import members
from firm.panel.codes import blank_codes, codes_of, require_no_codes
from firm.panel.exposures import Exposures, align_exposures, neutralise
from firm.panel.frames import NO_TARGET, Unfolded, unfold
from firm.panel.panel import Panel
from firm.panel.wide import read_wide

A_DATE = re.compile(r"(19|20)\d\d(\d\d(\d\d)?$|[-/Q]\d)|\d\d?[-/. ]\w+[-/. ]\d{4}")


@dataclass(frozen=True)
class Recipe:
    """How a panel's signals were read and prepared. The lists have an entry for each signal."""

    date: Hashable
    name: Hashable
    signals: list[Hashable]
    missing: list[list[float] | None]
    universe: Hashable | None
    tamed: list[bool] | None  # has any value of it been pulled in?
    exposures: list[str]

    @classmethod
    def of(cls, panel: Panel) -> "Recipe":
        done, signals = panel._done, panel.signals.tolist()
        return cls(
            panel.dates.name or "date",
            panel.names.name or "name",
            signals,
            [codes_of(signal, done.missing) for signal in signals],
            None if panel._universe is None else done.universe or "universe",
            None if done.tamed is None else [done.tamed[signal] > 0 for signal in signals],
            panel.neutral_to,
        )

    def read(
        self, given: Any, date: Hashable | None, name: Hashable | None, without: list[Hashable]
    ) -> tuple[Unfolded, bool]:
        """Return a frame's signals, less some, and whether it says what date they are for."""
        asked_for_a_date = date is not None
        date, name = date or self.date, name or self.name
        frame = as_pandas(given)
        if isinstance(frame, Mapping):  # as for from_wide
            columns = {key: read_wide(wide, repr(key)).stack() for key, wide in frame.items()}
            frame = pd.DataFrame(columns).rename_axis([date, name])
        if not isinstance(frame, pd.DataFrame):
            raise ValueError(f"pass a frame with a row for each name, not {type(given).__name__}")
        frame = frame.copy(deep=False)
        for signal in without:
            if signal not in frame:
                frame[signal] = np.nan
        labels = [*frame.index.names, *frame.columns]
        others = frame.drop(columns=[date, name, self.universe, *self.signals], errors="ignore")
        if name not in labels:
            if not _is_indexed_by_name(frame, others, date):
                raise ValueError(f"the frame has no name column {name!r}; pass name= to say which")
            frame = frame.rename_axis([name])
        is_dated = date in labels
        if not is_dated:
            if asked_for_a_date or frame.index.nlevels > 1 or _holds_a_date(others):
                raise ValueError(f"the frame has no date column {date!r}; pass date= to say which")
            frame[date] = 0
        if self.universe is not None and self.universe not in frame:
            raise ValueError(
                f"the blend was fitted within a universe, so the frame needs a column "
                f"{self.universe!r} that is true where a name may be held"
            )
        found = unfold(frame, date, name, NO_TARGET, self.signals, self.universe)
        codes = dict(zip(self.signals, self.missing, strict=True))
        X, _ = blank_codes(found.X, found.target, self.signals, codes)
        if found.universe is not None:
            X[members(found.universe) == 0] = np.nan
        X[-1][:, [signal in without for signal in self.signals]] = np.nan
        try:
            require_no_codes(X, found.target, self.signals, codes)
        except ValueError as error:
            raise ValueError(f"{error}, when you build the panel; here, make it NaN") from None
        return found._replace(X=X), is_dated

    def tame(self, X: Array, habits: Any) -> tuple[Array, list[bool]]:
        """Return the signals tamed as the panel's were, and which of them ever needed it."""
        if self.tamed is None:
            return X, [False] * len(self.signals)
        X = X.copy()
        moved, _ = winsorise(X, np.array(habits))
        return X, np.logical_or(self.tamed, moved).tolist()

    def neutral(
        self,
        X: Array,
        tamed: list[bool],
        dates: pd.Index,
        names: pd.Index,
        exposures: Exposures | None,
    ) -> Array:
        """Return the signals neutralised as the panel's were."""
        given = [] if exposures is None else align_exposures(exposures, dates, names)
        labels = [exposure.label for exposure in given]
        if sorted(labels) != sorted(self.exposures):
            raise ValueError(
                f"the blend's signals are neutral to {self.exposures or 'nothing'}, so exposures= "
                f"must give just that, as it did for neutralised; it gives {labels or 'nothing'}"
            )
        return neutralise(X, [exposure.values for exposure in given], tamed) if given else X


def _is_indexed_by_name(frame: pd.DataFrame, others: pd.DataFrame, date: Hashable) -> bool:
    """Numbers may only count the rows, so they are names only if no other column could be."""
    index = frame.index
    if index.nlevels > 1 or index.name == date:
        return False
    return index.dtype.kind in "OUT" or index.name is not None or others.columns.empty


def _holds_a_date(columns: pd.DataFrame) -> bool:
    for label, column in columns.items():
        if DATE_LABEL.fullmatch(str(label)) or A_DATE.match(str(column.iloc[0])):
            return True
    return False
