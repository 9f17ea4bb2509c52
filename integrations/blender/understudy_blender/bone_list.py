"""The bone list: which bone fills each slot of a body, and which controls move it."""

from dataclasses import asdict, dataclass, fields
from typing import Any

import bpy

ROOT = "root"
SIDES = ("left", "right")
ARM = ("UpperArm", "LowerArm", "Hand")
LEG = ("UpperLeg", "LowerLeg", "Foot")
FINGERS = {"Thumb": ("Metacarpal", "Proximal", "Distal")} | dict.fromkeys(
    ("Index", "Middle", "Ring", "Little"), ("Proximal", "Intermediate", "Distal")
)
LIMBS = [tuple(side + part for part in limb) for side in SIDES for limb in (ARM, LEG)]


def _slot_parents() -> dict[str, str]:
    runs: list[tuple[str, ...]] = [
        ("", ROOT, "hips", "spine", "chest", "upperChest", "neck", "head")
    ]
    for side in SIDES:
        runs.append(("upperChest", *(side + part for part in ("Shoulder", *ARM))))
        runs.append(("hips", *(side + part for part in (*LEG, "Toes"))))
    for side in SIDES:
        for finger, parts in FINGERS.items():
            runs.append((f"{side}Hand", *(side + finger + part for part in parts)))
    return {slot: parent for run in runs for parent, slot in zip(run, run[1:], strict=False)}


# The root and the executable's slots, each with the one that it hangs from.
SLOTS = _slot_parents()


@dataclass
class Row:
    bone: str
    control: str = ""  # Keyed in the bone's place.
    second: str = ""  # Keyed as well. Along a limb: the IK chain's base, its pole, its goal.
    switch_bone: str = ""
    switch: str = ""  # A custom property of `switch_bone`.
    ik_value: float = 1.0


Rows = dict[str, Row]


def is_upper(slot: str) -> bool:
    return any(slot == upper for upper, _, _ in LIMBS)


def is_middle(slot: str) -> bool:
    return any(slot == middle for _, middle, _ in LIMBS)


def has_controls(rows: Rows) -> bool:
    return any(row.control not in ("", row.bone) for row in rows.values())


def mapped_rows(mapping: Any) -> Rows:
    """From what `understudy map` prints."""
    bones = {ROOT: mapping["root"], **mapping["slots"]}
    return {slot: Row(bone) for slot, bone in bones.items() if bone}


def store(rows: Rows, rig: bpy.types.PropertyGroup) -> None:
    rig.rows.clear()
    for slot in SLOTS:
        item = rig.rows.add()
        item.name = slot
        for key, value in asdict(rows.get(slot, Row(""))).items():
            setattr(item, key, value)
        item.found = item.bone


def load(rig: bpy.types.PropertyGroup) -> Rows:
    return {
        item.name: Row(*(getattr(item, field.name) for field in fields(Row)))
        for item in rig.rows
        if item.bone
    }


def is_corrected(rig: bpy.types.PropertyGroup) -> bool:
    return any(item.bone != item.found for item in rig.rows)


def as_rig_file(rows: Rows, rig: bpy.types.PropertyGroup) -> dict[str, Any]:
    slots = {slot: rows[slot].bone if slot in rows else None for slot in SLOTS}
    root = slots.pop(ROOT)
    # Where no root bone was found, the armature object may yet be one.
    stated = {ROOT: root} if root or (rig.rows and rig.rows[ROOT].found) else {}
    return {"format": "understudy-rig", "version": 1, "slots": slots, **stated}
