"""Time firm beside its peers, check that their answers agree, and write docs/speed.md."""

import contextlib
import io
import platform
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import calls
import joblib
import numpy as np
import pandas as pd
import peers

import firm

PAGE = Path(__file__).parents[1] / "docs" / "speed.md"
SMALL, LARGE = (120, 704, 40), (1260, 2000, 40)
SHAPES = [SMALL, LARGE, (2500, 30, 20), (60, 500, 300)]
LIBRARIES = ["numpy", "pandas", "polars", "bottleneck", "skfolio", "phacker", "holdout-backtest"]

TEXT = """\
# Speed

`make speed` writes this page. Each time is the best of up to five runs, in seconds. Panels are
dates x names x signals, with 5% of the signals missing. It ran on
{machine}, with
{libraries}.

On a shared machine, times vary by a factor of two between runs, and by more where a call needs
hundreds of megabytes of fresh memory, as the z-score of the large panel does.

## Beside its peers

Peers get their input ready in their own form, and `firm` starts from a raw array. Answers must
agree to nine decimals. The walk-forward's mean ICs must agree to three, since skfolio does not
standardise the target. It has no way to share work between penalties. No peer gives a verdict, so
the yardstick there is `groupby("date").corr()`, which is only the first step of one.

{peers}

## What users call

Each `compare` finds the moments already made.

{panel}

{others}

## Growth

The default comparison, from a new panel. Its extra memory is given in copies of the panel, and
most of it is working space of a fixed size.

{growth}

With 1,000 signals, on 250 dates and 500 names. `adaptive` needs every eigenvector on every date,
and `ridge` does not.

{many}

`python benchmarks/lessons.py` times the lessons' cells, and `page.py` beside it the site's checks.
"""


def timed(call: Callable[[], Any], budget: float = 3.0) -> tuple[float, Any]:
    times: list[float] = []
    while len(times) < 5 and (not times or sum(times) < budget):
        answer, start = None, time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    return min(times), answer


def size(shape: tuple[int, ...]) -> str:
    return " x ".join(f"{n:,}" for n in shape)


def jobs() -> Iterator[tuple[str, peers.Job]]:
    for shape in [(900, 1300, 33), (240, 3000, 25), (180, 5000, 60)]:
        yield size(shape), peers.verdict(*peers.panel(shape))
    *_, pearson, _ = peers.cross_sections(*peers.panel((300, 1537, 33), gaps=0.07), ties=False)
    yield "300 x 1,537 x 33, 7% missing", pearson
    for shape in SHAPES:
        X, y = peers.panel(shape)
        yield from ((size(shape), job) for job in peers.cross_sections(X, y, ties=False))
        yield from ((size(shape), job) for job in peers.walk_forward(X, y))
    for shape in [SMALL, LARGE]:
        X, y = peers.panel(shape, ties=True)
        yield from ((f"{size(shape)}, ties", job) for job in peers.cross_sections(X, y, ties=True))
    yield from ((size(shape), peers.pbo(*shape)) for shape in [(2520, 640), (240, 50)])


def beside_peers() -> pd.DataFrame:
    rows = []
    for shape, job in jobs():
        seconds, ours = timed(job.ours)
        theirs = {}
        for name, peer in job.peers.items():
            theirs[name], answer = timed(peer)
            if job.tolerance:
                np.testing.assert_allclose(
                    np.ravel(ours), np.ravel(answer), 0, job.tolerance, err_msg=name
                )
        ratio = min(theirs.values()) / seconds
        rows.append(
            {
                "Job": job.name,
                "Input": shape,
                "firm": f"{seconds:.3f}",
                "Peers": ", ".join(f"{name} {t:.3f}" for name, t in theirs.items()),
                "Times faster": f"{ratio:.1f}",
                "Aim": f"{job.target:g}" + " (missed)" * (round(ratio, 1) < job.target),
            }
        )
        print(*rows[-1].values(), sep=" | ", flush=True)
    return pd.DataFrame(rows).sort_values("Job", kind="stable")


def panel_calls(scratch: Path) -> pd.DataFrame:
    times = {
        size(shape): {
            k: f"{timed(call, 1)[0]:.2f}"
            for k, call in calls.on_a_panel(*peers.panel(shape), scratch)
        }
        for shape in [SMALL, LARGE]
    }
    return pd.DataFrame(times).reset_index(names="Call")


def other_calls(scratch: Path) -> pd.DataFrame:
    times = {label: timed(call)[0] for label, call in calls.commands(scratch)}
    checks = sorted((timed(call, 0)[0], part) for part, call in calls.checks())
    simulating = [c for c in checks if c[1].startswith(("weekend", "14.7"))]
    plain = [c for c in checks if c not in simulating]
    with contextlib.redirect_stdout(io.StringIO()):
        moves = [(timed(call)[0], lesson) for lesson, call in calls.explorers()]
    for what, found in [
        ("check", plain),
        ("check that simulates", simulating),
        ("move of a slider", moves),
    ]:
        times[f"The slowest {what} (`{max(found)[1]}`)"] = max(found)[0]
    return pd.DataFrame({"Call": list(times), "Seconds": [f"{t:.2f}" for t in times.values()]})


def growth() -> pd.DataFrame:
    def afresh(panel: firm.Panel) -> pd.DataFrame:
        peers.time_patterns.cache_clear()
        return firm.compare(panel.replace()).table

    rows = []
    for shape in [SMALL, (1200, 704, 40), (120, 7040, 40)]:
        panel = firm.Panel(*peers.panel(shape))
        seconds = timed(partial(afresh, panel))[0]
        tracemalloc.start()
        firm.compare(panel)
        copies = tracemalloc.get_traced_memory()[1] / panel.X.nbytes
        tracemalloc.stop()
        rows.append({"Input": size(shape), "Seconds": f"{seconds:.2f}", "Memory": f"{copies:.2f}"})
    return pd.DataFrame(rows)


def many_signals() -> pd.DataFrame:
    panel, rows = firm.Panel(*peers.panel((250, 500, 1000))), []
    calls = {"The moments": lambda: panel.moments}
    calls |= {f"`{rule}`": partial(firm.compare, panel, [rule]) for rule in ["ridge", "adaptive"]}
    for label, call in calls.items():
        start = time.process_time()
        call()
        rows.append({"Call": label, "CPU-seconds": f"{time.process_time() - start:.1f}"})
    return pd.DataFrame(rows)


def main() -> None:
    with TemporaryDirectory() as scratch:
        tables = {
            "peers": beside_peers(),
            "panel": panel_calls(Path(scratch)),
            "others": other_calls(Path(scratch)),
            "growth": growth(),
            "many": many_signals(),
        }
    page = TEXT.format(
        machine=f"{joblib.cpu_count()} {platform.machine()} cores under {platform.system()} and "
        f"Python {platform.python_version()}",
        libraries=", ".join(f"{name} {version(name)}" for name in LIBRARIES),
        **{k: table.to_markdown(index=False, disable_numparse=True) for k, table in tables.items()},
    )
    PAGE.write_text(page, encoding="utf-8")
    print(page)


if __name__ == "__main__":
    main()
