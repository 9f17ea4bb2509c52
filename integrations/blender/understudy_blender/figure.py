"""An armature as the executable sees it: on a stage in metres, Y up, standing at the origin."""

from pathlib import Path

import bpy
import numpy as np

from . import glb
from .bone_list import SLOTS, Rows, has_controls
from .program import Failure
from .skin import meshes_of
from .stand_in import Performance
from .transforms import Array, dot, evenly_scaled, moved, squared_up, unscaled

Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


def frames_per_second() -> float:
    render = bpy.context.scene.render
    return float(render.fps / render.fps_base)


class Figure:
    """Of a control rig it has only the bones of `rows`, joined as a body is."""

    def __init__(
        self, armature: bpy.types.Object, rows: Rows, clips: dict[str, Performance]
    ) -> None:
        self.armature = armature
        self._clips = clips
        bones = armature.data.bones
        _check(armature, rows)
        if has_controls(rows):
            parents = _body_parents(rows)
        else:
            parents = {bone.name: bone.parent.name if bone.parent else None for bone in bones}
        self._bones = list(parents)
        rest = np.array([bones[name].matrix_local for name in self._bones])
        taken = bpy.context.scene.understudy.rig_of(armature).reference
        pose = [
            np.reshape(taken[name].matrix, (4, 4)) if name in taken else matrix
            for name, matrix in zip(self._bones, rest, strict=True)
        ]

        # An importer may turn a file's root joint into the armature object.
        self.object_is_joint = any(map(_travels, clips.values()))
        placement = next((clip.placement[0] for clip in clips.values()), armature.matrix_world)
        if self.object_is_joint:
            top = armature.name + (" (object)" if armature.name in bones else "")
            parents = {top: None} | {name: parent or top for name, parent in parents.items()}
            # It has no rest of its own, and a first frame may lean.
            placement = squared_up(placement)
        self._stage = _stage(np.array(placement), rest[:, :3, 3])
        indices = {name: index for index, name in enumerate(parents)}
        self.skeleton = glb.Skeleton(
            names=list(parents),
            parents=[indices[parent] if parent else glb.NO_PARENT for parent in parents.values()],
            bind=self._staged(rest, self._stage),
            pose=self._staged(np.array(pose), self._stage),
        )

    def write(self, path: Path) -> None:
        writer = glb.Writer(self.skeleton)
        for mesh in meshes_of(self.armature, self._joint_of_each_bone(), self._stage):
            writer.add_mesh(mesh)
        for name, clip in self._clips.items():
            stage = _in_metres(clip.placement)[:, None] if self.object_is_joint else self._stage
            poses = np.stack([clip.poses[bone] for bone in self._bones], 1)
            writer.add_clip(name, self._staged(poses, stage), frames_per_second())
        writer.save(path)

    def in_armature(self, motion: glb.Motion) -> dict[str, Array]:
        """Each joint's matrices by frame."""
        poses = unscaled(np.linalg.inv(self._stage) @ motion.poses)
        return dict(zip(self.skeleton.names, poses.swapaxes(0, 1), strict=True))

    def _staged(self, poses: Array, stage: Array) -> Array:
        if self.object_is_joint:
            origin = np.broadcast_to(np.eye(4), poses[..., :1, :, :].shape)
            poses = np.concatenate([origin, poses], -3)
        staged = unscaled(stage @ poses)
        # A bone that is scaled to nothing, to hide a prop, has no axes.
        staged[np.abs(np.linalg.det(staged)) < 1e-6, :3, :3] = np.eye(3)
        return staged

    def _joint_of_each_bone(self) -> dict[str, int]:
        """A bone that is left out gives its skin to the joint whose bone is nearest."""
        joints = {name: index for index, name in enumerate(self.skeleton.names)}
        bones = self.armature.data.bones
        heads = np.array([bones[name].head_local for name in self._bones])
        spans = np.array([bones[name].tail_local for name in self._bones]) - heads
        for bone in bones:
            if bone.name not in joints:
                offsets = np.array(bone.head_local + bone.tail_local) / 2 - heads
                along = np.clip(dot(offsets, spans) / np.maximum(dot(spans, spans), 1e-12), 0, 1)
                nearest = np.linalg.norm(offsets - along * spans, axis=1).argmin()
                joints[bone.name] = joints[self._bones[nearest]]
        return joints


def _check(armature: bpy.types.Object, rows: Rows) -> None:
    bones = armature.data.bones
    if not bones:
        raise Failure(f"{armature.name} has no bones")
    if abs(np.linalg.det(armature.matrix_world)) < 1e-18:
        raise Failure(f"{armature.name} has a scale of zero")
    slots: dict[str, str] = {}
    for slot, row in rows.items():
        for name in {row.bone, row.control, row.second} - {""}:
            if name not in bones:
                raise Failure(f"{armature.name} has no bone '{name}'; correct {slot} in the list")
            if slots.setdefault(name, slot) != slot:
                raise Failure(f"{armature.name}: '{name}' is listed for {slots[name]} and {slot}")


def _body_parents(rows: Rows) -> dict[str, str | None]:
    parents = {}
    for slot, above in SLOTS.items():
        while above and above not in rows:
            above = SLOTS[above]
        if slot in rows:
            parents[rows[slot].bone] = rows[above].bone if above else None
    return parents


def _travels(clip: Performance) -> bool:
    return bool(np.ptp(clip.placement, 0).max() > 1e-5)


def _in_metres(placement: Array) -> Array:
    metres = bpy.context.scene.unit_settings.scale_length
    return np.asarray(Y_UP @ np.diag([metres, metres, metres, 1]) @ evenly_scaled(placement))


def _stage(placement: Array, heads: Array) -> Array:
    """The object's turn and size. Its height counts only if that is what puts it on the floor."""
    stage = _in_metres(placement)
    height = stage[1, 3]
    stage[:3, 3] = 0
    lowest = moved(heads, stage)[:, 1].min()
    if abs(lowest + height) < abs(lowest):
        stage[1, 3] = height
    return stage
