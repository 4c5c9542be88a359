"""Rules: ways to turn what is known on a date into that date's weights.

A rule is any function of a ``Past`` that returns one weight for each signal. The rules here scale
their weights to absolute sum 1 (``Shrunk`` does so before it shrinks), and fall back to equal
weights when their method would leave every weight at 0. ``C`` is the signals' covariance matrix,
and ``rho`` their covariances with the target. Wherever a rule is taken, its name will do.
"""

from firm.rules.classical import MaxICIR, equal, ic, nnls, ols, sequential, symmetric
from firm.rules.costed import Net, net
from firm.rules.learning import adaptive, beliefs
from firm.rules.past import Rule
from firm.rules.penalised import Lasso, Penalised, Ridge, Shrunk
from firm.rules.priors import Bayes, Hierarchical
from firm.rules.recent import EWIC
from firm.rules.regimes import Regime
from firm.rules.stacking import Stack

CLASSICAL: dict[str, Rule] = {
    "equal": equal,
    "ic": ic,
    "max_icir": MaxICIR(),
    "ols": ols,
    "shrunk": Shrunk(),
    "ridge": Ridge(),
    "lasso": Lasso(),
    "nnls": nnls,
    "stack": Stack(),
    "symmetric": symmetric,
    "sequential": sequential,
}
BY_NAME: dict[str, Rule] = CLASSICAL | {
    "ewic": EWIC(),
    "hierarchical": Hierarchical(),
    "bayes": Bayes(),
    "regime": Regime(),
    "adaptive": adaptive,
}
WITH_COSTS: dict[str, Rule] = BY_NAME | {"net": net}
DEFAULT = [name for name in BY_NAME if name != "regime"]

__all__ = [
    "BY_NAME",
    "CLASSICAL",
    "DEFAULT",
    "EWIC",
    "WITH_COSTS",
    "Bayes",
    "Hierarchical",
    "Lasso",
    "MaxICIR",
    "Net",
    "Penalised",
    "Regime",
    "Ridge",
    "Rule",
    "Shrunk",
    "Stack",
    "adaptive",
    "beliefs",
    "equal",
    "ic",
    "net",
    "nnls",
    "ols",
    "sequential",
    "symmetric",
]
