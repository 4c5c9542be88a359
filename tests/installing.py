"""An environment without the course, which borrows this one's libraries to save a download."""

import os
import subprocess
import sysconfig
import venv
from pathlib import Path


def environment_without_the_course(folder):
    """Return a function that runs that environment's Python, and returns what it printed."""
    venv.create(folder / "venv", symlinks=True)
    (own,) = folder.glob("venv/lib/*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "signal_combination" not in entry.name and entry.name not in ("firm", "__pycache__"):
            (own / entry.name).symlink_to(entry)
    python = folder / "venv/bin/python"
    env = os.environ | {"PIP_NO_INDEX": "1", "PATH": f"{python.parent}:{os.environ['PATH']}"}

    def run(*arguments):
        done = subprocess.run(
            [python, *arguments], cwd=folder, env=env, capture_output=True, text=True
        )
        return done.stdout + done.stderr

    assert "No module named 'firm'" in run("-c", "import firm")
    return run
