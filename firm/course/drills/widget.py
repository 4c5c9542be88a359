"""The drill's screens, as a notebook widget."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets
from latex2mathml.converter import convert

from firm._base import widgets
from firm.course.drills import markup
from firm.course.drills.desk import Desk, Form

HOW_TO_START = "Run this cell in JupyterLab to start, or run `firm drill` in a terminal."


def html(markdown: str) -> str:
    """Return HTML whose formulas are MathML, which a browser draws with no script."""
    return markup.html(
        markdown, lambda latex, shown: convert(latex, display="block" if shown else "inline")
    )


class DrillWidget(anywidget.AnyWidget):
    """Nothing is read or saved until a button is pressed."""

    _esm = Path(__file__).with_name("view.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("view.css").read_text(encoding="utf-8")
    screen = traitlets.Unicode().tag(sync=True)

    def __init__(self, desk: Desk) -> None:
        super().__init__(screen=desk.screen)

        def respond(_: object, form: Form, __: object) -> None:
            self.send(desk.respond(form))
            self.screen = desk.screen

        self.on_msg(respond)

    def _ipython_display_(self) -> None:
        bundle: Any = self._repr_mimebundle_()
        still = "<p>Run this cell to start the drill. Your progress is kept.</p>"
        widgets.show(bundle[0] | {"text/plain": HOW_TO_START}, still)
