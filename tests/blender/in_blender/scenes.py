"""Fixtures and measures for the checks that run inside Blender, on the add-on from its zip."""

import contextlib
import io
import os

import bpy
import numpy as np
import pytest
from importing import curve_lists
from readers import ours

MODULE = "understudy_blender"
WALK = range(0, 67, 3)


@pytest.fixture(scope="session", autouse=True)
def addon():
    bpy.ops.preferences.addon_install(filepath=os.environ["UNDERSTUDY_ZIP"])
    bpy.ops.preferences.addon_enable(module=MODULE)
    yield bpy.context.preferences.addons[MODULE]
    bpy.ops.preferences.addon_disable(module=MODULE)
    assert not hasattr(bpy.types.Scene, "understudy")


def new_scene():
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = 30
    bpy.context.scene.frame_start = 0


def imported(path, name):
    """The armature that Blender's own importer makes of a file."""
    if path.suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0, use_image_search=False)
    else:
        bpy.ops.import_scene.gltf(filepath=str(path))
    (armature,) = (thing for thing in bpy.context.selected_objects if thing.type == "ARMATURE")
    armature.name = name
    return armature


@pytest.fixture(scope="session")
def saved_scene(samples):
    new_scene()
    settings = bpy.context.scene.understudy
    settings.source = imported(samples / "runner.glb", "Runner")
    settings.source.animation_data.action.name = "walk"
    settings.target = imported(samples / "gardener.glb", "Gardener")
    bpy.ops.wm.save_as_mainfile(filepath=str(samples / "scene.blend"))
    return samples / "scene.blend"


@pytest.fixture
def settings(saved_scene):
    """Of a fresh scene, set to take the action 'walk' from Runner to Gardener."""
    bpy.ops.wm.open_mainfile(filepath=str(saved_scene))
    return bpy.context.scene.understudy


def use_files(settings, *paths):
    settings.source_kind = "FILES"
    for path in paths:
        bpy.ops.understudy.add_files(directory=str(path.parent), files=[{"name": path.name}])


def retarget():
    """The warnings that it reports."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert bpy.ops.understudy.retarget() == {"FINISHED"}
    assert "Info: Made" in output.getvalue()
    return [line for line in output.getvalue().splitlines() if line.startswith("Warning")]


def played(armature, frames=WALK):
    """Each bone's matrices in the world, as the scene plays."""
    for thing in bpy.data.objects:
        thing.hide_viewport = thing.type == "MESH"  # For speed.
    rows = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        rows.append([armature.matrix_world @ bone.matrix for bone in armature.pose.bones])
    return dict(zip(armature.pose.bones.keys(), np.array(rows).swapaxes(0, 1), strict=True))


def command_line(clip, character, output, *options, frames=WALK):
    """The command line's result, as Blender's importer plays it."""
    ours("understudy", "retarget", clip, "--to", character, "-o", output, *options)
    return played(imported(output, "Expected"), frames)


def miss(seen, expected):
    """The worst distance between joints, as a share of the skeleton's height."""
    places = np.array([matrices[:, :3, 3] for matrices in expected.values()])
    found = np.array([seen[name][:, :3, 3] for name in expected])
    return np.linalg.norm(found - places, axis=-1).max() / np.ptp(places[..., 2], axis=0).max()


def turn_between(first, second):
    """The largest angle between two bones' matrices, in degrees."""
    a, b = (m[:, :3, :3] / np.linalg.norm(m[:, :3, :3], axis=1)[:, None] for m in (first, second))
    return np.degrees(np.arccos(np.clip(((a * b).sum((1, 2)) - 1) / 2, -1, 1))).max()


def curves_of(action):
    (curves,) = curve_lists(action)
    return curves


def keys_of(action):
    return {
        (curve.data_path, curve.array_index): [point.co[1] for point in curve.keyframe_points]
        for curve in curves_of(action)
    }


@contextlib.contextmanager
def editing(armature):
    bpy.ops.object.select_all(action="DESELECT")
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    yield armature.data.edit_bones
    bpy.ops.object.mode_set(mode="OBJECT")
