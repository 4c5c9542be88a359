"""The ``Panel``, and the way into it from a researcher's frames.

``frames`` and ``wide`` read them, ``calendar`` settles their dates, and ``pairing`` finds each
signal's target. ``assembly`` takes those steps in order, so start reading there.
"""

from firm.panel.panel import Panel

__all__ = ["Panel"]
