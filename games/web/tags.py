import json
from datetime import datetime
from typing import Any

from django import template
from django.utils import formats, timezone
from django.utils.html import format_html

from games.play.queries.names import house_bot_name
from games.rules.options import OPTIONS, Choice, Number, Switch
from games.rules.presets import PRESETS
from games.rules.ruleset import CONDITIONS, Rules

register = template.Library()
register.filter(house_bot_name)


@register.filter
def signed(number: float | str | None, places: int | None = None) -> str:
    """Format a number with its sign, to `places` decimal places or else to as few as it needs."""
    if number is None or isinstance(number, str):
        return "–"
    text = f"{abs(number):.2f}".rstrip("0").rstrip(".") if places is None else f"{abs(number):.{places}f}"
    return text if float(text) == 0 else ("+" if number > 0 else "−") + text


@register.filter
def points(number: float | None, rules: Rules) -> str:
    """Format a score. Penalty points are never negative, so they have no plus sign."""
    return signed(number).lstrip("+") if rules.scoring == "penalty" else signed(number)


@register.filter
def is_varied(rules: Rules) -> bool:
    """Return whether the rules differ from their preset in more than the match's length."""
    return bool(rules.overrides.keys() - {"rounds", "max_rounds", *CONDITIONS})


@register.filter
def moment(when: datetime | str | None) -> str:
    """Return a <time> element, which the browser rewrites in its reader's time zone."""
    if not when:
        return "–"
    instant = timezone.localtime(datetime.fromisoformat(when) if isinstance(when, str) else when)
    text = formats.date_format(instant, "j M Y, H:i T")
    return format_html('<time datetime="{}">{}</time>', instant.isoformat(timespec="seconds"), text)


@register.filter
def duration(seconds: float) -> str:
    """Format an estimated duration, rounded to ten seconds, a minute or an hour."""
    if seconds < 55:
        return f"{max(10, round(seconds, -1)):.0f} seconds"
    unit, length = ("minute", 60) if seconds < 90 * 60 else ("hour", 3600)
    count = round(seconds / length)
    return f"{count} {unit}{'s' * (count != 1)}"


@register.filter
def at(sequence: Any, index: int) -> Any:
    return sequence[index]


@register.filter
def words(name: str) -> str:
    """Turn a name such as `made-bid` or `play_to` into words."""
    return name.replace("_", " ").replace("-", " ")


@register.inclusion_tag("play/parts/rules_fields.html")
def rules_fields(rounds: int | str = "") -> dict[str, Any]:
    """Render the form fields for choosing a preset and overriding its options."""
    return {"presets": PRESETS.values(), "rounds": rounds}


@register.inclusion_tag("play/parts/house_rules.html")
def house_rules(rules: Rules | None = None, prefix: str = "") -> dict[str, Any]:
    """Render a field for each option but the rounds, showing where `rules` differ from their preset."""
    chosen = rules.overrides if rules else {}
    fields = [(option, chosen.get(option.name)) for option in OPTIONS.values() if option.name != "rounds"]
    targets = chosen.get("targets", "")
    return {
        "prefix": prefix,
        "targets": targets if isinstance(targets, str) else " ".join(map(str, targets)),
        "choices": [field for field in fields if isinstance(field[0], Choice)],
        "switches": [field for field in fields if isinstance(field[0], Switch)],
        "numbers": [field for field in fields if isinstance(field[0], Number)],
    }


@register.filter
def as_json(document: Any) -> str:
    return json.dumps(document)
