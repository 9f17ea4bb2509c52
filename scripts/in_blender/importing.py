"""Opens a file with Blender's own importers, and plays one of its clips."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np
from io_anim_bvh import import_bvh

RATE = 30

# Blender 3.4's importers use an alias that NumPy 1.24 dropped, and a mode that Python 3.11 did.
vars(np).setdefault("bool", bool)
import_bvh.open = lambda path, _mode: Path(path).open(encoding="utf-8")


def open_file(path: Path) -> bpy.types.Object:
    """Replaces the scene with the file's, and returns the armature that has the most bones."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = RATE
    suffix = path.suffix.lower()
    if suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0, use_image_search=False)
    elif suffix == ".bvh":
        bpy.ops.import_anim.bvh(filepath=str(path), frame_start=0, update_scene_fps=True)
    else:
        bpy.ops.import_scene.gltf(filepath=str(path))
    armatures = objects_of("ARMATURE")
    if not armatures:
        raise ValueError(f"Blender finds no armature in {path}")
    return max(armatures, key=lambda armature: len(armature.data.bones))


def objects_of(kind: str) -> list[bpy.types.Object]:
    """Without the shape that newer importers make to draw bones with."""
    armatures = [thing for thing in bpy.data.objects if thing.type == "ARMATURE"]
    shapes = {bone.custom_shape for armature in armatures for bone in armature.pose.bones}
    return [thing for thing in bpy.data.objects if thing.type == kind and thing not in shapes]


def frames_per_second() -> float:
    render = bpy.context.scene.render
    return float(render.fps / render.fps_base)


def curve_lists(action: bpy.types.Action) -> list[Any]:
    """One for each slot; before Blender 4.4, the action's own."""
    if not hasattr(action, "layers"):
        return [action.fcurves]
    strips = [strip for layer in action.layers for strip in layer.strips]
    return [bag.fcurves for strip in strips for bag in strip.channelbags]


def play(armature: bpy.types.Object, words: str = "") -> float:
    """Plays the longest clip with `words` in its name, or else the importer's choice.

    Returns when it ends, in seconds.
    """
    clip = armature.animation_data and armature.animation_data.action
    if words:
        clips = [
            action
            for action in bpy.data.actions
            if words.lower() in action.name.lower()
            and any(
                c.data_path.startswith("pose.") for curves in curve_lists(action) for c in curves
            )
        ]
        if not clips:
            raise ValueError(f"no clip is named like '{words}': {bpy.data.actions.keys()}")
        clip = max(clips, key=lambda action: float(action.frame_range[1] - action.frame_range[0]))
    if not clip:
        return 0.0
    take = clip.name.partition("|")[2]
    for thing in bpy.data.objects:
        # An FBX take becomes an action for each object, named "object|take".
        own = clip if thing == armature else bpy.data.actions.get(f"{thing.name}|{take}")
        if own:
            _assign(own, thing.animation_data or thing.animation_data_create())
        if thing.animation_data:
            thing.animation_data.use_nla = False
    return float(clip.frame_range[1]) / frames_per_second()


def _assign(action: bpy.types.Action, animation: bpy.types.AnimData) -> None:
    animation.action = action
    if hasattr(animation, "action_slot") and not animation.action_slot:
        animation.action_slot = animation.action_suitable_slots[0]


def go_to(seconds: float) -> None:
    frame, part = divmod(round(seconds * frames_per_second(), 4), 1)
    bpy.context.scene.frame_set(int(frame), subframe=part)
