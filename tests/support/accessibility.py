"""axe-core's verdict on a page as it now stands."""

from axe_playwright_python.sync_playwright import Axe


def serious_violations(page, only=None):
    options = {"resultTypes": ["violations"]} | ({"runOnly": only} if only else {})
    return [
        f"{page.url}: {violation['id']} at {node['target']}: {node['failureSummary']}"
        for violation in Axe().run(page, options=options).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
