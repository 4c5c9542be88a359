"""The built site, and what a visitor does in it."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SITE = Path(__file__).parents[2] / "_build" / "html"
PHONE, LAPTOP = 390, 1366
UNDER = "/a-course/"  # as on GitHub Pages, the site is not at the root


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.replace(UNDER, "/", 1) if UNDER in path else "/absent")

    def copyfile(self, source, target):
        content = source.read()
        self.server.sent[self.path] = len(content)
        target.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder=SITE):
    """Lend a plain static server, which compresses nothing and counts what it sends."""
    assert (SITE / "index.html").exists(), "build the book first, with make book"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.address, server.sent = f"http://127.0.0.1:{server.server_port}{UNDER}", {}
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


def press(control):
    """Tap on a phone, and click on a laptop."""
    control.tap() if control.page.viewport_size["width"] == PHONE else control.click()


def part(page, part_id):
    return page.locator(f'[data-part="{part_id}"]')


def field(page, part_id):
    found = part(page, part_id)
    if found.get_attribute("data-kind") == "function":
        found.locator(".cm-editor").wait_for()
    return found.get_by_label(f"Your answer to {part_id}")


def check(page, part_id, text):
    """Give an answer, and return the verdict."""
    found = part(page, part_id)
    if found.get_attribute("data-kind") == "choice":
        found.locator(f"[value={text}]").check()
    else:
        field(page, part_id).fill(text)
    press(found.get_by_role("button", name="Check"))
    found.locator("form:not([aria-busy])").wait_for()
    return " ".join(found.get_by_role("status").text_content().split())
