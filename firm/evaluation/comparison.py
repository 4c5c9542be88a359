"""The result of a walk-forward comparison."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
import pandas as pd

from firm import trading
from firm._base.arrays import Array
from firm.evaluation import verdicts
from firm.evaluation.blends import Blend, best_first
from firm.evaluation.decisions import decision
from firm.evaluation.feeds import DeadFeed, live_signals
from firm.evaluation.freezing import frozen
from firm.evaluation.repeats import repeats
from firm.evaluation.tables import ByProfit, Judge, table_of
from firm.evaluation.walks import Walk, scores_of
from firm.inference import Estimate, mean_with_error
from firm.panel import Panel
from firm.rules import WITH_COSTS
from firm.trading.following import aims_of, as_books, follow

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class _ByRule(dict[str, Any]):
    """Looks a rule up by its label, or by the rule itself."""

    def __init__(self, values: dict[str, Any], walks: dict[str, Walk]) -> None:
        super().__init__(values)
        self._walks = walks

    def __missing__(self, rule: Any) -> Any:
        label = _label_of(rule, self._walks)
        return self.get(label) if label in self else _unknown(rule, self)


def _label_of(rule: Any, walks: dict[str, Walk]) -> str:
    if isinstance(rule, Hashable) and rule in walks:
        return rule
    wanted = WITH_COSTS.get(rule) if isinstance(rule, str) else rule
    for label, walk in walks.items():
        if walk.rule == wanted:
            return label
    _unknown(rule, walks)


def _unknown(rule: Any, known: dict[str, Any]) -> NoReturn:
    raise KeyError(f"there is none for {rule!r}; choose from {list(known)}")


class Comparison:
    """What ``compare`` found. Display it, plot it, or read the parts below.

    Every part that you read is a copy of your own. A ``label`` may also be the rule itself.
    """

    def __init__(
        self,
        panel: Panel,
        first: int,
        settings: dict[str, Any],
        walks: dict[str, Walk],
        warnings: list[str],
        judge: Judge,
    ) -> None:
        self._panel, self._first, self._judge = panel, first, judge
        self._settings, self._walks, self._warnings = settings, walks, warnings

    @property
    def panel(self) -> Panel:
        """The panel that the rules were compared on."""
        return self._panel

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments of ``compare``, other than the panel and the rules."""
        return dict(self._settings)

    @property
    def method(self) -> str:
        """Which IC judged the rules: ``"pearson"`` or ``"rank"``."""
        return self._settings["method"]

    @property
    def has_costs(self) -> bool:
        """Were the rules judged by their Sharpe ratio after costs?"""
        return isinstance(self._judge, ByProfit)

    @property
    def warnings(self) -> list[str]:
        """Signs that the panel holds the future."""
        return list(self._warnings)

    @property
    def ic(self) -> pd.DataFrame:
        """Each rule's IC on each judged date."""
        return self._by_date({label: walk.ic for label, walk in self._walks.items()})

    @property
    def net_returns(self) -> pd.DataFrame:
        """With costs, each rule's profit from each date to the next, as a share of capital."""
        return self._by_date({label: own.net for label, own in self._profit.ledgers.items()})

    @property
    def gross_returns(self) -> pd.DataFrame:
        """The same profits, before their costs."""
        return self._by_date({label: own.gross for label, own in self._profit.ledgers.items()})

    @property
    def rates(self) -> pd.DataFrame:
        """The share of the way to its aim that each rule's book moved on each date."""
        return self._by_date({label: walk.speed for label, walk in self._walks.items()})

    @property
    def weights(self) -> dict[str, pd.DataFrame]:
        """For each linear rule, the weights it held on each date, as dates x signals."""
        frames = {
            label: pd.DataFrame(walk.weights, self._dates, self.panel.signals, copy=True)
            for label, walk in self._walks.items()
            if walk.weights is not None
        }
        return _ByRule(frames, self._walks)

    @property
    def penalties(self) -> dict[str, pd.Series]:
        """For each rule with a penalty, the one it used on each date."""
        series = {
            label: pd.Series(walk.penalties, self._dates, name=walk.rule.name, copy=True)
            for label, walk in self._walks.items()
            if walk.penalties is not None and np.isfinite(walk.penalties).any()
        }
        return _ByRule(series, self._walks)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each rule.

        ``ic`` and ``gain`` are means over the rule's judged ``dates``, with standard errors ``se``
        and ``gain_se`` from ``inference.mean_with_error``. ``p_value`` is the gain's, two-sided.
        ``p_adjusted`` allows for the rules tried and how alike they are, by ``inference.max_t``.
        ``note`` says why a rule missed dates.

        With costs the first column is the annual ``net_sharpe``, and the errors, gains and p-values
        are its own. ``net_return`` is a year's and ``drawdown`` the worst, as shares of capital.
        ``turnover`` and ``rate`` are a date's. ``break_even`` is the cost for each dollar traded
        that would take all of the gross profit.
        """
        return self._table.copy()

    @property
    def turnover(self) -> pd.Series:
        """The mean share of each rule's long-short book that is traded on a date."""
        return self._turnover.copy()

    @property
    def verdict(self) -> str:
        """One sentence: did anything beat equal weights, allowing for the number of rules?"""
        return verdicts.verdict(self._table)

    def decision(self, label: Any) -> str:
        """With costs, say in a sentence whether to trade this rule, equal weights, or nothing.

        Name the rule that you chose beforehand. It must make money, by the test of
        ``overfit.reality_check`` over all the rules tried, and earn its place beside equal weights.
        """
        return decision(self._table, self.net_returns, self.label(label), self._warnings)

    def label(self, rule: Any) -> str:
        """Return the label that a rule ran under."""
        return _label_of(rule, self._walks)

    def rule(self, label: Any) -> Any:
        """Return the rule that ran under a label."""
        return self._walk(label).rule

    def gain(self, label: Any) -> Estimate:
        """Return a rule's mean IC or net Sharpe ratio less that of equal weights, date by date."""
        return mean_with_error(self._judge.lead(self.label(label)), self._judge.overlap)

    def composite(self, label: Any) -> pd.DataFrame:
        """Return a rule's score for each date and name, up to the newest date."""
        scores = scores_of([self._walk(label)], self.panel.X[self._first :])
        return pd.DataFrame(scores[:, :, 0], self._dates, self.panel.names)

    def book(self, label: Any) -> pd.DataFrame:
        """Return the positions that a rule held on each date. Their absolute sum is 1."""
        walk = self._walk(label)
        book = self._book(walk, scores_of([walk], self.panel.X[self._first :]))
        return pd.DataFrame(book, self._dates, self.panel.names)

    def blend(self, label: Any) -> Blend:
        """Return a rule as it stands on the newest date, to save and to score later frames."""
        return frozen(self.panel, self._settings, self.label(label), self._walk(label))

    def today(self, label: Any, without: Iterable[Hashable] = ()) -> pd.DataFrame:
        """Return a rule's composite on the newest date, best name first, with its positions.

        A signal that has stopped arriving is refused. List it in ``without`` to trade on the rest.
        """
        walk = self._walk(label)
        newest = scores_of([walk], live_signals(self.panel, walk, without))
        if np.isnan(newest).all():
            raise DeadFeed(f"{self.label(label)!r} scores no name on {self.panel.dates[-1]}")
        scores = scores_of([walk], self.panel.X[self._first :])
        scores[-1:] = newest
        held = self._book(walk, scores)[-1]
        return best_first(newest.ravel(), held, self.panel.names, str(self.panel.dates[-1]))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each rule's gain over equal weights, with its 95% interval."""
        from firm import plots  # here, so that the numbers never need matplotlib

        gains = {label: self.gain(label) for label in self._walks if label != "equal"}
        return plots.gains(gains, ax, "net Sharpe ratio" if self.has_costs else "mean IC")

    def readable(self) -> pd.DataFrame:
        """Return the table as it is displayed, with its numbers rounded into text."""
        return verdicts.readable(self._table)

    def remarks(self) -> list[str]:
        """Return the warnings, the verdict, and notes on the rules and signals, as sentences."""
        warnings = [f"Warning: {warning}." for warning in self._warnings]
        notes = [f"{label} was {note}." for label, note in self._table["note"].items() if note]
        if self.has_costs:
            notes += verdicts.on_trading(self._table, self._profit, self._settings.get("rate"))
        return [*warnings, self.verdict, *notes, *repeats(self.panel)]

    def __repr__(self) -> str:
        return "\n".join([self.readable().to_string(), "", *self.remarks()])

    def _repr_html_(self) -> str:
        # The classes stop MathJax from reading a $ in someone's label as mathematics.
        remarks = "".join(f"<p>{escape(remark)}</p>" for remark in self.remarks())
        table = self.readable().to_html(border=0)
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}{remarks}</div>'

    @property
    def _dates(self) -> pd.Index:
        return self.panel.dates[self._first :]

    def _walk(self, label: Any) -> Walk:
        return self._walks[self.label(label)]

    @property
    def _profit(self) -> ByProfit:
        if not isinstance(self._judge, ByProfit):
            raise ValueError("this comparison has no costs; pass costs= to compare")
        return self._judge

    def _by_date(self, series: dict[str, Array]) -> pd.DataFrame:
        frame = pd.DataFrame(series, self._dates)
        return frame[frame["equal"].notna()].rename_axis(columns="rule")

    def _book(self, walk: Walk, scores: Array) -> Array:
        averages = follow(*aims_of(scores), walk.speed[:, None])
        return as_books(averages, self._settings.get("cap"))[:, 0]

    @cached_property
    def _table(self) -> pd.DataFrame:
        return table_of(self._judge, self._walks)

    @cached_property
    def _turnover(self) -> pd.Series:
        if self.has_costs:
            return self._table["turnover"]
        scores = scores_of(list(self._walks.values()), self.panel.X[self._first :])
        books = np.moveaxis(trading.positions(scores, cap=self._settings.get("cap")), 2, 0)
        traded = [trading.turnover(book)["net"][1:].mean() for book in books]
        return pd.Series(traded, pd.Index(list(self._walks), name="rule"), name="turnover")
