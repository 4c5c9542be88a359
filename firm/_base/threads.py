"""Threads where they can start, and plain loops where they cannot, as in a web page."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from threading import Thread
from typing import Any


def threads_can_start() -> bool:
    try:
        Thread().start()
    except RuntimeError:
        return False
    return True


def cores() -> int:
    """Return how many cores this process may use."""
    # joblib sets OMP_NUM_THREADS in its workers, to share the cores among them.
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    if allowed.isdigit():
        return max(1, int(allowed))
    return os.cpu_count() or 1


@contextmanager
def threaded_map(threads: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """Lend a ``map`` that runs on this many threads. Work not yet begun is dropped on leaving."""
    if threads == 1 or not threads_can_start():
        yield map
        return
    pool = ThreadPoolExecutor(threads)
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)


def one_blas_thread() -> AbstractContextManager[Any]:
    """Keep NumPy's linear algebra on one thread: on small matrices, more only get in the way."""
    pools = _blas_pools()
    return nullcontext() if pools is None else pools.limit(limits=1, user_api="blas")


@cache
def _blas_pools() -> Any:
    try:
        from threadpoolctl import ThreadpoolController
    except ImportError:  # firm.combine must run with NumPy alone
        return None
    return ThreadpoolController()
