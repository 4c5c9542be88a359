"""A synthetic stock market, and worlds of weak signals planted on it."""

from firm.synthmkt.features import FeatureWorld, featured
from firm.synthmkt.returns import Market, market
from firm.synthmkt.worlds import World, drifting, held_for, plant, stable, switching, tradable

__all__ = [
    "FeatureWorld",
    "Market",
    "World",
    "drifting",
    "featured",
    "held_for",
    "market",
    "plant",
    "stable",
    "switching",
    "tradable",
]
