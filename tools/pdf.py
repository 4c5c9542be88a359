"""Print the built book's lessons and look-up pages to one PDF, with Chromium."""

import shutil
from io import BytesIO
from pathlib import Path

import yaml
from playwright.sync_api import Page, sync_playwright
from pypdf import PdfWriter

ROOT = Path(__file__).parents[1]
SITE, TARGET = ROOT / "_build" / "html", ROOT / "_build" / "signal-combination.pdf"
BROWSERS = ["chromium", "chromium-browser", "google-chrome"]

# On paper nothing can be unfolded, and links to other pages would point into this folder.
FOR_PAPER = """async () => {
  document.querySelectorAll("article details:not(.hide, .scratch)").forEach(d => d.open = true);
  document.querySelectorAll("a:not([href^='http'])").forEach(a => a.removeAttribute("href"));
  const images = [...document.images].filter(image => image.offsetWidth);
  await Promise.all(images.map(image => (image.loading = "eager", image.decode())));
  document.body.offsetHeight;
  await document.fonts.ready;
}"""
FOOTER = (
    '<div style="font: 8pt sans-serif; margin: auto">'
    '<span class="title"></span>, <span class="pageNumber"></span></div>'
)


def printed(page: Page, name: str) -> BytesIO:
    page.goto((SITE / f"{name}.html").as_uri())
    page.emulate_media(media="print", color_scheme="light")
    page.evaluate(FOR_PAPER)
    return BytesIO(
        page.pdf(
            format="A4",
            scale=0.8,
            margin={"top": "16mm", "bottom": "18mm", "left": "18mm", "right": "18mm"},
            display_header_footer=True,
            header_template="<div></div>",
            footer_template=FOOTER,
        )
    )


def main() -> None:
    contents = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    names = [chapter["file"] for part in contents["parts"] for chapter in part["chapters"]]
    book = PdfWriter()
    with sync_playwright() as playwright:
        found = next(filter(None, map(shutil.which, BROWSERS)), None)
        page = playwright.chromium.launch(executable_path=found).new_page()
        for name in [contents["root"], *(n for n in names if n.startswith("notebooks/"))]:
            chapter = printed(page, name)
            book.append(chapter, outline_item=page.title().partition(" - Signal Combination")[0])
    book.write(TARGET)
    print(f"Wrote {len(book.pages)} pages to {TARGET.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
