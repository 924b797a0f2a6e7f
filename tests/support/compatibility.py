"""Ways in which something new fails to honour something released."""


def losses(old, new, where=""):
    """Where a reply no longer says what it said. It may say more."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [loss for key in old for loss in losses(old[key], new.get(key, "nothing"), f"{where}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [
            loss
            for n, pair in enumerate(zip(old, new, strict=True))
            for loss in losses(*pair, f"{where}[{n}]")
        ]
    return [] if old == new else [f"{where}: was {old}, is {new}"]


def breaks(old, new):
    """Where a program written against the old OpenAPI document would fail against the new one."""
    old_parts, new_parts = _parts(old), _parts(new)
    found = []
    for place, was in old_parts.items():
        now, sent = new_parts.get(place), place[2] == "request"
        if now is None:
            found.append((place, "is gone"))
            continue
        # What a program sends may only be accepted more widely, and what it reads may only narrow.
        narrow, wide = (was, now) if sent else (now, was)
        checks = {
            "changed type": was.get("type") != now.get("type"),
            "changed whether it may be null": narrow.get("nullable") and not wide.get("nullable"),
            "changed what is required": not set(wide.get("required", ())) <= set(narrow.get("required", ())),
            "lost a choice": sent and "enum" in now and not set(was.get("enum", [...])) <= set(now["enum"]),
        }
        found += [(place, problem) for problem, failed in checks.items() if failed]
    return found


def _parts(document):
    """Every schema, by (path, method, direction, and the way down to it)."""
    parts = {}

    def add(place, schema):
        for inner in [schema, *schema.get("allOf", [])]:
            if "$ref" in inner:
                schema = document["components"]["schemas"][inner["$ref"].rpartition("/")[2]] | schema
        parts[place] = schema
        inside = {**schema.get("properties", {}), **dict(enumerate(schema.get("oneOf", [])))}
        for name, inner in (inside | ({"[]": schema["items"]} if "items" in schema else {})).items():
            add((*place, name), inner)

    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            parameters = operation.get("parameters", [])
            required = [each["name"] for each in parameters if each.get("required")]
            properties = {each["name"]: each["schema"] for each in parameters}
            add((path, method, "request", "parameters"), {"properties": properties, "required": required})
            bodies = {("request",): operation.get("requestBody", {})}
            bodies |= {("response", status): body for status, body in operation["responses"].items()}
            for direction, body in bodies.items():
                for media_type, content in body.get("content", {}).items():
                    add((path, method, *direction, media_type), content["schema"])
    return parts
