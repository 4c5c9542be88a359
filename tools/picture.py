"""Draw the README's picture: a lesson on a laptop, and an exercise and the drill on a phone."""

import shutil
import sys
from importlib import import_module
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).parents[1]
HEIGHT, GAP = 640, 20
TO_THE_TOP = (
    "e => scrollTo({top: e.getBoundingClientRect().top + scrollY - 70, behavior: 'instant'})"
)


def shot(page: Page) -> Image.Image:
    page.wait_for_timeout(1500)
    return ImageOps.expand(Image.open(BytesIO(page.screenshot())).convert("RGB"), 1, "#bbbbbb")


def main() -> None:
    sys.path.append(str(ROOT / "tests" / "book"))
    visiting = import_module("visiting")
    with sync_playwright() as playwright, visiting.serving() as server:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def opened(name: str, width: int) -> Page:
            page = browser.new_page(viewport={"width": width, "height": HEIGHT}, has_touch=True)
            page.goto(server.address + name)
            return page

        lesson = opened("notebooks/14_03_regularisation.html", 1020)
        lesson.locator("form.explorer").first.evaluate(TO_THE_TOP)
        exercise = opened("notebooks/14_09_exercises.html", visiting.PHONE)
        visiting.check(exercise, "14.1a", "0.063")
        exercise.locator("h3").first.evaluate(TO_THE_TOP)
        drill = opened("docs/drill.html", visiting.PHONE)
        drill.get_by_label("Kind").select_option("critique")
        drill.get_by_role("button", name="Practise").click()
        drill.get_by_text("Answer aloud first").wait_for()
        shots = [shot(page) for page in (lesson, exercise, drill)]

    picture = Image.new("RGB", (sum(s.width + GAP for s in shots) - GAP, HEIGHT + 2), "white")
    for k, each in enumerate(shots):
        picture.paste(each, (sum(s.width + GAP for s in shots[:k]), 0))
    picture.quantize().save(ROOT / ".github" / "course.png", optimize=True)


if __name__ == "__main__":
    main()
