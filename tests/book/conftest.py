import pytest
from visiting import LAPTOP, PHONE, serving


@pytest.fixture
def server():
    with serving() as found:
        yield found


@pytest.fixture(params=[PHONE, LAPTOP], ids=["phone", "laptop"])
def width(request):
    return request.param


@pytest.fixture
def device(browser, server):
    """Make a new browser, and fail the test on a script's error or an outside or failed request."""
    contexts, faults = [], []

    def is_outside(url):
        return not url.startswith((server.address, "data:", "blob:", "file:"))

    def new(width=PHONE, **settings):
        context = browser.new_context(
            viewport={"width": width, "height": 800}, has_touch=width == PHONE,
            base_url=server.address, **settings,
        )  # fmt: skip
        contexts.append(context)
        context.set_default_timeout(90_000)
        context.on("request", lambda r: is_outside(r.url) and faults.append(f"outside: {r.url}"))
        context.on("response", lambda r: r.status >= 400 and faults.append(f"{r.status}: {r.url}"))
        context.on("weberror", lambda error: faults.append(str(error.error)))
        return context.new_page()

    yield new
    for context in contexts:
        context.close()
    assert faults == []
