"""One run of ``firm score``: take in the files, and write the scores and the pages afresh."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from firm._base.files import write_or_move_aside, write_whole
from firm._base.pages import render
from firm._base.waiting import with_bar
from firm.course.challenge.entries import note_written, take_in, written
from firm.course.challenge.judging import Traded, places
from firm.course.challenge.memos import add_rows
from firm.course.challenge.results import Result, Results
from firm.course.challenge.secret import Secret
from firm.course.challenge.traps import TRAPS
from firm.course.classroom.tables import as_csv


@dataclass(frozen=True, eq=False)
class Scored:
    """What ``score`` found."""

    table: pd.DataFrame  #: a row for each entry, best first, and then for each rival
    faults: list[str]  #: why each file that could not be scored was refused
    debriefs: dict[str, Path]  #: each entry's page
    weights: pd.DataFrame  #: signals x entries: what each implies, beside the oracle's
    traps: dict[str, list[str]]  #: what was planted, and in which signals
    trap_costs: pd.DataFrame  #: traps x entries: the net Sharpe ratio that each cost
    moved: Path | None  #: where a ``scores.csv`` that you had edited now is


def score(folder: str | Path, files: Iterable[str | Path] = ()) -> Scored:
    """Score CSV files, or folders or zips of them, beside all that were scored before."""
    folder = Path(folder).expanduser()
    files = [files] if isinstance(files, str | Path) else files
    secret = Secret.load(folder)
    sound, faults = take_in(folder, [Path(file).expanduser() for file in files], secret)
    results = Results(folder, secret)
    if not results.entries or (faults and not sound):
        raise ValueError("\n".join(faults) or "nothing has been scored yet; name a CSV of scores")
    add_rows(folder, results.entries)

    table, reader = _table(results), results.reader
    cells = table.reset_index().astype(object).map(_text)
    sheet = as_csv([list(cells), *cells.to_numpy().tolist()])
    note_written(folder, sheet)
    moved = write_or_move_aside(folder / "scores.csv", sheet, written(folder))
    rows = table.reset_index().to_dict("records")
    board = render("course/challenge/leaderboard.html", rows=rows, secret=secret)
    write_whole(folder / "leaderboard.html", board)

    debriefs, weights, costs = {}, {}, {}
    each = zip(results.ranked, rows, strict=False)
    for result, row in with_bar(each, len(results.ranked), "Writing the debriefs"):
        weights[result.label] = reader.weights(result.fit.slopes)
        lost = results.trap_costs(result.fit)
        costs[result.label] = {trap: estimate.mean for trap, estimate in lost.items()}
        page = render(
            "course/challenge/debrief.html",
            result=result,
            secret=secret,
            rows=[row, *rows[len(results.ranked) :]],
            traps=TRAPS,
            lost=lost,
            total=lambda w, trap: sum(w.get(signal, 0) for signal in secret.traps[trap]),
            rate=reader.rate(result.fit.slopes),
            weights=dict(zip(secret.signals, weights[result.label], strict=True)),
            best=dict(zip(secret.signals, secret.best, strict=True)),
            widest=np.abs([weights[result.label], secret.best]).max(),
        )
        stem = re.sub(r"\W+", "-", result.entry.name).strip("-")[:40]
        debriefs[result.label] = folder / "debriefs" / f"{stem}-{result.entry.key}.html"
        write_whole(debriefs[result.label], page)
    implied = pd.DataFrame(weights | {"oracle": secret.best}, secret.signals)
    return Scored(table, faults, debriefs, implied, secret.traps, pd.DataFrame(costs), moved)


def _table(results: Results) -> pd.DataFrame:
    def measured(book: Traded) -> dict[str, Any]:
        ic, sharpe, gain = book.ic, book.sharpe, book.lead_over(results.rivals["equal"])
        return (
            {"ic": ic.mean, "ic_se": ic.se, "net_sharpe": sharpe.mean, "net_sharpe_se": sharpe.se}
            | {"gain": gain.mean, "gain_se": gain.se}
            | {"gross_sharpe": book.gross_sharpe, "turnover": book.turnover}
        )

    def placed(result: Result, best: int, worst: int) -> dict[str, Any]:
        note = "; ".join(result.notes)
        return {"best_place": best, "worst_place": worst, "mark": result.mark, "note": note}

    spans = places([result.book for result in results.ranked])
    rows = {
        result.label: measured(result.book) | placed(result, *span)
        for result, span in zip(results.ranked, spans, strict=True)
    }
    for name, book in results.rivals.items():
        rows[name] = measured(book) | {"note": f"a rival, at rate {results.secret.rates[name]:.2f}"}
    columns = [*measured(results.rivals["equal"]), "best_place", "worst_place", "mark", "note"]
    return pd.DataFrame(list(rows.values()), pd.Index(rows, name="entry"), columns)


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    return "" if pd.isna(cell) else f"{cell:z.6f}".rstrip("0").removesuffix(".")
