"""Grade a class of 100 with every fault mixed in, and check each mark."""

import runpy
import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

STUDENTS = runpy.run_path(str(Path(__file__).parents[1] / "tests/course/classroom/students.py"))


def firm(*args: object) -> None:
    subprocess.run([sys.executable, "-m", "firm", *map(str, args)], check=True)


def main() -> None:
    with TemporaryDirectory() as scratch:
        course = Path(scratch) / "course"
        firm("assign", course, "--questions", STUDENTS["QUESTIONS"], "--seed", 1)
        kinds = cycle(STUDENTS["cases"](course).items())
        students = {
            f"student {k} {name}": case for k, (name, case) in zip(range(100), kinds, strict=False)
        }
        download = STUDENTS["moodle_zip"](Path(scratch) / "class.zip", students)
        start = time.perf_counter()
        firm("grade", course, download)
        seconds = time.perf_counter() - start
        found = pd.read_csv(course / "grades.csv", index_col="student")
    wrong = [
        name
        for name, (_, score, says) in students.items()
        if found["score"][name] != score or says not in found["status"][name]
    ]
    print(f"{len(found)} students in {seconds:.0f} seconds; not as expected: {wrong or 'none'}")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
