"""Self-contained HTML pages. Every value is escaped, so that people's text stays text."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def render(template: str, **values: Any) -> str:
    """Fill in a page, given by its path within the package. Each extends ``_base/page.html``."""
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    loader = PackageLoader("firm", package_path=".")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
