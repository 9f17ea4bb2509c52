"""Other programs read what `retarget` writes, and find joints and skin where we put them."""

from dataclasses import dataclass, field
from pathlib import Path

import pytest
import readers
from readers import CORPUS, TOLERANCE, joint_error, needs_corpus, vertex_error

# A character, the output's extension, and whether a root is added. A name with a folder in it is
# from the corpus.
CASES = [
    ("gardener.glb", ".gltf", ""),
    ("gardener.glb", ".fbx", ""),
    ("gardener.fbx", ".fbx", ""),
    ("gardener.fbx", ".glb", ""),
    ("runner.glb", ".glb", "root"),
    ("runner.fbx", ".fbx", "root"),
    ("characters/ue4-mannequin.fbx", ".fbx", ""),  # Binary, Z up.
    ("characters/ue4-mannequin.fbx", ".glb", ""),
    ("characters/lafan1-model-ascii.fbx", ".fbx", ""),
    ("characters/mixamo-samba-dancing.fbx", ".fbx", "root"),
    ("characters/mixamo-soldier.glb", ".glb", ""),  # Two skins below a scaled container.
    ("characters/mixamo-soldier.glb", ".glb", "root"),
    ("characters/mixamo-soldier.glb", ".fbx", ""),
    ("characters/vrm0-cryptovoxels.vrm", ".vrm", ""),
]


@dataclass
class Result:
    character: Path
    file: Path
    frames: list
    blender: dict = field(default_factory=dict)

    @property
    def times(self):
        return [frame["seconds"] for frame in self.frames]


def cases(*extensions):
    return pytest.mark.parametrize(
        "case",
        [
            pytest.param(case, id="".join(case), marks=[needs_corpus] * ("/" in case[0]))
            for case in CASES
            if not extensions or case[1] in extensions
        ],
    )


@pytest.fixture(scope="module")
def results(samples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("retargeted")
    clip = samples / "runner.glb"
    found = {}
    for name, extension, root in CASES:
        if "/" in name and not CORPUS.exists():
            continue
        character = (CORPUS if "/" in name else samples) / name
        file = folder / f"{len(found)}{extension}"
        if not root:
            readers.ours("understudy", "retarget", clip, "--to", character, "-o", file)
        frames = readers.probe(clip, character, *[file] * bool(root))
        found[name, extension, root] = Result(character, file, frames)
    seen = readers.in_blender([(result.file, result.times) for result in found.values()], folder)
    for result, shown in zip(found.values(), seen, strict=True):
        result.blender = shown
    return found


@cases()
def test_blender(results, case):
    result = results[case]
    assert joint_error(result.blender, result.frames) < TOLERANCE
    assert vertex_error(result.blender, result.frames) < TOLERANCE
    if case[2]:
        assert [bone for bone, parent in result.blender["parents"].items() if not parent] == [
            "root"
        ]


@cases(".fbx")
def test_autodesk_sdk(results, case):
    result = results[case]
    seen = readers.in_autodesk_sdk(result.file, result.times)
    assert seen["clips"][0] == "walk"
    assert joint_error(seen, result.frames) < TOLERANCE
    assert vertex_error(seen, result.frames, "four_weights") < TOLERANCE


@cases(".glb", ".gltf", ".vrm")
def test_three_js(results, case):
    result = results[case]
    seen = readers.in_three(result.file, result.times)
    assert seen["clips"][0] == "walk"
    assert joint_error(seen, result.frames) < TOLERANCE
    assert vertex_error(seen, result.frames, "four_weights") < TOLERANCE


@cases(".glb", ".gltf", ".vrm")
def test_the_validator_finds_no_error_that_the_character_lacks(results, case):
    result = results[case]
    may_have_faults = "/" in case[0] and result.character.suffix != ".fbx"
    own = readers.validator_errors(result.character) if may_have_faults else set()
    assert readers.validator_errors(result.file) <= own


def test_the_measures_tell_one_frame_from_another(results):
    result = results[CASES[0]]
    assert joint_error(result.blender, result.frames[::-1]) > 100 * TOLERANCE
    assert vertex_error(result.blender, result.frames[::-1]) > 100 * TOLERANCE
