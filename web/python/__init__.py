"""What the site's worker calls. Requests and replies are JSON, and the marking is firm's own."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from firm.course.questions import watching


def start(set_alarm: Callable[[float], None]) -> None:
    """Take the worker's alarm, which interrupts Python after so many seconds, or with 0 never."""

    @contextmanager
    def time_limit(seconds: float) -> Iterator[None]:
        set_alarm(seconds)
        try:
            yield
        except KeyboardInterrupt as stop:
            raise watching.OutOfTime().with_traceback(stop.__traceback__) from None
        finally:
            set_alarm(0)

    watching.host_time_limit = time_limit


def respond(request: str) -> str:
    """Each job imports only what it needs, since a visitor is waiting for it."""
    fields = json.loads(request)
    job = fields.pop("job")
    if job in ("warm", "check", "run"):
        from web.python import exercises

        return json.dumps(getattr(exercises, job)(**fields))
    from web.python import progress

    return json.dumps(getattr(progress, job)(**fields))
