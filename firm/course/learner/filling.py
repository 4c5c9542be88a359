"""Write answers from another device into worksheets, wherever those are still blank."""

import json
from contextlib import suppress
from pathlib import Path

from firm._base.files import write_whole
from firm.course.learner.folder import worksheets
from firm.course.learner.records import Records, Work
from firm.course.learner.travelling import as_code
from firm.course.questions.blanks import TEXT_STUB, cell_id, is_stub
from firm.course.questions.reading import NotANotebook, open_notebook, parts_held
from firm.course.questions.versions import Version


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
        version, part = Version.of(part_id)
        answer, words = (
            _usable(records.latest(part_id, kind), version.edition(part))
            for kind in ("answer", "words")
        )
        in_code, in_words = cell_id(part_id, "answer"), cell_id(part_id, "written")
        if answer and is_stub(sources.get(in_code, "absent"), part_id):
            new[in_code] = as_code(answer, part)
        if words and sources.get(in_words, "").strip() == TEXT_STUB:
            new[in_words] = words
    if new:
        raw = json.loads(path.read_bytes())
        for cell, found in zip(notebook.cells, raw["cells"], strict=True):
            if cell.name in new:
                found["source"] = new[cell.name].splitlines(keepends=True)
        write_whole(path, json.dumps(raw, indent=1, ensure_ascii=False) + "\n")
    return len(new)


def _usable(work: Work | None, edition: str) -> str:
    """Return the text, unless it is blank or answered an earlier question."""
    return work.text if work and work.text.strip() and work.edition in ("", edition) else ""
