"""A fitted blend, which outlives its panel: save it, load it, and score the next date's frame."""

import json
from collections.abc import Hashable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from firm._base.arrays import Array, finite, number
from firm._base.files import write_whole
from firm._base.labels import require_overlap
from firm.combine.blending import weigh
from firm.crosssection.standardise import zscore
from firm.evaluation.feeds import THIN, DeadFeed, digests, known_signals, names_covered
from firm.panel.exposures import Exposures
from firm.panel.recipe import Recipe
from firm.panel.timeline import in_weekdays, timeline
from firm.trading.following import aims_of, as_books, follow, require_cap

KIND, FORMAT = "firm blend", 1
SAME_DATE, LATE = 0.25, 1.2  # of the usual step between dates, and of the longest


@dataclass(frozen=True)
class Step:
    """All that the walk-forward knows on a date, before it sees that date's signals."""

    weights: list[float]
    rate: float
    average: list[float]  # by name: what the book follows
    habits: list[list[float]] | None  # by signal: what taming has learnt


@dataclass(frozen=True, repr=False)
class Blend:
    """A rule as it stood on a panel's newest date. Get one from ``Comparison.blend`` or ``load``.

    On that date and the next it gives exactly the walk-forward's positions. After that it keeps its
    weights and its rate, so fit it again as targets arrive.
    """

    rule: str  #: the label that it ran under
    date: str  #: the panel's newest
    _recipe: Recipe
    _names: list[Hashable]
    _newest: Step
    _next: Step
    _cap: float | None
    _covered: list[float]  # the fewest names that each signal usually tells apart
    _digests: list[float | None]  # of the newest values of each signal that always changes
    _clock: list[float]  # the date, and the usual and longest steps, in weekdays

    @property
    def weights(self) -> pd.Series:
        """Each signal's weight from the next date on."""
        signals = pd.Index(self._recipe.signals, name="signal", tupleize_cols=False)
        return pd.Series(self._next.weights, signals, name=self.rule)

    @property
    def rate(self) -> float:
        """The share of the way to its aim that the book moves, from the next date on."""
        return self._next.rate

    def score(
        self,
        frame: Any,
        *,
        exposures: Exposures | None = None,
        without: Iterable[Hashable] = (),
        date: Hashable | None = None,
        name: Hashable | None = None,
    ) -> pd.DataFrame:
        """Return the ``score``, ``z`` and ``position`` of each name, on the frame's newest date.

        ``frame`` has a row for each name and a column for each signal, as for ``from_frame``, or is
        a mapping as for ``from_wide``. ``date`` and ``name`` are its columns, if they are not the
        panel's. With no date, it is taken for the next. A slow book needs every date since the
        blend's. Signals are tamed and neutralised as the panel's were, for which you give the
        ``exposures``. One that has stopped arriving is refused, unless it is in ``without``.
        """
        recipe = self._recipe
        left_out = known_signals(without, recipe.signals)
        found, is_dated = recipe.read(frame, date, name, left_out)
        step, rows = self._steps_to(found.stamps) if is_dated else (self._next, slice(None))
        X, dates = found.X[rows], found.stamps[rows]

        held = pd.Index(self._names, tupleize_cols=False)
        if len(held) and step.rate < 1:
            require_overlap(found.names, held, "the frame shares no name with the blend's book")
        names = found.names.append(held[~held.isin(found.names)]).rename(found.names.name)
        require_cap(self._cap, len(names))

        def walk(step: Step) -> tuple[Array, Array]:
            prepared = recipe.neutral(*recipe.tame(X, step.habits), dates, found.names, exposures)
            scores = np.full((len(X), len(names), 1), np.nan)
            scores[:, : X.shape[1]] = weigh(prepared, np.array(step.weights)[:, None])
            rates = np.full((len(X), 1), step.rate)
            return scores[-1, :, 0], follow(*aims_of(scores), rates, before(step))[-1]

        def before(step: Step) -> Array:
            return pd.Series(step.average, held, float).reindex(names, fill_value=0).to_numpy()

        if not is_dated and np.allclose(walk(self._newest)[1], before(self._next), 0, 1e-12):
            step = self._newest  # these are the very signals of the blend's own date
        self._require_feeds(recipe.tame(X, step.habits)[0], found.names, step, left_out)
        scores, average = walk(step)
        title = str(dates[-1]) if is_dated else None
        return best_first(scores, as_books(average, self._cap)[0], names, title)

    def save(self, path: str | Path) -> Path:
        """Write the blend as JSON, which every later release will open."""
        fields = {key.lstrip("_"): value for key, value in asdict(self).items()}
        try:
            text = json.dumps({"kind": KIND, "format": FORMAT} | fields, indent=1, allow_nan=False)
        except TypeError as error:
            raise ValueError(f"a saved blend's labels must be text or numbers: {error}") from None
        path = Path(path).expanduser()
        write_whole(path, text + "\n")
        return path

    def __repr__(self) -> str:
        signals = len(self._recipe.signals)
        return f"Blend({self.rule!r} on {self.date}, {signals} signals, rate {self.rate:.2f})"

    def _steps_to(self, stamps: pd.Index) -> tuple[Step, slice]:
        """Return where to start, and which of a frame's dates lead from there to its last."""
        newest, usual, longest = self._clock
        days = in_weekdays(timeline(stamps))
        since = np.floor(days) - np.floor(newest) if usual >= 1 else days - newest
        longest = max(LATE * longest, usual + (usual == 1))  # any weekday may be a holiday
        if since[-1] < -SAME_DATE * usual:
            raise ValueError(
                f"the frame ends on {stamps[-1]}, and the blend was fitted up to {self.date}, so "
                "scoring it would be look-ahead; for past dates, use the comparison's book"
            )
        later = int(np.searchsorted(since, SAME_DATE * usual))
        if later == len(stamps):
            return self._newest, slice(-1, None)
        gaps = np.diff(since[later:], prepend=0)
        if self.rate < 1 and (gaps.max() > longest or (gaps[1:] < SAME_DATE * usual).any()):
            raise ValueError(
                f"this book trades slowly, so the frame must hold each of the panel's kind of date "
                f"after {self.date}; it has {', '.join(map(str, stamps[later:][:3]))}"
            )
        return self._next, slice(later, None)

    def _require_feeds(
        self, X: Array, names: pd.Index, step: Step, without: list[Hashable]
    ) -> None:
        covered, dead = names_covered(X)[-1], {}
        *_, before, now = np.array([self._digests, *digests(X[-2:], names)], dtype=float)
        always_changes = np.array([digest is not None for digest in self._digests])
        stale = always_changes & np.isclose(now, before, 1e-12, 0) & (step is self._next)
        for k, (signal, usual) in enumerate(zip(self._recipe.signals, self._covered, strict=True)):
            if signal in without or not step.weights[k]:
                continue
            if covered[k] < THIN * usual:
                dead[signal] = f"{signal!r} tells apart {covered[k]:.0f} names, and not {usual:.0f}"
            elif stale[k]:
                dead[signal] = f"{signal!r} has stopped changing"
        if dead or np.isnan(X[-1]).all():
            raise DeadFeed(
                f"{', and '.join(dead.values()) or 'no signal has a value'}. Mend the feed, or "
                f"trade on the other signals with score(..., without={[*without, *dead]})"
            )


def load(path: str | Path) -> Blend:
    """Open a blend that ``Blend.save`` wrote. It holds numbers and labels, and no code."""
    content = Path(path).expanduser().read_bytes()
    try:
        saved = json.loads(content)
        if saved["kind"] != KIND:
            raise ValueError(f"it holds a {saved['kind']!r}")
        if saved["format"] > FORMAT:
            raise ValueError(
                f"it has format {saved['format']}, so it needs a later release of firm"
            )
        recipe = Recipe(**saved["recipe"] | {"signals": _labels(saved["recipe"]["signals"])})
        names = _labels(saved["names"])
        steps = [_step(saved[key], len(recipe.signals), len(names)) for key in ("newest", "next")]
        rest = saved["cap"], saved["covered"], saved["digests"], saved["clock"]
        return Blend(saved["rule"], saved["date"], recipe, names, steps[0], steps[1], *rest)
    except (KeyError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{path} cannot be opened as a blend: {cause}") from None


def best_first(scores: Array, held: Array, names: pd.Index, title: str | None) -> pd.DataFrame:
    """Return one date's scores and positions as a table."""
    table = pd.DataFrame({"score": scores, "z": zscore(scores), "position": held}, names)
    return table.sort_values("score", ascending=False, kind="stable").rename_axis(columns=title)


def _labels(saved: list[Any]) -> list[Hashable]:
    return [tuple(label) if isinstance(label, list) else label for label in saved]


def _step(saved: dict[str, Any], signals: int, names: int) -> Step:
    step = Step(**saved)
    number(step.rate, "its rate", most=1)
    if (len(step.weights), len(step.average)) != (signals, names):
        raise ValueError("its weights or its book do not match its labels")
    finite(step.weights + step.average, "its numbers", "(numbers,)")
    return step
