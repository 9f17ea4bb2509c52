"""Evaluates copies in a scene of their own, so that the user's scene neither plays nor changes."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import bpy
import numpy as np
from mathutils import Matrix

from . import actions
from .transforms import Array


@dataclass
class Performance:
    """Matrices by frame."""

    placement: Array  # Of the object, in the world.
    poses: dict[str, Array]  # Of each bone, in the armature.


class StandIn:
    def __init__(self, scene: bpy.types.Scene, copy: bpy.types.Object) -> None:
        self._scene = scene
        self.copy = copy

    def at(self, frame: float) -> bpy.types.Object:
        whole, part = divmod(frame, 1)
        self._scene.frame_set(int(whole), subframe=part)
        return self.copy.evaluated_get(self._scene.view_layers[0].depsgraph)


@contextmanager
def stand_in_for(thing: bpy.types.Object) -> Iterator[StandIn]:
    with ExitStack() as stack:
        scene = bpy.data.scenes.new("Understudy")
        stack.callback(bpy.data.scenes.remove, scene)
        copy = thing.copy()
        stack.callback(bpy.data.objects.remove, copy)
        copy.hide_viewport = False
        scene.collection.objects.link(copy)
        yield StandIn(scene, copy)


def perform(
    armature: bpy.types.Object,
    action: bpy.types.Action,
    frames: Sequence[float],
    from_rest: bool = False,
) -> Performance:
    """Plays one action alone. What it does not key stays as posed, unless `from_rest`."""
    with ExitStack() as stack:
        # Without its drivers, which would have the original evaluated too.
        data = armature.data.copy()
        stack.callback(bpy.data.armatures.remove, data)
        data.animation_data_clear()
        data.pose_position = "POSE"
        stand_in = stack.enter_context(stand_in_for(armature))
        copy = stand_in.copy
        copy.data = data
        animation = copy.animation_data or copy.animation_data_create()
        animation.use_tweak_mode = animation.use_nla = False
        animation.action_influence, animation.action_blend_type = 1.0, "REPLACE"
        actions.assign(action, copy)
        for bone in copy.pose.bones if from_rest else ():
            bone.matrix_basis = Matrix()

        placement = np.empty((len(frames), 4, 4))
        columns = np.empty((len(frames), len(data.bones), 4, 4), np.float32)
        for index, frame in enumerate(frames):
            evaluated = stand_in.at(frame)
            placement[index] = evaluated.matrix_world
            evaluated.pose.bones.foreach_get("matrix", columns[index].ravel())
        names = evaluated.pose.bones.keys()
    return Performance(placement, dict(zip(names, columns.transpose(1, 0, 3, 2), strict=True)))
