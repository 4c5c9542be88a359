"""Gather the page's Python: Pyodide, NumPy, firm and a few small libraries."""

import gzip
import json
import shutil
import sys
import zipfile
from hashlib import sha256
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

from firm.course.questions import bank
from firm.course.questions.typed import read_numbers
from firm.course.questions.versions import Version
from web.book.places import ROOT, WEB
from web.book.scripts import run_with_node

PYODIDE = WEB / "node_modules" / "pyodide"
NUMPY = Path(sys.prefix) / "page-numpy"  # the Makefile installs it
LIBRARIES = ["fsrs", "markdown-it-py", "mdurl", "pylatexenc", "typing-extensions"]
NEVER_USED = shutil.ignore_patterns(
    "__pycache__", "tests", "*.pyi", "*.pxd", "*.h", "*.a", "*.c", "*.f90", "*.pyx", "f2py",
    "_examples", "_pyinstaller", "*_tests.*.so",
)  # fmt: skip
UNUSED_STDLIB = ("pydoc_data/", "curses/", "dbm/", "multiprocessing/", "wsgiref/", "xml")


def pack(site: Path) -> str:
    """Return the folder that it is in, which is named for its sources so that no cache is stale."""
    folder = f"live/{_edition()}/"
    target = site / folder
    if (target / "licences.txt").exists():
        return folder
    shutil.rmtree(site / "live", ignore_errors=True)
    target.mkdir(parents=True)
    with TemporaryDirectory() as scratch:
        _gather(Path(scratch))
        run_with_node("pack.ts", scratch, str(target))
    for name in ["pyodide.mjs", "pyodide.asm.mjs", "pyodide-lock.json"]:
        shutil.copyfile(PYODIDE / name, target / name)
    wasm = (PYODIDE / "pyodide.asm.wasm").read_bytes()
    (target / "pyodide.wasm.bin").write_bytes(gzip.compress(wasm, mtime=0))
    (target / "licences.txt").write_text(_licences(), encoding="utf-8")
    return folder


def worked_out() -> dict[str, object]:
    """Return the answer to each numeric part, and what each of its mistakes leads to."""
    found: dict[str, object] = {}
    for part_id in bank.parts():
        version, part = Version.of(part_id)
        if part.kind == "number":
            mistakes = [(read_numbers(value), says) for value, says in version.wrong_answers(part)]
            found[part_id] = {"answer": read_numbers(version.answer(part)), "mistakes": mistakes}
    return found


def _gather(folder: Path) -> None:
    course = folder / "course"
    shutil.copytree(NUMPY / "numpy", folder / "numpy" / "numpy", ignore=NEVER_USED)
    shutil.copytree(WEB / "python", course / "web/python", ignore=NEVER_USED)
    shutil.copytree(ROOT / "firm", course / "firm", ignore=NEVER_USED)
    (course / "web/python/worked_out.json").write_text(json.dumps(worked_out()))
    for library in LIBRARIES:
        for file in distribution(library).files or []:
            if file.suffix == ".py" and ".." not in file.parts:
                (course / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file.locate(), course / file)
    with zipfile.ZipFile(PYODIDE / "python_stdlib.zip") as stdlib:
        used = [name for name in stdlib.namelist() if not name.startswith(UNUSED_STDLIB)]
        stdlib.extractall(folder / "stdlib", used)


def _edition() -> str:
    sources = [WEB / "package-lock.json", Path(__file__)]
    for folder in [ROOT / "firm", WEB / "python", WEB / "scripts"]:
        sources += [p for p in sorted(folder.rglob("*.*")) if p.is_file() and p.suffix != ".pyc"]
    versions = [distribution(library).version.encode() for library in LIBRARIES]
    return sha256(b"".join([*versions, *(path.read_bytes() for path in sources)])).hexdigest()[:10]


def _licences() -> str:
    """Return the terms of the libraries that the site hands to a browser."""
    files = sorted(NUMPY.glob("*.dist-info/licenses/LICENSE*"))
    for library in LIBRARIES:
        listed = distribution(library).files or []
        files += [Path(file.locate()) for file in listed if file.name.startswith("LICENSE")]
    lock = json.loads((WEB / "package-lock.json").read_bytes())["packages"]
    shipped = {name: entry for name, entry in lock.items() if name and not entry.get("dev")}
    files += [file for name in shipped for file in sorted((WEB / name).glob("LICENSE*"))]
    names = [f"{Path(k).name} {v['version']}: {v.get('license')}" for k, v in shipped.items()]
    source = (
        "Pyodide's source, which includes CPython's licence: https://github.com/pyodide/pyodide"
    )
    texts = [file.read_text(encoding="utf-8") for file in files]
    return "\n\n----\n\n".join(["\n".join([*names, source]), *texts])
