"""Do to a later frame what was done to a panel's signals."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from firm._base.arrays import Array
from firm._base.foreign import as_pandas
from firm.crosssection.taming import winsorise
from firm.panel.assembly import members
from firm.panel.codes import blank_codes, codes_of, require_no_codes
from firm.panel.exposures import Exposures, align_exposures, neutralise
from firm.panel.frames import NO_TARGET, Unfolded, column_or_level, unfold
from firm.panel.panel import Panel
from firm.panel.wide import read_wide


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

    def read(self, given: Any, date: Hashable, name: Hashable) -> tuple[Unfolded, bool]:
        """Return a frame's signals, and whether it says what date they are for."""
        frame = as_pandas(given)
        if isinstance(frame, Mapping):  # as for from_wide
            columns = {key: read_wide(wide, repr(key)).stack() for key, wide in frame.items()}
            frame = pd.DataFrame(columns).rename_axis([date, name])
        if not isinstance(frame, pd.DataFrame):
            raise ValueError(f"pass a frame with a row for each name, not {type(given).__name__}")
        labels = {*frame.columns, *frame.index.names}
        if name not in labels and frame.index.nlevels == 1 and _may_be_names(frame):
            frame = frame.rename_axis([name])
        is_dated = date in labels
        if not is_dated:
            timed = [key for key, column in frame.items() if column.dtype.kind == "M"]
            if timed or frame.index.nlevels > 1:
                column_or_level(frame, date, "date")  # it has one under another label, so say so
            frame = frame.copy(deep=False)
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
        require_no_codes(X, found.target, self.signals, codes)
        return found._replace(X=X), is_dated

    def prepare(
        self,
        X: Array,
        dates: pd.Index,
        names: pd.Index,
        habits: Array | None,
        exposures: Exposures | None,
    ) -> Array:
        """Return the signals tamed and neutralised, as the panel's were."""
        X, tamed = X.copy(), [False] * len(self.signals)
        if self.tamed is not None:
            moved, _ = winsorise(X, habits)
            tamed = np.logical_or(self.tamed, moved).tolist()
        given = [] if exposures is None else align_exposures(exposures, dates, names)
        labels = [exposure.label for exposure in given]
        if sorted(labels) != sorted(self.exposures):
            raise ValueError(
                f"the blend's signals are neutral to {self.exposures or 'nothing'}, so exposures= "
                f"must give just that, as it did for neutralised; it gives {labels or 'nothing'}"
            )
        return neutralise(X, [exposure.values for exposure in given], tamed) if given else X


def _may_be_names(frame: pd.DataFrame) -> bool:
    """Row numbers are not names, if the frame has a column of text that could be."""
    has_text = any(dtype.kind in "OUT" for dtype in frame.dtypes)
    return frame.index.dtype.kind in "OUT" or (frame.index.dtype.kind in "iu" and not has_text)
