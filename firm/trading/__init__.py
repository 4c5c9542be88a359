"""From scores to positions, trades and what they cost.

Positions and trades are fractions of capital. Between dates a position is taken to keep its size,
so the small trades that undo price drift are not counted.
"""

from firm.trading.books import orders, positions, turnover
from firm.trading.costs import Costs
from firm.trading.earnings import backtest

__all__ = ["Costs", "backtest", "orders", "positions", "turnover"]
