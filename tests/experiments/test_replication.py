"""Our worlds give the same means as a simulation written apart from this package.

That one used normal returns and signals with no memory. Its file holds each figure's mean and sd
over 400 draws, to four decimals.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from firm import experiments

DRAWS, THEIR_DRAWS, ROUNDING = 40, 400, 0.00005
FALSE_ALARMS = 0.01  # the chance that any of the figures fails when nothing is wrong


def test_the_means_agree_within_monte_carlo_error():
    file = Path(__file__).parents[1] / "data" / "independent_simulation.csv"
    theirs = pd.read_csv(file, index_col=["world", "figure"])
    ours = experiments.figures(draws=DRAWS, n_jobs=1)
    assert ours.columns.tolist() == theirs.index.tolist()

    se = np.sqrt(ours.var() / DRAWS + theirs["sd_of_one_draw"] ** 2 / THEIR_DRAWS)
    z = ((ours.mean() - theirs["mean_of_400_draws"]).abs() - ROUNDING) / se
    limit = stats.t.isf(FALSE_ALARMS / 2 / len(theirs), DRAWS - 1)  # Bonferroni
    assert z[~(z < limit)].to_dict() == {}
