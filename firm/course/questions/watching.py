"""Watch a learner's function as it runs. Python's trace hook needs no thread and no signal."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import Any


# Neither is an Exception, so that a learner's own "except Exception" cannot swallow it.
class OutOfTime(BaseException):
    """The function ran for too long."""


class Forbidden(BaseException):
    """The function called the one in firm that it was meant to replace."""


@contextmanager
def watched(f: Callable[..., Any], seconds: float, forbid: Sequence[str]) -> Iterator[None]:
    """Stop ``f`` when its time is up, or when it calls a function of firm that is forbidden."""
    deadline = time.monotonic() + seconds
    own = getattr(f, "__globals__", None)

    def on_line(frame: FrameType, event: str, _: Any) -> Any:
        if time.monotonic() > deadline:
            raise OutOfTime
        return on_line

    def on_call(frame: FrameType, event: str, _: Any) -> Any:
        name = frame.f_code.co_name
        if name in forbid and _in_library(frame) and not _in_library(frame.f_back):
            raise Forbidden(name)
        on_line(frame, event, None)
        is_the_learners = own is None or frame.f_globals is own
        return on_line if is_the_learners else None  # a library's own lines run at full speed

    before = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(before)


def _in_library(frame: FrameType | None) -> bool:
    module = frame.f_globals.get("__name__", "") if frame else ""
    return module.startswith("firm.") and not module.startswith("firm.course.")
