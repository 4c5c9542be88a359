"""Score the adaptive rule against the classical ones, and write docs/adaptive.md."""

import argparse
from pathlib import Path

import pandas as pd

from firm import experiments
from firm.experiments.robustness import CHALLENGERS

PAGE = Path(__file__).parents[1] / "docs" / "adaptive.md"
SETTING = ["world", "history"]
FIRST_SEED = 50_000  # no lesson, test or development run uses these

TEXT = """\
# The adaptive rule's record

`python benchmarks/adaptive.py` writes this page, from {draws} draws of each setting. Every rule
is refitted monthly, and judged from the end of its first history to month 118. A *growing* history
keeps every month; a *rolling* one keeps the latest twelve. `ic rolling` always keeps twelve.

A rule's **shortfall** is its mean IC below the best classical rule in that setting, in thousandths.
The classical rules are all but `bayes` and `adaptive`. Less is better, and a negative shortfall
beats them all. No standard error is above {se:.1f}.

{table}

The aims are a worst shortfall at most half that of the safest classical rule, and a gain over equal
weights that is never below -0.002.

{aims}

The rule's grid of hypotheses was settled on other seeds of these same five worlds, so this table
flatters it a little. [Real data](../notebooks/part3_2_real_data.ipynb) played no part in it.
Outside these worlds it can reach the floor: with ICs that fade in a month and weights held for a
year, it gains -0.0020 (standard error 0.0001, over 2,048 draws).
"""


def against_the_aims(ic: pd.DataFrame) -> dict[str, str]:
    worst = experiments.shortfall(ic.groupby(SETTING).mean()).max()
    safest, gain = worst.drop(CHALLENGERS).idxmin(), (ic["adaptive"] - ic["equal"]).groupby(SETTING)
    lowest = gain.mean().idxmin()
    return {
        "Worst shortfall": f"{worst['adaptive']:.4f}",
        "Safest classical rule": f"{worst[safest]:.4f} ({safest})",
        "Ratio": f"{worst['adaptive'] / worst[safest]:.2f}",
        "Lowest gain (standard error)": f"{gain.mean()[lowest]:+.4f} ({gain.sem()[lowest]:.4f})",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=100)
    draws = parser.parse_args().draws
    ic = experiments.contest(FIRST_SEED, draws, rolling=True)
    by_setting = ic.groupby(SETTING, sort=False)
    short = experiments.shortfall(by_setting.mean())
    best = short.drop(columns=CHALLENGERS).idxmin(axis=1)
    se = max(group.sub(group[best[key]], axis=0).sem().max() for key, group in by_setting)
    growing = ic[ic.index.get_level_values("history").str.endswith("growing")]
    aims = {"The ten growing": against_the_aims(growing), "All fifteen": against_the_aims(ic)}
    page = TEXT.format(
        draws=draws,
        se=1000 * se,
        table=(1000 * short).reset_index().to_markdown(index=False, floatfmt=".1f"),
        aims=pd.DataFrame(aims).T.rename_axis("Settings").to_markdown(disable_numparse=True),
    )
    PAGE.write_text(page, encoding="utf-8")
    print(page)


if __name__ == "__main__":
    main()
