// Run by the build: compile Python's files with the page's own Python, and zip them for it.
// Compiling NumPy and the standard library afresh would otherwise be most of a visitor's wait.
import { loadPyodide } from "pyodide";

const [source, target] = process.argv.slice(2) as [string, string];
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/source", source);
pyodide.mountNodeFS("/target", target);
pyodide.runPython(`
import py_compile, zipfile
from pathlib import Path

for folder in Path("/source").iterdir():
    with zipfile.ZipFile(f"/target/{folder.name}.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=9) as packed:
        for path in sorted(p for p in folder.rglob("*") if p.is_file()):
            name = str(path.relative_to(folder))
            if path.suffix == ".py":
                level = 2 * (folder.name == "stdlib" and "pyodide" not in name)  # 2 drops docstrings
                path = py_compile.compile(path, "/tmp/one.pyc", name, doraise=True, optimize=level)
                name += "c"
            packed.write(path, name)
`);
