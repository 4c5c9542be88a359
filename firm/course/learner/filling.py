"""Write answers from another device into worksheets, wherever those are still blank."""

import json
from contextlib import suppress
from pathlib import Path

from firm._base.files import write_whole
from firm.course.learner.folder import worksheets
from firm.course.learner.records import Records
from firm.course.questions import bank
from firm.course.questions.blanks import TEXT_STUB, cell_id, is_stub
from firm.course.questions.model import Part
from firm.course.questions.numbers import read_given
from firm.course.questions.reading import NotANotebook, open_notebook, parts_held
from firm.course.questions.typed import Unreadable


def fill_worksheets(folder: Path, records: Records) -> int:
    """Return how many cells were filled."""
    filled = 0
    for path in worksheets(folder):
        with suppress(NotANotebook):
            filled += _fill(path, records)
    return filled


def _fill(path: Path, records: Records) -> int:
    notebook = open_notebook(path)
    if "set" not in notebook.label:  # an assignment has other numbers
        return 0
    sources, new = {cell.name: cell.source for cell in notebook.cells}, {}
    for part_id in parts_held(notebook):
        answer, words = records.latest(part_id, "answer"), records.latest(part_id, "words")
        in_code, in_words = cell_id(part_id, "answer"), cell_id(part_id, "written")
        if answer and answer.text.strip() and is_stub(sources.get(in_code, "absent"), part_id):
            new[in_code] = _as_code(answer.text, bank.find(part_id)[2])
        if words and words.text.strip() and sources.get(in_words, "").strip() == TEXT_STUB:
            new[in_words] = words.text
    if new:
        raw = json.loads(path.read_bytes())
        for cell, found in zip(notebook.cells, raw["cells"], strict=True):
            if cell.name in new:
                found["source"] = new[cell.name].splitlines(keepends=True)
        write_whole(path, json.dumps(raw, indent=1, ensure_ascii=False) + "\n")
    return len(new)


def _as_code(text: str, part: Part) -> str:
    if part.kind == "function":
        return text
    if part.kind == "number":
        with suppress(Unreadable):
            numbers = read_given(text, part.shape.count("..."))
            listed = ", ".join(f"{x:.10g}" for x in numbers)
            return f"{part.name} = {f'[{listed}]' if numbers[1:] else listed}"
    return f"{part.name} = {text!r}"
