"""From scores to positions, trades and what they cost.

Positions and trades are fractions of capital, which stays the same: profits are taken out. Between
dates a position is taken to keep its size, except by ``backtest(..., drift=True)``.
"""

from firm.trading.books import orders, positions, turnover
from firm.trading.costs import Costs
from firm.trading.earnings import backtest
from firm.trading.performance import drawdown

__all__ = ["Costs", "backtest", "drawdown", "orders", "positions", "turnover"]
