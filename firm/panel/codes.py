"""Numbers such as -999 that stand for a missing value.

One of the usual codes is taken for a code if it is far more common than any other number of about
its size. So a rank of 999 among a thousand is safe, and so is a wild signal. Any other number is
taken for one if several names have it, far beyond values that otherwise hardly ever repeat.
"""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from firm._base.arrays import Array, finite

Codes = float | Sequence[float] | None  # None is not known, and an empty list is none at all
Missing = Codes | Mapping[Hashable, Codes]  # for every column, or by its label
TARGET = "target"  # its label there

NINES = 10.0 ** np.arange(2, 11) - 1  # 99, 999, ...
CRSP = np.array([55.0, 66, 77, 88])
# Returns in per cent bring their codes with them when they are divided by 100.
CODES = np.unique(
    np.concatenate([-NINES, NINES[1:], -NINES[1:] / 100, NINES[3:] / 100, -CRSP, [-999.9, -0.9999]])
)
SAME = 2e-7  # a code may have been through a 32-bit float
COMMONER = FURTHER = 3
ROWS_SAMPLED = 4096


def blank_codes(
    X: Array, y: Array, signals: Sequence[Hashable], missing: Missing
) -> tuple[Array, Array]:
    """Return signals and target with the codes that the caller has named made NaN."""
    if isinstance(missing, Mapping) and not set(missing) <= {*signals, TARGET}:
        raise ValueError(f"the keys of missing must be signals or {TARGET!r}, not {list(missing)}")
    codes = [codes_of(signal, missing) for signal in signals]
    if any(codes):
        X = np.stack([_blanked(X[..., k], own) for k, own in enumerate(codes)], axis=-1)
    return X, _blanked(y, codes_of(TARGET, missing))


def require_no_codes(
    X: Array, y: Array, signals: Sequence[Hashable], missing: Missing, prices: bool = False
) -> None:
    """Refuse signals or a target that hold a code, unless the caller has said that it has none."""
    rows = X.reshape(-1, X.shape[-1])
    if len(rows) > ROWS_SAMPLED:  # a code rare enough to be missed is only one more wild value
        rows = rows[np.random.default_rng(0).choice(len(rows), ROWS_SAMPLED, replace=False)]
    columns = zip(signals, np.ascontiguousarray(rows.T), strict=True)
    for k, (label, values) in enumerate([(TARGET, y.ravel()), *columns]):
        named = codes_of(label, missing)
        if named == []:
            continue
        ordered = np.sort(values[np.isfinite(values)])
        code = _usual_code(ordered)
        if code is None and not (prices and k == 0):  # a price that never moves is only stale
            code = _lone_extreme(ordered)
            whole = X[:, :, k - 1] if k else y
            if code is not None and np.sum((whole == code).any(axis=0)) < COMMONER:
                code = None  # one name's own outlier, carried forward
        if code is not None:
            what = f"the signal {label!r}" if k else "the target"
            listed = ", ".join(f"{value:.10g}" for value in [*(named or []), code])
            raise ValueError(
                f"{what} holds {code:.10g}, which looks like a code for a missing value. If it is "
                f"one, pass missing=[{listed}]. If it is real, give each column its own codes, as "
                f"in missing={{{label!r}: []}}"
            )


def codes_of(label: Hashable, missing: Missing) -> list[float] | None:
    codes = missing.get(label) if isinstance(missing, Mapping) else missing
    if codes is None:
        return None
    return finite(np.ravel(codes), "missing", "(codes,)").tolist() if np.size(codes) else []


def _blanked(values: Array, codes: Sequence[float] | None) -> Array:
    for code in codes or []:
        values = np.where(np.abs(values - code) <= SAME * abs(code), np.nan, values)
    return values


def _usual_code(ordered: Array) -> float | None:
    slack = SAME * np.abs(CODES)
    counts = np.searchsorted(ordered, CODES + slack) - np.searchsorted(ordered, CODES - slack)
    present = CODES[counts > 0]
    for code, count in zip(present, counts[counts > 0], strict=True):
        low, high = np.searchsorted(ordered, sorted([code / 2, code * 2]))
        others = _blanked(ordered[low:high], present.tolist())
        _, repeats = np.unique(others[~np.isnan(others)], return_counts=True)
        # Once is enough for a number like -999 that stands alone. One return may be -0.9999.
        if count > COMMONER * repeats.max(initial=0) and (count > 1 or abs(code) >= NINES[0]):
            return float(code)
    return None


def _lone_extreme(ordered: Array) -> float | None:
    if len(ordered) <= COMMONER:
        return None
    for end, inner in [(ordered[0], ordered[COMMONER]), (ordered[-1], ordered[-1 - COMMONER])]:
        if end == inner and abs(end) > 1:  # -1 is a total loss, and 1 a flag
            rest = ordered[ordered != end]
            seldom_repeats = len(rest) > 20 and len(np.unique(rest)) > 0.1 * len(rest)
            if seldom_repeats and abs(end) > FURTHER * np.abs(rest).max():
                return float(end)
    return None
