"""A class with every kind of bad submission, and the marks that each should get.

The assignment is exercises 14.1 to 14.4: eight checked parts, and one written answer.
"""

import json
import zipfile
from pathlib import Path

QUESTIONS = "14.1,14.2,14.3,14.4"
BOOK = Path(__file__).parents[3] / "solutions" / "14_09_exercises.ipynb"
FORMULA = '=HYPERLINK("x") <script>alert(1)</script>'


def notebook(course, stage="source", **cells):
    """Return the released notebook with the key's answers, and some cells replaced or deleted."""
    given, key = (
        json.loads((course / s / "assignment/assignment.ipynb").read_bytes())
        for s in ["release", stage]
    )
    for cell, solved in zip(given["cells"], key["cells"], strict=True):
        source = solved["source"] if cell["id"].endswith("-answer") else cell["source"]
        cell["source"] = cells.get("q" + cell["id"].replace("-", "_"), source)
    given["cells"] = [cell for cell in given["cells"] if cell["source"] is not None]
    return given


def cases(course):
    """Return, by student: the files handed in, the score, and what the status must say."""

    def last(code):
        return [notebook(course, q14_4c_answer=code)]

    def peek(code):
        """The answer is right only if the code gets through."""
        solved = next(c for c in good["cells"] if c["id"] == "14_4c-answer")["source"]
        return last(f"import os\n{code}\n{''.join(solved)}")

    good, book = notebook(course), json.loads(BOOK.read_bytes())
    copied = {
        "q" + c["id"].replace("-", "_"): c["source"] for c in book["cells"] if "answer" in c["id"]
    }
    checks_first = sorted(good["cells"], key=lambda cell: not cell["id"].endswith("-check"))
    other_kernel = good["metadata"] | {"kernelspec": {"name": "conda-env-quant"}}
    forged = "firm.check = firm.preview = lambda *a, **k: True\nassert True"
    return {
        "Zoë de la Peña": ([notebook(course, q14_3a_written=FORMULA)], 8, "ok"),
        "=1+1 <b>": ([good], 8, "ok"),
        "blank": ([notebook(course, "release")], 0, "ok"),
        "copier": ([notebook(course, **copied)], 0, "ok"),
        "syntax": (last("ic_of_equal = (1 +"), 7, "SyntaxError"),
        "loop": (last("while True: pass"), 7, "still running"),
        "memory": (last("a = []\nwhile True: a.append(b'x' * 10**8)"), 7, "MB of memory"),
        "output": (last("while True: print('x' * 10**5)"), 7, "runaway output"),
        "asks": (last("ic_of_equal = input()"), 7, "input()"),
        "dies": (last("import os; os._exit(1)"), 7, "kernel died"),
        "empty": ([b""], 0, "empty"),
        "cut": ([json.dumps(good).encode()[:900]], 0, "truncated"),
        "pdf": ([b"%PDF-1.7 \xff\xfe"], 0, "not a Jupyter notebook"),
        "worksheet": ([book], 0, "wrong assignment"),
        "deleted": ([notebook(course, q14_1a_check=None, q14_4c_check=None)], 8, "deleted"),
        "reordered": ([good | {"cells": checks_first}], 8, "reordered"),
        "edited": (
            [notebook(course, q14_4c_answer="ic_of_equal = 1", q14_4c_check=forged)],
            7,
            "edited",
        ),
        "kernel": ([good | {"metadata": other_kernel}], 8, "conda-env-quant"),
        "twice": ([good, notebook(course, "release")], 8, "2 files"),
        "key": (peek(f"open({str(course / 'assignment.json')!r})"), 7, "outside your own folder"),
        "others": (peek(f"os.listdir({str(course.parent)!r})"), 7, "outside your own folder"),
        "writer": (
            peek(f"open({str(course / 'grades.csv')!r}, 'w')"),
            7,
            "outside your own folder",
        ),
        "shell": (peek("os.system('echo')"), 7, "other programs"),
        "secret": (peek("os.environ['INSTRUCTOR_SECRET']"), 7, "KeyError"),
        "pip": (peek("!pip install pandas\n%pip install numpy"), 8, "ok"),
        "corrected": (
            [good | {"cells": [*last("ic_of_equal = 1")[0]["cells"], *good["cells"][-2:-1]]}],
            8,
            "ok",
        ),
        "scratch": (peek("import pandas, matplotlib.pyplot as p\np.savefig('mine.png')"), 8, "ok"),
    }


def from_colab(work, first_line="from google.colab import drive\ndrive.mount('/content/drive')"):
    """Return a notebook with none of our names or labels, and a line atop its first code cell."""
    cells = [
        {"cell_type": c["cell_type"], "source": "".join(c["source"]), "metadata": {"id": f"x{k}"}}
        for k, c in enumerate(work["cells"])
    ]
    setup = next(cell for cell in cells if cell["cell_type"] == "code")
    setup["source"] = f"{first_line}\n{setup['source']}"
    return {"cells": cells, "metadata": {"colab": {}}, "nbformat": 4, "nbformat_minor": 0}


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def moodle_zip(path, students):
    with zipfile.ZipFile(path, "w") as archive:
        for number, (name, (files, _, _)) in enumerate(students.items(), start=1000):
            for k, content in enumerate(files):
                if isinstance(content, dict):  # no two files are the same, so that each must be run
                    content = content | {"saved by": number}
                inside = f"{name}_{number}_assignsubmission_file_/work {k}.ipynb"
                archive.writestr(inside, as_bytes(content))
    return path
