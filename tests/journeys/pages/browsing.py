"""Chromium, and what a person does with it."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.servers import program

PASSWORD = "a long sample password"
PATIENCE_MS = 60_000
PHONE = {"width": 390, "height": 844}
SMALL_PHONE = {"width": 320, "height": 568}
DESKTOP = {"width": 1280, "height": 800}
FLAGS = [
    "--no-sandbox",
    "--disable-gpu",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
]


@contextmanager
def chromium():
    path = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


class Visitor:
    """One browser, with cookies of its own. `errors` gathers all that its console complains of."""

    def __init__(self, browser, url, *, viewport=DESKTOP, pace="0", **options):
        self.context = browser.new_context(
            base_url=url, viewport=viewport, reduced_motion="reduce", **options
        )
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.add_init_script(f"if (location.host) localStorage.setItem('pace', '{pace}')")
        self.errors = []
        self.page = page = self.context.new_page()
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("dialog", lambda dialog: dialog.accept())

    def sign_in(self, handle):
        self.page.goto("/sign-in/")
        self.fill(Username=handle, Password=PASSWORD)
        self.press("Sign in")
        self.page.wait_for_url("/")
        return self

    def fill(self, **by_label):
        for label, text in by_label.items():
            self.page.get_by_label(label.replace("_", " ")).filter(visible=True).first.fill(str(text))

    def type_code(self, source):
        """Select all as a person would. `fill` selects behind the editor's back, and races with it."""
        self.page.get_by_role("textbox", name="Code").press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)

    def press(self, name):
        self.page.get_by_role("button", name=name).click()

    def follow(self, name):
        with self.page.expect_navigation():
            self.page.get_by_role("link", name=name).first.click()

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    @contextmanager
    def being_refused(self, status):
        """Chromium logs every failed request, so one that is meant to fail is struck off."""
        with self.page.expect_console_message(
            lambda message: f"status of {status}" in message.text
        ) as logged:
            yield
        self.errors.remove(logged.value.text)

    def await_turn(self):
        """The question now put to this player; or None, at a round's summary or the end."""
        question = self.page.locator(".prompt.yours #question, #summary, #ending")
        asked = question.evaluate("node => node.id === 'question' && node.textContent")
        return asked or None

    def await_settling(self):
        """Wait out the moment for which the table ignores presses after it changes."""
        self.page.wait_for_selector("#felt:not([data-settling])")

    def answer(self):
        """Answer by keyboard with the first options, and wait until the table has moved on."""
        page = self.page
        version = page.get_attribute("#felt", "data-version")
        page.press("#felt button >> nth=0", "ArrowDown")  # Steering spares the wait for the table to settle.
        if page.locator("#confirm").count():
            picks = iter(page.locator("#hand .legal").all())
            while page.is_disabled("#confirm"):
                next(picks).press("Space")
            page.press("#confirm", "Enter")
        else:
            page.press("#felt .legal >> nth=0", "Enter")
        page.wait_for_selector(f"#felt:not([data-version='{version}']), #summary")

    def play_until(self, wanted=None):
        """Answer until a question starts with `wanted`, or the round is over. Returns those answered."""
        answered = []
        while (question := self.await_turn()) and not (wanted and question.startswith(wanted)):
            answered.append(question)
            self.answer()
        return answered
