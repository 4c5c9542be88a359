"""How a worksheet's cells are named, and what a blank one holds."""

from firm.course.questions.versions import Version

CODE_STUB, TEXT_STUB = "# YOUR CODE HERE", "YOUR ANSWER HERE"


def cell_id(part_id: str, role: str) -> str:
    """Name a part's ``answer``, ``check`` or ``written`` cell. nbgrader allows no dots."""
    return f"{part_id.replace('.', '_')}-{role}"


def is_stub(source: str, part_id: str) -> bool:
    """Is this an answer cell as it was handed out?"""
    version, part = Version.of(part_id)
    return not source.replace(version.opening(part), "").replace(CODE_STUB, "").strip()
