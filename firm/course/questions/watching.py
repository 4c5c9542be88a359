"""Watch a learner's function as it runs: stop it in time, and see what it borrows from firm."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from types import FrameType
from typing import Any

from firm._base.threads import threads_can_start


class OutOfTime(BaseException):
    """The function ran for too long. A learner's own "except Exception" cannot swallow this."""


class Borrowed(Exception):
    """The function called one that would do the exercise for it. The message is its name."""


# A host that has its own way to interrupt Python, as a web page has, puts it here.
host_time_limit: Callable[[float], AbstractContextManager[None]] | None = None


def time_limit(seconds: float) -> AbstractContextManager[None]:
    """Raise ``OutOfTime`` in code that runs for too long."""
    if host_time_limit:
        return host_time_limit(seconds)
    if threading.current_thread() is threading.main_thread() and threads_can_start():
        return _interrupted_after(seconds)
    return _traced_for(seconds)


@contextmanager
def _interrupted_after(seconds: float) -> Iterator[None]:
    # A shell starts a background job with interrupts ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(seconds, _thread.interrupt_main)
    timer.start()
    try:
        yield
    except KeyboardInterrupt as stop:
        if not timer.finished.wait(0.1):  # it was the learner who pressed stop
            raise
        raise OutOfTime().with_traceback(stop.__traceback__) from None
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before or signal.SIG_DFL)


@contextmanager
def _traced_for(seconds: float) -> Iterator[None]:
    """With no thread to keep time, look at the clock on every step. That slows plain loops down."""
    deadline = time.monotonic() + seconds

    def look(frame: FrameType, event: str, _: Any) -> Any:
        if frame.f_globals.get("__name__", "").startswith(("numpy", "firm.", "contextlib")):
            return None
        frame.f_trace_opcodes = True  # a loop on one line never starts a new line
        if time.monotonic() > deadline:
            raise OutOfTime
        return look

    before = sys.gettrace()
    sys.settrace(look)
    try:
        yield
    finally:
        sys.settrace(before)


@contextmanager
def calls_to(names: Sequence[str]) -> Iterator[None]:
    """Raise ``Borrowed`` after a direct call to one of these functions of firm."""
    called: list[str] = []

    def watch(frame: FrameType, event: str, _: Any) -> None:
        name = frame.f_code.co_name
        if event == "call" and name in names and _in_firm(frame) and not _in_firm(frame.f_back):
            called.append(name)

    before = sys.getprofile()
    sys.setprofile(watch if names else before)
    try:
        yield
    finally:
        sys.setprofile(before)
        if called:  # whatever else went wrong, and whatever the function caught
            raise Borrowed(called[0])


def _in_firm(frame: FrameType | None) -> bool:
    module = frame.f_globals.get("__name__", "") if frame else ""
    return module.startswith("firm.") and not module.startswith("firm.course.")
