"""Run by Blender: writes what each shape key of some files is at some times."""

import json
import sys

import bpy

jobs, output = json.loads(sys.argv[-2]), sys.argv[-1]
answers = []
for file, times in jobs:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = 30
    if file.endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=file, anim_offset=0)
    else:
        bpy.ops.import_scene.gltf(filepath=file)
    frames = []
    for seconds in times:
        scene.frame_set(round(seconds * scene.render.fps))
        weights = {}
        for keys in bpy.data.shape_keys:
            for key in keys.key_blocks[1:]:
                weights.setdefault(key.name, []).append(key.value)
        frames.append({"weights": weights})
    answers.append(frames)
with open(output, "w", encoding="utf-8") as stream:
    json.dump(answers, stream)
