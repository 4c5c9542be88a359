"""All that is known of each entry: its book, its place, its mark, and what the traps cost it."""

from dataclasses import dataclass
from pathlib import Path

from firm._base.arrays import Array
from firm.course.challenge.entries import Entry, latest
from firm.course.challenge.implied import Fit, Reader
from firm.course.challenge.judging import Traded, mark_for, traded
from firm.course.challenge.memos import Memo, read_memos
from firm.course.challenge.secret import Secret
from firm.inference import Estimate


@dataclass(frozen=True, eq=False)
class Result:
    label: str
    entry: Entry
    memo: Memo
    fit: Fit
    book: Traded
    mark: float

    @property
    def notes(self) -> list[str]:
        notes = list(self.entry.notes)
        if self.fit.reads_ahead:
            notes.insert(0, "it reads later rows, so its closest blend of earlier rows was traded")
        if self.entry.tries > 1:
            notes.append(f"try {self.entry.tries}")
        return notes


class Results:
    """A challenge's entries as they stand, best first, less any that were set aside."""

    def __init__(self, folder: Path, secret: Secret) -> None:
        self.secret, self.reader = secret, Reader(secret)
        self.rivals = dict(zip(secret.rates, map(self.trade, secret.rivals), strict=True))
        self.entries, memos = latest(folder), read_memos(folder)
        found = [
            self._judged(label, entry, memos.get(entry.key, Memo()))
            for label, entry in self.entries.items()
        ]
        counted = [result for result in found if not result.memo.is_set_aside]
        self.ranked = sorted(counted, key=lambda result: -result.book.sharpe.mean)

    def trade(self, scores: Array) -> Traded:
        return traded(scores, self.secret.returns, self.secret.cost)

    def trap_costs(self, fit: Fit) -> dict[str, Estimate]:
        """Return how much net Sharpe ratio would be gained by mending each trap alone."""
        as_it_is = self.trade(self.reader.scores(fit.slopes))
        mended = {trap: self.reader.mended(fit.slopes, trap) for trap in self.secret.traps}
        return {k: self.trade(self.reader.scores(v)).lead_over(as_it_is) for k, v in mended.items()}

    def _judged(self, label: str, entry: Entry, memo: Memo) -> Result:
        fit = self.reader.fit(entry.scores)
        book = self.trade(self.reader.scores(fit.slopes) if fit.reads_ahead else entry.scores)
        books = book, self.rivals["equal"], self.rivals["oracle"]
        return Result(label, entry, memo, fit, book, mark_for(*(b.sharpe.mean for b in books)))
