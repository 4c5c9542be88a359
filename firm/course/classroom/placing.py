"""Put each file with its student. One that could be more than one person's is left unplaced."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path, PurePath
from typing import Any

from firm.course.classroom import downloads, layouts
from firm.course.classroom.course import digest
from firm.course.classroom.facts import Facts, Handed, Person, lasting_ids, set_by_hand
from firm.course.classroom.layouts import Sender
from firm.course.classroom.names import are_alike, named_in, phrases, spellings
from firm.course.classroom.owners import owners
from firm.course.classroom.record import Record
from firm.course.classroom.released import Released, WrongAssignment
from firm.course.questions.reading import NotANotebook

WRONG_DOWNLOAD = "most of the download that it came in is for another assignment"


def enrol(record: Record, roster: dict[str, Any]) -> None:
    """Make a roster the class's. Those who are already known keep their work and their marks."""
    facts, entries, taken = Facts(record), roster["entries"], set()
    for entry in entries:
        namesakes = sum(are_alike(entry["name"], other["name"]) for other in entries) > 1
        free = [person for person in facts.people if person.key not in taken]
        found = _identified(entry["name"], entry["ids"], free, by_name=not namesakes)
        entry["person"] = found.key if found else record.note("person", name=entry["name"], ids={})
        taken.add(entry["person"])
    if roster != facts.roster:
        record.add("roster", **roster)


def take_in(record: Record, paths: Sequence[Path], released: Released) -> None:
    """Keep every file that is new, with what its download says of its sender."""
    facts = Facts(record)
    seen = {_identity(file): file for file in facts.files}
    for files in downloads.batches(paths, record.path.parent):
        handed = [_kept(record, *pair) for pair in _with_senders(files, facts, released.name)]
        wrong = [_is_wrong(record, file, released) for file in handed]
        misplaced = wrong.count(True) > max(wrong.count(False), 1)
        for file in _not_replaced(record, handed, facts):
            same = _identity(file)
            if same in seen and (misplaced or seen[same].aside != WRONG_DOWNLOAD):
                continue
            seen[same] = file
            fields = {key: getattr(file, key) for key in ["digest", "path", "unreadable"]}
            aside = WRONG_DOWNLOAD if misplaced else ""
            record.add("file", **fields, sender=asdict(file.sender), aside=aside)


def place(record: Record) -> None:
    """Find the owners of the files that have none, or none on the roster."""
    facts = Facts(record)
    people = [person for person in facts.people if person.on_roster or not facts.roster]
    settled = {person.key for person in people}
    waiting = [f for f in facts.files if not (settled & {*f.owners} or f.by_hand or f.aside)]
    from_platforms = {str(file.sender.ids) for file in facts.files if file.sender.platform}
    plain = {file.sender.name for file in facts.files if not file.sender.platform}
    knows_the_class = bool(facts.roster) or len(from_platforms) >= len(plain)

    def known_or_new(name: str, ids: dict[str, str]) -> list[Person]:
        others = [f.sender for f in waiting if f.sender.platform and f.sender.ids != ids]
        namesakes = any(are_alike(name, other.name) for other in others)
        if group := [person for person in people if person.group == name]:
            return group
        if found := _identified(name, ids, people, by_name=not namesakes):
            found.ids = ids | found.ids
            return [found]
        return [] if facts.roster else [newcomer(name, ids)]

    def newcomer(name: str, ids: dict[str, str]) -> Person:
        people.append(Person(record.note("person", name=name, ids=ids), name, ids))
        return people[-1]

    for file in sorted(waiting, key=lambda file: not file.sender.platform):
        sender = file.sender
        if sender.platform:
            named = [(sender.name, sender.ids), *sender.partners]
            found = [person for name, ids in named for person in known_or_new(name, ids)]
        else:
            found = _named_by(file, [p for p in people if p.ids or knows_the_class])
            if not (found or knows_the_class):
                found = [p for p in people if p.name.casefold() == sender.name.casefold()]
                found = found or [newcomer(sender.name, {})]
            found = found if len(found) == 1 else []
        if found:
            record.add("placed", file=file.key, owners=[person.key for person in found])
        for person in filter(facts.is_dropped, found):
            set_by_hand(record, f"person {person.key}", "dropped", None)


def carry_marks(record: Record) -> None:
    """A row that stood only for some files gives its marks to whoever those have gone to."""
    facts = Facts(record)
    for person in facts.people:
        heirs = {key for f in facts.files if person.key in f.first_owners for key in f.owners}
        if person.on_roster or facts.files_of(person) or not heirs:
            continue
        for subject, cells in list(facts.hand.items()):
            kind, key, *part = subject.split()
            if (kind, key) != ("person", str(person.key)):
                continue
            theirs = [" ".join([kind, str(heir), *part]) for heir in heirs]
            for column, cell in cells.items():
                if not any(column in facts.hand[other] for other in theirs):  # else both are kept
                    set_by_hand(record, subject, column, None)
                    for other in theirs:
                        set_by_hand(record, other, column, *cell)


def require_this_worksheet(facts: Facts) -> None:
    """Moodle numbers a class afresh for each assignment, and takes marks by those numbers."""
    entries = facts.roster["entries"] if facts.roster.get("platform") == "moodle" else []
    numbers = {entry["ids"]["moodle"] for entry in entries}
    listed = [
        file.sender.ids["moodle"] in numbers
        for file in facts.files
        if "moodle" in file.sender.ids and not file.aside
        if any(are_alike(file.sender.name, entry["name"]) for entry in entries)
    ]
    if 2 * sum(listed) < len(listed):
        raise ValueError(
            "the worksheet and the download give the same people other numbers, so they are from "
            "different assignments in Moodle. Give this one's worksheet as --roster"
        )


def why_unplaced(file: Handed, people: Sequence[Person]) -> str:
    if file.by_hand or file.aside:
        return "set aside by hand" if file.by_hand else file.aside
    alike = [p for p in people if are_alike(p.name, file.sender.name)]
    could_be = alike if file.sender.platform else _named_by(file, people)
    if could_be:
        return f"it could be from {' or '.join(sorted(person.label for person in could_be))}"
    return (
        "its sender is not on the roster"
        if file.sender.platform
        else "it names nobody in the class"
    )


def _identity(file: Handed) -> tuple[str, ...]:
    """The same content, under the same name, from the same sender, is the same file."""
    return file.digest, file.sender.name, file.sender.file, str(file.sender.ids)


def _named_by(file: Handed, people: Sequence[Person]) -> list[Person]:
    return named_in([PurePath(file.path[-1]).stem, *file.path[1:-1]], people)


def _identified(
    name: str, ids: dict[str, str], people: Sequence[Person], by_name: bool
) -> Person | None:
    """Return the one person with one of these ids, or else with this name and no other id."""

    def shares_an_id(person: Person) -> bool:
        if lasting_ids(person.ids) & lasting_ids(ids) or any(
            person.ids.get(k) == ids[k] for k in ids.keys() & {"anonymous", "gradescope"}
        ):
            return True
        # Moodle numbers groups and people alike, and an old folder did not say whose its ids were.
        numbered = person.ids.get("moodle", person.ids.get("old")) in ids.values()
        return numbered and bool(spellings(person.name) & (phrases(name) | spellings(name)))

    def could_be(person: Person) -> bool:
        shared = ids.keys() & person.ids.keys()
        has_another = "old" in person.ids and bool(ids.keys() & {"canvas", "moodle"})
        return are_alike(name, person.name) and not shared and not has_another

    found = [*filter(shares_an_id, people)] or [p for p in people if by_name and could_be(p)]
    return found[0] if len(found) == 1 else None


def _with_senders(
    files: list[downloads.File], facts: Facts, assignment: str
) -> list[tuple[downloads.File, Sender]]:
    found = layouts.senders(files, {p.ids["canvas"] for p in facts.people if "canvas" in p.ids})
    known = {person.name.casefold() for person in facts.people}
    guesses = owners([file.parts for file in files], assignment, known)
    pairs = []
    for file, sender, guess in zip(files, found, guesses, strict=True):
        if sender is None and layouts.is_the_platforms(file, found):
            continue
        sender = sender or Sender(guess, file.name)
        pairs.append((file, sender))
        for inner in downloads.notebooks_in(file):
            unpacked = replace(inner, parts=(*file.parts, inner.name))
            pairs.append((unpacked, replace(sender, file=inner.name)))
    return pairs


def _not_replaced(record: Record, handed: list[Handed], facts: Facts) -> list[Handed]:
    """Work that an earlier release graded keeps its result, or stays replaced if it was."""
    earlier = {work: file for file in facts.files for work in file.versions}
    if not earlier:
        return handed
    kept = []
    for file in handed:
        own = [
            f
            for f in handed
            if (f.sender.name, f.sender.ids) == (file.sender.name, file.sender.ids)
        ]
        sent = [f for f in own if downloads.is_notebook(f.path[-1])] or own[:1]
        work = digest([[f.path[-1], f.digest] for f in sent])
        old = earlier.get(work)
        if old and work != old.versions[-1]:
            continue
        if old and old.path[-1] == file.path[-1] and facts.result(file.digest) is None:
            record.note("result", digest=file.digest, limits=None, result=facts.result(old.digest))
        kept.append(file)
    return kept


def _kept(record: Record, file: downloads.File, sender: Sender) -> Handed:
    try:
        content, unreadable = file.read(), ""
    except NotANotebook as error:
        content, unreadable = b"", str(error)
    return Handed(0, record.keep(content), list(file.parts), sender, unreadable)


def _is_wrong(record: Record, file: Handed, released: Released) -> bool | None:
    """Is this a notebook for another assignment? Of other files, nothing is known."""
    try:
        released.read(record.content(file.digest) or b"")
    except NotANotebook as error:
        return True if isinstance(error, WrongAssignment) else None
    return False
