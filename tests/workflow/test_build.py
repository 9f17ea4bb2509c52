"""`understudy build`, on a project as version 1 of the format stored it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from commands import answer, run, work  # noqa: F401
from glb import Glb

STORED = Path(__file__).with_name("fixtures") / "version-1.understudy"
FACE = """Timecode,BlendShapeCount,JawOpen,HeadYaw
00:00:00:00.000,2,0,0
00:00:01:00.000,2,0.8,0.5
00:00:02:00.000,2,0,0
"""
FACE_DIGEST = "e95ffe4bddcff3d8"  # Stored projects hold such digests, so they must never change.
FILES = ["both.glb", "pair.glb", "partner/pair (partner).glb", "sneak.glb", "talk.glb", "walk.glb"]


@pytest.fixture
def project(work):  # noqa: F811
    """game/hero.understudy, with its files."""
    folder = work / "all/game"
    (folder / "clips").mkdir(parents=True)
    for name in ("gardener.glb", "runner.glb", "runner.fbx"):
        shutil.move(name, folder)
    shutil.move("walk.bvh", folder / "clips")
    (folder / "face.csv").write_text(FACE)
    return Path(shutil.copy(STORED, folder / "hero.understudy"))


def edit(project, change):
    content = json.loads(project.read_text())
    change(content)
    project.write_text(json.dumps(content))


def only_walk(project, digest=None):
    def change(content):
        del content["clips"][1:]
        if digest:
            content["sources"][0]["digest"] = digest

    edit(project, change)


def results(folder):
    return {
        file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*.glb")
    }


def track(file, joint, path):
    glb = Glb(file)
    [clip] = glb.json["animations"]
    [channel] = [
        c for c in clip["channels"] if c["target"] == {"node": glb.node(joint), "path": path}
    ]
    return glb.values(clip["samplers"][channel["sampler"]]["output"])


def test_a_stored_project_builds_the_same_bytes_twice(project):
    run(f"build {project}")
    run(f"build {project} -o again --jobs 1")
    built = results(project.parent / "export")
    assert sorted(built) == FILES
    assert built == results(Path("again"))


def test_a_clip_is_what_retarget_makes_of_it(project):
    run(f"build {project} -o out")
    run("retarget all/game/clips/walk.bvh --to all/game/gardener.glb --fps 30 -o plain.glb")
    assert Path("out/walk.glb").read_bytes() == Path("plain.glb").read_bytes()


def test_fixes_joins_and_faces_reach_the_files(project):
    run(f"build {project} -o out")
    walk, sneak, both = (
        track(Path(f"out/{n}.glb"), "pelvis", "translation") for n in ("walk", "sneak", "both")
    )
    assert np.linalg.norm(walk - sneak, axis=1).mean() == pytest.approx(0.1, abs=0.01)
    assert both[:10] == pytest.approx(walk[:10], abs=0.01) and len(both) >= 2 * len(walk) - 1
    for name in ("sneak", "both"):
        assert answer(f"check out/{name}.glb")["clips"][0]["figures"]["slide"]["mean"] < 0.5
    talk, pair = (track(Path(f"out/{n}.glb"), "head", "rotation") for n in ("talk", "pair"))
    assert abs(talk[0] @ pair[0]) == pytest.approx(1, abs=1e-3)
    assert abs(talk[30] @ pair[30]) < 0.99


def test_what_is_set_for_all_clips_acts_once_on_a_joined_one(project):
    run(f"build {project} -o usual")
    edit(project, lambda content: content["settings"].update(speed=0.5))
    run(f"build {project} -o slow")
    usual, slow = (
        len(track(Path(f"{n}/both.glb"), "pelvis", "rotation")) for n in ("usual", "slow")
    )
    assert slow == pytest.approx(2 * usual, rel=0.15)


@pytest.mark.parametrize("place", ["takes/walk.bvh", "walk.bvh"])
def test_a_moved_file_is_found_by_its_name(project, place):
    only_walk(project)
    run(f"build {project} -o before")
    (project.parent / place).parent.mkdir(exist_ok=True)
    shutil.move(project.parent / "clips/walk.bvh", project.parent / place)
    assert f"walk.bvh has moved to {place}" in run(f"build {project} -o after")
    assert results(Path("before")) == results(Path("after"))


def test_a_renamed_file_is_found_by_its_content(project):
    edit(project, lambda content: content["sources"][2].update(digest=FACE_DIGEST))
    assert "changed" not in run(f"build {project} -o before")
    shutil.move(project.parent / "face.csv", project.parent / "clips/take 12.csv")
    (project.parent / "clips/other.csv").write_text(FACE.replace("0.5", "0.1"))
    assert "face.csv has moved to clips/take 12.csv" in run(f"build {project} -o after")
    assert results(Path("before")) == results(Path("after"))


def test_a_changed_file_is_used_and_named(project):
    only_walk(project, digest="0123456789abcdef")
    assert "walk.bvh has changed since the project was saved" in run(f"build {project} -o out")
    assert list(results(Path("out"))) == ["walk.glb"]


def test_a_missing_file_is_named_and_nothing_is_written(project):
    (project.parent / "clips/walk.bvh").unlink()
    assert "walk.bvh is no longer at clips/walk.bvh" in run(f"build {project}", status=2)
    assert not (project.parent / "export").exists()


def test_two_namesakes_are_not_guessed_between(project):
    for folder in ("a", "b"):
        shutil.copytree(project.parent / "clips", project.parent / folder)
    shutil.rmtree(project.parent / "clips")
    assert "walk.bvh is no longer at" in run(f"build {project}", status=2)


def test_a_joined_clip_may_have_a_partner(project):
    edit(
        project,
        lambda content: content["clips"][3].update(beside="walk", settings={"trim": "0:60"}),
    )
    run(f"build {project} -o out")
    assert Glb(Path("out/partner/both (partner).glb")).clips == ["both (partner)"]


def test_all_clips_may_go_into_one_file(project):
    edit(project, lambda content: content["output"].update(one_file="hero"))
    run(f"build {project} -o out")
    assert sorted(Glb(Path("out/hero.glb")).clips) == ["both", "pair", "sneak", "talk", "walk"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda p: p.update(version=2), "version"),
        (lambda p: p["output"].update(folder="../elsewhere"), "below the project's own folder"),
        (lambda p: p["clips"][0].update(source=9), "one of the 3 sources"),
        (lambda p: p["clips"][1].update(name="walk"), "another clip has that name"),
        (lambda p: p["clips"][3]["parts"][0].update(clip="both"), "comes from a file"),
    ],
)
def test_a_bad_project_is_refused_by_name(project, change, words):
    edit(project, change)
    printed = run(f"build {project}", status=2)
    assert words in printed and "hero.understudy" in printed
