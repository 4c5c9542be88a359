"""Words for a calendar that cannot be settled: which dates, whose, and what to pass."""

from dataclasses import dataclass
from typing import NoReturn

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from firm.panel.timeline import timeline, unit_of


@dataclass(frozen=True, eq=False)
class Unclear:
    stamps: pd.Index
    held: NDArray[np.bool_]  # (stamps, names) for each frame, side by side
    names: pd.Index
    step: float

    def twice(self, first: int, second: int, column: int) -> NoReturn:
        name = self.names.tolist()[column % len(self.names)]
        self._refuse(
            f"{name!r} has rows on both {self._when(first)} and {self._when(second)}, which is "
            "far closer than the names' usual step",
            first,
            second,
        )

    def apart(self, first: int, second: int) -> NoReturn:
        self._refuse(
            f"the dates {self._when(first)} ({self._who(first)}) and {self._when(second)} "
            f"({self._who(second)}) are less than a usual step apart, and hold different names or "
            "signals",
            first,
            second,
        )

    def _refuse(self, fault: str, *stamps: int) -> NoReturn:
        times, unit = timeline(self.stamps), unit_of(self.step)
        join = "Give rows of one period the same date"
        if isinstance(times, pd.DatetimeIndex) and unit:
            if unit == "D" and (times[list(stamps)].day_of_week >= 5).any():
                unit = "B"
            join = f"Pass period={unit!r} to put each row in its period"
        raise ValueError(
            f"{fault}, so it is not clear what one period is. {join}, or drop the odd rows. If "
            "every date is a period of its own, and horizon counts them, pass period='as given'"
        )

    def _when(self, stamp: int) -> str:
        return str(self.stamps[stamp]).removesuffix(" 00:00:00")

    def _who(self, stamp: int) -> str:
        there = self.names[self.held[stamp].reshape(-1, len(self.names)).any(axis=0)].tolist()
        return f"only {str(there)[1:-1]}" if 0 < len(there) <= 3 else f"{len(there)} names"
