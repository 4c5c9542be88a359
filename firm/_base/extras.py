"""Libraries that only some of the course needs."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtra(ImportError):
    """An optional library is not installed. The message says how to install it."""


@contextmanager
def needs(extra: str) -> Iterator[None]:
    """Wrap imports that come with one of the course's extras."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtra(
            f"this needs {error.name}, from the course's {extra!r} extra. In a copy of the "
            f'course\'s repository, run: python -m pip install ".[{extra}]"'
        ) from None
