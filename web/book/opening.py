"""The figure on the home page: where estimated weights start to pay for their error."""

import matplotlib.pyplot as plt
import pandas as pd

from firm import combine, experiments, plots, synthmkt
from web.book import figures

MONTHS, DRAWS = [3, 6, 12, 24, 36, 48, 59], 100
ALT = (
    "Against months of history: a regression's backtest, far above what it earns afterwards, "
    "which starts well below the plain average and catches up with it."
)
KEPT = figures.FOLDER.with_name("opening.html")


def ics(seed: int) -> pd.Series:
    panel = synthmkt.stable(seed, names=100).panel
    judged, found = panel.moments[59:], {}
    for months in MONTHS:
        X, y = panel.X[59 - months : 59], panel.y[59 - months : 59]
        w = combine.ridge(X, y, alpha=0)
        found["then", months] = panel.moments[59 - months : 59].blend_ic(w).mean()
        found["later", months] = judged.blend_ic(w).mean()
        found["equal", months] = judged.blend_ic(combine.equal(40)).mean()
    return pd.Series(found)


def draw() -> None:
    """Measure the figure and its caption, and keep them for the build."""
    draws = pd.DataFrame(experiments.repeat(ics, DRAWS))
    then, later, equal = (pd.DataFrame(draws[name]) for name in ("then", "later", "equal"))
    with plt.rc_context(plots.STYLE):
        figure, ax = plt.subplots(figsize=(7, 3.3))
        fitted = plots.colour("ols")
        ax.plot(MONTHS, then.mean(), ":", color=fitted, label="regression, in its backtest")
        plots.band(ax, later, fitted, "regression, afterwards")
        ax.plot(MONTHS, equal.mean(), "--", color=plots.BLACK, lw=1.4, label="plain average")
        ax.set(xlabel="months of history", ylabel="correlation with returns", xticks=MONTHS)
        ax.set(ylim=(0, 0.25), xlim=(3, 59))
        ax.legend(loc="upper right")
        picture = figures.markup(figures.saved(figure))
    ahead = (later > equal).mean()
    caption = (
        f"<strong>On a year of history, the regression promises {then[12].mean():.2f} and delivers "
        f"{later[12].mean():.2f}. The plain average delivers {equal[12].mean():.2f}.</strong> "
        f"The regression wins in {ahead[12]:.0%} of {DRAWS} simulated markets with one year to "
        f"learn from, and in {ahead[59]:.0%} with five. The band holds nine markets in ten."
    )
    KEPT.write_text(f'{picture}<div class="caption"><p>{caption}</p></div>', encoding="utf-8")


if __name__ == "__main__":
    draw()
