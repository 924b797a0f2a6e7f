import hashlib

import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PASSWORD, PHONE
from tests.support.servers import until
from tests.support.uploading import FIRST_OPTIONS, STARTER, python_bot, upload, zipped

pytestmark = pytest.mark.journey

DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  const drop = new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true});
  document.querySelector("h1").dispatchEvent(drop);
}"""


def test_an_author_edits_the_starter_breaks_it_mends_it_and_drops_a_zip(site, visit):
    client = site.sign_up("uploader", PASSWORD)
    author = visit(viewport=PHONE).sign_in("uploader")
    page = author.page
    editor, source = page.get_by_role("textbox", name="Code"), page.locator("#source")
    page.goto("/bots/")
    author.follow("Upload a bot")
    assert STARTER.endswith(source.input_value())
    page.evaluate(DROP, ["notes.txt", [65]])
    expect(editor).to_be_hidden()
    author.fill(Name="in-the-browser")
    with author.being_refused(400):
        author.press("Upload and check")
    author.sees("notes.txt is none of them")
    author.press("Use the editor instead")
    author.press("Upload and check")
    author.sees("Version 1 passed")

    author.type_code("def choose(observation):")
    editor.press("End")
    editor.press_sequentially('\nprint("</textarea><b>hello</b>")\nreturn 1 / 0')
    author.fill(A_note="Bolder")
    author.press("Upload version 2")
    author.sees("ZeroDivisionError at line 3 of main.py")
    expect(page.locator("#check pre")).to_contain_text(["</textarea><b>hello</b>", "return 1 / 0"])
    expect(page.get_by_label("A note")).to_have_value("")
    broken = source.input_value()
    page.reload()
    expect(editor).to_contain_text("return 1 / 0")
    assert (
        client.get("bots/in-the-browser/versions/2/")["hash"] == hashlib.sha256(broken.encode()).hexdigest()
    )
    author.sees("Version 1 still plays")

    author.type_code(python_bot())
    page.reload()
    expect(source).to_have_value(python_bot())
    expect(editor).to_contain_text(FIRST_OPTIONS)
    author.press("Upload version 3")
    author.sees("Version 3 passed")

    archive = zipped({"main.py": STARTER, "weights.txt": "1"})
    page.evaluate(DROP, ["bot.zip", list(archive)])
    author.press("Upload version 4")
    author.sees("Version 4 passed")
    author.sees(hashlib.sha256(archive).hexdigest()[:12])
    author.sees("1 other file is kept")
    expect(source).to_have_value(STARTER)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the .zip").click()
    assert download.value.path().read_bytes() == archive

    editor.press("Control+Enter")
    author.sees("That is the same code as version 4")
    editor.press("Escape")
    page.keyboard.press("Tab")
    expect(editor).not_to_be_focused()
    page.get_by_role("button", name="Go back to version 1").click()
    author.sees("Version 1 plays again")
    expect(editor).to_contain_text("RANKS")
    assert client.get("bots/in-the-browser/")["version"] == 1


def test_an_author_writes_javascript_and_a_visitor_sits_down_against_it(site, visit):
    client = site.sign_up("scripter", PASSWORD)
    author = visit().sign_in("scripter")
    author.page.goto("/upload-bot/")
    author.page.get_by_label("Language", exact=True).select_option("JavaScript")
    author.fill(Name="in-javascript")
    author.press("Upload and check")
    author.sees("Version 1 passed")
    assert client.get("bots/in-javascript/versions/1/")["format"] == "js"
    expect(author.page.get_by_role("textbox", name="Code")).to_contain_text("function choose")

    guest = visit(viewport=PHONE)
    guest.page.goto("/bots/in-javascript/")
    guest.press("Sit down")
    assert guest.await_turn()


def test_a_position_sent_again_shows_what_was_printed_and_the_traceback(site, visit):
    client = site.sign_up("resender", PASSWORD)
    upload(client, "bots/", python_bot('print("thinking")\n1 / 0'), name="resent")
    [match] = client.post("bots/resent/practice/", {"rules": {"rounds": 1}})["matches"]
    until(lambda: client.get(f"matches/{match}/")["status"] == "finished")
    author = visit(viewport=PHONE).sign_in("resender")
    author.page.goto("/bots/resent/workshop/?tab=log")
    call = author.page.locator(".calls > details").first
    call.locator("summary").first.click()
    expect(call.locator(".card").first).to_be_visible()
    author.press("Send this position again")
    expect(call.locator(".again pre")).to_contain_text(["thinking", "ZeroDivisionError"])
