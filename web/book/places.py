"""Where things are, and the templates that the build fills in."""

from pathlib import Path

from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader, StrictUndefined

ROOT = Path(__file__).parents[2]
WEB = ROOT / "web"
TEMPLATES = Environment(
    loader=FileSystemLoader(WEB / "templates"), autoescape=True, undefined=StrictUndefined
)


def to_root(page: str) -> str:
    return "../" * page.count("/")


def piece(macro: str, **values: object) -> BeautifulSoup:
    """Return one of the macros in ``templates/pieces.html``, filled in."""
    html = getattr(TEMPLATES.get_template("pieces.html").module, macro)(**values)
    return BeautifulSoup(html, "html.parser")
