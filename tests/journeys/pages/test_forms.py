"""One walk over the site's forms: nothing typed is lost, and only what is shown is sent."""

import json

import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PASSWORD, Visitor
from tests.journeys.pages.lines import SlowLine, forgive_failed_requests, refresh

pytestmark = pytest.mark.journey

# Each page, and the route by which a second person renames something on it meanwhile.
PAGES = {
    "account/": "me/",
    "notifications/choices/": None,
    "{club}notifications/": "{club}",
    "matches/new/": None,
    "matches/new/paper/": None,
    "matches/{friendly}/": None,
    "register-bot/": None,
    "bots/walked/workshop/": "bots/walked/",
    "bots/walked/workshop/?tab=matches": "bots/walked/",
    "bots/walked/workshop/?tab=settings": "bots/walked/",
    "clubs/": "{club}",
    "{club}": "{club}",
    "clubs/new/": None,
    "{club}usual-night/": "{club}",
    "{club}nights/new/": "{club}",
    "tournaments/new/": "{club}",
    "tournaments/new/contest/": "{club}",
    "{club}joining-links/": "{club}",
    "seasons/new/": "{club}",
    "schedules/new/": "{club}",
    "{season}": "{season}",
    "{schedule}": "{schedule}",
    "{arena}desk/": "{arena}",
    "{night}desk/?table={table}": "{night}",
    "{night}tables/{table}/": "{night}",
}

# Marks each form that has something to type in, or failing that to choose, and edits the first such field.
EDIT_EVERY_FORM = """() => {
  for (const details of document.querySelectorAll("details")) details.open = true;
  const samples = { text: "sample", textarea: "sample", number: "7", email: "a@example.org" };
  const isOpen = (each) => each.name && !each.readOnly && each.matches(":enabled") && each.checkVisibility();
  const isChoice = (each) => each.length > 1 || each.type === "checkbox";
  const edited = [];
  for (const form of document.querySelectorAll("form[data-api]")) {
    if (form.querySelector("[type=file]")) continue;
    const open = [...form.elements].filter(isOpen);
    const field = open.find((each) => each.type in samples) ?? open.find(isChoice);
    if (!field) continue;
    if (field.type === "checkbox") field.checked = !field.checked;
    else if (field.options) field.selectedIndex = (field.selectedIndex + 1) % field.length;
    else field.value = samples[field.type];
    field.dispatchEvent(new Event("input", { bubbles: true }));
    edited.push({ form: form.dataset.key, name: field.name });
  }
  return edited;
}"""
SHOWN = """(edited) => edited.map(({ form, name }) => {
  const within = document.querySelector(`form[data-key="${CSS.escape(form)}"]`);
  const field = within.querySelector(`[name="${name}"]:not([type=hidden])`);
  return field.type === "checkbox" ? field.checked && field.value : field.value;
})"""
SUBMIT = "form => { form.noValidate = true; form.requestSubmit(); }"


@pytest.fixture(scope="module")
def world(site, browser):
    api = site.sign_up("walker", PASSWORD)

    def made(route, **terms):
        return f"{route}/{api.post(f'{route}/', {'name': 'Sample', **terms})['id']}/"

    club = made("clubs")
    ours = {"club": int(club.split("/")[1])}
    night = made("tournaments", kind="paper", **ours)
    for name in ("Ada", "Ben", "Cy"):
        api.post(f"{night}entries/", {"name": name})
    api.post(f"{night}sittings/")
    table = api.post(f"{night}sittings/1/publish/")["tables"][0]
    api.post(f"{night}penalties/", {"entry": table["players"][0]["entry"], "points": -1, "reason": "Late"})
    api.post(f"{night}sittings/")
    api.post("bots/", {"name": "walked"})
    names = {
        "club": club,
        "night": night,
        "table": table["id"],
        "season": made("seasons", **ours),
        "schedule": made("schedules", cron="0 3 1 1 *", visibility="members", **ours),
        "arena": made("tournaments", kind="arena", visibility="members", **ours),
        "friendly": api.post("paper-matches/", {"seats": [{"name": name} for name in "ABC"]})["id"],
    }
    walker = Visitor(browser, site.url).sign_in("walker")
    yield api, walker, names
    walker.context.close()


@pytest.mark.parametrize("address", PAGES)
def test_a_form_keeps_what_is_typed_and_sends_only_that(world, address):
    api, walker, names = world
    page = walker.page
    page.goto("/" + address.format(**names))
    edited = page.evaluate(EDIT_EVERY_FORM)
    typed = page.evaluate(SHOWN, edited)
    assert edited

    if PAGES[address]:
        theirs = f"Renamed {list(PAGES).index(address)}"
        api.patch(PAGES[address].format(**names), {"name": theirs})
    refresh(page)
    assert page.evaluate(SHOWN, edited) == typed
    assert not PAGES[address] or theirs in page.inner_html("main")
    page.reload()
    assert page.evaluate(SHOWN, edited) == typed

    with SlowLine(page) as line:
        for each, value in zip(edited, typed, strict=True):
            form = page.locator(f"form[data-key={json.dumps(each['form'])}]")
            is_queue = form.get_attribute("data-queue") is not None
            form.evaluate(SUBMIT)
            if form.get_attribute("data-api").startswith("PATCH") and form.locator(".clash-note").count():
                assert line.held == []
                form.get_by_role("button", name="Keep mine", include_hidden=True).dispatch_event("click")
            save = line.next()
            if not is_queue:
                form.evaluate(SUBMIT)  # An impatient second press.
            check_sent(save.request, each["name"], value)
            save.abort()
            expect(form).to_contain_text("cannot be reached")
            assert line.held == []
            if is_queue:
                form.get_by_role("button", name="Change it", include_hidden=True).dispatch_event("click")
    assert page.evaluate(SHOWN, edited) == typed
    forgive_failed_requests(walker)
    assert walker.errors == []


def check_sent(request, name, value):
    assert not value or value == "on" or value in request.url + request.post_data
    if request.method == "PATCH":
        assert set(request.post_data_json) == {name}
