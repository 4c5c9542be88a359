"""The drill as screens of HTML, for the book's page and for notebooks. ``view.js`` shows them."""

from collections.abc import Callable, Mapping, Sequence
from html import escape

from firm.course.drills import markup
from firm.course.drills.cards import KINDS, ROLES, Asked, matching, opening_of, topics
from firm.course.drills.schedule import Log
from firm.course.drills.session import MINUTES, Session, lesson_file
from firm.course.questions.model import Drill, QuestionSet
from firm.course.questions.typed import Unreadable

Form = Mapping[str, str]


class Desk:
    """Takes the form sent from one screen, and returns the next.

    With no ``pool``, the first screen lets the learner choose one.
    """

    def __init__(
        self,
        log: Callable[[], Log],
        pool: Sequence[Drill] | None = None,
        questions: int | None = None,
        minutes: float = MINUTES,
        html: Callable[[str], str] = markup.html,
        link: Callable[[QuestionSet], str] = lesson_file,
    ) -> None:
        self.log, self.pool, self.questions, self.minutes = log, pool, questions, minutes
        self.html, self.link = html, link
        self.step, self.chosen = 0, dict[str, str]()
        self.screen = self._menu()

    def respond(self, form: Form) -> dict[str, str]:
        """Return the next ``screen``, or a ``problem`` to show on this one."""
        if form.get("step") != str(self.step):  # the second half of a double click
            return {"screen": self.screen}
        acts = {
            "practise": self._start, "mock": self._start, "check": self._mark, "pass": self._mark,
            "reveal": self._reveal, "save": self._save, "next": self._ask, "stop": self._stop,
            "run": self._run, "give up": self._run, "skip": self._skip,
        }  # fmt: skip
        try:
            self.screen = acts[form["do"]](form)
        except (ValueError, OSError) as why:
            return {"problem": str(why)[:1].upper() + str(why)[1:]}
        return {"screen": self.screen}

    def _start(self, form: Form) -> str:
        self.chosen = {name: form.get(name, "") for name in ("role", "topic", "difficulty", "kind")}
        minutes = self.minutes if form["do"] == "mock" else None
        pool = self.pool or matching(**self.chosen)
        self.session = Session(pool, self.log(), self.questions, minutes)
        return self._ask(form)

    def _ask(self, form: Form) -> str:
        asked = self.session.next()
        if asked is None:
            return self._stop(form)
        self.asked: Asked = asked
        self.heading = self.session.place(asked)
        self.earlier = self.session.steps[: len(self.session.marks)]
        if asked.drill.code:
            editor = (
                f'<p><label id="drill-code-label" for="drill-code">Your function, in '
                f"{asked.drill.minutes} minutes. NumPy is imported as np.</label></p>"
                '<textarea id="drill-code" class="code" name="code" rows="10" spellcheck="false" '
                'autocapitalize="off" autocorrect="off">'
                f"{escape(opening_of(asked.drill))}</textarea>"
            )
            return self._question(editor, run="Check", **{"give up": "Give up"}, skip="Skip")
        if asked.value is None:
            return self._question("<p><em>Answer aloud first.</em></p>", reveal="Show the answer")
        field = (
            '<p class="typed"><label>Your answer <input name="typed" inputmode="decimal" '
            'autocomplete="off" enterkeyhint="done"></label> '
            '<button type="button" data-sign aria-label="Change the sign">±</button></p>'
        )
        return self._question(field, check="Check", **{"pass": "Pass"})

    def _mark(self, form: Form) -> str:
        typed = form.get("typed", "") if form["do"] == "check" else ""
        if form["do"] == "check" and not typed.strip():
            raise Unreadable("Type a number, or press Pass.")
        verdict = self.session.answer_number(self.asked, typed)
        return self._verdict(verdict, f" You answered {escape(typed)}." if typed else "")

    def _run(self, form: Form) -> str:
        code = form.get("code", "").replace("\r\n", "\n")
        verdict = self.session.answer_code(self.asked, code if form["do"] == "run" else None)
        yours = f"<p>Yours:</p><pre><code>{escape(code)}</code></pre>"
        is_blank = code.strip() == opening_of(self.asked.drill).strip()
        return self._verdict(verdict, below="" if is_blank else f"{yours}<p>Ours:</p>")

    def _verdict(self, verdict: str, beside: str = "", below: str = "") -> str:
        status = verdict.partition(".")[0].lower()
        said = f'<p role="status" data-status="{status}"><b>{escape(verdict)}</b>{beside}</p>'
        return self._question(said + below + self.html(self.asked.answer), next="Next")

    def _skip(self, form: Form) -> str:
        self.session.skip(self.asked)
        return self._ask(form)

    def _reveal(self, _: Form) -> str:
        ticks = "".join(
            f'<label><input type="checkbox" name="point{k}">{self.html(point)}</label>'
            for k, point in enumerate(self.asked.points)
        )
        points = f"<fieldset><legend>Tick the points that you made</legend>{ticks}</fieldset>"
        return self._question(self.html(self.asked.answer) + points, save="Save and go on")

    def _save(self, form: Form) -> str:
        self.session.answer_aloud(self.asked, sum(name.startswith("point") for name in form))
        return self._ask(form)

    def _stop(self, _: Form) -> str:
        return self._menu(self.html(self.session.summary(self.link)))

    def _menu(self, summary: str = "") -> str:
        levels = {"1": "★", "2": "★★", "3": "★★★"}
        roles = {role: role for role in ROLES}
        options = {"topic": topics(), "kind": KINDS, "role": roles, "difficulty": levels}
        selects = "" if self.pool else "".join(self._select(*entry) for entry in options.items())
        body = f'<div data-read>{summary}</div><div class="filters">{selects}</div>'
        return self._form(body, practise="Practise", mock="Mock interview")

    def _select(self, name: str, options: Mapping[str, str]) -> str:
        listed = "".join(
            f'<option value="{key}"{" selected" * (self.chosen.get(name) == key)}>{text}</option>'
            for key, text in {"": "Any", **options}.items()
        )
        return f'<label>{name.title()} <select name="{name}">{listed}</select></label>'

    def _question(self, below: str, **buttons: str) -> str:
        left = self.session.seconds_left
        clock = "" if left is None else f'<span role="timer" data-seconds="{left}"></span>'
        heading = f'<p class="place"><b>{escape(self.heading)}</b> {clock}</p>'
        earlier = "".join(map(self._recalled, self.earlier))
        body = f"<div data-read>{heading}{earlier}{self.html(self.asked.question)}{below}</div>"
        return self._form(body, **buttons, stop="Stop")

    def _recalled(self, step: Asked) -> str:
        answer = "" if step.value is None else f" **{step.value:.{step.decimals}f}**"
        return f'<div class="earlier">{self.html(step.question + answer)}</div>'

    def _form(self, body: str, **buttons: str) -> str:
        self.step += 1
        row = "".join(
            f'<button name="do" value="{k}">{text}</button>' for k, text in buttons.items()
        )
        return (
            f'<form><input type="hidden" name="step" value="{self.step}">{body}'
            f'<p role="alert"></p><div class="buttons">{row}</div></form>'
        )
