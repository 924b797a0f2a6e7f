from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

DECISION_TYPES = ("give", "return", "discard", "trump", "bid", "meez", "play")
STANDARD = {"give", "return", "discard", "trump", "play"}
OPTIONAL = ("give", "return", "bid", "meez")
RUNNER_OF_0_2 = "54aed9724babeffc"


def judge_checks(apps: Any, schema_editor: Any) -> None:
    """Read from each stored check which decisions it got right, and pass it if the standard rules ask no more."""
    Check = apps.get_model("bots", "Check")
    Check.objects.filter(passed=True).update(answered=" ".join(DECISION_TYPES))
    newly_passed, cut_short = set(), set()
    for pk, version, findings in list(
        Check.objects.filter(passed=False).values_list("pk", "version", "findings")
    ):
        failed = {each["decision"] for each in findings if each["verdict"] != "ok"}
        if not findings or not failed.issubset(DECISION_TYPES):
            continue
        right = {each["decision"] for each in findings} - failed
        answered = " ".join(name for name in DECISION_TYPES if name in right)
        Check.objects.filter(pk=pk).update(answered=answered, passed=right >= STANDARD)
        if right >= STANDARD:
            newly_passed.add(version)
        elif findings[-1]["decision"] in OPTIONAL and failed.issubset(OPTIONAL):
            cut_short.add(version)
    settle_current(apps, newly_passed)
    # These checks stopped before they came to the card play, so the workers run them again.
    uploads = apps.get_model("bots", "Version").objects.filter(bundle__isnull=False, bot__retired_at=None)
    for version in cut_short:
        if uploads.filter(pk=version).exclude(checks__passed=True).exists():
            Check.objects.create(version_id=version, due_at=timezone.now())


def settle_current(apps: Any, version_ids: set[int]) -> None:
    bots, checks, versions = (apps.get_model("bots", name).objects for name in ("Bot", "Check", "Version"))
    fit = ~Q(kind="upload") | Exists(checks.filter(version=OuterRef("pk"), passed=True))
    for version in version_ids:
        bot = versions.get(pk=version).bot_id
        bots.filter(pk=bot).update(current=versions.filter(fit, bot=bot).latest("number"))


def name_runner(apps: Any, schema_editor: Any) -> None:
    """Uploads came with release 0.2, so its runner played every one so far."""
    pins = apps.get_model("bots", "Pin").objects.filter(version__kind="upload")
    pins.filter(seat__match__started_at__isnull=False).update(runner=RUNNER_OF_0_2, release="0.2.0")


class Migration(migrations.Migration):
    dependencies = [("bots", "0006_answered_decisions_and_runners")]

    operations = [
        migrations.RunPython(judge_checks, migrations.RunPython.noop),
        migrations.RunPython(name_runner, migrations.RunPython.noop),
    ]
