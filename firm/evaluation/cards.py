"""A predictor card: the seven things to know about a composite before anyone trades it."""

from dataclasses import dataclass
from html import escape
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd

from firm import combine
from firm._base.arrays import ratio, require_kind
from firm.evaluation.comparison import Comparison
from firm.evaluation.research import ceiling
from firm.panel import Panel
from firm.rules import Penalised


@dataclass(frozen=True, repr=False)
class Card:
    """A title and seven fields of plain text."""

    title: str
    fields: dict[str, str]

    def __repr__(self) -> str:
        return "\n\n".join([self.title, *(fill(f"{k}. {v}", 88) for k, v in self.fields.items())])

    def _repr_html_(self) -> str:
        rows = "".join(f"<p><b>{escape(k)}.</b> {escape(v)}</p>" for k, v in self.fields.items())
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="border: 1px solid #888; '
            f'border-radius: 6px; padding: 1em"><p><b>{escape(self.title)}</b></p>{rows}</div>'
        )


def card(
    result: Comparison,
    rule: Any,
    *,
    title: str | None = None,
    rationale: str = "",
    sources: str = "",
) -> Card:
    """Write the card of one linear rule in a comparison, from what that rule did.

    Every number is measured. Only you can say why the signals should work and where they came
    from: pass those as ``rationale`` and ``sources``.
    """
    require_kind(result, "result", Comparison, "make one with firm.compare(panel)")
    rule = result.label(rule)
    weights = result.weights[rule].dropna()
    row = result.table.loc[rule].to_dict()
    if np.isnan(row["se"]):
        why = row["note"] or f"judged on only {_dates(row['dates'])}"
        raise ValueError(f"there is too little evidence for a card: {rule!r} was {why}")
    fields = {
        "Definition": _definition(result, rule, weights),
        "Inputs and timestamps": _inputs(result),
        "Rationale": f"{rationale} {_evidence(result, rule)}".strip(),
        "Horizon and half-life": _half_life(result, rule),
        "Normalisation": _normalisation(result.panel),
        "Failure modes": _failure_modes(result, rule, weights),
        "Sources": sources or "None given.",
    }
    return Card(title or f"Composite of {len(result.panel.signals)} signals: {rule}", fields)


def _dates(count: int) -> str:
    return "1 date" if count == 1 else f"{count} dates"


def _definition(result: Comparison, label: str, weights: pd.DataFrame) -> str:
    date, latest = weights.index[-1], weights.iloc[-1]
    largest = latest.loc[latest.abs().nlargest(3).index]
    text = f"A weighted sum of z-scores, by the rule {label!r}"
    rule = result.rule(label)
    if isinstance(rule, Penalised) and label in result.penalties:
        how = "chosen on time-ordered folds" if len(rule.grid) > 1 else "fixed in advance"
        text += f" with {rule.name} = {result.penalties[label].dropna().iloc[-1]:g}, {how}"
    listed = ", ".join(f"{signal} {w:+.3f}" for signal, w in largest.items())
    text = f"{text}. Largest weights on date {date}: {listed}."
    if result.has_costs:
        text += (
            f" The book moves {result.rates[label].iloc[-1]:.0%} of the way to its aim on a date."
        )
    return text


def _inputs(result: Comparison) -> str:
    panel = result.panel
    window, refit_every = result.settings["window"], result.settings["refit_every"]
    window = "all" if window is None else f"the latest {window}"
    return (
        f"{len(panel.signals)} signals on {len(panel.names)} names, dates {panel.dates[0]} to "
        f"{panel.dates[-1]}, each as known on its date. Weights are refitted at intervals "
        f"of {_dates(refit_every)}, on {window} targets known by then, the newest of which "
        f"is {_dates(panel.horizon)} old."
    )


def _evidence(result: Comparison, label: str) -> str:
    row, kind = result.table.loc[label], "rank IC" if result.method == "rank" else "IC"
    rho, c, _, _, top = ceiling(result.panel)
    limit = "" if np.isnan(top) else f", so equal weights have a ceiling of {top:.3f}"
    text = f"The signals have a mean IC of {rho:.3f} and a mean correlation of {c:.3f}{limit}. "
    judged, digits = f"{kind} is {row['ic']:.3f} (standard error {row['se']:.3f})", 4
    if result.has_costs:
        judged = (
            f"{kind} is {row['ic']:.3f}. After costs its Sharpe ratio is {row['net_sharpe']:.2f}"
        )
        judged, digits = f"{judged} (standard error {row['se']:.2f})", 2
    text += f"Out of sample, over {row['dates']} dates, this blend's {judged}"
    if label == "equal":
        return f"{text}."
    return (
        f"{text}, and its gain over equal weights is {row['gain']:+.{digits}f} (standard error "
        f"{row['gain_se']:.{digits}f}; p = {row['p_adjusted']:.3f}, allowing for the rules tried)."
    )


def _half_life(result: Comparison, label: str) -> str:
    scores = result.composite(label).to_numpy()
    text = f"The target ends {_dates(result.panel.horizon)} after the signals."
    phi = pd.Series(combine.ic_series(scores[1:], scores[:-1]) if len(scores) > 1 else []).mean()
    if not 0 < phi < 0.9995:
        return f"{text} The scores do not fade steadily, so they have no half-life."
    return (
        f"{text} The scores correlate at {phi:.2f} from one date to the next, which is a half-life "
        f"of {np.log(0.5) / np.log(phi):.1f} dates if they fade at a steady rate."
    )


def _normalisation(panel: Panel) -> str:
    text = "Each signal is z-scored across names on each date, and a missing one counts as 0."
    if panel.tamed is not None:
        text = f"Wild values are pulled in on each date ({panel.tamed:,} were). {text}"
    if panel.neutral_to:
        exposures = ", ".join(panel.neutral_to)
        return f"{text} Every signal is first made neutral to: {exposures}."
    return (
        f"{text} The composite is not neutralised: z-score it, and residualise it on the "
        "portfolio's exposures, before trading."
    )


def _failure_modes(result: Comparison, label: str, weights: pd.DataFrame) -> str:
    shares = pd.DataFrame(ratio(weights, weights.abs().sum(axis=1).to_numpy()[:, None]))
    latest, gain = shares.iloc[-1], (result.ic[label] - result.ic["equal"]).dropna()
    half = len(gain) // 2
    found = [
        *(f"Warning: {warning}." for warning in result.warnings),
        f"Concentration: the latest weights are as spread as {ratio(1, (latest**2).sum()):.0f} "
        f"equal ones, and {latest.clip(upper=0).abs().sum():.0%} of their size is negative.",
        f"Instability: {shares.diff().abs().sum(axis=1).iloc[1:].mean() / 2:.1%} of the weight "
        "moves on an average date.",
    ]
    if label != "equal" and half:
        of = "gain in IC" if result.has_costs else "gain"
        found.append(
            f"Decay: the {of} was {gain.iloc[:half].mean():+.4f} in the first half of the judged "
            f"dates and {gain.iloc[half:].mean():+.4f} in the second."
        )
    return " ".join([*found, "Look-ahead inside a signal would pass unseen."])
