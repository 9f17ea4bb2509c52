"""The program's settings as Blender properties, and back."""

import json
from pathlib import Path
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty

_DESCRIPTION = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
CLIP_SUFFIXES: list[str] = _DESCRIPTION["clip_suffixes"]
SETTINGS: dict[str, Any] = {
    key.replace(".", "_"): one for key, one in _DESCRIPTION["settings"].items()
}


def _identifier(word: str) -> str:
    return word.upper().replace("-", "_")


def property_for(setting: dict[str, Any]) -> Any:
    """A switch, a word, a number, or a number for each side."""
    texts = {"name": setting["title"], "description": setting["description"]}
    usual = setting["default"]
    if isinstance(usual, bool):
        return BoolProperty(default=usual, **texts)
    if "enum" in setting:
        items = [
            (_identifier(word), word.replace("-", " ").title(), "") for word in setting["enum"]
        ]
        return EnumProperty(items=items, default=_identifier(usual), **texts)
    number = setting.get("properties", {}).get("left", setting)
    bounds = {"min": number["minimum"], "max": number["maximum"]}
    if number is setting:
        return FloatProperty(default=usual, **bounds, **texts)
    return FloatVectorProperty(size=2, default=tuple(usual.values()), **bounds, **texts)


def settings_file(scene_settings: Any) -> dict[str, Any]:
    """The content of a settings file with the panel's values."""
    content: dict[str, Any] = {}
    for key, setting in _DESCRIPTION["settings"].items():
        value = getattr(scene_settings, key.replace(".", "_"))
        if "enum" in setting:
            value = next(word for word in setting["enum"] if _identifier(word) == value)
        elif "properties" in setting:
            value = dict(zip(setting["properties"], value, strict=True))
        group, _, name = key.rpartition(".")
        (content.setdefault(group, {}) if group else content)[name] = value
    return content
