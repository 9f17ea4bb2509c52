"""Keys an armature so that it takes a solved motion.

A control often hangs from bones that constraints move. Where those go is first guessed from the
hierarchy, and then measured by playing the keys, until the two agree.
"""

import bpy
import numpy as np

from .actions import Channel, make_action
from .bone_list import LIMBS, Row, Rows, is_upper
from .channels import channels_of, shift_of, to_basis
from .controls import Poses, change_from_rest, driven_bones, idle_controls, live_constraints
from .stand_in import perform
from .transforms import Array

MOST_PASSES = 6
# Lengths are shares of the body's size, and turns are in radians.
IN_PLACE = 1e-5
SETTLED = 1e-4
OVERRIDDEN = 5e-3
UNSCALED = np.ones((1, 1))
SPINE = ("spine", "chest", "upperChest")
PARENTING = ("CHILD_OF", "ARMATURE")


def _kinds_of(bone: bpy.types.PoseBone) -> set[str]:
    return {constraint.type for constraint in live_constraints(bone)}


class Keying:
    def __init__(self, armature: bpy.types.Object, rows: Rows, solved: Poses, goals: Poses) -> None:
        self._armature = armature
        self._bones = armature.data.bones
        self._goals = dict(goals)
        self._body = {row.bone: solved[row.bone] for row in rows.values()}
        self._idle = idle_controls(armature, rows, goals)
        self._size = float(np.ptp([self._bones[name].head_local for name in solved], 0).max())
        # IK rolls these as it likes.
        self._under_ik = {
            rows[slot].bone
            for *upper, end in LIMBS
            for slot in upper
            if slot in rows and end in rows and rows[end].second
        }
        self._anchors = {name: self._anchor_of(name) for name in goals}
        self._carriers = self._wanted_carriers()
        self._spine = [rows[slot] for slot in SPINE if slot in rows and rows[slot].control]
        bases = [row.second for slot, row in rows.items() if row.second and is_upper(slot)]
        self._scales = dict.fromkeys(bases, UNSCALED)

    def make_action(
        self, name: str, start: float, switches: list[Channel]
    ) -> tuple[bpy.types.Action, list[str]]:
        """The action, and warnings about what it cannot do."""
        armature = self._armature
        has_mechanism = driven_bones(armature) or any(map(live_constraints, armature.pose.bones))
        frames = (start + np.arange(len(next(iter(self._goals.values()))))).tolist()
        for passes in range(1, MOST_PASSES + 1):
            bases = self._bases(self._goals, self._carriers)
            action = make_action(name, armature, self._channels(bases) + switches, start)
            if not has_mechanism:
                return action, self._stuck(bases)
            played = perform(armature, action, frames).poses
            measured = {bone: self._measured_carrier(bone, played) for bone in self._goals}
            if passes == MOST_PASSES or self._correct(played, measured) < SETTLED:
                break
            bpy.data.actions.remove(action)
        warnings = self._stuck(bases) + self._overridden(bases, self._bases(played, measured))
        return action, warnings or self._missed(played)

    def _correct(self, played: Poses, measured: Poses) -> float:
        """Takes in how the rig played, and returns the largest change."""
        changes = [self._shift_control(row, played) for row in self._spine]
        for name, wanted in self._wanted_carriers().items():
            slip = np.linalg.inv(self._change(self._anchors[name], played)) @ measured[name]
            changes.append(self._apart(wanted @ slip, self._carriers[name]))
            self._carriers[name] = wanted @ slip
        # Stretchy IK also shortens a limb as it bends. Rigify's own snapping scales that away too.
        for name, scales in self._scales.items():
            below = self._armature.pose.bones[name].children
            chain = [name, *(bone.name for bone in below if "IK" in _kinds_of(bone))]
            lengths = np.mean([np.linalg.norm(played[n][:, :3, 1:2], axis=1) for n in chain], 0)
            changes.append(float(np.abs(lengths - 1).max()) * self._bones[name].length / self._size)
            self._scales[name] = scales / lengths
        return max(changes)

    def _shift_control(self, row: Row, played: Poses) -> float:
        """A control that bends several segments does not carry its bone as one piece with itself.
        It makes up the difference by leaving its place. Returns how far it was moved."""
        goal = self._goals[row.control] = self._goals[row.control].copy()
        lead = (played[row.bone] - played[row.control])[:, :3, 3]
        shift = (self._body[row.bone] - goal)[:, :3, 3] - lead
        goal[:, :3, 3] += shift
        return float(np.abs(shift).max()) / self._size

    def _wanted_carriers(self) -> Poses:
        wanted = self._body | self._goals
        return {name: self._change(self._anchors[name], wanted) for name in self._goals}

    def _anchor_of(self, name: str) -> str | None:
        """The nearest bone above whose motion is known."""
        for parent in self._bones[name].parent_recursive:
            is_known = parent.name in self._goals or parent.name in self._body
            if is_known and (name in self._under_ik or parent.name not in self._under_ik):
                return str(parent.name)
        return None

    def _change(self, name: str | None, poses: Poses) -> Array:
        return change_from_rest(self._bones[name], poses[name]) if name else np.eye(4)

    def _measured_carrier(self, name: str, played: Poses) -> Array:
        kinds = _kinds_of(self._armature.pose.bones[name])
        if kinds and kinds.issubset(PARENTING):
            return np.asarray(
                played[name] @ np.linalg.inv(self._goals[name]) @ self._carriers[name]
            )
        parent = self._bones[name].parent
        return self._change(parent.name if parent else None, played)

    def _bases(self, poses: Poses, carriers: Poses) -> Poses:
        return {name: to_basis(self._bones[name], poses[name], carriers[name]) for name in carriers}

    def _apart(self, first: Array, second: Array) -> float:
        return float(np.abs((first - second) / (1, 1, 1, self._size)).max())

    def _moves(self, basis: Array) -> bool:
        return shift_of(basis) > IN_PLACE * self._size

    def _channels(self, bases: Poses) -> list[Channel]:
        bases = bases | dict.fromkeys([*self._idle, *self._scales], np.eye(4)[None])
        return [
            channel
            for bone in self._armature.pose.bones
            if (basis := bases.get(bone.name)) is not None
            for channel in channels_of(
                bone, basis, self._moves(basis), self._scales.get(bone.name, UNSCALED)
            )
        ]

    def _stuck(self, bases: Poses) -> list[str]:
        return [
            f"The bone '{name}' must move, but is connected to its parent: turn off Connected"
            for name, basis in bases.items()
            if self._bones[name].use_connect and shift_of(basis) > OVERRIDDEN * self._size
        ]

    def _overridden(self, keyed: Poses, played: Poses) -> list[str]:
        causes = dict.fromkeys(driven_bones(self._armature), "A driver")
        for bone in self._armature.pose.bones:
            for constraint in live_constraints(bone):
                reach = getattr(constraint, "chain_count", 1) or None
                for moved in [bone, *bone.parent_recursive][:reach]:
                    if moved.name not in causes or constraint.influence > 0:
                        causes[moved.name] = f"The constraint '{constraint.name}' of '{bone.name}'"
        return [
            f"{causes[name]} overrides the keys of '{name}': mute it, or give the control in the "
            "bone list"
            for name in keyed
            if name in causes and name not in self._under_ik
            if self._apart(keyed[name], played[name]) > OVERRIDDEN
        ]

    def _missed(self, played: Poses) -> list[str]:
        misses = {
            name: np.linalg.norm((poses - played[name])[:, :3, 3], axis=1).max() / self._size
            for name, poses in self._body.items()
        }
        return [
            f"The controls leave '{name}' {miss:.1%} of the body's size from its place: check its "
            "controls and switches in the bone list"
            for name, miss in misses.items()
            if miss > OVERRIDDEN
        ]
