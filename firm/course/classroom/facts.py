"""What the record says now: who is in the class, what they sent, and what was set by hand."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from firm.course.classroom.grading import LIMITS
from firm.course.classroom.layouts import Sender
from firm.course.classroom.record import Record

SETTINGS = {"timeout": LIMITS[0], "memory": LIMITS[1], "due": "", "column": ""}
LASTING = ["canvas", "email", "login", "sid", "brightspace"]  # ids that hold through a term
SHOWN = [*LASTING, "moodle", "anonymous", "gradescope", "old"]


@dataclass
class Person:
    key: int
    name: str
    ids: dict[str, str]
    group: str = ""
    late: str = ""  # as the roster says
    on_roster: bool = False
    label: str = ""  # the name, with an id if there is a namesake

    @property
    def id(self) -> str:
        return next((self.ids[kind] for kind in SHOWN if kind in self.ids), "")


@dataclass
class Handed:
    """A file that was handed in."""

    key: int
    digest: str
    path: list[str]
    sender: Sender
    unreadable: str = ""
    aside: str = ""  # why it was not placed, though its sender may be known
    owners: list[int] = field(default_factory=list)
    by_hand: bool = False
    first_owners: list[int] = field(default_factory=list)
    versions: list[str] = field(default_factory=list)  # only for a result of an earlier release

    @property
    def order(self) -> tuple[int, str, int]:
        """When it was sent, as far as that is known, and else when it arrived."""
        return int(self.sender.attachment or 0), self.sender.when, self.key


class Hand(NamedTuple):
    value: Any
    against: Any  # what the machine had found when it was set


class Facts:
    """The record's standing events, added up."""

    def __init__(self, record: Record) -> None:
        self.settings: dict[str, Any] = dict(SETTINGS)
        for event in record.standing("settings"):
            self.settings |= event.data
        self.hand: dict[str, dict[str, Hand]] = defaultdict(dict)  # by subject, then by column
        for event in record.standing("hand"):
            subject, column, value, against = event.data.values()
            self.hand[subject][column] = Hand(value, against)
            if value is None:
                del self.hand[subject][column]
        self.files = self._files(record)
        self.everyone = {e.id: Person(e.id, **e.data) for e in record.events("person")}
        self.roster: dict[str, Any] = {}
        for event in record.standing("roster"):
            self._enrol(event.data)
        self._learn_ids()
        self.people = self._present()
        self._results: dict[str, dict[Any, Any]] = defaultdict(dict)
        for event in record.standing("result"):
            self._results[event.data["digest"]][str(event.data["limits"])] = event.data["result"]

    @property
    def limits(self) -> list[float]:
        return [float(self.settings["timeout"]), float(self.settings["memory"])]

    def result(self, digest: str) -> dict[str, Any] | None:
        """Return what a file earned under today's limits, or in an earlier release."""
        found = self._results[digest]
        return found.get(str(self.limits)) or found.get("None")

    def files_of(self, person: Person) -> list[Handed]:
        return [file for file in self.files if person.key in file.owners]

    def _files(self, record: Record) -> list[Handed]:
        files = {
            e.id: Handed(e.id, **e.data | {"sender": Sender(**e.data["sender"])})
            for e in record.standing("file")
        }
        for event in record.standing("placed"):
            if event.data["file"] in files:
                file = files[event.data["file"]]
                file.owners = event.data["owners"]
                file.first_owners = file.first_owners or file.owners
        for file in files.values():
            if chosen := self.hand[f"file {file.key}"].get("student"):
                file.owners, file.by_hand = chosen.value, True
        return list(files.values())

    def _enrol(self, roster: dict[str, Any]) -> None:
        self.roster = roster
        for person in self.everyone.values():
            person.on_roster = False
        for entry in roster["entries"]:
            person = self.everyone[entry["person"]]
            person.name, person.group, person.late = entry["name"], entry["group"], entry["late"]
            person.ids, person.on_roster = person.ids | entry["ids"], True

    def _learn_ids(self) -> None:
        """A file tells its one owner's id on the platform, unless that is known to be another's."""
        taken = {pair for person in self.everyone.values() for pair in person.ids.items()}
        for file in self.files:
            if len(file.owners) == 1:
                person = self.everyone[file.owners[0]]
                new = dict(pair for pair in file.sender.ids.items() if pair not in taken)
                person.ids = new | person.ids

    def _present(self) -> list[Person]:
        """Return those who are on the roster, or have work or a mark, with their labels."""
        known = {key for file in self.files for key in file.owners}
        known |= {int(k.split()[1]) for k, cells in self.hand.items() if cells and k[0] == "p"}
        people = [p for p in self.everyone.values() if p.on_roster or p.key in known]
        names = Counter(person.name.casefold() for person in people)
        for person in people:
            shared = names[person.name.casefold()] > 1
            person.label = f"{person.name} ({person.id or person.key})" if shared else person.name
        return sorted(people, key=lambda person: person.label.casefold())

    def is_dropped(self, person: Person) -> bool:
        return "dropped" in self.hand[f"person {person.key}"]


def lasting_ids(ids: dict[str, str]) -> set[tuple[str, str]]:
    """Return the ids that hold through a term, less the zeros that a spreadsheet would drop."""
    return {(kind, value.lstrip("0")) for kind, value in ids.items() if kind in LASTING}


def set_by_hand(record: Record, subject: str, column: str, value: Any, against: Any = None) -> None:
    """Set a cell of ``"person 3"``, ``"person 3 14.3a"`` or ``"file 8"``. ``None`` clears it."""
    record.add("hand", subject=subject, column=column, value=value, against=against)
