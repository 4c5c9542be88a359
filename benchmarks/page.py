"""Time the built site in Chromium: the first verdict of a cold visit, and every later one."""

import shutil
import sys
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from firm.course.questions import bank
from firm.course.questions.typed import read_numbers
from firm.course.questions.versions import Version

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "book"))
from visiting import check, part, serving

COLD_VISITS = 5
PRESS_CHECK = """async form => {
  const start = performance.now();
  form.requestSubmit();
  await new Promise(done => new MutationObserver(done).observe(form, {attributes: true}));
  return (performance.now() - start) / 1000;
}"""


def solution(part_id: str) -> str:
    version, asked = Version.of(part_id)
    if asked.kind == "number":
        return ", ".join(map(repr, read_numbers(version.answer(asked))))
    return version.code(asked) if asked.kind == "function" else asked.right_letter()


def main() -> None:
    with sync_playwright() as playwright, serving() as server:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, part_id in [("index", "basics.1a"), ("notebooks/14_08_build", "build.5b")]:
            answer, seconds = solution(part_id), []
            for _ in range(COLD_VISITS):
                page, start = browser.new_page(), time.perf_counter()
                server.sent.clear()
                page.goto(f"{server.address}{name}.html")
                assert "right" in check(page, part_id, answer)
                seconds.append(time.perf_counter() - start)
                page.close()
            size = sum(server.sent.values()) / 1e6
            print(f"cold visit to {part_id}: {median(seconds):.1f} s, {size:.1f} MB")

        later = {}
        for group in bank.sets().values():
            page = browser.new_page()
            page.goto(f"{server.address}notebooks/{group.lesson}.html")
            for asked in [asked for question in group.questions for asked in question.parts]:
                assert "right" in check(page, asked.id, solution(asked.id))
                later[asked.id] = part(page, asked.id).locator("form").evaluate(PRESS_CHECK)
            page.close()
        slowest = max(later, key=later.__getitem__)
        print(f"later verdicts on {len(later)} parts: median {median(later.values()):.3f} s")
        print(f"slowest {later[slowest]:.2f} s, on {slowest}")


if __name__ == "__main__":
    main()
