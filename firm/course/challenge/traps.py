"""The faults that may be planted in a challenge, and how each could have been found."""

from typing import NamedTuple


class Trap(NamedTuple):
    what: str
    tell: str


TRAPS = {
    "leak": Trap(
        "A signal was built partly from the next month's return, in the history only.",
        "Its IC is far above any other's, and a month's delay takes all of it away, though the "
        "signal itself lasts.",
    ),
    "duplicate": Trap(
        "A weak signal arrives several times, under other names and in other units.",
        "The copies correlate with each other at nearly 1. Keep one.",
    ),
    "wrong sign": Trap(
        "A good signal is upside down.",
        "It correlates negatively with the rest of its family, which is clearer than its IC.",
    ),
    "late starter": Trap(
        "A good signal has no values for most of the history.",
        "Count the names that it tells apart on each date, and judge it only on the dates when it "
        "was there. Zeros may stand for gaps.",
    ),
    "dead": Trap(
        "A family of signals was the best of all, and stopped working for good.",
        "Its cumulative IC climbs, and then goes flat.",
    ),
    "wild values": Trap(
        "A good signal has a few absurd values on most dates.",
        "They own its z-score, so its Pearson IC is far below its rank IC. Blank them, or pull "
        "them in.",
    ),
    "too fast": Trap(
        "A family of signals forecasts well, and changes too quickly to pay its own way.",
        "It barely correlates with its own last value, so its turnover times the cost is more "
        "than it earns. In a blend that trades slowly, it still deserves some weight.",
    ),
    "factor bet": Trap(
        "A family of signals has a good mean IC, and is one large bet that often goes wrong.",
        "Its IC swings by about 0.25 from month to month, which is twice what any other's does.",
    ),
    "filler": Trap(
        "The largest family of signals forecasts nothing at all.",
        "Average the family, and its IC is within noise of zero. Equal weights give it the most. "
        "Its members correlate at about a half, so they are relatives and not copies.",
    ),
}
