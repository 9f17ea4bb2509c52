"""Runs inside Blender. Takes a JSON list of {file, times, render, out}, and saves
what each file shows."""

import json
import sys
from pathlib import Path

import bpy
import numpy as np

sys.path.append(str(Path(__file__).parents[2] / "scripts" / "in_blender"))
import importing  # noqa: E402


def y_up(points):
    return (np.asarray(points)[..., [0, 2, 1]] * [1, 1, -1]).tolist()


def vertices_of(thing):
    """Skinned, but without blend shapes."""
    thing.show_only_shape_key, thing.active_shape_key_index = True, 0
    posed = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = np.empty(3 * len(posed.data.vertices), np.float32)
    posed.data.vertices.foreach_get("co", points)
    matrix = np.array(posed.matrix_world)
    return y_up(points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3])


def frame_at(seconds):
    importing.go_to(seconds)
    joints = {thing.name: y_up(thing.matrix_world.translation) for thing in bpy.data.objects}
    for armature in importing.objects_of("ARMATURE"):
        for bone in armature.pose.bones:
            joints[bone.name] = y_up(armature.matrix_world @ bone.head)
    meshes = importing.objects_of("MESH")
    return {"joints": joints, "vertices": [p for mesh in meshes for p in vertices_of(mesh)]}


def show_base_colours():
    for material in bpy.data.materials:
        tree = material.node_tree
        nodes = {node.type: node for node in (tree.nodes if tree else [])}
        if "BSDF_PRINCIPLED" not in nodes:
            continue
        colour = nodes["BSDF_PRINCIPLED"].inputs["Base Color"]
        glow = tree.nodes.new("ShaderNodeEmission")
        glow.inputs[0].default_value = colour.default_value
        if colour.links:
            tree.links.new(colour.links[0].from_socket, glow.inputs[0])
        tree.links.new(glow.outputs[0], nodes["OUTPUT_MATERIAL"].inputs[0])


def render(frame, path):
    """The unlit colours from the front, as rows of RGBA."""
    points = np.array(frame["vertices"])
    x, y, _ = (points.min(0) + points.max(0)) / 2
    size = np.ptp(points, axis=0).max()
    scene = bpy.context.scene
    bpy.ops.object.camera_add(
        location=(x, -points[:, 2].max() - size, y), rotation=(np.pi / 2, 0, 0)
    )
    scene.camera = bpy.context.object
    lens = scene.camera.data
    lens.type, lens.ortho_scale, lens.clip_end = "ORTHO", size, 3 * size
    show_base_colours()
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 4, 0, False
    scene.view_settings.view_transform = "Standard"
    scene.render.film_transparent = True
    scene.render.resolution_x = scene.render.resolution_y = 192
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)
    return np.reshape(bpy.data.images.load(str(path)).pixels[:], (-1, 4)).tolist()


def read(file, times):
    armature = importing.open_file(Path(file))
    end = importing.play(armature)
    meshes = [thing.data for thing in importing.objects_of("MESH")]
    return {
        "frames": [frame_at(end if seconds == "end" else seconds) for seconds in times],
        "triangles": sum(len(mesh.loops) - 2 * len(mesh.polygons) for mesh in meshes),
        "parents": {bone.name: bone.parent and bone.parent.name for bone in armature.data.bones},
        "shapes": sorted({b.name for key in bpy.data.shape_keys for b in key.key_blocks[1:]}),
        "images": sorted(list(image.size) for image in bpy.data.images if image.size[0]),
    }


for job in json.loads(sys.argv[-1]):
    try:
        seen = read(job["file"], job["times"])
        if job["render"]:
            seen["pixels"] = render(seen["frames"][-1], Path(job["out"]).with_suffix(".png"))
    except Exception as error:  # One bad file fails its own test, and not the others.
        seen = {"error": repr(error)}
    Path(job["out"]).write_text(json.dumps(seen))
