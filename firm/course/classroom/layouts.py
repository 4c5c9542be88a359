"""Recognise a platform's download by its files' names, and read who sent each."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from firm._base.extras import needs
from firm.course.classroom.downloads import File

MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
BLACKBOARD = re.compile(r"(?P<who>.+?_.+?)_attempt_(?P<when>\d{4}(?:-\d\d){5})(?P<file>.*)")
BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<when>\w+ \d+, \d{4} \d+ [AP]M)")
ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})_(?:(?P<n>\d+)_)?(?P<file>.+)")
TYPED = re.compile(r"(?P<name>.+?)_(?P<late>LATE_)?(?P<id>\d+)_(?P<file>(?:text|link)\.html)")
YEAR = re.compile(r"(19|20)\d\d")
GRADESCOPE = "submission_metadata.yml"


@dataclass(frozen=True)
class Sender:
    """What a download says about one file. A plain one has no ``platform``."""

    name: str
    file: str  # as its sender named it
    platform: str = ""
    ids: dict[str, str] = field(default_factory=dict)
    late: bool = False
    when: str = ""  # in ISO form
    attachment: str = ""  # Canvas's id for the file
    partners: list[Any] = field(default_factory=list)  # the name and ids of others who sent it


class _Split(NamedTuple):
    sender: Sender
    lengths: tuple[int, int]


def senders(files: Sequence[File], canvas_ids: Collection[str]) -> list[Sender | None]:
    """Return each file's sender, or nothing where no platform named the file."""
    layouts: list[Callable[[Sequence[File]], list[Sender | None]]] = [
        _gradescope, _moodle, _blackboard, _brightspace, lambda files: _canvas(files, canvas_ids),
    ]  # fmt: skip
    return next(filter(any, (layout(files) for layout in layouts)), [None] * len(files))


def is_the_platforms(file: File, found: Sequence[Sender | None]) -> bool:
    """Did the platform add this file, to describe its download?"""
    return any(found) and file.name in (GRADESCOPE, "index.html")


def _first(pattern: re.Pattern[str], file: File) -> re.Match[str] | None:
    return next(filter(None, map(pattern.match, file.parts)), None)


def _moodle(files: Sequence[File]) -> list[Sender | None]:
    def sender(file: File) -> Sender | None:
        if not (found := _first(MOODLE, file)):
            return None
        ids = {"moodle": found["id"]} if found["id"] else {}
        return Sender(found["name"], found["file"] or file.name, "moodle", ids)

    return [*map(sender, files)]


def _brightspace(files: Sequence[File]) -> list[Sender | None]:
    def sender(file: File) -> Sender | None:
        if not (found := _first(BRIGHTSPACE, file)):
            return None
        day, time, half = found["when"].rsplit(" ", 2)
        when = _time(f"{day} {time:0>4} {half}", "%b %d, %Y %I%M %p")
        return Sender(
            found["name"], file.name, "brightspace", {"brightspace": found["id"]}, when=when
        )

    return [*map(sender, files)]


def _blackboard(files: Sequence[File]) -> list[Sender | None]:
    """A title and a username may both hold underscores. Each attempt's note tells them apart."""
    matches, noted = [BLACKBOARD.fullmatch(file.name) for file in files], {}
    for file, found in zip(files, matches, strict=True):
        note = file.read().decode(errors="replace") if found and found["file"] == ".txt" else ""
        if found and (who := re.search(r"Name: (.+) \((\S+)\)", note)):
            noted[found["who"]] = who.groups()

    def sender(found: re.Match[str]) -> Sender:
        name, login = noted.get(found["who"], [found["who"].rpartition("_")[2]] * 2)
        when = _time(found["when"], "%Y-%m-%d-%H-%M-%S")
        file = found["file"][1:] if found["file"] != ".txt" else "attempt.txt"
        return Sender(name, file, "blackboard", {"login": login.casefold()}, when=when)

    return [found and sender(found) for found in matches]


def _gradescope(files: Sequence[File]) -> list[Sender | None]:
    def sender(file: File, listed: Any) -> Sender | None:
        folder = next((part for part in file.parts if part in listed), None)
        if folder is None:
            return None
        people: list[Any] = []
        for who in listed[folder][":submitters"]:
            ids = {kind: who.get(f":{kind}", "").casefold() for kind in ["email", "sid"]}
            ids = {kind: value for kind, value in ids.items() if value}
            people.append([who[":name"], ids or {"gradescope": folder}])
        when = _time(re.sub(r"\.\d+| (?=[-+Z])", "", listed[folder].get(":created_at", "")))
        (name, ids), *partners = people
        return Sender(name, file.name, "gradescope", ids, when=when, partners=partners)

    for index in (file for file in files if file.name == GRADESCOPE):
        with needs("classroom"):
            import yaml
        try:
            listed = yaml.load(index.read(), yaml.BaseLoader)  # which makes only text
            return [sender(file, listed) for file in files]
        except (yaml.YAMLError, KeyError, TypeError, ValueError, AttributeError) as error:
            raise ValueError(f"{GRADESCOPE} is not as Gradescope writes it: {error}") from None
    return []


def _canvas(files: Sequence[File], known: Collection[str]) -> list[Sender | None]:
    """Many a name holds two numbers, so the download as a whole must look like Canvas's."""
    splits = [_splits(file.name) for file in files]
    usual = Counter(ways[0].lengths for ways in splits if len(ways) == 1)

    def likely(way: _Split) -> tuple[int, ...]:
        user, attachment = way.sender.ids.get("canvas"), way.sender.attachment
        is_year = bool(YEAR.fullmatch(attachment))
        return user in known, way.sender.late, usual[way.lengths], not is_year, min(way.lengths)

    found = [max(ways, key=likely).sender if ways else None for ways in splits]
    named = [sender for sender in found if sender]
    if any(sender.ids.get("canvas") in known for sender in named):
        return found
    attachments = [sender.attachment for sender in named if sender.attachment]
    one_for_all = len(attachments) > 1 and len(set(attachments)) == 1
    dated = all(YEAR.fullmatch(sender.attachment) for sender in named)
    is_a_title = dated and (bool(known) or any(not sender.name.islower() for sender in named))
    return [] if one_for_all or is_a_title or 2 * len(named) < len(files) else found


def _splits(name: str) -> list[_Split]:
    """Return each way to read ``name_[LATE_]user_attachment_file``. Names may hold digits."""
    if found := ANONYMOUS.fullmatch(name):
        who, ids = f"anon {found['id']}", {"anonymous": found["id"]}
        sender = Sender(
            who, found["file"], "canvas", ids, bool(found["late"]), "", found["n"] or ""
        )
        return [_Split(sender, (0, 0))]
    fields, ways = name.split("_"), []
    for k in range(1, len(fields) - 2):
        user, attachment = fields[k : k + 2]
        if user.isdecimal() and attachment.isdecimal() and len(attachment) > 2:
            late = k > 1 and fields[k - 1].upper() == "LATE"
            who, file = "_".join(fields[: k - late]), "_".join(fields[k + 2 :])
            sender = Sender(who, file, "canvas", {"canvas": user}, late, "", attachment)
            ways.append(_Split(sender, (len(user), len(attachment))))
    if (found := TYPED.fullmatch(name)) and not ways:
        ids = {"canvas": found["id"]}
        return [
            _Split(Sender(found["name"], found["file"], "canvas", ids, bool(found["late"])), (0, 0))
        ]
    return ways


def _time(text: str, layout: str = "") -> str:
    with suppress(ValueError):
        return (
            datetime.strptime(text, layout) if layout else datetime.fromisoformat(text)
        ).isoformat()
    return ""
