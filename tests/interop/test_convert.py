"""Other programs see the same character before and after `convert`."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import readers
from readers import CORPUS, TOLERANCE, joint_error, needs_corpus

TEXTURED = [("khronos-cesium-man-unnamed.gltf", ".fbx"), ("barbarian-french-names.fbx", ".glb")]


def convert(file, output, *flags):
    readers.ours("understudy", "convert", file, "-o", output, *flags)
    return output


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    """What Blender shows of each textured character, before and after."""
    folder = tmp_path_factory.mktemp("textured")
    files = []
    for name, extension in TEXTURED:
        original = CORPUS / "characters" / name
        files += [original, convert(original, (folder / name).with_suffix(extension))]
    seen = readers.in_blender([(file, ["end"]) for file in files], folder, render=True)
    return dict(zip(TEXTURED, zip(seen[::2], seen[1::2], strict=True), strict=True))


@needs_corpus
@pytest.mark.parametrize("case", TEXTURED, ids="".join)
def test_blender_renders_the_same_shapes_and_textures(pairs, case):
    before, after = pairs[case]
    for key in ("triangles", "shapes", "images"):
        assert after[key] == before[key]
    wanted, found = np.array(before["pixels"]), np.array(after["pixels"])
    body = wanted[:, 3] == 1
    assert wanted[body, :3].std(0).max() > 0.1, "a flat colour would prove nothing"
    assert np.abs(found - wanted)[body].mean() < 0.01


@needs_corpus
@pytest.mark.parametrize("name, extension", TEXTURED)
def test_the_autodesk_sdk_and_three_js_agree_on_the_skin(name, extension, tmp_path):
    original = Path(shutil.copy(CORPUS / "characters" / name, tmp_path))
    clouds = []
    for file in (original, convert(original, original.with_suffix(extension))):
        read = readers.in_autodesk_sdk if file.suffix == ".fbx" else readers.in_three
        [frame] = read(file, [1.5])["frames"]
        # FBX2glTF loses the vertices that have no weights.
        clouds.append(np.array([point for point in frame["vertices"] if None not in point]))
    assert readers.farthest(*clouds) < TOLERANCE * np.ptp(clouds[0][:, 1])


def test_files_without_meshes_have_the_bones_and_motion_of_the_character(samples, tmp_path):
    files = [samples / "runner.glb"] + [
        convert(samples / f"runner.{source}", tmp_path / f"{source}.{target}", "--no-mesh")
        for source in ("glb", "fbx")
        for target in ("glb", "fbx")
    ]
    whole, *bare = readers.in_blender([(file, [0.5]) for file in files], tmp_path)
    [frame] = whole["frames"]
    frame["joints"] = {name: frame["joints"][name] for name in whole["parents"]}
    for file, seen in zip(files[1:], bare, strict=True):
        assert joint_error(seen, [frame]) < TOLERANCE
        assert (seen["parents"], seen["triangles"]) == (whole["parents"], 0)
        if file.suffix == ".fbx":
            assert joint_error(readers.in_autodesk_sdk(file, [0.5]), [frame]) < TOLERANCE
        else:
            assert not readers.validator_errors(file)


def test_vrm_animation_has_a_t_pose_and_the_motion_of_an_a_posed_character(samples, tmp_path):
    clip, character, file = samples / "runner.glb", samples / "gardener.fbx", tmp_path / "a.vrma"
    readers.ours("understudy", "retarget", clip, "--to", character, "-o", file)
    assert not readers.validator_errors(file)
    wanted = readers.probe(clip, character)[0]
    rest, posed = readers.in_three(file, ["rest", wanted["seconds"]])["frames"]

    def direction(frame, start, end):
        offset = np.subtract(frame["joints"][end], frame["joints"][start])
        return offset / np.linalg.norm(offset)

    assert direction(rest, "leftUpperArm", "leftHand") == pytest.approx([1, 0, 0], abs=0.01)
    for bones, joints in [
        (("leftLowerArm", "leftHand"), ("lowerarm_l", "hand_l")),
        (("rightLowerLeg", "rightFoot"), ("calf_r", "foot_r")),
    ]:
        assert direction(posed, *bones) == pytest.approx(direction(wanted, *joints), abs=0.001)
    assert posed["joints"]["hips"] == pytest.approx(wanted["joints"]["pelvis"], abs=0.001)


@pytest.mark.parametrize(
    "output, flags, words",
    [
        ("a.obj", [], "cannot be written; use .fbx"),
        ("folder", [], "name a file"),
        ("a.vrm", [], "only a VRM character"),
        ("a.fbx", ["--clip", "wakl"], "'walk'"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_no_file(samples, tmp_path, output, flags, words):
    arguments = [samples / "runner.glb", "-o", tmp_path / output, *flags]
    assert words in readers.ours("understudy", "convert", *arguments, status=2).stderr
    assert not list(tmp_path.iterdir())
