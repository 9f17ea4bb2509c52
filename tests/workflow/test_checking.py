"""`check --source` holds a result against the source as it was edited."""

import shutil

import pytest
from commands import answer, run, work  # noqa: F401

EDITS = ["--mirror", "--speed 1.5", "--trim 7:40", "--root-motion in-place", "--fps 24 --mirror"]


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("suffix", ["glb", "fbx"])
def test_a_result_tells_how_its_source_was_edited(edit, suffix):
    run(f"retarget walk.bvh --to gardener.glb {edit} -o out.{suffix}")
    run(f"check out.{suffix} --source walk.bvh")


def test_flags_tell_it_for_a_file_that_has_been_through_another_program():
    run("retarget walk.bvh --to gardener.glb --mirror -o out/ --format bvh")
    run("check out/walk.bvh --source walk.bvh")
    shutil.copy("out/walk.bvh", "copy.bvh")
    run("check copy.bvh --source walk.bvh", status=1)
    run("check copy.bvh --source walk.bvh --mirror")


def test_the_new_clip_is_the_one_that_is_checked_among_the_characters_own():
    run("retarget walk.bvh --to runner.glb --speed 2 --rename run -o both.glb")
    assert [clip["name"] for clip in answer("inspect both.glb")["clips"]] == ["run", "walk"]
    said = run("check both.glb --source walk.bvh")
    assert "run" in said and "walk:" not in said
