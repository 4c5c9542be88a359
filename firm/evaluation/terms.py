"""The terms on which a comparison trades: what is paid, what it costs, and within what limits."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from firm._base.arrays import ONE_SIGNAL, Array, floats, number, read_only, require_kind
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
WILDEST = 0.5  # no market's names differ by this sd on a typical date
USUAL_PERIODS = np.array([1, 4, 12, 52, 252, 365])
DATES_SAMPLED = 200


@dataclass(frozen=True, eq=False)
class Terms:
    """Everything that a book's profit depends on, on the panel's dates and names."""

    returns: Array  # (dates, names)
    wait: int  # dates until a row of returns is known
    flat: Array  # each dollar traded pays flat + steep x sqrt(order)
    steep: Array
    periods_per_year: float


def read_terms(
    panel: Panel, costs: Any, capital: Any, periods_per_year: Any, returns: Any, rate: Any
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
    fault = _not_returns(r[traded_on])
    if fault:
        what = "the returns are" if returns is not None else "the target is"
        raise ValueError(f"costs need returns in real units, and {what} not: {fault}. So {ASK}")
    if returns is not None:
        _require_forward(r, panel.y)
    per_year = _periods_per_year(periods_per_year, panel.dates[traded_on])
    flat, steep = costs.prices(0 if capital is None else capital)
    return Terms(r, max(paid.wait, panel.horizon), flat, steep, per_year)


def _supplied_by(panel: Panel) -> Paid:
    if panel._paid is not None:
        return panel._paid
    if panel.horizon > 1 or panel._done.pace > 1.5:
        raise ValueError(
            "a book is paid from each date to the next, and this panel's target covers another "
            f"span. Build the panel with target_kind='prices' or 'returns', or {ASK}"
        )
    return Paid(panel.y, 1)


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
    return Paid(r, panel.horizon)


def _require_forward(r: Array, y: Array) -> None:
    """A target starts with its own date's return. If it has the next row's, all are a row late."""
    t = np.arange(0, len(r) - 1, len(r) // DATES_SAMPLED + 1)
    own, following = (pd.Series(ic_series(r[t + lag], y[t])) for lag in (0, 1))
    if following.mean() > max(2 * own.mean(), 5 * following.std() / np.sqrt(len(t))):
        raise ValueError(
            f"the target correlates at {following.mean():.2f} with the next date's returns, and at "
            f"only {own.mean():.2f} with its own date's. They seem to end on their date, as from "
            "pct_change(), where they must start at its trade: pass returns.shift(-1)"
        )


def _not_returns(r: Array) -> str:
    """Say why these cannot be returns: they may be z-scores, ranks, per cent or 1 + returns."""
    r = r[:: len(r) // DATES_SAMPLED + 1]
    sd, values = np.nanstd(r, axis=1), r[np.isfinite(r)]
    if np.median(sd) > WILDEST:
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
