"""Bundle the site's scripts and styles, with esbuild."""

import json
import re
import shutil
import subprocess
from hashlib import sha256
from pathlib import Path

from firm.course.learner import records
from firm.course.questions import bank
from web.book.places import WEB

SCRIPTS = WEB / "scripts"
OLD_FONTS = ["--external:*.woff", "--external:*.ttf"]  # no browser in use asks for them
OFFLINE_PAGES = ["index.html", "docs/drill.html"]


def run_with_node(script: str, *arguments: str, given: str = "") -> str:
    return _run(["node", str(SCRIPTS / script), *arguments], given)


def bundle(site: Path, live: str) -> None:
    lessons = [
        {"id": s.lesson, "title": s.title, "parts": [p.id for q in s.questions for p in q.parts]}
        for s in bank.sets().values()
    ]
    file = {"format": records.NAME, "version": records.FORMAT, "largest": records.LARGEST}
    built = {"live": live, "lessons": lessons, "file": file}
    for name in ["book.ts", "search.ts"]:
        _esbuild(SCRIPTS / name, site / "_static", "--format=iife", BUILT=built)
    for name in ["editor.ts", "formulas.ts", "workers/python.ts"]:
        _esbuild(SCRIPTS / name, site / live, "--format=esm")
    fonts = ["--loader:.woff2=file", *OLD_FONTS]
    _esbuild(WEB / "styles" / "book.css", site / "_static", "--asset-names=fonts/[name]", *fonts)


def bundle_slides(folder: Path) -> tuple[str, str]:
    """Return the script and the styles that each deck holds."""
    _esbuild(SCRIPTS / "slides.ts", folder, "--format=iife")
    _esbuild(WEB / "styles" / "slides.css", folder, "--loader:.woff2=dataurl", *OLD_FONTS)
    script, style = ((folder / f"slides.{k}").read_text(encoding="utf-8") for k in ["js", "css"])
    notice = (WEB / "node_modules/reveal.js/LICENSE").read_text(encoding="utf-8")
    # Within a page's script, "<!--" would change where the browser thinks that it ends.
    return f"/* reveal.js. {notice} */\n" + script.replace("<!--", r"\x3C!--"), style


def bundle_offline(site: Path) -> None:
    """Write the service worker, which lists what the drill needs."""
    pages = [site / name for name in OFFLINE_PAGES]
    linked = re.findall(r'"\.\./(_static/[^"?]+)', pages[-1].read_text(encoding="utf-8"))
    live = [path for path in site.glob("live/*/*") if path.stem != "licences"]
    needed = sorted({*pages, *live, *site.glob("_static/fonts/*"), *(site / p for p in linked)})
    edition = sha256(b"".join(path.read_bytes() for path in needed)).hexdigest()[:10]
    listed = [path.relative_to(site).as_posix() for path in needed]
    _esbuild(SCRIPTS / "workers/offline.ts", site, "--format=iife", NEEDED=listed, EDITION=edition)


def _esbuild(source: Path, folder: Path, *options: str, **values: object) -> None:
    esbuild = shutil.which("esbuild", path=WEB / "node_modules" / ".bin")
    if not esbuild:
        raise OSError("the site's libraries are not installed; run make book")
    defined = [f"--define:{name}={json.dumps(value)}" for name, value in values.items()]
    _run([esbuild, str(source), "--bundle", "--minify", f"--outdir={folder}", *options, *defined])


def _run(command: list[str], given: str = "") -> str:
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", cwd=WEB)
    if done.returncode:
        raise OSError(f"{command[1]} failed:\n{done.stderr[-3000:]}")
    return done.stdout
