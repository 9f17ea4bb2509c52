"""The part of render.py that runs inside Blender, where Z is up."""

import json
import math
import re
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler, Vector
from numpy.typing import NDArray

sys.path.insert(0, str(Path(__file__).parent))
from importing import go_to, objects_of, open_file, play

Pixels = NDArray[np.float32]
LEFT = re.compile(r"[Ll]eft|(^|[ _.:])[Ll]($|[ _.A-Z])")
RIGHT = re.compile(r"[Rr]ight|(^|[ _.:])[Rr]($|[ _.A-Z])")


def position(bone: bpy.types.PoseBone) -> Vector:
    return bone.id_data.matrix_world @ bone.head


def find_bone(armature: bpy.types.Object, names: str) -> bpy.types.PoseBone | None:
    """The bone with the shortest name that ends in one of `names`."""
    for name in names.lower().split(","):
        if found := [bone for bone in armature.pose.bones if bone.name.lower().endswith(name)]:
            return min(found, key=lambda bone: len(bone.name))
    return None


def find_hips(armature: bpy.types.Object) -> bpy.types.PoseBone:
    bones = armature.pose.bones
    fork = next((bone for bone in bones if len(bone.children) > 2), bones[0])
    return find_bone(armature, "hips,pelvis") or fork


def facing_degrees(armature: bpy.types.Object) -> float:
    """The figure's turn from facing -Y, to the nearest quarter, going by left and right names."""
    leftward = Vector()
    left, right = (
        [position(bone) for bone in armature.pose.bones if side.search(bone.name)]
        for side in (LEFT, RIGHT)
    )
    if left and right:
        leftward = sum(left, Vector()) / len(left) - sum(right, Vector()) / len(right)
    return 90.0 * round(math.atan2(leftward.y, leftward.x) / (math.pi / 2))


def standing_height(armature: bpy.types.Object) -> float:
    """In the present pose, over the joints and whatever meshes there are."""
    heights = [position(bone).z for bone in armature.pose.bones]
    graph = bpy.context.evaluated_depsgraph_get()
    for mesh in objects_of("MESH"):
        corners = mesh.evaluated_get(graph).bound_box
        heights += [(mesh.matrix_world @ Vector(corner)).z for corner in corners]
    return float(max(heights) - min(heights)) or 1.0


def add_object(name: str, data: bpy.types.ID) -> bpy.types.Object:
    thing = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def paint(data: bpy.types.ID, *colours: tuple[float, float, float]) -> None:
    for colour in colours:
        material = bpy.data.materials.new("paint")
        material.diffuse_color = (*colour, 1.0)
        data.materials.append(material)


def add_floor(square: float) -> None:
    """A chequerboard at height 0, against which a sliding foot shows."""
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=121, y_subdivisions=121, size=121 * square)
    floor = bpy.context.object
    floor.display.show_shadows = False  # It would speckle itself.
    paint(floor.data, (2.0, 2.0, 1.9), (1.7, 1.7, 1.62))
    for face in floor.data.polygons:
        face.material_index = face.index % 2


def add_sticks(thickness: float) -> bpy.types.Curve:
    sticks = bpy.data.curves.new("sticks", "CURVE")
    sticks.dimensions = "3D"
    sticks.bevel_depth = thickness
    sticks.use_fill_caps = True
    paint(sticks, (0.9, 0.65, 0.15), (0.85, 0.15, 0.1), (0.1, 0.3, 0.85))
    add_object("sticks", sticks)
    return sticks


def pose_sticks(sticks: bpy.types.Curve, armature: bpy.types.Object, height: float) -> None:
    sticks.splines.clear()
    above_hips = find_hips(armature).parent_recursive
    for bone in armature.pose.bones:
        if not bone.parent or bone.parent in above_hips or bone.name.startswith("ik_"):
            continue
        ends = [position(bone.parent), position(bone)]
        line = sticks.splines.new("POLY")
        line.points.add(1)
        line.material_index = 1 if LEFT.search(bone.name) else 2 if RIGHT.search(bone.name) else 0
        for point, end in zip(line.points, ends, strict=True):
            point.co = (*end, 1.0)
            point.radius = min(1.0, 0.25 + 8.0 * (ends[1] - ends[0]).length / height)


def clarify_materials() -> None:
    """Gives each material its base colour, opaque; textures are not drawn."""
    for material in bpy.data.materials:
        nodes = material.node_tree.nodes if material.node_tree else []
        colour = material.diffuse_color
        for node in nodes:
            if node.type == "BSDF_PRINCIPLED":
                colour = node.inputs["Base Color"].default_value
        material.diffuse_color = (*colour[:3], 1.0)
        material.metallic = 0.0
        material.roughness = 0.6


def set_up_picture(options: Namespace) -> None:
    scene = bpy.context.scene
    scene.camera = add_object("camera", bpy.data.cameras.new("camera"))
    scene.camera.data.sensor_fit = "VERTICAL"
    scene.camera.data.angle_y = math.radians(20)
    scene.world = bpy.data.worlds.new("sky")
    scene.world.color = (0.42, 0.5, 0.58)
    scene.view_settings.view_transform = "Standard"
    scene.view_settings.exposure = 0.5
    scene.display.render_aa = "FXAA"
    scene.display.light_direction = (0.3, 0.9, 0.35)
    scene.display.shading.show_shadows = not options.joint
    scene.display.shading.shadow_intensity = 0.25
    render = scene.render
    render.engine = "BLENDER_WORKBENCH"
    render.resolution_y = options.size
    render.resolution_x = options.size if options.joint else options.size * 3 // 4
    render.image_settings.compression = 0
    render.stamp_foreground = (0, 0, 0, 1)
    render.stamp_background = (0, 0, 0, 0)
    for flag in dir(render):
        if flag.startswith("use_stamp"):
            setattr(render, flag, flag in ("use_stamp", "use_stamp_note"))


def aim_camera(target: Vector, span: float, azimuth: float, elevation: float) -> None:
    camera = bpy.context.scene.camera
    distance = 0.5 * span / math.tan(0.5 * camera.data.angle_y)
    turn = Euler((math.radians(90 - elevation), 0, math.radians(azimuth)))
    camera.rotation_euler = turn
    camera.location = target + turn.to_matrix() @ Vector((0, 0, distance))
    camera.data.clip_start = 0.1 * distance
    camera.data.clip_end = 50 * distance


def take_picture(caption: str) -> Pixels:
    render = bpy.context.scene.render
    render.stamp_note_text = caption
    with tempfile.TemporaryDirectory() as folder:
        render.filepath = str(Path(folder) / "tile.png")
        bpy.ops.render.render(write_still=True)
        image = bpy.data.images.load(render.filepath)
        pixels = np.empty(len(image.pixels), np.float32)
        image.pixels.foreach_get(pixels)
    return pixels.reshape(render.resolution_y, render.resolution_x, 4)


def draw_file(spec: str, options: Namespace) -> list[Pixels]:
    """A row for each view. The first file to be drawn settles the times."""
    file, _, clip = spec.partition("#")
    armature = open_file(Path(file))
    if clip == "rest":
        armature.data.pose_position = "REST"
    seconds = play(armature, "" if clip == "rest" else clip)
    options.times = options.times or [seconds * i / options.count for i in range(options.count)]
    followed = find_bone(armature, options.joint) if options.joint else find_hips(armature)
    if not followed:
        raise ValueError(f"{file} has no joint '{options.joint}': {armature.pose.bones.keys()}")
    if options.bones:
        for mesh in objects_of("MESH"):
            bpy.data.objects.remove(mesh)

    height = 0.0
    for time in (0.5 * seconds, seconds, *reversed(options.times)):
        go_to(time)
        height = max(height, standing_height(armature))
    facing = facing_degrees(armature)
    span = height * (options.span or (0.25 if options.joint else 1.2))
    clarify_materials()
    sticks = None if objects_of("MESH") else add_sticks(0.011 * height)
    add_floor(0.25 * height)
    set_up_picture(options)

    def tile(time: float, view: float) -> Pixels:
        go_to(time)
        if sticks:
            pose_sticks(sticks, armature, height)
        target = position(followed)
        if not options.joint:
            target.z = max(0.5 * height, target.z - 0.15 * height)
        aim_camera(target, span, facing + view, options.elevation)
        return take_picture(f"{Path(spec).name}  {time:.2f} s")

    return [np.hstack([tile(time, view) for time in options.times]) for view in options.views]


def main() -> None:
    options = Namespace(**json.loads(sys.argv[-1]))
    by_file = [draw_file(spec, options) for spec in options.files]
    rows = [row for view in zip(*by_file, strict=True) for row in view]
    pixels = np.vstack(rows[::-1])  # Blender's images start at the bottom.
    sheet = bpy.data.images.new("sheet", pixels.shape[1], pixels.shape[0])
    sheet.pixels.foreach_set(pixels.ravel())
    sheet.filepath_raw = str(Path(options.output).resolve())
    sheet.file_format = "PNG"
    sheet.save()


main()
