"""Connections that are slow or broken."""

from contextlib import contextmanager

from playwright.sync_api import expect

FAILED_REQUEST = "Failed to load resource"


def refresh(page):
    """Fetch the page again now, as a live one does every few seconds."""
    page.evaluate(
        """async () => {
          const script = document.querySelector("script[src*='/web/page.']").src;
          await (await import(new URL("live.js", script))).refresh();
        }"""
    )


def _is_a_save(request):
    return request.method != "GET" and not request.url.endswith(("/scorecards/", "/rules/resolve/"))


def forgive_failed_requests(visitor):
    visitor.errors[:] = [error for error in visitor.errors if FAILED_REQUEST not in error]


class SlowLine:
    """Holds every save until the test lets it through, so that no test depends on a delay's length."""

    def __init__(self, page):
        self.page, self.held = page, []

    def __enter__(self):
        self.page.route("**/api/v1/**", self._hold)
        return self

    def __exit__(self, *exception):
        self.page.unroute("**/api/v1/**", self._hold)

    def _hold(self, route):
        if _is_a_save(route.request):
            self.held.append(route)
        else:
            route.continue_()

    def next(self):
        """The oldest save that is held, once there is one."""
        for _ in range(3000):
            if self.held:
                return self.held.pop(0)
            self.page.wait_for_timeout(20)
        raise AssertionError("Nothing was sent.")


@contextmanager
def offline(visitor):
    visitor.context.set_offline(True)
    yield
    visitor.context.set_offline(False)
    refresh(visitor.page)
    expect(visitor.page.locator("#offline")).to_be_hidden()
    forgive_failed_requests(visitor)
