"""The ``Panel``, and the way into it from a researcher's frames."""

from firm.panel.panel import Panel

__all__ = ["Panel"]
