"""Reading a page's words, as one visitor."""

from django.test import Client as Browser
from django.utils.html import strip_tags


def page_text(caller, path):
    browser = Browser()
    browser.force_login(caller.player.user)
    response = browser.get(path)
    assert response.status_code == 200
    return " ".join(strip_tags(response.text).split())
