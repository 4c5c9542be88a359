"""The decks, opened as files with no network."""

import re

import pytest
from lessons import LESSONS, ROOT

from web.book.slides import MEETINGS

SITE = ROOT / "_build/html"
GUIDE = (ROOT / "docs/instructors.md").read_text(encoding="utf-8")
SLIDES = """() => [...document.querySelectorAll('.slides > section')].map(slide => {
  slide.style.display = 'block';
  const notes = slide.querySelector('.notes');
  return {kind: slide.classList[0], height: slide.scrollHeight, width: slide.scrollWidth,
          text: slide.innerText, notes: notes.textContent.trim().length,
          drawn: [...slide.querySelectorAll('img')].every(img => img.naturalWidth && img.alt)};
})"""


def test_every_meeting_of_the_plans_has_a_deck_that_the_guide_links_to():
    planned = re.findall(r"^\| (\d+) \|", GUIDE, re.MULTILINE)
    page = (SITE / "docs/instructors.html").read_text(encoding="utf-8")
    assert re.findall(r"slides/meeting-(\d+)\.html", page) == planned
    taught = {lesson for meeting in MEETINGS for lesson in meeting["lessons"]}
    assert {path.stem for path in LESSONS} - taught == {"14_09_exercises", "14_10_weekend"}


@pytest.mark.parametrize("number", range(1, len(MEETINGS) + 1))
def test_a_deck_works_offline_and_every_slide_fits(browser, number):
    context, asked, errors = browser.new_context(offline=True), [], []
    page = context.new_page()
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", errors.append)
    page.goto(address := (SITE / f"slides/meeting-{number}.html").as_uri())
    page.wait_for_selector(".reveal.ready")
    page.keyboard.press("ArrowRight")
    page.wait_for_selector("section.lesson.present")
    with page.expect_popup() as speaker:
        page.keyboard.press("s")
    speaker.value.wait_for_selector(".speaker-controls-notes:not(.hidden) .value p")

    slides = page.evaluate(SLIDES)
    context.close()
    kinds = [slide["kind"] for slide in slides]
    assert "vote" in kinds
    assert all(kinds[k - 1] == "vote" for k, kind in enumerate(kinds) if kind == "answer")
    for slide in slides:
        assert slide["height"] <= 720, slide["text"]
        assert slide["width"] <= 1280, slide["text"]
        assert slide["notes"] > 20, slide["text"]
        assert slide["drawn"]
        assert not re.search(r"\$\w*\\|\*\*|<<|\]\(", slide["text"])
    assert {url.partition("#")[0] for url in asked if not url.startswith("data:")} == {address}
    assert errors == []
