"""Export the drills as an Anki deck."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

import genanki

from firm._base.files import drafted
from firm.course.drills.cards import Asked, deal, opening_of
from firm.course.drills.markup import html
from firm.course.questions.model import Drill

# Anki matches a new import to an old one by these ids, and by each note's. Never change them.
DECK_ID, MODEL_ID, NAME = 1_407_210_001, 1_407_210_002, "Signal Combination"
CARD = {"name": "Drill", "qfmt": "{{Question}}", "afmt": '{{FrontSide}}<hr id="answer">{{Answer}}'}
STYLE = ".card { font: 19px/1.5 sans-serif; text-align: left; max-width: 40em; margin: 1em auto; }"


def export(drills: Sequence[Drill], path: Path) -> None:
    """Write a deck. A numeric drill becomes one worked example."""
    if path.exists() and path.stat().st_size and not _is_deck(path):
        raise ValueError(f"{path} exists and is not an Anki deck; choose another name")
    fields = [{"name": "Question"}, {"name": "Answer"}]
    model, deck = genanki.Model(MODEL_ID, NAME, fields, [CARD], STYLE), genanki.Deck(DECK_ID, NAME)
    for place, drill in enumerate(drills):
        tags = [
            f"kind::{drill.kind}",
            f"topic::{drill.topic}",
            f"stars::{drill.stars}",
            *(f"role::{r}" for r in drill.roles),
        ]
        guid = genanki.guid_for(NAME, drill.id)
        deck.add_note(genanki.Note(model, _sides(drill), tags=tags, guid=guid, due=place))
    with drafted(path) as draft:
        genanki.Package(deck).write_to_file(draft)


def _sides(drill: Drill) -> list[str]:
    """Follow-ups are on the back, each with its answer folded away."""

    def answer(asked: Asked) -> str:
        return html("\n".join([asked.answer, "", *(f"- {point}" for point in asked.points)]))

    first, *rest = deal(drill)
    opening = f"\n\n```python\n{opening_of(drill)}\n```" * bool(drill.code)
    folded = "<hr>{}<details><summary>Answer</summary>{}</details>"
    back = [answer(first), *(folded.format(html(asked.question), answer(asked)) for asked in rest)]
    return [html(first.question + opening), "".join(back)]


def _is_deck(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, "collection.anki2").exists()
