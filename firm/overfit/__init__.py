"""Is the best of many backtests more than luck?

``returns`` is always (dates, trials), in time order: a column for everything that was tried, in
excess of cash and after costs. None may be missing.
"""

from firm.overfit.breadth import effective_n
from firm.overfit.reality import RealityCheck, reality_check
from firm.overfit.sharpe import deflated_sharpe, luck_benchmark, sharpe_ratio
from firm.overfit.shipping import Gate, gate
from firm.overfit.splits import PBO, pbo

__all__ = [
    "PBO",
    "Gate",
    "RealityCheck",
    "deflated_sharpe",
    "effective_n",
    "gate",
    "luck_benchmark",
    "pbo",
    "reality_check",
    "sharpe_ratio",
]
