"""Which files a command replaces, and which it leaves as they are."""

import json
import os
import shutil
import stat
import struct
import zlib
from pathlib import Path

import pytest
from commands import answer, run, work  # noqa: F401
from glb import Glb


def refuses(line, file, cause, status=2):
    before = Path(file).read_bytes()
    said = run(line, status=status)
    assert cause in said and "--force" in said
    assert Path(file).read_bytes() == before
    run(f"{line} --force")
    assert Path(file).read_bytes() != before


def test_a_name_that_we_chose_does_not_replace_a_strangers_file():
    os.mkdir("anims")
    shutil.copy("runner.fbx", "anims/walk.fbx")
    refuses("retarget walk.bvh --to gardener.fbx -o anims/", "anims/walk.fbx", "no result")


def test_our_own_result_is_replaced_until_it_is_changed():
    line = "retarget walk.bvh --to gardener.glb -o out/"
    run(line)
    first = Path("out/walk.glb").read_bytes()
    run(f"{line} --stride 0.5")
    assert Path("out/walk.glb").read_bytes() != first
    edited = Glb(Path("out/walk.glb"))
    edited.json["nodes"][0]["extras"] = "mine"
    edited.save(Path("out/walk.glb"))
    refuses(line, "out/walk.glb", "changed")


def test_a_character_and_a_clip_that_were_exported_again_replace_their_result():
    run("retarget walk.bvh --to gardener.glb -o out/")
    first = Path("out/walk.glb").read_bytes()
    character = Glb(Path("gardener.glb"))
    character.json["nodes"][-1]["name"] = "new body"
    character.save(Path("gardener.glb"))
    Path("walk.bvh").write_text(Path("walk.bvh").read_text() + "\n")
    run("retarget walk.bvh --to gardener.glb -o out/")
    assert Path("out/walk.glb").read_bytes() != first


def test_a_second_character_or_clip_does_not_replace_the_first_ones_result():
    run("retarget walk.bvh --to gardener.glb -o out/")
    refuses("retarget walk.bvh --to runner.glb -o out/", "out/walk.glb", "another character")
    refuses("retarget runner.fbx --to runner.glb -o out/", "out/walk.glb", "another clip")


def test_a_result_that_lost_its_stamp_is_known_by_its_bytes():
    line = "retarget walk.bvh --to gardener.glb -o out/"
    run(line)
    shutil.rmtree("out/.understudy")
    run(line)
    assert sorted(os.listdir("out")) == [".understudy", "walk.glb"]


def test_a_stamp_of_version_1_still_tells_the_characters_apart():
    run("retarget walk.bvh --to gardener.glb -o out/")
    path = Path("out/.understudy/walk.glb.stamp")
    result = Path("out/walk.glb").read_bytes()
    blocks = (result[at : at + 65536] for at in range(0, len(result) + 1, 65536))
    summed = b"".join(struct.pack("<Q", len(block)) + block for block in blocks)
    digest = f"{zlib.crc32(summed):08x}{zlib.adler32(summed):08x}"
    path.write_text(json.dumps({"version": 1, "key": "of another program", "output": digest}))
    assert "another character" in run("retarget walk.bvh --to runner.glb -o out/", status=2)
    run("retarget walk.bvh --to gardener.glb --stride 0.5 -o out/")


def test_a_saved_character_does_not_replace_its_original():
    os.mkdir("Assets")
    shutil.copy("runner.fbx", "Assets/hero.fbx")
    run("character add hero Assets/hero.fbx")
    run("retarget walk.bvh --to hero --engine unity -o Assets/")
    assert Path("Assets/hero.fbx").read_bytes() == Path("runner.fbx").read_bytes()
    assert Path("Assets/hero@walk.fbx").exists()


def test_a_name_typed_in_full_replaces_a_file_of_its_kind():
    shutil.copy("runner.fbx", "old.fbx")
    run("retarget walk.bvh --to gardener.fbx -o old.fbx")
    assert answer("map old.fbx")["slots"]["hips"] == "pelvis"


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("map gardener.glb -o", "run.fbx"),
        ("map gardener.glb -o", "run.json"),
        ("convert gardener.glb -o", "run.glb"),
        ("preview runner.glb -o", "run.png"),
        ("retarget walk.bvh --to gardener.glb -o", "run.glb"),
        ("retarget walk.bvh --to gardener.glb -o out.glb --save-contacts", "run.json"),
        ("retarget walk.bvh --to gardener.glb -o out.glb --save-settings", "run.json"),
        ("retarget walk.bvh --to gardener.glb -o out.glb --report", "run.html"),
    ],
)
def test_a_file_of_another_kind_is_not_replaced(line, name):
    shutil.copy("runner.fbx", name)
    refuses(f"{line} {name}", name, "is an FBX file")


@pytest.mark.parametrize("output", ["gardener.glb", "./new/../gardener.glb", "link.glb"])
def test_an_input_is_not_replaced_even_by_force(output):
    os.symlink("gardener.glb", "link.glb")
    before = Path("gardener.glb").read_bytes()
    assert "input" in run(f"retarget walk.bvh --to gardener.glb -o {output} --force", status=2)
    assert Path("gardener.glb").read_bytes() == before


@pytest.mark.parametrize(
    ("line", "edit"),
    [
        ("map {}.glb -o mine.json", ('"leftToes"', '"leftFoot"')),
        ("retarget walk.bvh --to {}.glb -o out.glb --save-contacts mine.json", ("left", "right")),
    ],
)
def test_a_rig_or_contacts_file_is_replaced_until_it_holds_edits(line, edit):
    run(line.format("runner"))
    run(line.format("gardener"))
    file = Path("mine.json")
    file.write_text(file.read_text().replace(*edit, 1))
    refuses(line.format("gardener"), file, "edits")


def test_a_replaced_file_keeps_its_mode_and_a_link_stays_one():
    os.mkdir("shared")
    shutil.copy("runner.glb", "shared/real.glb")
    os.chmod("shared/real.glb", 0o640)
    os.symlink("shared/real.glb", "out.glb")
    run("retarget walk.bvh --to gardener.glb -o out.glb")
    assert os.path.islink("out.glb")
    assert stat.S_IMODE(os.stat("shared/real.glb").st_mode) == 0o640
    assert Glb(Path("shared/real.glb")).node("pelvis")
