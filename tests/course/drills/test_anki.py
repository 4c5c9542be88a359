"""The exported deck, imported by Anki's own library."""

import time
from dataclasses import replace

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest

from firm.course.drills.anki import export
from firm.course.drills.cards import matching


def test_a_second_import_updates_the_cards_and_adds_none(tmp_path, monkeypatch):
    drills, deck = matching(), tmp_path / "my deck.apkg"
    collection = Collection(str(tmp_path / "collection.anki2"))
    edited, later = [replace(drills[0], ask="Reworded?"), *drills[1:]], time.time() + 60
    for version in [drills, edited[::-1]]:
        export(version, deck)
        collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(deck)))
        assert collection.note_count() == collection.card_count() == len(drills)
        monkeypatch.setattr(time, "time", lambda: later)  # Anki takes only newer notes
    assert len(collection.find_notes("Reworded")) == 1
    backs = "".join(collection.get_card(card).answer() for card in collection.find_cards(""))
    assert r"\(\rho" in backs
    assert "$" not in backs
    collection.close()


def test_another_file_is_not_overwritten(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match="not an Anki deck"):
        export(matching(), notes)
    assert notes.read_text() == "mine"
