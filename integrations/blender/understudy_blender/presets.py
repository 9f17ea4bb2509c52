"""The bone lists of the control rigs that are known by their names."""

import re
from dataclasses import replace

import bpy

from .bone_list import FINGERS, ROOT, SIDES, Row, Rows


def preset_rows(armature: bpy.types.Object) -> Rows:
    """Empty for any other rig."""
    bones = armature.data.bones
    if all(name in bones for name in ("torso", "neck", "head", "thigh_fk.L", "upper_arm_fk.L")):
        rows = _rigify(bones)
    elif all(name in bones for name in ("c_root_master.x", "c_thigh_fk.l", "c_arm_fk.l")):
        rows = _auto_rig_pro(bones)
    else:
        return {}
    return {
        slot: replace(row, second=row.second if row.second in bones else "")
        for slot, row in rows.items()
        if row.bone in bones and (row.control or row.bone) in bones
    }


def _spine(segments: list[Row]) -> Rows:
    """Of a long spine, the first two segments and the last."""
    chosen = segments[:2] + segments[2:][-1:]
    return dict(zip(("spine", "chest", "upperChest"), chosen, strict=False))


def _rigify(bones: bpy.types.ArmatureBones) -> Rows:
    def deformer_at(control: str) -> str:
        place = bones[control].head_local
        found = [bone for bone in bones if bone.name.startswith("DEF-")]
        return str(min(found or bones, key=lambda bone: (bone.head_local - place).length).name)

    above = reversed(bones[deformer_at("neck")].parent_recursive)
    spine = [bone.name for bone in above if bone.name.startswith("DEF-")] or ["DEF-spine"]
    trunk = [Row(name, re.sub(r"^DEF-(.*?)(\.\d+)?$", r"\1_fk\2", name)) for name in spine]
    if trunk[0].control in bones:
        # The lower spine hangs down from the torso. With the torso on its top segment, no spine
        # control has to leave its place.
        carriers = {bone.name for bone in bones[trunk[0].control].parent_recursive}
        [trunk[0], *(row for row in trunk if row.control in carriers)][-1].second = "torso"
    else:
        # A spine without FK controls is posed by its two halves.
        trunk = [Row(spine[0], "torso"), Row(spine[-1], "chest")]
    rows = {ROOT: Row("root"), "hips": trunk[0], **_spine(trunk[1:])}
    rows |= {part: Row(deformer_at(part), part) for part in ("neck", "head")}
    for side, s in zip(SIDES, (".L", ".R"), strict=True):
        rows[f"{side}Shoulder"] = Row(f"DEF-shoulder{s}", f"shoulder{s}")
        # A limb's DEF bones are pieces that share out its roll; the ORG bones are whole.
        for limb, end_slot, (upper, lower, end) in (
            ("Arm", "Hand", ("upper_arm", "forearm", "hand")),
            ("Leg", "Foot", ("thigh", "shin", "foot")),
        ):
            holder, pole = f"{upper}_parent{s}", f"{upper}_ik_target{s}"
            rows[f"{side}Upper{limb}"] = Row(f"ORG-{upper}{s}", f"{upper}_fk{s}", f"{upper}_ik{s}")
            rows[f"{side}Lower{limb}"] = Row(
                f"ORG-{lower}{s}", f"{lower}_fk{s}", pole, holder, "pole_vector", 1.0
            )
            rows[side + end_slot] = Row(
                f"DEF-{end}{s}", f"{end}_fk{s}", f"{end}_ik{s}", holder, "IK_FK", 0.0
            )
        toe = f"toe_fk{s}" if f"toe_fk{s}" in bones else f"toe{s}"
        rows[f"{side}Toes"] = Row(f"DEF-toe{s}", toe, f"toe_ik{s}")
        stems = ("thumb", "f_index", "f_middle", "f_ring", "f_pinky")
        for (finger, parts), stem in zip(FINGERS.items(), stems, strict=True):
            for number, part in enumerate(parts, 1):
                name = f"{stem}.0{number}{s}"
                rows[side + finger + part] = Row(f"DEF-{name}", name)
    return rows


def _auto_rig_pro(bones: bpy.types.ArmatureBones) -> Rows:
    def plain(name: str) -> Row:
        """Some controls deform the skin themselves."""
        return Row(name if name in bones else f"c_{name}", f"c_{name}")

    spine = [plain(name) for n in range(1, 65) if f"c_{(name := f'spine_{n:02}.x')}" in bones]
    rows = {ROOT: Row("c_traj"), "hips": Row("root.x", "c_root_master.x"), **_spine(spine)}
    rows |= {part: plain(f"{part}.x") for part in ("neck", "head")}
    for side, s in zip(SIDES, (".l", ".r"), strict=True):
        rows[f"{side}Shoulder"] = plain(f"shoulder{s}")
        for limb, end_slot, pole, (upper, lower, end) in (
            ("Arm", "Hand", "c_arms_pole", ("arm", "forearm", "hand")),
            ("Leg", "Foot", "c_leg_pole", ("thigh", "leg", "foot")),
        ):
            ik = f"c_{end}_ik{s}"
            rows[f"{side}Upper{limb}"] = Row(upper + s, f"c_{upper}_fk{s}")
            rows[f"{side}Lower{limb}"] = Row(lower + s, f"c_{lower}_fk{s}", pole + s)
            rows[side + end_slot] = Row(end + s, f"c_{end}_fk{s}", ik, ik, "ik_fk_switch", 0.0)
        rows[f"{side}Toes"] = Row(f"toes_01{s}", f"c_toes_fk{s}", f"c_toes_ik{s}")
        stems = ("thumb", "index", "middle", "ring", "pinky")
        for (finger, parts), stem in zip(FINGERS.items(), stems, strict=True):
            for number, part in enumerate(parts, 1):
                rows[side + finger + part] = plain(f"{stem}{number}{s}")
    return rows
