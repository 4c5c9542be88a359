"""The terms on which a comparison trades: what is paid, what it costs, and within what limits."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from firm._base.arrays import ONE_SIGNAL, Array, Positions, floats, number, read_only, require_kind
from firm._base.foreign import as_pandas, is_foreign_frame
from firm._base.labels import is_frame
from firm.crosssection.ic import ic_series
from firm.panel import Panel
from firm.panel.returns import Paid
from firm.panel.timeline import in_days, timeline
from firm.panel.wide import read_wide
from firm.trading import Costs
from firm.trading.earnings import on_the_dates_of
from firm.trading.following import require_rate

ASK = (
    "pass returns=, a frame of dates x names with what each name pays from that date's trade to "
    "the next date's, where 0.01 is 1%"
)
WILDEST, WILDEST_YEAR = 0.5, 2.5  # no market's names differ by such an sd, on a date or in a year
OVERLAPPING = 0.35  # returns over two dates correlate at 0.5 with the next date's
USUAL_PERIODS = np.array([1, 4, 12, 52, 252, 365])
DATES_SAMPLED = 200


@dataclass(frozen=True, eq=False)
class Terms:
    """Everything that a book's profit depends on, on the panel's dates and names."""

    returns: Array  # (dates, names)
    known: Array  # what is known of them, a wait later
    waits: Positions  # in dates, on each date and one more
    flat: Array  # each dollar traded pays flat + steep x sqrt(order)
    steep: Array
    periods_per_year: float


def read_terms(
    panel: Panel,
    costs: Any,
    capital: Any,
    periods_per_year: Any,
    returns: Any,
    rate: Any,
    check_overlap: bool,
) -> Terms | None:
    """Check the arguments of ``compare`` that come with costs, if there are any."""
    if costs is None:
        if any(given is not None for given in (capital, periods_per_year, returns, rate)):
            raise ValueError(
                "capital, periods_per_year, returns and rate are for a comparison with costs; pass "
                "costs=firm.trading.Costs(...) too, which may be all zeros"
            )
        return None
    if rate is not None:
        require_rate(rate)
    require_kind(costs, "costs", Costs, "make one with firm.trading.Costs(spread=..., fee=...)")
    costs = costs.for_names(panel.names)
    if capital is None and np.any(costs.impact):
        raise ValueError("market impact depends on the book's size: pass capital=, in dollars")
    paid = _supplied_by(panel) if returns is None else _given(returns, panel)
    r = read_only(np.where(np.isfinite(paid.returns), paid.returns, np.nan))
    traded_on = np.flatnonzero(np.isfinite(r).any(axis=1))
    if len(traded_on) < 2:
        raise ValueError(f"fewer than two of the panel's dates have returns; {ASK}")
    per_year = _periods_per_year(periods_per_year, panel.dates[traded_on])
    fault = _not_returns(r[traded_on], per_year)
    if fault:
        what = "the returns are" if returns is not None else "the target is"
        raise ValueError(f"costs need returns in real units, and {what} not: {fault}. So {ASK}")
    if returns is not None:
        _require_forward(r, panel)
        if check_overlap:
            _require_one_period(r[traded_on])
    flat, steep = costs.prices(0 if capital is None else capital)
    return Terms(
        r,
        r if paid.known is paid.returns else paid.known,
        np.maximum(paid.waits, panel._waits),
        flat,
        steep,
        per_year,
    )


def _supplied_by(panel: Panel) -> Paid:
    if panel._paid is not None:
        return panel._paid
    if panel.horizon > 1 or panel._done.pace > 1.5:
        raise ValueError(
            "a book is paid from each date to the next, and this panel's target covers another "
            f"span. Build the panel with target_kind='prices' or 'returns', or {ASK}"
        )
    return Paid(panel.y, panel.y, 1)


def _given(returns: Any, panel: Panel) -> Paid:
    returns = read_wide(returns, "returns") if is_foreign_frame(returns) else as_pandas(returns)
    if isinstance(returns, pd.Series) and returns.index.nlevels == 2:
        names_last = returns.index.get_level_values(1).isin(panel.names).any()
        returns = returns.unstack(1 if names_last else 0)
    if is_frame(returns):
        returns = on_the_dates_of(pd.DataFrame(panel.y, panel.dates, panel.names), returns)
    r = floats(returns, "returns", ONE_SIGNAL)
    if r.shape != panel.y.shape:
        raise ValueError(f"returns has shape {r.shape}, but (dates, names) is {panel.y.shape}")
    return Paid(r, r, 1)


def _require_forward(r: Array, panel: Panel) -> None:
    """A target starts with its own date's return. If it does not, they are on the wrong rows."""
    h = panel.horizon
    alike = {late: _alike(panel.y, r, late) for late in sorted({-1, 0, 1, 2, 3, h // 2, h})}
    for late, (mean, beyond_chance) in alike.items():
        if beyond_chance and mean > max(2 * alike[0][0], 0.05):
            raise ValueError(
                f"the target correlates at {mean:.2f} with the returns {abs(late)} row(s) "
                f"{'later' if late > 0 else 'earlier'}, and at only {alike[0][0]:.2f} with its own "
                "date's. Each must start at its date's trade, as the target does, and not end on "
                f"its date, as pct_change() does: try returns.shift({-late})"
            )


def _require_one_period(r: Array) -> None:
    mean, beyond_chance = _alike(r, r, 1)
    if beyond_chance and mean > OVERLAPPING:
        raise ValueError(
            f"the returns correlate at {mean:.2f} with the next date's, so they seem to span "
            f"several dates and would be paid more than once; {ASK}"
        )


def _alike(a: Array, b: Array, late: int) -> tuple[float, bool]:
    """Return the mean correlation of ``a[t]`` with ``b[t + late]``, and whether it is clear."""
    t = np.flatnonzero(np.isfinite(a).any(axis=1))
    t = t[(t + late >= 0) & (t + late < len(b))][:: len(t) // DATES_SAMPLED + 1]
    ic = pd.Series(ic_series(a[t], b[t + late]) if t.size else [], dtype=float)
    return ic.mean(), bool(ic.mean() * np.sqrt(ic.count()) > 5 * ic.std())


def _not_returns(r: Array, per_year: float) -> str:
    """Say why these cannot be returns: they may be z-scores, ranks, per cent or 1 + returns."""
    r = r[:: len(r) // DATES_SAMPLED + 1]
    sd, values = np.nanstd(r, axis=1), r[np.isfinite(r)]
    if np.median(sd) > min(WILDEST, WILDEST_YEAR / np.sqrt(per_year)):
        return f"names differ by an sd of {np.median(sd):.2g} on a typical date"
    if np.mean(values < -1) > 0.001:
        return f"{np.mean(values < -1):.1%} of the values lose more than everything"
    if values.min() >= 0 and values.mean() > 0.1:
        return f"no value is negative, and their mean is {values.mean():.2g}"
    if len(sd) > 5 and np.quantile(np.abs(sd - np.median(sd)), 0.75) < 0.005 * np.median(sd):
        return "every date has the same sd, as ranks and z-scores do"
    return ""


def _periods_per_year(given: Any, dates: pd.Index) -> float:
    """Take the number as given, unless the calendar contradicts it."""
    times, counted = timeline(dates), None
    if isinstance(times, pd.DatetimeIndex):
        counted = 365.25 * (len(times) - 1) / np.ptp(in_days(times))
    if given is None:
        if counted is None:
            raise ValueError("the dates have no calendar: pass periods_per_year=, such as 12")
        nearest = USUAL_PERIODS[np.abs(np.log(USUAL_PERIODS / counted)).argmin()]
        return float(nearest if abs(nearest / counted - 1) < 0.05 else counted)
    if number(given, "periods_per_year") == 0:
        raise ValueError("periods_per_year must be above 0, such as 12 for monthly returns")
    if counted is not None and not 0.5 < given / counted < 2:
        raise ValueError(
            f"periods_per_year is {given:g}, but the panel trades on {counted:.0f} dates a year"
        )
    return float(given)
