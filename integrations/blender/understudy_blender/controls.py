"""Which bones get keys, and where each must be for the body to take its solved pose."""

import bpy
import numpy as np

from .actions import Channel, bones_in
from .bone_list import LIMBS, Rows, has_controls, is_middle, is_upper
from .transforms import Array, dot, unit

Poses = dict[str, Array]  # Matrices in the armature, by bone and frame.


def live_constraints(bone: bpy.types.PoseBone) -> list[bpy.types.Constraint]:
    return [constraint for constraint in bone.constraints if not constraint.mute]


def driven_bones(armature: bpy.types.Object) -> set[str]:
    """Those with a driver on their location, rotation or scale."""
    drivers = armature.animation_data.drivers if armature.animation_data else []
    endings = ("location", "euler", "quaternion", "axis_angle", "scale")
    return bones_in(driver for driver in drivers if driver.data_path.endswith(endings))


def change_from_rest(bone: bpy.types.Bone, poses: Array) -> Array:
    return np.asarray(poses @ np.linalg.inv(bone.matrix_local))


def goals_for(armature: bpy.types.Object, rows: Rows, solved: Poses, keyed: list[str]) -> Poses:
    """`keyed` are the joints that move of their own in `solved`."""
    bones = armature.data.bones

    def following(control: str, bone: str) -> Array:
        rest = np.array(bones[control].matrix_local)
        return np.asarray(change_from_rest(bones[bone], solved[bone]) @ rest)

    if has_controls(rows):
        pairs = {row.control or row.bone: row.bone for row in rows.values()}
        goals = {control: following(control, bone) for control, bone in pairs.items()}
    else:
        # With their ancestors, or a pose that was left on one would carry them off.
        above = {parent for name in keyed for parent in armature.pose.bones[name].parent_recursive}
        free = {bone.name for bone in above if not live_constraints(bone)}
        goals = {name: poses for name, poses in solved.items() if name in free or name in keyed}
    for slot, row in rows.items():
        if row.second and not is_upper(slot) and not is_middle(slot):
            goals[row.second] = following(row.second, row.bone)
    for limb in LIMBS:
        if all(slot in rows for slot in limb) and (pole := rows[limb[1]].second):
            goals[pole] = _pole(bones[pole], [bones[rows[slot].bone] for slot in limb], solved)
    return goals


def _pole(pole: bpy.types.Bone, limb: list[bpy.types.Bone], solved: Poses) -> Array:
    """In the limb's plane, as far from the knee or elbow as it rests."""
    straight = 0.01  # Of the limb's length: a smaller bend shows no plane.

    def across(vector: Array, line: Array) -> Array:
        return np.asarray(vector - dot(vector, line) * line)

    top, middle, end = (np.array(bone.head_local) for bone in limb)
    at_rest = np.array(pole.head_local) - middle
    length = np.linalg.norm(middle - top) + np.linalg.norm(end - middle)
    # Halfway between its two bones, a limb's front stays square to it however far it folds.
    turns = [change_from_rest(bone, solved[bone.name])[:, :3, :3] for bone in limb[:2]]
    front = (turns[0] + turns[1]) @ across(at_rest, unit(end - top))

    top, middle, end = (solved[bone.name][:, :3, 3] for bone in limb)
    line = unit(end - top)
    front, bend = unit(across(front, line)), across(middle - top, line)
    bend += front * np.maximum(straight * length - dot(bend, front), 0)
    poses = np.tile(np.array(pole.matrix_local), (len(top), 1, 1))
    poses[:, :3, 3] = middle + unit(bend) * np.linalg.norm(at_rest)
    return poses


def idle_controls(armature: bpy.types.Object, rows: Rows, goals: Poses) -> list[str]:
    """The other controls that bear on the body. A pose left on one would bend the result."""
    if not has_controls(rows):
        return []
    bones = armature.pose.bones
    waiting, seen = [*goals, *(row.bone for row in rows.values())], set()
    while waiting:
        bone = bones.get(waiting.pop())
        if bone is None or bone.name in seen:
            continue
        seen.add(bone.name)
        waiting.append(bone.parent.name if bone.parent else "")
        for constraint in live_constraints(bone):
            for link in getattr(constraint, "targets", [constraint]):
                if getattr(link, "target", None) == armature:
                    waiting += [getattr(link, key, "") for key in ("subtarget", "pole_subtarget")]
    idle = seen - goals.keys() - driven_bones(armature)
    return [bone.name for bone in bones if bone.name in idle and bone.custom_shape]


def switches(
    armature: bpy.types.Object, rows: Rows, arms_ik: bool, legs_ik: bool
) -> tuple[list[Channel], list[str]]:
    """Their keys, and a warning for each that is not there. A pole's switch is always on."""
    values, warnings = {}, []
    for slot, row in rows.items():
        if not row.switch:
            continue
        holder = armature.pose.bones.get(row.switch_bone)
        if holder is None or row.switch not in holder:
            warnings.append(f"The switch '{row.switch}' of {slot} is not on '{row.switch_bone}'")
            continue
        is_on = is_middle(slot) or (arms_ik if slot.endswith("Hand") else legs_ik)
        path = f'["{bpy.utils.escape_identifier(row.switch)}"]'
        values[holder.name, path] = row.ik_value if is_on else 1 - row.ik_value
    return [Channel(*place, np.array([[value]])) for place, value in values.items()], warnings
