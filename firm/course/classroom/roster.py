"""Read the class list: Canvas's gradebook export, Moodle's grading worksheet, or your own."""

import re
from pathlib import Path
from typing import Any

from firm.course.classroom.names import words
from firm.course.classroom.tables import read_table

NAMES = ["name", "student", "fullname", "studentname"]
FIRST, LAST = ["firstname", "givenname", "first"], ["lastname", "surname", "familyname", "last"]
IDS = {
    "email": ["email", "emailaddress"],
    "login": ["login", "username", "sisloginid"],
    "sid": ["sid", "id", "studentid", "idnumber", "sisuserid", "orgdefinedid"],
}
PARTICIPANT = re.compile(r"\D+?(\d+)")
MOODLE_LATE = re.compile(r"- ([^-]+ late)\b")
NOT_STUDENTS = ["", "Points Possible", "Student, Test", "Test Student"]


def read_roster(path: Path) -> dict[str, Any]:
    """Return a roster's platform, its lines as they are, and an entry for each student."""
    needs = "the students' names, such as 'name' or 'first name' and 'last name'"
    lines = read_table(path, _is_header, needs)
    headers = [_bare(header) for header in lines[0]]
    platform = ""
    if "section" in headers and "id" in headers[1:3] and headers[0] in ("student", "lastname"):
        platform = "canvas"
    elif len(headers) > 5 and _are_participants([line[0] for line in lines[1:]]):
        platform = "moodle"
    entries: list[dict[str, Any]] = []
    for number, line in enumerate(lines[1:], start=1):
        entry = _entry(dict(zip(headers[::-1], line[::-1], strict=True)), line, platform)
        if entry:
            entries.append(entry | {"line": number})
    if not entries:
        raise ValueError(f"{path} lists no students")
    seen = [(entry["name"].casefold(), entry["ids"]) for entry in entries]
    for k, entry in enumerate(entries):
        if seen[k] in seen[:k]:
            raise ValueError(
                f"{path} lists {entry['name']} twice; if they are two people, add an email column"
            )
    return {"platform": platform, "lines": lines, "entries": entries}


def _is_header(line: list[str]) -> bool:
    headers = set(map(_bare, line))
    has_names = headers & {*NAMES} or (headers & {*FIRST} and headers & {*LAST})
    return bool(has_names) or len(headers - {""}) > 5  # Moodle translates its worksheet's headers


def _are_participants(identifiers: list[str]) -> bool:
    prefixes = {re.sub(r"\d+$", "", identifier) for identifier in identifiers}
    numbered = all(map(PARTICIPANT.fullmatch, identifiers))
    return numbered and len(prefixes) == 1 and len(prefixes.pop()) > 2


def _entry(cells: dict[str, str], line: list[str], platform: str) -> dict[str, Any] | None:
    def cell(headers: list[str]) -> str:
        return next((cells[header] for header in headers if cells.get(header)), "")

    name = cell(NAMES) or f"{cell(FIRST)} {cell(LAST)}".strip()
    own = {"canvas": cells.pop("id")} if platform == "canvas" else {}
    ids = own | {kind: cell(headers).casefold() for kind, headers in IDS.items() if cell(headers)}
    if email := next((text for text in line if re.fullmatch(r"[^@\s]+@\S+", text)), ""):
        ids.setdefault("email", email.casefold())
    late = ""
    if platform == "moodle":
        ids["moodle"] = re.sub(r"\D", "", line[0])
        ids = {kind: value for kind, value in ids.items() if value != line[0].casefold()}
        name = name or (line[0] if line[1] == cells.get("status") else line[1])  # if marked blind
        late = "".join(MOODLE_LATE.findall(cells.get("status", "")))
    name = " ".join(name.split()) if words(name) else next(iter(ids.values()), "")
    if name in NOT_STUDENTS:
        return None
    if name.count(",") == 1:
        name = " ".join(reversed([part.strip() for part in name.split(",")]))
    return {"name": name, "ids": ids, "group": cells.get("group", ""), "late": late}


def _bare(header: str) -> str:
    return re.sub(r"[\W_]", "", header.casefold())
