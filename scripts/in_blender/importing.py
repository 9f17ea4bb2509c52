"""Opens a file with Blender's own importers, and plays one of its clips."""

from pathlib import Path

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
    return [thing for thing in bpy.data.objects if thing.type == kind]


def frames_per_second() -> float:
    render = bpy.context.scene.render
    return float(render.fps / render.fps_base)


def play(armature: bpy.types.Object, words: str = "") -> float:
    """Plays the longest clip with `words` in its name, and returns when it ends, in seconds."""
    clips = [
        action
        for action in bpy.data.actions
        if words.lower() in action.name.lower()
        and any(curve.data_path.startswith("pose.") for curve in action.fcurves)
    ]
    if not clips:
        if words:
            raise ValueError(f"no clip is named like '{words}': {bpy.data.actions.keys()}")
        return 0.0
    clip = max(clips, key=lambda action: float(action.frame_range[1] - action.frame_range[0]))
    armature.animation_data_create().action = clip
    take = clip.name.partition("|")[2]
    for thing in bpy.data.objects:
        # An FBX take becomes an action for each object, named "object|take".
        if own := bpy.data.actions.get(f"{thing.name}|{take}"):
            thing.animation_data_create().action = own
        if thing.animation_data:
            thing.animation_data.use_nla = False
    return float(clip.frame_range[1]) / frames_per_second()


def go_to(seconds: float) -> None:
    frame, part = divmod(round(seconds * frames_per_second(), 4), 1)
    bpy.context.scene.frame_set(int(frame), subframe=part)
