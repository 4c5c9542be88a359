"""The drill's buttons."""

from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets

from firm.course.drills.cards import Asked
from firm.course.drills.markup import html
from firm.course.drills.session import Session


class DrillWidget:
    """Buttons in front of a ``Session``. Nothing is read or saved until one is pressed."""

    def __init__(self, begin: Callable[[bool], Session]) -> None:
        self.begin, self.box, self.problem = begin, ipywidgets.VBox(), ipywidgets.HTML()
        self._menu()

    def _menu(self, summary: str = "") -> None:
        self._show(
            _text(summary),
            self._button("Practise", lambda: self._start(mock=False)),
            self._button("Mock interview", lambda: self._start(mock=True)),
        )

    def _start(self, mock: bool) -> None:
        self.session = self.begin(mock)
        self._ask()

    def _ask(self) -> None:
        asked = self.session.next()
        if asked is None:
            return self._menu(self.session.summary())
        question = _text(f"**{self.session.heading(asked)}**\n\n{asked.question}")
        stop = self._button("Stop", lambda: self._menu(self.session.summary()))
        if asked.value is None:
            reveal = self._button("Show the answer", lambda: self._reveal(asked, question))
            return self._show(question, _text("*Answer aloud first.*"), reveal, stop)

        field = ipywidgets.Text(placeholder="Your answer")

        def submit() -> None:
            verdict = self.session.answer_number(asked, field.value)
            working = _text(f"**{verdict}**\n\n{asked.answer}")
            self._show(question, working, self._button("Next", self._ask))

        check = self._button("Check", submit)
        field.on_msg(lambda _, content, __: content.get("event") == "submit" and check.click())
        self._show(question, field, check, stop)

    def _reveal(self, asked: Asked, question: Any) -> None:
        ticks = [
            ipywidgets.Checkbox(indent=False, layout={"width": "2em"}) for _ in asked.drill.points
        ]
        rows = [
            ipywidgets.HBox([tick, _text(point)], layout={"align_items": "center"})
            for tick, point in zip(ticks, asked.drill.points, strict=True)
        ]

        def save() -> None:
            self.session.answer_aloud(asked, sum(tick.value for tick in ticks))
            self._ask()

        answer = _text(f"{asked.answer}\n\n**Tick the points that you made.**")
        self._show(question, answer, *rows, self._button("Save and go on", save))

    def _button(self, label: str, act: Callable[[], object]) -> Any:
        button = ipywidgets.Button(description=label)

        def pressed(_: object) -> None:
            if button not in self.box.children:  # the second half of a double click
                return
            try:
                act()
            except (ValueError, OSError) as why:
                self.problem.value = f'<p class="mathjax_ignore">{escape(str(why))}</p>'

        button.on_click(pressed)
        return button

    def _show(self, *children: Any) -> None:
        self.problem.value = ""
        self.box.children = [*children, self.problem]

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {**self.box._repr_mimebundle_(), "text/plain": repr(self)}

    def __repr__(self) -> str:
        return "Run this cell in JupyterLab to start, or run `firm drill` in a terminal."


def _text(markdown: str) -> Any:
    return ipywidgets.HTMLMath(
        f'<div style="line-height: 1.5; max-width: 48em">{html(markdown)}</div>'
    )
