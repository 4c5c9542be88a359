"""An answer as it travels: text for a field of the site, and code for a worksheet's cell."""

import ast
from contextlib import suppress

from firm.course.questions.model import Part
from firm.course.questions.numbers import read_given
from firm.course.questions.typed import Unreadable, straightened, without_name


def as_code(text: str, part: Part) -> str:
    """Return the cell that gives this answer."""
    if part.kind == "function":
        return straightened(text)
    text = without_name(text, part.name)
    if part.kind == "number":
        with suppress(Unreadable):
            numbers = read_given(text, part.shape.count("..."))
            value = f"[{as_text(numbers)}]" if len(numbers) > 1 else as_text(numbers)
            return f"{part.name} = {value}"
    return f"{part.name} = {text!r}"


def as_text(numbers: list[float]) -> str:
    return ", ".join(f"{x:.10g}" for x in numbers)


def with_what_it_uses(cell: str, others: list[str], given: str) -> str:
    """Put before a cell the imports, constants and helpers that it takes from the others.

    What the code in ``given`` defines is there on the site already, and so is left out.
    """
    ours = {ast.dump(statement) for statement in _statements(given)}
    own = [s for other in others for s in _statements(other) if ast.dump(s) not in ours]
    taken, added = _statements(cell), list[ast.stmt]()
    for _ in own:  # each pass may find what the last one's finds use
        used = {n.id for s in taken + added for n in ast.walk(s) if isinstance(n, ast.Name)}
        used -= {name for statement in taken for name in _bound_by(statement)}
        added = [statement for statement in own if _bound_by(statement) & used]
    return "\n\n".join([*map(ast.unparse, added), cell])


def _statements(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(code).body
    except (SyntaxError, ValueError):
        return []


def _bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    if isinstance(statement, ast.FunctionDef):
        return {statement.name}
    if isinstance(statement, ast.Assign):
        return {t.id for t in statement.targets if isinstance(t, ast.Name) and t.id.isupper()}
    return set()
