"""What a folder of clips is taken to hold, and what goes on when a part of a batch fails."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import readers
from commands import answer, run, work  # noqa: F401
from glb import Glb


def put_clips(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy("walk.bvh", name)


def names(report):
    return [clip["name"] for clip in report["clips"]]


@pytest.mark.parametrize("output", ["a/made.glb", "a/made.fbx", "a/made/ --format bvh"])
def test_our_results_in_a_folder_are_not_taken_for_clips(output):
    put_clips("a/one.bvh")
    run(f"retarget a --to gardener.glb -o {output}")
    assert "Understudy made" in run("retarget a --to gardener.glb -o out/")
    assert sorted(os.listdir("out")) == [".understudy", "one.glb"]


def test_results_may_go_beside_their_clips_again_and_again():
    put_clips("a/one.bvh")
    for _ in range(2):
        assert names(answer("retarget a --to gardener.glb -o a/")) == ["one"]


def test_a_linked_folder_is_searched_once():
    put_clips("a/one.bvh", "elsewhere/two.bvh")
    os.symlink("../elsewhere", "a/linked")
    os.symlink("../a", "elsewhere/back")
    assert sorted(names(answer("retarget a --to gardener.glb -o out/"))) == ["one", "two"]


def test_what_is_passed_over_is_named():
    put_clips("a/one.bvh", "a/two.dae")
    os.symlink("lost", "a/unmounted")
    said = run("retarget a --to gardener.glb -o out/", status=1)
    assert "two.dae" in said and "unmounted" in said
    assert Path("out/one.glb").exists()


@pytest.mark.skipif(os.geteuid() == 0, reason="root reads every folder")
def test_a_folder_that_cannot_be_read_does_not_stop_the_rest():
    put_clips("a/locked/one.bvh", "a/two.bvh")
    os.chmod("a/locked", 0)
    said = run("retarget a --to gardener.glb -o out/", status=1)
    os.chmod("a/locked", 0o700)
    assert "locked: cannot be listed" in said and Path("out/two.glb").exists()


def test_a_blocked_output_does_not_stop_the_rest():
    put_clips("a/one.bvh", "a/three.bvh", "a/two.bvh")
    os.makedirs("out/one.glb")
    shutil.copy("runner.glb", "out/three.glb")
    said = run("retarget a --to gardener.glb -o out/", status=1)
    assert "one.glb" in said and "three.glb" in said
    assert Glb(Path("out/two.glb")).clips == ["two"]


def test_a_report_that_cannot_be_printed_is_a_failure():
    words = [readers.ROOT / "build/bin/understudy", "inspect", "walk.bvh", "--json"]
    with open("/dev/full", "w") as full:
        result = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert result.returncode == 2 and "standard output" in result.stderr


def test_listed_clips_have_their_own_names_and_settings():
    clips = [
        {"name": "short", "source": 1, "take": 1, "settings": {"trim": "0:9"}},
        {"name": "whole", "source": 2, "take": 1},
    ]
    listing = {"format": "understudy-clips", "version": 1, "clips": clips}
    Path("clips.json").write_text(json.dumps(listing))
    run("retarget walk.bvh runner.glb --clip-list clips.json --to gardener.glb -o both.glb")
    short, whole = answer("inspect both.glb")["clips"]
    assert (short["name"], short["frames"], whole["name"]) == ("short", 10, "whole")
    assert whole["frames"] == answer("inspect runner.glb")["clips"][0]["frames"]
