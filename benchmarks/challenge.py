"""Is the challenge a fair test? Usage: challenge.py [FIRST_SEED [SEEDS]]

The worlds and the careful entry were settled on seeds from 1,000. The record is from 10,000.
"""

import sys

import pandas as pd
from careful import cleaned, fitted
from joblib import Parallel, delayed

import firm
from firm import combine, trading
from firm.course.challenge.judging import mark_for, traded
from firm.course.challenge.making import secret_of, tables_of
from firm.course.challenge.world import LEVELS, draw
from firm.rules.costed import RATES

RULES = ["equal", "ic", "ewic", "max_icir", "ridge", "hierarchical", "adaptive", "net"]


def sharpes(seed: int, level: str) -> dict:
    world = draw(seed, LEVELS[level])
    secret, (history, future) = secret_of(world, seed, level), tables_of(world)

    def earned(book):
        return traded(book, secret.returns, secret.cost).sharpe.mean

    whole = firm.Panel.from_frame(pd.concat([history, future]), name="name", missing=[])
    H = world.level.history
    raw = firm.Panel(whole.X[:H], whole.y[:H], missing=[]), whole.X[H:]
    found = {
        ("truth", "oracle"): earned(secret.rivals[-1]),
        ("truth", "leak"): "leak" in secret.traps,
    }
    average = combine.blend(raw[1], combine.equal(raw[1].shape[2]))
    found["truth", "hindsight"] = max(earned(trading.positions(average, rate)) for rate in RATES)
    for data, (panel, later) in {"raw": raw, "cleaned": cleaned(history, future)}.items():
        books = fitted(panel, later, secret.cost, RULES)
        found |= {(data, rule): earned(book) for rule, book in books.items()}
    return found


def report(found: pd.DataFrame) -> None:
    careful, equal = found["cleaned", "net"], found["raw", "equal"]
    leaks = found[found["truth", "leak"]]
    hindsight = found["truth", "hindsight"]
    trusting = leaks["raw", "ridge"]
    marks = pd.Series(map(mark_for, careful, equal, found["truth", "oracle"]))
    print(f"careful beats equal weights in {(careful > equal).mean():.0%}")
    print(f"  and at their best rate in hindsight in {(careful > hindsight).mean():.0%}")
    print(f"  its marks have quartiles {marks.quantile([0.25, 0.5, 0.75]).tolist()}")
    print(f"ridge on the leak loses to equal weights in {(trusting < leaks['raw', 'equal']).sum()}")
    print(f"  and to careful in {(trusting < careful[leaks.index]).sum()} of {len(leaks)}")
    for data in ["raw", "cleaned"]:
        best = found[data].idxmax(axis=1).value_counts(normalize=True)
        print(f"best rule on the {data} files:", best.round(2).to_dict())
    print(found.drop(columns=[("truth", "leak")]).mean().unstack(0).round(2))


if __name__ == "__main__":
    first, count = map(int, [*sys.argv[1:], *[10_000, 50][len(sys.argv) - 1 :]])
    for level in LEVELS:
        rows = Parallel(-1)(delayed(sharpes)(seed, level) for seed in range(first, first + count))
        table = pd.DataFrame(rows)
        print(f"\n{level}, {count} seeds from {first}")
        report(table.set_axis(pd.MultiIndex.from_tuples(table.columns), axis=1))
