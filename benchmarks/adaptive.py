"""Score the adaptive rule against its rivals, and write docs/adaptive.md."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import unseen

from firm import experiments, rules
from firm.experiments.robustness import WORLDS, race

PAGE = Path(__file__).parents[1] / "docs" / "adaptive.md"
FIRST_SEED = 50_000  # no lesson, test or development run uses these
MIN_HISTORY = 24
EVERY_RIVAL = [name for name in rules.BY_NAME if name != "adaptive"]
SHOWN = ["equal", "ic", "ewic", "lasso", "stack", "bayes", "adaptive"]

TEXT = """\
# The adaptive rule's record

`python benchmarks/adaptive.py` writes this page, in about a quarter of an hour. Every rule is
refitted on each date, with its default settings. `ic rolling` keeps the latest twelve dates.

A rule's **shortfall** is how far its mean IC lies below that of its best rival in that setting, in
thousandths. Less is better, and a negative shortfall beats them all. The **safest** rival is the
one whose worst shortfall is least. The aims are a worst shortfall at most half of that rival's, and
a gain over equal weights that is never below -0.002.

{aims}

The first row is the one to believe. Both it and the second miss the first aim, and meet the other.
The last shows that the ratio depends on the range of worlds: without sparse signals or overlapping
targets, the stack is at least as safe. The 90% ranges come from resampling the draws. [Real
data](../notebooks/part3_2_real_data.ipynb) played no part.

## Worlds written after the rule was settled

A language model wrote these, in `benchmarks/unseen.py`, without sight of the rule or of any result.
The rule has not been changed since. Its rivals are `ic rolling` and every rule but `net`,
specialists included. Judging starts after {min_history} dates, and the history grows. There are
{unseen_draws} draws of each, and no standard error in the last column is above {unseen_se:.1f}.

{unseen}

{worlds}

*Factor risk* is a random return, on each date, to a trait that many names share.

## Worlds on which it was settled

Its hypotheses and their prior were chosen on other seeds of these worlds and a few like them, so
its results here are in sample. They are worse than above all the same, because many settings have
very little data. The rivals are the eleven general-purpose rules. A *growing* history keeps every
month. A *rolling* one keeps the latest twelve, or 36 where targets overlap, though a stack or a
penalty is still chosen on all the earlier dates. There are {draws} draws of each, and no standard
error in the last column is above {se:.1f}.

{settled}

The first five are Part I's worlds: *identical signals* is the drifting one with no drift, and
*three negative* the stable one with three signs flipped. In the next three, most signals or themes
are useless. The last four sum their targets over several months, and their ten signals are equally
good, equally good and slow to change, or unequal.
"""


def on_unseen_worlds(seed: int) -> pd.DataFrame:
    rows = {
        name: race(make(np.random.default_rng([seed, k])), MIN_HISTORY, rivals=EVERY_RIVAL)
        for k, (name, make) in enumerate(unseen.WORLDS.items())
    }
    return pd.DataFrame(rows).T.rename_axis(index="world", columns=None)


def by_setting(ic: pd.DataFrame) -> "pd.api.typing.DataFrameGroupBy":  # type: ignore[type-arg]
    return ic.groupby(list(ic.index.names[1:]), sort=False)


def worst_shortfalls(ic: pd.DataFrame) -> pd.Series:
    return experiments.shortfall(by_setting(ic).mean()).max()


def ratio(ic: pd.DataFrame) -> float:
    worst = worst_shortfalls(ic)
    return float(worst["adaptive"] / worst.drop("adaptive").min())


def against_the_aims(ic: pd.DataFrame) -> dict[str, str]:
    worst, seeds = worst_shortfalls(ic), ic.index.unique("seed")
    safest = worst.drop("adaptive").idxmin()
    resamples = np.random.default_rng(0).choice(seeds, (500, len(seeds)))
    low, high = np.quantile([ratio(ic.loc[chosen]) for chosen in resamples], [0.05, 0.95])
    gain = by_setting(ic.sub(ic["equal"], axis=0))["adaptive"]
    lowest = gain.mean().idxmin()
    return {
        "Worst shortfall": f"{1000 * worst['adaptive']:.1f}",
        "The safest rival's": f"{1000 * worst[safest]:.1f} ({safest})",
        "Ratio (90% range)": f"{ratio(ic):.2f} ({low:.2f} to {high:.2f})",
        "Lowest gain (standard error)": f"{gain.mean()[lowest]:+.4f} ({gain.sem()[lowest]:.4f})",
    }


def table(ic: pd.DataFrame) -> str:
    short = 1000 * experiments.shortfall(by_setting(ic).mean())
    shown = short[SHOWN].assign(**{"best rival": short.drop(columns="adaptive").idxmin(axis=1)})
    worst = ", ".join(f"`{rule}` {value:.1f}" for rule, value in short.max().sort_values().items())
    rows = shown.reset_index().to_markdown(index=False, floatfmt="z.1f")
    return f"{rows}\n\nEach rule's worst: {worst}."


def largest_error(ic: pd.DataFrame) -> float:
    """Return the largest standard error of the adaptive rule's shortfall, in thousandths."""
    best = ic.drop(columns="adaptive").pipe(by_setting).transform("mean").idxmax(axis=1)
    rival = np.choose(ic.columns.get_indexer(pd.Index(best)), ic.to_numpy().T)
    return float(1000 * by_setting(ic.sub(rival, axis=0))["adaptive"].sem().max())


def page(later: pd.DataFrame, settled: pd.DataFrame) -> str:
    first_five = settled.index.isin(list(WORLDS)[:5], level="world")
    groups = {
        "Written afterwards": later,
        "Settled on": settled,
        "Settled on: the five like Part I's": settled[first_five],
    }
    aims = {label: against_the_aims(ic) for label, ic in groups.items()}
    return TEXT.format(
        aims=pd.DataFrame(aims).T.rename_axis("Worlds").to_markdown(disable_numparse=True),
        min_history=MIN_HISTORY,
        unseen_draws=len(later.index.unique("seed")),
        unseen_se=largest_error(later),
        unseen=table(later),
        worlds="\n".join(f"- **{name}.** {make.__doc__}" for name, make in unseen.WORLDS.items()),
        draws=len(settled.index.unique("seed")),
        se=largest_error(settled),
        settled=table(settled),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=60)
    draws = parser.parse_args().draws
    later = pd.DataFrame(experiments.repeat(on_unseen_worlds, draws, FIRST_SEED))
    text = page(later, experiments.contest(FIRST_SEED, draws, rolling=True))
    PAGE.write_text(text, encoding="utf-8")
    print(text)


if __name__ == "__main__":
    main()
