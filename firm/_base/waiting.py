"""Show a labelled bar once a loop has kept someone waiting."""

import os
import time
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain
from multiprocessing import parent_process
from typing import TypeVar

PATIENCE = 2  # seconds

Step = TypeVar("Step")


def with_bar(steps: Iterable[Step], total: int, label: str) -> Iterator[Step]:
    """Yield the steps. A log file gets no bar, and nor does a worker, whose parent has its own."""
    start, rest = time.monotonic(), iter(steps)
    is_wanted = not os.environ.get("TQDM_DISABLE") and parent_process() is None
    for done, step in enumerate(rest):
        if is_wanted and time.monotonic() - start > PATIENCE:
            from tqdm import TqdmMonitorWarning
            from tqdm.auto import tqdm

            with warnings.catch_warnings(action="ignore", category=TqdmMonitorWarning):
                bar = tqdm(chain([step], rest), label, total, False, initial=done, disable=None)
            yield from bar
            return
        yield step
