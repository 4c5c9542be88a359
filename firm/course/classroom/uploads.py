"""The gradebook and the feedback, in the forms that Canvas and Moodle import."""

import json
import re
import zipfile
from io import BytesIO
from pathlib import PurePath

from firm.course.classroom.downloads import is_notebook
from firm.course.classroom.gradebook import Grade, Gradebook
from firm.course.classroom.names import words
from firm.course.classroom.tables import as_csv

CANVAS_COLUMN = re.compile(r"(.*) \((\d+)\)")


class Uploads:
    """The ``files`` to upload, by name, and ``notes`` on what they leave out."""

    def __init__(self, book: Gradebook, pages: dict[int, str], title: str) -> None:
        self.book, self.pages, self.title = book, pages, title
        self.files: dict[str, bytes] = {}
        self.notes: list[str] = []
        roster = book.facts.roster
        self.platform = roster.get("platform", "")
        self.lines = roster.get("lines", [])
        self.line_of = {e["person"]: self.lines[e["line"]] for e in roster.get("entries", [])}
        self.scored = [grade for grade in book.grades if grade.score is not None]
        used = {self.platform, *(file.sender.platform for file in book.facts.files if file.owners)}
        if "canvas" in used:
            self._canvas()
        if "moodle" in used:
            self._moodle()

    def _canvas(self) -> None:
        """Students with no score get no row, since a blank cell would erase a grade."""
        grades = self._having("canvas")
        if self.platform == "canvas":
            width = self.lines[0].index("Section") + 1
            headers, rows = self.lines[0][:width], [self._line(g, width) for g in grades]
        else:
            headers = ["Student", "ID", "Section"]
            rows = [[grade.person.name, grade.person.ids["canvas"], ""] for grade in grades]
        column, points = self._canvas_column()
        possible = ["    Points Possible", *[""] * (len(headers) - 1), f"{points:g}"]
        rows = [
            [*row, self._scaled(grade, points)] for row, grade in zip(rows, grades, strict=True)
        ]
        if rows:
            self.files["canvas_grades.csv"] = as_csv([[*headers, column], possible, *rows], False)
        self._zip("canvas_feedback.zip", [self._canvas_comment(g) for g in self.book.grades])

    def _line(self, grade: Grade, width: int) -> list[str]:
        line = self.line_of.get(grade.person.key)
        return (
            line[:width]
            if line
            else [grade.person.name, grade.person.ids["canvas"], *[""] * (width - 2)]
        )

    def _canvas_column(self) -> tuple[str, float]:
        headers = self.lines[0] if self.platform == "canvas" else []
        asked = self.book.facts.settings["column"]
        found = canvas_columns(headers, asked or self.title)
        if len(found) != 1:
            listed = ", ".join(header for header in headers if CANVAS_COLUMN.fullmatch(header))
            self.notes.append(
                f"Canvas will ask which assignment {asked or self.title!r} is. To avoid that, pass "
                + (f"--column with one of: {listed}." if listed else "its export as --roster.")
            )
            return asked or self.title, self.book.most
        possible = next((line for line in self.lines if line[0] == "Points Possible"), None)
        return headers[found[0]], _points(possible[found[0]] if possible else "") or self.book.most

    def _canvas_comment(self, grade: Grade) -> tuple[str, str] | None:
        """Canvas takes a file only in reply to an attachment, and gives it that one's name."""
        sent = [
            file for file in [grade.file, *grade.files[::-1]] if file and file.sender.attachment
        ]
        if not sent:
            return None
        sender, page = sent[0].sender, self.pages[grade.person.key]
        original = next(part for part in reversed(sent[0].path) if sender.attachment in part)
        name = "".join(word for word in words(sender.name) if word.isalpha()) or "student"
        start = f"{name}_{sender.ids.get('canvas')}_{sender.attachment}_feedback"
        start = start if "canvas" in sender.ids else PurePath(original).stem
        return (
            (f"{start}.ipynb", _as_notebook(page))
            if is_notebook(original)
            else (f"{start}.html", page)
        )

    def _moodle(self) -> None:
        grades = self._having("moodle")
        self._zip("moodle_feedback.zip", [self._moodle_file(grade) for grade in grades])
        if self.platform != "moodle":
            self.notes.append(
                "For marks that Moodle can import, pass its grading worksheet as --roster."
            )
            return
        column, rows = moodle_column(self.lines), []
        if column is None:
            self.notes.append(
                "The worksheet has no maximum grade. Moodle's assignment must use points."
            )
            return
        for grade in self.scored:
            if line := list(self.line_of.get(grade.person.key, [])):
                line[column] = self._scaled(grade, _points(line[column + 1]))
                rows.append(line)
        if rows:
            self.files["moodle_grades.csv"] = as_csv([self.lines[0], *rows], False)

    def _moodle_file(self, grade: Grade) -> tuple[str, str]:
        name = re.sub(r"[^\w ]|_", "", grade.person.name)  # Moodle splits the name at underscores
        folder = f"{name}_{grade.person.ids['moodle']}_assignsubmission_file"
        return f"{folder}/feedback.html", self.pages[grade.person.key]

    def _having(self, platform: str) -> list[Grade]:
        lacking = [g.person.label for g in self.scored if platform not in g.person.ids]
        if lacking:
            self.notes.append(
                f"Enter these by hand, as {platform.title()} gave no id: {', '.join(lacking)}."
            )
        return [grade for grade in self.scored if platform in grade.person.ids]

    def _scaled(self, grade: Grade, points: float) -> str:
        return f"{round((grade.score or 0) * points / self.book.most, 2):g}"

    def _zip(self, name: str, members: list[tuple[str, str] | None]) -> None:
        packed = BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, text in dict(filter(None, members)).items():
                archive.writestr(member, text.encode(errors="replace"))
        if any(members):
            self.files[name] = packed.getvalue()


def canvas_columns(headers: list[str], wanted: str) -> list[int]:
    """Return the assignments' columns that have this title, or this id, or both."""
    found = [(k, CANVAS_COLUMN.fullmatch(header)) for k, header in enumerate(headers)]
    return [k for k, own in found if own and words(wanted) in map(words, [own[0], *own.groups()])]


def moodle_column(lines: list[list[str]]) -> int | None:
    """Return the grade's column. In any language it stands just before the maximum grade's."""
    headers, rows = lines[0], lines[1:]
    found = [
        k - 1
        for k in range(2, len(headers))
        if len({row[k] for row in rows}) == 1
        and re.fullmatch(r"\d+[.,]\d+", rows[0][k])
        and _points(rows[0][k])
    ]
    if "Maximum Grade" in map(str.title, headers):
        return [header.title() for header in headers].index("Maximum Grade") - 1
    return found[-1] if found else None


def _points(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return 0.0


def _as_notebook(page: str) -> str:
    """Return a notebook that shows a page, for where the page must bear a notebook's name."""
    body = page.partition("<body>")[2].rpartition("</body>")[0]
    shown = {"text/html": f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'}
    output = {"output_type": "display_data", "data": shown, "metadata": {}}
    cell = {"cell_type": "code", "source": "# Your feedback", "outputs": [output], "metadata": {}}
    cells = [cell | {"execution_count": None}]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
