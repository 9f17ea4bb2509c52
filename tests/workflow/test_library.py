"""A saved character counts where it is named, and brings its textures."""

import json
import os
import shutil
from pathlib import Path

import pytest
from commands import answer, run, work  # noqa: F401
from glb import Glb
from test_untrusted import PICTURE


def save_one_armed():
    Path("rig.json").write_text(json.dumps({"chains": {"LEFTARM": None}}))
    run("character add hero gardener.glb --rig rig.json")


def test_a_look_alike_is_described_anew_and_told_the_flag():
    other = Glb(Path("gardener.glb"))
    other.json["asset"]["copyright"] = "someone else's"
    other.save(Path("other.glb"))
    run("retarget walk.bvh --to other.glb -o before.glb")
    save_one_armed()
    assert "--target-rig hero" in run("retarget walk.bvh --to other.glb -o after.glb")
    assert Path("after.glb").read_bytes() == Path("before.glb").read_bytes()
    for words in ("hero", "gardener.glb", "other.glb --rig hero"):
        assert not answer(f"map {words}")["slots"].get("leftHand")


def test_a_replaced_character_can_be_restored():
    save_one_armed()
    Path("rig.json").write_text("{}")
    run("character add hero runner.glb --rig rig.json --replace")
    assert answer("map hero")["slots"]["hips"] == "Hips"
    run("character restore hero")
    slots = answer("map hero")["slots"]
    assert slots["hips"] == "pelvis" and not slots.get("leftHand")


@pytest.mark.parametrize("is_saved", [False, True])
@pytest.mark.parametrize("output", ["a/b/out.glb", "a/b/out.fbx", "a/ --engine unity"])
def test_textures_beside_the_models_folder_go_into_the_result(work, output, is_saved):  # noqa: F811
    for folder in ("art/models", "art/textures"):
        os.makedirs(folder)
    Path("art/textures/skin.png").write_bytes(PICTURE)
    character = Glb(Path("gardener.glb"))
    character.json |= {"images": [{"uri": "../textures/skin.png"}], "textures": [{"source": 0}]}
    character.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = {"index": 0}
    corners = character.add_values(character.attribute("POSITION")[:, :2])
    for primitive in character.json["meshes"][0]["primitives"]:
        primitive["attributes"]["TEXCOORD_0"] = corners
    name = character.save(Path("art/models/hero.glb"))
    if is_saved:
        run(f"character add hero {name}")
        shutil.rmtree("art")
    run(f"retarget walk.bvh --to {'hero' if is_saved else name} -o {output}")
    written = b"".join(file.read_bytes() for file in Path("a").rglob("*.*") if file.is_file())
    assert PICTURE in written and bytes(work) not in written
