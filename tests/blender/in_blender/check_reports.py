"""Errors and warnings. A script sees an operator's error report as a RuntimeError."""

import os
import sys

import bpy
import numpy as np
import pytest
from readers import ROOT
from scenes import MODULE, editing, played, retarget, use_files


def refused(words):
    before = bpy.data.actions.keys(), bpy.data.objects.keys()
    with pytest.raises(RuntimeError, match=words) as error:
        bpy.ops.understudy.retarget()
    assert "Traceback" not in str(error.value) and "target.glb" not in str(error.value)
    assert (bpy.data.actions.keys(), bpy.data.objects.keys()) == before


def test_choices_that_are_missing(settings):
    settings.source.animation_data.action = None
    refused("Runner has no action")
    settings.source = settings.target
    refused("the same armature")
    settings.source = None
    refused("Choose the source")
    settings.source_kind = "FILES"
    refused("Add a clip file")
    settings.target = None
    refused("Choose the target")


def test_the_executables_errors(settings, samples, tmp_path):
    (tmp_path / "cut.fbx").write_bytes((samples / "runner.fbx").read_bytes()[:5000])
    for name in ("cut.fbx", "gone.bvh"):
        use_files(settings, tmp_path / name)
        refused(name)
        bpy.ops.understudy.remove_file()
    settings.source_kind = "ARMATURE"
    with editing(settings.target) as bones:
        for bone in bones[1:]:
            bones.remove(bone)
    refused("Gardener: no hips were found.* the bone list")


def test_bones_are_found_in_a_folder_of_clips(settings, samples, tmp_path):
    (tmp_path / "clips/more").mkdir(parents=True)
    (tmp_path / "clips/a note.txt").write_text("no motion")
    use_files(settings, tmp_path / "clips")
    with pytest.raises(RuntimeError, match="holds no clip files"):
        bpy.ops.understudy.find_bones()
    (tmp_path / "clips/more/walk.GLB").write_bytes((samples / "runner.glb").read_bytes())
    bpy.ops.understudy.find_bones()
    assert settings.files_rig.rows["leftLowerLeg"].bone == "LeftShin"


def test_a_bad_file_among_good_ones_is_a_warning(settings, samples, tmp_path):
    (tmp_path / "bad.bvh").write_text("HIERARCHY")
    use_files(settings, samples / "runner.glb", tmp_path / "bad.bvh")
    (warning,) = retarget()
    assert "bad.bvh" in warning


def test_mistakes_in_the_bone_list(settings):
    bpy.ops.understudy.find_bones()
    rows = settings.target.understudy.rows
    rows["leftHand"].bone = "paw"
    refused("Gardener has no bone 'paw'; correct leftHand")
    rows["leftHand"].bone = "hand_r"
    refused("'hand_r' is listed for leftHand and rightHand")
    rows["leftHand"].bone, rows["leftLowerArm"].bone = "lowerarm_l", "hand_l"
    refused(r"Gardener: .* wrong order.*\(with the bone list\)")


def test_the_bundled_executable_and_the_preference(settings, addon, tmp_path):
    bundled = sys.modules[MODULE].program.BUNDLED
    assert bundled.is_relative_to(os.environ["BLENDER_USER_SCRIPTS"])
    bundled.chmod(0o644)
    try:
        addon.preferences.executable = str(tmp_path / "nothing")
        refused("Cannot run .*nothing.* preferences")
        addon.preferences.executable = str(ROOT / "build" / "bin" / "understudy")
        retarget()
        assert not os.access(bundled, os.X_OK)
    finally:
        addon.preferences.executable = ""
    retarget()


def test_a_constraint_that_overrides_a_keyed_bone(settings):
    bones = settings.target.pose.bones
    track = bones["head"].constraints.new("DAMPED_TRACK")
    track.target = settings.source
    bones["calf_l"].constraints.new("LIMIT_SCALE")
    (warning,) = retarget()
    assert "'Damped Track' of 'head' overrides the keys of 'head'" in warning
    track.influence = 0
    assert retarget() == []
    ik = bones["lowerarm_r"].constraints.new("IK")
    ik.target, ik.subtarget, ik.chain_count = settings.source, "Head", 2
    assert any("'IK' of 'lowerarm_r' overrides the keys of 'upperarm_r'" in w for w in retarget())


def test_hips_that_cannot_move(settings):
    with editing(settings.target) as bones:
        bones["root"].tail = bones["pelvis"].head
        bones["pelvis"].use_connect = True
    (warning,) = retarget()
    assert "'pelvis' must move, but is connected" in warning


def test_root_motion_needs_a_root(settings):
    settings.root_motion = "EXTRACT"
    assert retarget() == []
    assert np.ptp(played(settings.target)["root"][:, 1, 3]) > 1
    with editing(settings.target) as bones:
        bones.remove(bones["root"])
    (warning,) = retarget()
    assert "add a bone on the floor" in warning
