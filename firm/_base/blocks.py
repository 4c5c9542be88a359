"""The main speed trick for panels: work on a few dates at a time.

NumPy makes a full pass over an array for every operation. On a whole panel each pass goes out to
main memory. On a block of two megabytes all the passes stay in the processor's cache, the temporary
arrays stay small, and separate blocks can go to separate threads.
"""

from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from firm._base.arrays import Array
from firm._base.threads import cores, one_blas_thread, threaded_map

BLOCK_SIZE = 250_000  # floats
MOST_THREADS = 4  # beyond this, Python's lock and the memory bus are the limit

Result = TypeVar("Result", bound=Array | tuple[Array, ...])


def in_blocks(work: Callable[..., Result], *arrays: np.ndarray, width: int = 0) -> Result:
    """Return ``work(*arrays)``, for a ``work`` that treats each date on its own.

    ``width`` is how many floats the work makes for a date, if that is more than it is given.
    """
    n_dates = len(arrays[0])
    step = max(1, BLOCK_SIZE // max(width, *(array[0].size for array in arrays)))
    if n_dates <= step:
        return work(*arrays)
    wholes: list[Array] = []
    first_to_finish = Lock()

    def run(start: int) -> bool:
        dates = slice(start, start + step)
        result: Any = work(*(array[dates] for array in arrays))
        parts = result if isinstance(result, tuple) else (result,)
        with first_to_finish:
            if not wholes:
                wholes.extend(np.empty((n_dates, *part.shape[1:])) for part in parts)
        for whole, part in zip(wholes, parts, strict=True):
            whole[dates] = part
        return isinstance(result, tuple)

    with one_blas_thread(), threaded_map(min(cores(), MOST_THREADS)) as each:
        are_tuples = list(each(run, range(0, n_dates, step)))
    joined: Any = tuple(wholes) if are_tuples[0] else wholes[0]
    return joined
