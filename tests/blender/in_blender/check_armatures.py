"""Results on a plain armature, against the command line's."""

import itertools
import json
import math
import shutil
from functools import partial

import bmesh
import bpy
import numpy as np
import pytest
from mathutils import Matrix, Quaternion
from readers import TOLERANCE, ours
from scenes import (
    WALK,
    command_line,
    curves_of,
    editing,
    keys_of,
    miss,
    new_scene,
    played,
    retarget,
    turn_between,
    use_files,
)


@pytest.fixture(scope="session")
def result_with(samples, saved_scene):
    """Blender's importer drops a few triangles, so the command line gets the scene's character."""
    bpy.ops.wm.open_mainfile(filepath=str(saved_scene))
    character = samples / "exported.glb"
    bpy.ops.export_scene.gltf(filepath=str(character), use_selection=True, export_animations=False)
    return partial(command_line, samples / "runner.glb", character, samples / "result.glb")


@pytest.fixture(scope="session")
def expected(result_with):
    new_scene()
    return result_with()


def test_an_action_gives_the_command_lines_joints(expected, settings):
    assert retarget() == []
    seen = played(settings.target)
    assert miss(seen, expected) < TOLERANCE
    assert max(turn_between(seen[name], expected[name]) for name in expected) < 0.5
    action = settings.target.animation_data.action
    assert (action.name, tuple(action.frame_range)) == ("walk (Gardener)", (0, 66))


def test_the_result_keeps_the_actions_name_and_frames(expected, settings):
    action = bpy.data.actions["walk"]
    action.name = "Armature|mixamo.com"
    for curve in curves_of(action):
        for point in curve.keyframe_points:
            point.co_ui.x += 100
    retarget()
    assert settings.target.animation_data.action.name == "Armature|mixamo.com (Gardener)"
    assert miss(played(settings.target, [100 + frame for frame in WALK]), expected) < TOLERANCE


def test_clip_files_need_no_import(expected, settings, samples, tmp_path):
    odd = shutil.copy(samples / "runner.fbx", tmp_path / "-läuft; $HOME.fbx")
    use_files(settings, odd, samples / "runner.glb")
    bpy.context.scene.frame_start = 10
    objects, actions = len(bpy.data.objects), set(bpy.data.actions)
    retarget()
    made = set(bpy.data.actions) - actions
    assert (len(bpy.data.objects), len(made)) == (objects, 2)
    for action in made:
        settings.target.animation_data.action = action
        assert miss(played(settings.target, [10 + frame for frame in WALK]), expected) < TOLERANCE


def test_a_vmd_file(result_with, settings, samples, tmp_path):
    ours("understudy", "convert", samples / "runner.glb", "-o", tmp_path / "walk.vmd")
    use_files(settings, tmp_path / "walk.vmd")
    retarget()
    wanted = command_line(tmp_path / "walk.vmd", *result_with.args[1:])
    assert miss(played(settings.target), wanted) < TOLERANCE


def test_the_settings_reach_the_solver(result_with, settings):
    settings.foot_ik, settings.hand_ik = (0.5, 0), (0, 1)
    settings.root_motion, settings.loop = "IN_PLACE", "FIND"
    retarget()
    frames = range(0, int(settings.target.animation_data.action.frame_range[1]) + 1, 3)
    options = "--foot-ik 0.5,0 --hand-ik 0,1 --root-motion in-place --find-loop".split()
    wanted = result_with(*options, frames=frames)
    assert miss(played(settings.target, frames), wanted) < TOLERANCE


def test_a_file_is_keyed_at_the_scenes_rate(settings, samples):
    use_files(settings, samples / "runner.glb")
    bpy.context.scene.render.fps = 60
    retarget()
    assert tuple(settings.target.animation_data.action.frame_range) == (0, 132)


def state():
    return {
        "objects": {
            thing.name: (thing.matrix_basis.copy(), thing.parent, thing.select_get())
            for thing in bpy.data.objects
        },
        "bones": [
            (bone.bone.matrix_local.copy(), bone.rotation_mode, bone.constraints.items())
            for thing in bpy.data.objects
            for bone in (thing.pose.bones if thing.pose else [])
        ],
        "actions": {name: keys_of(bpy.data.actions[name]) for name in ("walk", "wave")},
        "source": [bone.matrix.copy() for bone in bpy.data.objects["Runner"].pose.bones],
        "blocks": [len(blocks) for blocks in (bpy.data.scenes, bpy.data.armatures)],
        "frame": bpy.context.scene.frame_current,
    }


def give_own_action(target):
    target.pose.bones["hand_l"].keyframe_insert("rotation_quaternion")
    target.animation_data.action.name = "wave"


def test_all_else_stays_as_it_was(settings):
    give_own_action(settings.target)
    settings.target.location = (1, 2, 0)
    settings.target.pose.bones["head"].constraints.new("LIMIT_SCALE")
    bpy.context.scene.frame_set(20)
    before = state()
    assert retarget() == []
    bpy.context.view_layer.update()
    assert state() == before
    assert bpy.data.actions["wave"].users > 0


def test_it_is_one_undo_step(settings):
    give_own_action(settings.target)
    bpy.ops.ed.undo_push(message="Earlier")
    settings.target.location.x = 3
    bpy.ops.ed.undo_push(message="Move")
    bpy.ops.understudy.retarget("EXEC_DEFAULT", True)
    bpy.ops.ed.undo()
    target = bpy.data.objects["Gardener"]
    assert sorted(bpy.data.actions.keys()) == ["walk", "wave"]
    assert (target.animation_data.action.name, target.location.x) == ("wave", 3)
    bpy.ops.ed.redo()
    assert bpy.data.objects["Gardener"].animation_data.action.name == "walk (Gardener)"


def unapply(armature, matrix):
    """Moves `matrix` from the data to the object, which looks as before."""
    for thing in (armature, *armature.children):
        thing.data.transform(matrix.inverted())
    armature.matrix_world = matrix


def test_unapplied_scale_and_rotation_change_nothing(expected, settings):
    unapply(settings.target, Matrix.Rotation(math.pi / 2, 4, "X") @ Matrix.Scale(0.01, 4))
    bpy.context.view_layer.update()
    retarget()
    assert miss(played(settings.target), expected) < TOLERANCE


@pytest.mark.parametrize("scale", [(1, 1, 1), (1.25, 0.8, 1), (-1, 1, 1)])
def test_each_walks_from_where_it_stands(expected, settings, scale):
    settings.source.matrix_world = Matrix.Translation((-4, 1, 0)) @ Matrix.Rotation(-1, 4, "Z")
    place = Matrix.LocRotScale((3, 5, 2), Quaternion((0, 0, 1), 0.7), scale)
    settings.target.matrix_world = place
    bpy.context.view_layer.update()
    retarget()
    seen = {name: np.array(place.inverted()) @ m for name, m in played(settings.target).items()}
    assert miss(seen, expected) < TOLERANCE


def test_travel_on_the_source_object_counts(expected, settings):
    for frame in (0, 66):
        settings.source.location.y = frame / 66
        settings.source.keyframe_insert("location", frame=frame)
    retarget()
    travel, plain = (
        np.ptp(poses["pelvis"][:, 1, 3]) for poses in (played(settings.target), expected)
    )
    own = np.ptp(played(settings.source)["Hips"][:, 1, 3])
    assert travel / plain == pytest.approx(own / (own + 1), abs=0.03)


@pytest.mark.parametrize("lean", [0.5, 1.2])
def test_a_source_object_that_starts_leaning(expected, settings, lean):
    """The object tips over and the hips make up for it, so the walk looks as before."""
    source, frames = settings.source, range(67)
    hips = played(source, frames)["Hips"]
    source.rotation_mode = "XYZ"
    bone = source.pose.bones["Hips"]
    for frame in frames:
        source.rotation_euler.x = lean * (1 - frame / 100)
        source.keyframe_insert("rotation_euler", frame=frame)
        bone.matrix = source.matrix_basis.inverted() @ Matrix(hips[frame])
        for path in ("location", "rotation_quaternion"):
            bone.keyframe_insert(path, frame=frame)
    retarget()
    assert miss(played(settings.target), expected) < TOLERANCE


def test_every_rotation_mode_plays_alike_and_without_jumps(settings):
    # Two whole turns on the spot take every angle past its wrap.
    settings.source.rotation_mode = "XYZ"
    for frame in (0, 66):
        settings.source.rotation_euler.z = 4 * math.pi * frame / 66
        settings.source.keyframe_insert("rotation_euler", frame=frame)
    settings.foot_ik = (0, 0)
    retarget()
    wanted = played(settings.target)
    modes = ["AXIS_ANGLE", *map("".join, itertools.permutations("XYZ"))]
    for offset in (0, 3):
        for bone, mode in zip(settings.target.pose.bones, itertools.cycle(modes[offset:] + modes)):
            bone.rotation_mode = mode
        retarget()
        assert miss(played(settings.target), wanted) < 1e-4
        keys = keys_of(settings.target.animation_data.action)
        assert not any("quaternion" in path for path, _ in keys)
        angles = [
            v for (path, i), v in keys.items() if "euler" in path or ("axis" in path and not i)
        ]
        assert max(map(np.ptp, angles)) > 3 * math.pi
        assert max(np.abs(np.diff(values)).max(initial=0) for values in angles) < 2


def test_bones_that_inherit_oddly(expected, settings):
    bones = settings.target.data.bones
    bones["pelvis"].use_local_location = bones["ik_foot_l"].use_local_location = False
    bones["neck_01"].use_inherit_rotation = bones["thigh_l"].use_inherit_rotation = False
    retarget()
    assert miss(played(settings.target), expected) < TOLERANCE


def test_a_pose_left_on_the_target_does_not_show(expected, settings):
    for name in ("root", "spine_02", "lowerarm_l"):
        bone = settings.target.pose.bones[name]
        bone.matrix_basis = Matrix.LocRotScale((0.1, 0, 0), Quaternion((1, 0, 0), 1), (2, 2, 2))
    retarget()
    assert miss(played(settings.target), expected) < TOLERANCE


def test_a_mirror_modifier_gives_the_other_half(settings):
    (body,) = settings.target.children
    half = bmesh.new()
    half.from_mesh(body.data)
    bmesh.ops.delete(half, geom=[vertex for vertex in half.verts if vertex.co.x < -1e-4])
    half.to_mesh(body.data)
    body.modifiers.new("Mirror", "MIRROR")
    retarget()
    mirrored = played(settings.target)
    body.hide_viewport = False
    body.modifiers["Armature"].show_viewport = False
    whole = body.evaluated_get(bpy.context.evaluated_depsgraph_get())
    body.data = bpy.data.meshes.new_from_object(whole)
    body.modifiers.remove(body.modifiers["Mirror"])
    retarget()
    assert miss(mirrored, played(settings.target)) < 1e-5


def test_a_shoe_that_hangs_from_a_bone_counts_as_a_skinned_one(settings):
    target = settings.target
    bpy.data.objects.remove(*target.children)
    retarget()
    barefoot = played(target)

    foot = target.data.bones["foot_l"]
    bpy.ops.mesh.primitive_cube_add(location=(*foot.head_local.xy, 0), scale=(0.04, 0.2, 0.05))
    shoe = bpy.context.object
    shoe.vertex_groups.new(name="foot_l").add(range(8), 1, "REPLACE")
    shoe.modifiers.new("Skin", "ARMATURE").object = target
    retarget()
    skinned = played(target)

    shoe.modifiers.clear()
    shoe.parent, shoe.parent_type, shoe.parent_bone = target, "BONE", "foot_l"
    tail = foot.matrix_local @ Matrix.Translation((0, foot.length, 0))
    shoe.matrix_parent_inverse = tail.inverted()
    retarget()
    assert miss(played(target), skinned) < TOLERANCE < miss(barefoot, skinned)


def test_a_library_override_keeps_its_bones_and_pose_in_the_scene(expected, saved_scene, tmp_path):
    new_scene()
    with bpy.data.libraries.load(str(saved_scene), link=True) as (offered, taken):
        taken.objects = offered.objects
    for thing in taken.objects:
        bpy.context.scene.collection.objects.link(thing)
    settings = bpy.context.scene.understudy
    settings.source = bpy.data.objects["Runner"]
    linked = bpy.data.objects["Gardener"]
    (body,) = linked.children
    settings.target = linked.override_create(remap_local_usages=True)
    body.override_create(remap_local_usages=True).modifiers[0].object = settings.target
    assert bpy.ops.understudy.find_bones() == {"FINISHED"}
    assert bpy.ops.understudy.take_reference(side="TARGET") == {"FINISHED"}
    settings.rig("TARGET").rows["leftToes"].bone = ""
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))

    settings = bpy.context.scene.understudy
    rig = settings.rig("TARGET")
    assert (rig.rows["leftFoot"].bone, rig.rows["leftToes"].bone) == ("foot_l", "")
    assert rig.reference and settings.rig("SOURCE").rows["hips"].bone == "Hips"
    bpy.ops.understudy.forget_bones(side="TARGET")
    bpy.ops.understudy.forget_reference(side="TARGET")
    retarget()
    assert miss(played(settings.target), expected) < TOLERANCE


def test_one_action_or_all(expected, settings):
    walk = bpy.data.actions["walk"]
    stiff = walk.copy()
    stiff.name = "stiff"
    for curve in [curve for curve in curves_of(stiff) if "Forearm" in curve.data_path]:
        curves_of(stiff).remove(curve)
    door = bpy.data.objects.new("door", None)
    door.keyframe_insert("location", frame=1)
    door.animation_data.action.name = "door"
    bpy.data.objects.remove(door)
    bpy.context.scene.frame_set(20)

    settings.action = stiff
    retarget()
    assert sorted(bpy.data.actions.keys()) == ["door", "stiff", "stiff (Gardener)", "walk"]
    alone = played(settings.target)
    assert miss(alone, expected) > 0.01
    assert settings.source.animation_data.action == walk

    bpy.context.scene.frame_set(40)
    settings.all_actions = True
    retarget()
    assert len(bpy.data.actions) == 6
    for name, wanted in (("stiff (Gardener).001", alone), ("walk (Gardener)", expected)):
        assert bpy.data.actions[name].use_fake_user
        settings.target.animation_data.action = bpy.data.actions[name]
        assert miss(played(settings.target), wanted) < TOLERANCE


@pytest.mark.parametrize(("side", "bone"), [("TARGET", "head"), ("SOURCE", "Head")])
def test_the_current_pose_as_reference(expected, settings, side, bone):
    armature = settings.armature(side)
    action, armature.animation_data_create().action = bpy.data.actions["walk"], None
    for other in armature.pose.bones:
        other.matrix_basis = Matrix()
    for track in armature.animation_data.nla_tracks:
        track.mute = True
    armature.pose.bones[bone].rotation_quaternion = Quaternion((1, 0, 0), math.radians(20))
    bpy.ops.understudy.take_reference(side=side)
    settings.source.animation_data.action = action
    for _ in range(2):  # The pose is kept, though an action now covers it.
        retarget()
        seen = played(settings.target)
        assert turn_between(seen["head"], expected["head"]) == pytest.approx(20, abs=0.5)
        assert turn_between(seen["spine_05"], expected["spine_05"]) < 0.5
    bpy.ops.understudy.forget_reference(side=side)
    retarget()
    assert turn_between(played(settings.target)["head"], expected["head"]) < 0.5


def test_corrections_to_the_bone_list(expected, result_with, settings, tmp_path):
    bpy.ops.understudy.find_bones()
    source, target = settings.source.understudy.rows, settings.target.understudy.rows
    assert (source["leftLowerLeg"].bone, target["leftLowerLeg"].bone) == ("LeftShin", "calf_l")
    source["leftHand"].bone = target["rightToes"].bone = ""
    retarget()
    options = []
    for side, slot in (("source", "leftHand"), ("target", "rightToes")):
        (tmp_path / f"{side}.json").write_text(json.dumps({"slots": {slot: None}}))
        options += [f"--{side}-rig", tmp_path / f"{side}.json"]
    seen = played(settings.target)
    assert miss(seen, result_with(*options)) < TOLERANCE < miss(seen, expected)

    bpy.ops.understudy.forget_bones(side="TARGET")
    bpy.ops.understudy.find_bones()
    assert (source["leftHand"].bone, target["rightToes"].bone) == ("", "ball_r")


def test_names_stay_text(expected, settings):
    odd = 'head"]; \\ 頭'
    with editing(settings.target) as bones:
        bones["head"].name = odd
    retarget()
    seen = played(settings.target)
    assert turn_between(seen[odd], expected["head"]) < 0.5
