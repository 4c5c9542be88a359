"""Numbers such as -999 that stand for a missing value.

A value is taken for a code if it is one of the usual ones, and is far more common than any other
number of about its size. So a rank of 999 among a thousand is safe, and so is a wild signal.
"""

from collections.abc import Hashable, Sequence

import numpy as np

from firm._base.arrays import Array, finite

Missing = float | Sequence[float] | None

NINES = 10.0 ** np.arange(2, 11) - 1  # 99, 999, ...
CRSP = np.array([55.0, 66, 77, 88])
# Returns in per cent bring their codes with them when they are divided by 100.
CODES = np.unique(
    np.concatenate([-NINES, NINES[1:], -NINES[1:] / 100, NINES[3:] / 100, -CRSP, [-999.9, -0.9999]])
)
CODES = np.append(CODES, [-1e30, 1e30, -1e38, 1e38])
SAME = 2e-7  # a code may have been through a 32-bit float
COMMONER = 3
ROWS_SAMPLED = 8192


def blank_codes(values: Array, missing: Missing) -> Array:
    """Return the values with the codes that the caller has named made NaN."""
    if missing is None or not np.size(missing):
        return values
    for code in finite(np.ravel(missing), "missing", "(codes,)"):
        values = np.where(np.abs(values - code) <= SAME * abs(code), np.nan, values)
    return values


def require_no_codes(X: Array, y: Array, signals: Sequence[Hashable], missing: Missing) -> None:
    """Refuse signals or a target that hold a code, unless ``missing`` is empty."""
    if missing is not None and not np.size(missing):
        return
    rows = X.reshape(-1, X.shape[-1])
    if len(rows) > ROWS_SAMPLED:  # a code rare enough to be missed is only one more wild value
        rows = rows[np.random.default_rng(0).choice(len(rows), ROWS_SAMPLED, replace=False)]
    columns = {"the target": y.ravel()}
    columns |= {f"the signal {label!r}": x for label, x in zip(signals, rows.T, strict=True)}
    for what, values in columns.items():
        code = _code_in(np.sort(values))
        if code is not None:
            raise ValueError(
                f"{what} holds {code:.10g}, which looks like a code for a missing value. Pass "
                f"missing=[{code:.10g}] if it is one, or missing=[] if the data have no codes"
            )


def _code_in(ordered: Array) -> float | None:
    slack = SAME * np.abs(CODES)
    counts = np.searchsorted(ordered, CODES + slack) - np.searchsorted(ordered, CODES - slack)
    present = CODES[counts > 0]
    for code, count in zip(present, counts[counts > 0], strict=True):
        low, high = np.searchsorted(ordered, sorted([code / 2, code * 2]))
        others = blank_codes(ordered[low:high], present.tolist())
        _, repeats = np.unique(others[~np.isnan(others)], return_counts=True)
        # Once is enough for a number like -999 that stands alone. One return may be -0.9999.
        if count > COMMONER * repeats.max(initial=0) and (count > 1 or abs(code) >= NINES[0]):
            return float(code)
    return None
