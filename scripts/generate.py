#!/usr/bin/env python3
"""Writes the fronts' copies of the settings, from what the built program says.

With --check it writes nothing, and fails if one is out of date.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "Made by `make generate` from src/retarget/setting_table.h. Do not edit it."
# Those that the add-on's panels show.
IN_BLENDER = ("foot_ik", "hand_ik", "root.motion", "loop")
Schema = dict[str, Any]


def each_setting(schema: Schema, prefix: str = "") -> Iterator[tuple[str, Schema]]:
    for key, setting in schema.get("properties", {}).items():
        if "title" in setting:
            yield prefix + key, setting
            yield from each_setting(setting, f"{prefix}{key}.")


def typescript_type(schema: Schema) -> str:
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "properties" in schema:
        members = (f"{key}: {typescript_type(one)}" for key, one in schema["properties"].items())
        return f"{{ {'; '.join(members)} }}"
    if "items" in schema:
        item = typescript_type(schema["items"])
        return (
            f"[{', '.join([item] * schema['maxItems'])}]" if "maxItems" in schema else f"{item}[]"
        )
    return " | ".join(schema["type"]) if isinstance(schema["type"], list) else str(schema["type"])


def control_of(setting: Schema) -> str:
    number = setting.get("properties", {}).get("left", setting)
    bounds = (
        f", min: {number['minimum']:g}, max: {number['maximum']:g}" if "minimum" in number else ""
    )
    return f'{{ label: "{setting["title"]}"{bounds} }}'


def for_javascript(schema: Schema) -> str:
    types = (f"  {key}: {typescript_type(one)};\n" for key, one in schema["properties"].items())
    return f"// {NOTICE}\n\nexport interface Settings {{\n{''.join(types)}}}\n"


def for_studio(schema: Schema, formats: str) -> str:
    rows = (f'  "{key}": {control_of(setting)},\n' for key, setting in each_setting(schema))
    return (
        f"// {NOTICE}\n\n"
        'export type { Settings } from "../../../../../bindings/js/src/settings";\n\n'
        "type Described = { label: string; min?: number; max?: number } | undefined;\n"
        f"export const SETTINGS: Record<string, Described> = {{\n{''.join(rows)}}};\n\n"
        f'export const FORMATS = "{formats}";\n'
    )


def for_blender(schema: Schema, suffixes: list[str]) -> str:
    settings = dict(each_setting(schema))
    rows = (f"{json.dumps(key)}: {json.dumps(settings[key])}" for key in IN_BLENDER)
    head = f'"notice": "{NOTICE}",\n"clip_suffixes": {json.dumps(suffixes)}'
    return "{\n" + head + ',\n"settings": {\n' + ",\n".join(rows) + "\n}}\n"


def main() -> int:
    command = [str(ROOT / "build/bin/understudy"), "--describe"]
    text, formats, *suffixes = subprocess.check_output(command, encoding="utf-8").splitlines()
    schema = json.loads(text)
    for name, made in {
        "apps/studio/web/src/api/settings.ts": for_studio(schema, formats),
        "bindings/js/src/settings.ts": for_javascript(schema),
        "integrations/blender/understudy_blender/described.json": for_blender(schema, suffixes),
    }.items():
        if "--check" not in sys.argv:
            (ROOT / name).write_text(made, encoding="utf-8")
        elif (ROOT / name).read_text(encoding="utf-8") != made:
            sys.exit(f"{name} is out of date; run: make generate")
    return 0


if __name__ == "__main__":
    sys.exit(main())
