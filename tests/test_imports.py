"""Imports run one way, so a method cannot see the simulator's truth or need a plotting library."""

import ast
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib import import_module
from importlib.metadata import packages_distributions, requires
from importlib.util import resolve_name
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import firm

# Lowest first. A module may import its own layer and any before it.
CORE = [
    {"_base"},
    {"crosssection"},
    {"moments", "inference"},
    {"combine"},
    {"panel"},
    {"ensemble", "overfit", "trading"},
    {"rules"},
    {"evaluation"},
    {"synthmkt", "datasets"},
    {"experiments"},
]
DRAWING = {"plots"}
LAYERS = [*CORE, DRAWING, {"course"}, {"__main__"}]
LAZY = {("evaluation", "plots")}  # Comparison.plot imports it when called
DRAWING_LIBRARIES = {"matplotlib", "ipywidgets", "IPython", "PIL"}

LEVEL = {part: level for level, layer in enumerate(LAYERS) for part in layer}
ROOT = Path(firm.__file__).parent
PROJECT = tomllib.loads((ROOT.parent / "pyproject.toml").read_text())["project"]
CORE_NEEDS = [Requirement(need).name for need in PROJECT["dependencies"]]
FILES = {
    path.relative_to(ROOT).as_posix(): path
    for path in sorted(ROOT.rglob("*.py"))
    if path != ROOT / "__init__.py"
}


def part_of(file):
    return file.split("/")[0].removesuffix(".py")


def parts_imported(file):
    package = ".".join(["firm", *file.split("/")[:-1]])
    names = []
    for node in ast.walk(ast.parse(FILES[file].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    assert "firm" not in names, "a bare 'import firm' reaches every layer"
    return {name.split(".")[1] for name in names if name.startswith("firm.")} - {part_of(file)}


@pytest.mark.parametrize("file", FILES)
def test_a_module_imports_nothing_above_it(file):
    part = part_of(file)
    assert part in LEVEL, f"add {part!r} to a layer in this file"
    above = {other for other in parts_imported(file) if LEVEL[other] > LEVEL[part]}
    assert {(part, other) for other in above} <= LAZY


def test_drawing_code_runs_no_experiments():
    for file in FILES:
        if part_of(file) in DRAWING:
            assert not parts_imported(file) & {"synthmkt", "datasets", "experiments"}


def test_there_are_no_cycles():
    graph = TopologicalSorter()
    for file in FILES:
        part = part_of(file)
        graph.add(part, *(other for other in parts_imported(file) if (part, other) not in LAZY))
    graph.prepare()  # raises CycleError


def test_the_package_stays_small():
    assert len(set(map(part_of, FILES)) - {"__main__"}) <= 16
    assert len(CORE_NEEDS) <= 19


def test_every_public_name_loads_and_type_checkers_see_it():
    tree = ast.parse(Path(firm.__file__).read_text())
    block = next(node for node in tree.body if isinstance(node, ast.If))
    typed = {alias.name: node.module for node in block.body for alias in node.names}
    assert sorted(typed) == dir(firm)
    for name, module in typed.items():
        assert getattr(firm, name) is getattr(import_module(module), name)


def run_with_only(needs, code):
    """Run code as if nothing but these distributions, and what they require, were installed."""
    installed, waiting = set(), list(needs)
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name not in installed:
            installed.add(name)
            for need in map(Requirement, requires(name) or []):
                if not need.marker or need.marker.evaluate({"extra": ""}):
                    waiting.append(need.name)
    absent = [
        module
        for module, owners in packages_distributions().items()
        if module not in ("firm", *sys.stdlib_module_names)
        and not installed & set(map(canonicalize_name, owners))
    ]
    script = f"""
import sys
class Absent:
    def find_spec(name, *_):
        if name in {absent}:
            raise ModuleNotFoundError(name, name=name)
sys.meta_path.insert(0, Absent)
import firm
{code}"""
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


def test_the_blender_and_the_checker_need_only_numpy_and_no_thread():
    code = """
import threading
import numpy as np
def refuse(_): raise RuntimeError("can't start new thread")
threading.Thread.start = refuse
X = np.random.default_rng(0).normal(size=(40, 2000, 5))
w = firm.combine.ridge(X, X[:, :, 0], 0.1)
assert firm.combine.ic_series(firm.combine.blend(X, w), X[:, :, 0]).min() > 0.99
assert firm.check("14.5b", lambda a, b, c: (b - c * a) / np.sqrt(1 - c**2))
assert not firm.check("14.1a", 0.5)
firm.hint("14.5b", 1), firm.hint("14.1a", 2)
"""
    assert run_with_only(["numpy"], code).stderr == ""


def test_the_core_install_runs_every_rule_a_report_and_the_drills(tmp_path):
    code = f"""
result = firm.compare(firm.synthmkt.stable(names=20, months=30).panel, firm.rules.BY_NAME)
firm.report(result, {str(tmp_path / "r.html")!r})
firm.ensemble, firm.experiments, firm.overfit, firm.explore
import firm.course.drills.terminal, firm.course.drills.anki, firm.course.learner.start
"""
    assert run_with_only(CORE_NEEDS, code).stderr == ""


@pytest.mark.parametrize(
    ("code", "extra"),
    [
        ("firm.datasets.french_returns()", "data"),
        ("firm.drill()", "notebooks"),
        ("from firm.course.cli import main; main(['check', '.'])", "notebooks"),
        ("from firm.course.cli import main; main(['grade', '.'])", "classroom"),
    ],
)
def test_what_needs_an_extra_says_which(code, extra):
    assert f'pip install ".[{extra}]"' in run_with_only(CORE_NEEDS, code).stderr


def loaded_by(code):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_the_numerical_core_loads_no_drawing_library():
    imports = ", ".join(f"firm.{part}" for layer in CORE for part in layer)
    loaded = loaded_by(f"import {imports}; repr(firm.compare(firm.synthmkt.stable(names=9).panel))")
    assert not loaded & (DRAWING_LIBRARIES | {f"firm.{part}" for part in DRAWING})
