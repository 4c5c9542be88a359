"""Does the best trial make money, or could luck have done as well?"""

from dataclasses import dataclass
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from firm._base.foreign import as_pandas
from firm.inference import max_t
from firm.overfit.sharpe import sharpe_ratio
from firm.overfit.trials import FEWEST_DATES, read_trials

LEVEL = 0.05


@dataclass(frozen=True, repr=False)
class RealityCheck:
    """What ``reality_check`` found. It is true if the best trial passed."""

    best: Any  #: the label of the trial with the highest Sharpe ratio
    sharpe: float  #: that ratio, annualised
    p_value: float  #: allowing for all the trials
    trials: int  #: how many there were

    @property
    def passed(self) -> bool:
        """Did it make money, with a p-value below 0.05?"""
        return self.sharpe > 0 and self.p_value < LEVEL

    @property
    def reason(self) -> str:
        """The verdict in words."""
        who = "The strategy" if self.trials == 1 else f"The best trial, {self.best!r},"
        said = f"{'Pass' if self.passed else 'Fail'}. {who} has a Sharpe ratio of {self.sharpe:.2f}"
        if self.sharpe <= 0:
            return f"{said}, so it made no money."
        search = "chosen in advance" if self.trials == 1 else f"the best of these {self.trials}"
        return (
            f"{said}. That is {'clear of' if self.passed else 'not clear of'} luck for a strategy "
            f"that was {search} (p = {self.p_value:.3f}; below {LEVEL} passes)."
        )

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return fill(self.reason, 80)


def reality_check(returns: ArrayLike, periods_per_year: float) -> RealityCheck:
    """``p = P(max |t| >= t of the best)``, if no trial had any mean return: is it more than luck?

    This asks the question of White's reality check, and answers it with ``inference.max_t``, so
    trials that are alike count as few. Unlike ``gate``, it does not ask whether the best trial is
    better than the others. A single series is a strategy that was chosen in advance. The test is
    two-sided, so noise passes about half as often as the level of 5% allows.
    """
    given = as_pandas(returns)
    r, labels = read_trials(pd.DataFrame(given) if np.ndim(given) == 1 else given)
    if len(r) < FEWEST_DATES:
        raise ValueError(f"the test needs returns on {FEWEST_DATES} or more dates, not {len(r)}")
    sharpes = sharpe_ratio(pd.DataFrame(r, columns=labels), periods_per_year).to_numpy()
    best = int(sharpes.argmax())
    p_value = float(max_t(r)[best])
    return RealityCheck(labels.tolist()[best], float(sharpes[best]), p_value, len(labels))
