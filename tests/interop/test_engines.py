"""What `--engine` writes, as the independent readers see it."""

import json

import numpy as np
import pytest
import readers
from glb import Glb
from readers import CORPUS, TOLERANCE, joint_error, needs_corpus

LIBRARY = CORPUS / "clips/quaternius-ual/library.gltf"


def retarget(clip, character, engine, output, *flags):
    words = ["retarget", clip, "--to", character, "--engine", engine, "-o", output, *flags]
    return json.loads(readers.ours("understudy", *words, "--json").stdout)


def names_in(folder):
    return sorted(file.name for file in folder.glob("[!.]*"))


def way_of(seen, joint):
    first, last = (frame["joints"][joint] for frame in seen["frames"])
    return np.subtract(last, first)


def test_unreal_gets_the_character_once_and_travel_on_an_added_root(samples, tmp_path):
    clip = tmp_path / "my walk.glb"
    flags = ["--fps", 24, "--rename", "mixamo.com", "--no-keep-clips"]
    retarget(samples / "runner.glb", samples / "runner.glb", "none", clip, *flags)
    report = retarget(clip, samples / "runner.fbx", "unreal", tmp_path / "out", "--add-root")
    assert names_in(tmp_path / "out") == ["SK_runner.fbx", "my_walk.fbx"]
    (made,) = report["clips"]
    assert made["fps"] == 30

    times = [0, made["seconds"]]
    motion = readers.in_autodesk_sdk(tmp_path / "out/my_walk.fbx", times)
    assert motion["clips"] == ["my_walk"] and not motion["frames"][0]["vertices"]
    assert way_of(motion, "root")[2] > 2
    assert way_of(motion, "root") == pytest.approx(way_of(motion, "Hips"), abs=0.03)
    character = readers.in_autodesk_sdk(tmp_path / "out/SK_runner.fbx", ["rest"])
    assert character["clips"] == ["walk"] and character["frames"][0]["vertices"]
    assert "root" in character["frames"][0]["joints"]


def test_unreal_gets_one_top_joint_unasked(samples, tmp_path):
    character = Glb(samples / "gardener.glb")
    loose = character.node("ik_foot_root")
    character.json["nodes"][character.node("root")]["children"].remove(loose)
    character.json["scenes"][0]["nodes"].append(loose)
    file = character.save(tmp_path / "two.glb")
    retarget(samples / "runner.glb", file, "unreal", tmp_path / "out")
    parents = readers.in_autodesk_sdk(tmp_path / "out/SK_two.fbx", ["rest"])["parents"]
    assert parents["ik_foot_root"] == parents["root"] == "root_2"


def test_unreal_without_a_root_names_the_flag_only_for_travel(samples, tmp_path):
    def notes(*flags):
        runner = samples / "runner.glb"
        return " ".join(retarget(runner, runner, "unreal", tmp_path, *flags)["notes"])

    assert "--add-root" in notes()
    assert "--add-root" not in notes("--trim", "0:3")


@needs_corpus
@pytest.mark.parametrize("flags", [[], ["--add-root"]])
@pytest.mark.parametrize(
    "name", ["mixamo-xbot.glb", "rigify-def-mannequin.glb", "kenney-character.fbx"]
)
def test_unreals_first_bone_carries_the_travel(samples, tmp_path, name, flags):
    report = retarget(
        samples / "runner.glb", CORPUS / "characters" / name, "unreal", tmp_path, *flags
    )
    seen = readers.in_autodesk_sdk(tmp_path / "walk.fbx", [0, report["clips"][0]["seconds"]])
    mapped = readers.ours("understudy", "map", tmp_path / "walk.fbx", "--json").stdout
    hips = bone = json.loads(mapped)["slots"]["hips"]
    while seen["parents"][bone] != "RootNode":
        bone = seen["parents"][bone]
    assert bone != hips and way_of(seen, bone)[2] > 0.9 * way_of(seen, hips)[2] > 0.5


def test_a_stated_setting_overrules_the_engine(samples, tmp_path):
    flags = ["--fps", 24, "--root-motion", "in-place", "--trim", "0:20"]
    report = retarget(samples / "runner.glb", samples / "gardener.glb", "unreal", tmp_path, *flags)
    assert report["clips"][0]["fps"] == 24
    seen = readers.in_autodesk_sdk(tmp_path / "walk.fbx", [0, 0.6])
    assert np.linalg.norm(way_of(seen, "pelvis")) < 0.1


def test_unity_gets_its_pattern_of_names(samples, tmp_path):
    retarget(samples / "runner.glb", samples / "gardener.glb", "unity", tmp_path)
    assert names_in(tmp_path) == ["gardener.fbx", "gardener@walk.fbx"]


@pytest.mark.parametrize(
    "flags, name, warned",
    [
        ([], "walk", False),
        (["--loop"], "walk-loop", False),
        (["--loop", "--rename", "Walk_Loop"], "Walk_Loop", False),
        (["--loop", "--rename", "Walk_Loop_01"], "Walk_Loop_01", False),
        (["--trim", "0:10", "--rename", "Death_Loop_01"], "Death_Loop_01", True),
        (["--trim", "0:10", "--rename", "bicycle"], "bicycle", True),
    ],
)
def test_godot_gets_a_hint_on_loops_alone(samples, tmp_path, flags, name, warned):
    file = tmp_path / "out.glb"
    report = retarget(samples / "runner.glb", samples / "gardener.fbx", "godot", file, *flags)
    assert readers.in_three(file, [0])["clips"] == [name]
    assert ("makes Godot loop it" in " ".join(report["notes"])) == warned


@pytest.mark.parametrize("name, engine", [("runner.glb", "web"), ("runner.fbx", "unity")])
def test_the_new_clip_reads_back_beside_a_namesake(samples, tmp_path, name, engine):
    flags = ["--keep-clips", "--speed", 2]
    assert not retarget(samples / name, samples / name, engine, tmp_path / name, *flags)["failures"]


def test_blender_keeps_a_long_name_and_plays_the_clip(samples, tmp_path):
    clip, character = samples / "runner.glb", samples / "gardener.fbx"
    retarget(clip, character, "blender", tmp_path, "--rename", "é" * 50)
    assert names_in(tmp_path) == ["é" * 29 + ".glb"]
    frames = readers.probe(clip, character)
    times = [frame["seconds"] for frame in frames]
    (seen,) = readers.in_blender([(next(tmp_path.glob("*.glb")), times)], tmp_path)
    assert joint_error(seen, frames) < TOLERANCE


@needs_corpus
def test_a_whole_library_for_unreal(tmp_path):
    manny = CORPUS / "characters/ue5-manny.fbx"
    retarget(LIBRARY, manny, "unreal", tmp_path / "out", "--clip", "Roll_RM")
    clips = retarget(LIBRARY, manny, "unreal", tmp_path / "out")["clips"]
    assert len(names_in(tmp_path / "out")) == len(clips) + 1 >= 46
    assert all(clip["fps"] == 30 and clip["frames"] > 1 for clip in clips)

    by_name = {clip["name"]: clip for clip in clips}
    assert by_name["Roll_RM"]["up_to_date"]
    for name, travels in [("Roll_RM", True), ("Idle_Loop", False), ("Pistol_Aim_Up", False)]:
        seen = readers.in_autodesk_sdk(tmp_path / f"out/{name}.fbx", [0, by_name[name]["seconds"]])
        assert seen["clips"] == [name]
        way = np.linalg.norm(way_of(seen, "root"))
        assert way > 2 if travels else way < 0.01


@needs_corpus
def test_a_whole_library_for_godot(tmp_path):
    file = tmp_path / "samba.glb"
    report = retarget(LIBRARY, CORPUS / "characters/mixamo-samba-dancing.fbx", "godot", file)
    assert readers.validator_errors(file) == set()
    seen = readers.in_three(file, ["rest"])
    assert seen["clips"] == [*(clip["name"] for clip in report["clips"]), "mixamo.com"]
    assert len(seen["clips"]) >= 45 and 1.5 < readers.height_of(seen["frames"][0]) < 2
