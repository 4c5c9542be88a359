"""A take-home whose truth is known, and hidden.

``make`` draws a ``world`` with some ``traps``, and writes its handout and its ``secret``. ``score``
takes in ``entries``, has them read and judged, and writes the scores, a leaderboard and debriefs.
"""

from firm.course.challenge.making import make
from firm.course.challenge.scoring import score

__all__ = ["make", "score"]
