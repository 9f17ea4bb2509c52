"""Files with several skeletons, and with skin that no moving joint carries. three.js plays them."""

import re
from pathlib import Path

import numpy as np
import pytest
from commands import answer, run, work  # noqa: F401
from glb import Glb
from readers import in_three


def played(character, *flags):
    """The rest pose, and a moment a metre into the walk."""
    run(f"retarget runner.glb --to {character} {' '.join(flags)} -o out.glb")
    return in_three("out.glb", ["rest", 1])["frames"]


def halves(frame):
    return np.split(np.array(frame["vertices"]), 2)


@pytest.mark.parametrize("rename", [str, "{}.001".format, "coat:{}".format])
@pytest.mark.parametrize("flags", ["", "--add-root --root-motion extract"])
def test_clothes_on_a_copy_of_the_armature_move_with_the_body(rename, flags):
    character = Glb(Path("gardener.glb"))
    character.add_twin("Coat", rename=rename)
    character.save(Path("dressed.glb"))
    assert len(answer("map dressed.glb")["slots"]) == len(answer("map gardener.glb")["slots"])
    rest, later = played("dressed.glb", flags)
    body, coat = halves(later)
    assert np.abs(body - coat).max() < 1e-4
    assert np.linalg.norm(body - halves(rest)[0], axis=1).mean() > 0.3


def test_a_second_character_stays_as_it_was():
    character = Glb(Path("gardener.glb"))
    character.add_twin("Bystander", place=(2, 0, 0))
    character.save(Path("two.glb"))
    rest, later = played("two.glb")
    moved = [np.abs(a - b).max() for a, b in zip(halves(rest), halves(later), strict=True)]
    assert min(moved) < 1e-5 and max(moved) > 0.3


def two_actors(suffix):
    """The second walks at half the speed."""
    take = Glb(Path("runner.glb"))
    shift = take.add_twin("Bob", place=(2, 0, 0), rename="Bob:{}".format)
    walk = take.json["animations"][0]
    for channel in list(walk["channels"]):
        sampler = walk["samplers"][channel["sampler"]]
        values = take.values(sampler["output"])
        slow = values[np.arange(len(values)) // 2].copy()
        del values
        walk["samplers"].append({**sampler, "output": take.add_values(slow)})
        target = {**channel["target"], "node": channel["target"]["node"] + shift}
        walk["channels"].append({"sampler": len(walk["samplers"]) - 1, "target": target})
    take.save(Path("duet.glb"))
    if suffix == "fbx":
        run("convert duet.glb -o duet.fbx")
    return f"duet.{suffix}"


def travel(file):
    first, last = (frame["joints"]["pelvis"] for frame in in_three(file, [0, 100])["frames"])
    return np.linalg.norm(np.subtract(last, first))


@pytest.mark.parametrize("suffix", ["glb", "fbx"])
def test_each_actor_gets_a_clip_and_one_can_be_picked(suffix):
    source = two_actors(suffix)
    first, second = answer(f"retarget {source} --to gardener.glb -o out/")["clips"]
    assert travel(second["output"]) / travel(first["output"]) == pytest.approx(0.5, abs=0.05)
    for actor in ("bob", "2"):
        run(f"retarget {source} --to gardener.glb --actor {actor} -o one.glb")
        assert len(Glb(Path("one.glb")).clips) == 1
        assert travel("one.glb") == pytest.approx(travel(second["output"]))
    assert "Bob" in run(f"retarget {source} --to gardener.glb --actor Eve -o one.glb", status=2)


@pytest.mark.parametrize("suffix", ["glb", "fbx"])
def test_two_actors_together_keep_their_spacing(suffix):
    job = f"retarget {two_actors(suffix)} --to gardener.glb --to runner.glb --together -o out/"
    first, second = answer(f"{job} --world")["clips"]
    hips = [
        in_three(clip["output"], [0])["frames"][0]["joints"][name]
        for clip, name in ((first, "pelvis"), (second, "Hips"))
    ]
    assert hips[1][0] - hips[0][0] == pytest.approx(2, abs=0.02)
    assert "2 up to date" in run(f"{job} --world")
    alone = "retarget runner.glb --to gardener.glb --to runner.fbx --together -o other/"
    assert "has 1 actor" in run(alone, status=2)


def test_a_bvh_file_with_two_roots_has_two_actors():
    joints, motion = Path("walk.bvh").read_text().removeprefix("HIERARCHY\n").split("MOTION\n")
    count, time, *rows = motion.splitlines()
    rows = [f"{row} {rows[index // 2]}" for index, row in enumerate(rows)]
    other = re.sub(r"(ROOT|JOINT) ", r"\1 Bob_", joints)
    Path("duet.bvh").write_text(
        "\n".join(["HIERARCHY", joints, other, "MOTION", count, time, *rows])
    )
    first, second = answer("retarget duet.bvh --to gardener.glb -o out/")["clips"]
    assert travel(second["output"]) / travel(first["output"]) == pytest.approx(0.5, abs=0.05)


def weigh_belt(character, joint):
    """Gives the vertices round the waist to `joint`, or with None to no joint."""
    height = character.json["nodes"][character.node("pelvis")]["translation"]
    x, y, _ = character.attribute("POSITION").T
    belt = (np.abs(y - np.linalg.norm(height)) < 0.03) & (np.abs(x) < 0.3)
    assert belt.sum() > 20
    character.attribute("WEIGHTS_0")[belt] = [joint is not None, 0, 0, 0]
    character.attribute("JOINTS_0")[belt] = [joint or 0, 0, 0, 0]
    return character.save(Path("belted.glb"))


@pytest.mark.parametrize("joint", ["root", "ik_hand_root", "neutral_bone", None])
def test_skin_that_no_moving_joint_carries_goes_along(joint):
    character = Glb(Path("gardener.glb"))
    if joint == "neutral_bone":
        skin = character.json["skins"][0]
        skin["joints"].append(character.add("nodes", {"name": joint}))
        character.json["scenes"][0]["nodes"].append(skin["joints"][-1])
        binds = np.vstack([character.values(skin["inverseBindMatrices"]), np.eye(4).ravel()])
        skin["inverseBindMatrices"] = character.add_values(binds)
    index = joint and character.json["skins"][0]["joints"].index(character.node(joint))
    belted = played(weigh_belt(character, index))[1]["vertices"]
    run("check out.glb --source runner.glb")
    plain = played("gardener.glb")[1]["vertices"]
    assert np.linalg.norm(np.subtract(belted, plain), axis=1).max() < 0.1


def test_check_fails_a_clip_that_leaves_skin_behind():
    run("retarget runner.glb --to gardener.glb -o out.glb")
    weigh_belt(Glb(Path("out.glb")), 0)
    assert "some skin has no weights" in run("check belted.glb", status=1)


def test_a_mesh_with_no_weights_is_an_error():
    character = Glb(Path("gardener.glb"))
    del character.json["nodes"][character.node("body")]["skin"]
    character.save(Path("unbound.glb"))
    assert "no weights" in run("retarget runner.glb --to unbound.glb -o out.glb", status=2)
    assert not Path("out.glb").exists()
