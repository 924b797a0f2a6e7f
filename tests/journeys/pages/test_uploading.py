import hashlib

import pytest
from playwright.sync_api import expect

from tests.journeys.pages.browsing import PASSWORD, PHONE
from tests.support.uploading import STARTER, python_bot, zipped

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
    page, editor = author.page, author.page.locator("#source")
    page.goto("/bots/")
    author.follow("Upload a bot")
    assert STARTER.endswith(editor.input_value())
    page.evaluate(DROP, ["notes.txt", [65]])
    expect(editor).to_be_hidden()
    author.fill(Name="in-the-browser")
    with author.being_refused(400):
        author.press("Upload and check")
    author.sees("notes.txt is none of them")
    author.press("Use the editor instead")
    author.press("Upload and check")
    author.sees("Version 1 passed")

    editor.fill("def choose(observation):")
    editor.press("End")
    editor.press_sequentially('\nprint("</textarea><b>hello</b>")\nreturn 1 / 0')
    author.fill(A_note="Bolder")
    author.press("Upload version 2")
    author.sees("ZeroDivisionError at line 3 of main.py")
    expect(page.locator("#check pre")).to_contain_text(["</textarea><b>hello</b>", "return 1 / 0"])
    expect(page.get_by_label("A note")).to_have_value("")
    broken = editor.input_value()
    page.reload()
    expect(editor).to_have_value(broken)
    assert (
        client.get("bots/in-the-browser/versions/2/")["hash"] == hashlib.sha256(broken.encode()).hexdigest()
    )
    author.sees("Version 1 still plays")

    editor.fill(python_bot())
    page.reload()
    expect(editor).to_have_value(python_bot())
    author.press("Upload version 3")
    author.sees("Version 3 passed")

    archive = zipped({"main.py": STARTER})
    page.evaluate(DROP, ["bot.zip", list(archive)])
    author.press("Upload version 4")
    author.sees("Version 4 passed")
    author.sees(hashlib.sha256(archive).hexdigest())
    expect(editor).to_have_count(0)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the .zip").click()
    assert download.value.path().read_bytes() == archive
