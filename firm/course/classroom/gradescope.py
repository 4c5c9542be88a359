"""An autograder for Gradescope: the zip to upload, and what it runs on each submission."""

import json
import re
import sys
import zipfile
from collections.abc import Sequence
from importlib.metadata import requires
from pathlib import Path
from typing import Any

from firm._base.files import drafted
from firm.course.classroom.course import MANIFEST, Assignment
from firm.course.classroom.explaining import explained
from firm.course.classroom.grading import LIMITS, Result, mark_file
from firm.course.classroom.released import Released
from firm.course.questions.verdicts import RIGHT
from firm.course.questions.versions import Version

ZIP = "upload/gradescope_autograder.zip"
PACKAGE = Path(__file__).parents[2]
SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
source="${AUTOGRADER:-/autograder}/source"
python=python3
if ! python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))'; then
  python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || python=python3.11
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y "$python" "$python-venv"
fi
"$python" -m venv "$source/venv"
"$source/venv/bin/python" -m pip install --quiet --requirement "$source/requirements.txt"
"""
RUN = """\
#!/usr/bin/env bash
set -euo pipefail
root="${AUTOGRADER:-/autograder}"
export PYTHONPATH="$root/source/lib"
exec "$root/source/venv/bin/python" -P -m firm.course.classroom.gradescope "$root"
"""


def write_autograder(
    folder: Path, assignment: Assignment, limits: Sequence[float] = LIMITS
) -> Path:
    """Pack this very copy of the course, so that Gradescope marks as ``firm grade`` does."""
    needed = [
        need.partition(";")[0]
        for need in requires("signal-combination") or []
        if re.search(r"extra == .(notebooks|data).|^[^;]*$", need)
        and not need.startswith("signal-combination")
    ]
    files = {
        f"lib/firm/{path.relative_to(PACKAGE).as_posix()}": path
        for path in sorted(PACKAGE.rglob("*"))
        if path.suffix in (".py", ".toml", ".csv")
        and "packed" not in path.relative_to(PACKAGE).parts
    }
    for path in [folder / MANIFEST, assignment.notebook(folder, "release")]:
        files[f"assignment/{path.relative_to(folder).as_posix()}"] = path
    with (
        drafted(folder / ZIP) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name, script in [("setup.sh", SETUP), ("run_autograder", RUN)]:
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100755 << 16  # Unix, and executable
            archive.writestr(entry, script)
        archive.writestr("requirements.txt", "\n".join(dict.fromkeys(needed)) + "\n")
        archive.writestr("assignment/limits.json", json.dumps(limits))
        for name, path in files.items():
            archive.writestr(name, path.read_bytes())
    return folder / ZIP


def results(root: Path) -> dict[str, Any]:
    """Mark a submission. Only what is wrong with the file shows before the marks are published."""
    folder = root / "source" / "assignment"
    released, limits = Released(folder), json.loads((folder / "limits.json").read_bytes())
    found = sorted((root / "submission").rglob("*.ipynb"))
    paths = [
        path for path in found if ".ipynb_checkpoints" not in path.parts and not path.is_symlink()
    ]
    tried = [mark_file(path.read_bytes(), released, limits, [folder]) for path in paths]
    result = max(tried, key=lambda r: r.merit, default=Result(problems=["there is no .ipynb file"]))
    tests: list[dict[str, Any]] = [{
        "name": "Your file", "score": 0, "max_score": 0, "visibility": "visible",
        "output": "\n".join(result.problems) or "It ran. Your marks show once published.",
    }]  # fmt: skip
    for part_id, (question, part) in released.parts.items():
        version, _ = Version.of(part_id, released.assignment.numbers[question])
        told = explained(version, part, result)
        lines = [
            told["given"] and f"You gave: {told['given']}",
            f"{told['status'].capitalize()}. {told['why']}".strip(),
            told["hint"] and f"A hint: {told['hint']}\nReread {told['reread']}.",
            part.write
            and f"Your written answer, marked by hand: {result.written.get(part_id) or 'none'}",
        ]
        tests.append({
            "name": f"{part_id} {version.question.title}", "output": "\n".join(filter(None, lines)),
            "score": int(told["status"] == RIGHT), "max_score": 1, "visibility": "after_published",
        })  # fmt: skip
    return {"tests": tests}


if __name__ == "__main__":
    written = Path(sys.argv[1]) / "results" / "results.json"
    written.parent.mkdir(exist_ok=True)
    written.write_text(json.dumps(results(Path(sys.argv[1]))), encoding="utf-8")
