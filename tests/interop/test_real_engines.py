"""Today's Godot and Blender import what their presets write, and play it as we do.

With UNDERSTUDY_EVERY_CHARACTER set, on all of the corpus's characters and not just a few.
"""

import json
import os
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest
import readers
from readers import CORPUS, TOLERANCE, farthest

# Compressed and quantised; with post-rotations; and with no root, below a scaled container.
FEW = ["vroid-meshopt.glb", "unity-robot-kyle.fbx", "mixamo-soldier.glb"]
CHARACTERS = [CORPUS / "characters" / name for name in FEW] if CORPUS.exists() else []
if os.environ.get("UNDERSTUDY_EVERY_CHARACTER"):
    CHARACTERS = sorted([*CORPUS.glob("characters/*"), *CORPUS.glob("wild/characters/*")])
NAMES = ["gardener.fbx", *(character.name for character in CHARACTERS)]
FLAGS = ["--fps", 24, "--add-root", "--root-motion", "extract", "--loop", "--json"]


@dataclass
class Result:
    file: Path
    ours: dict
    root: str
    seen: dict = field(default_factory=dict)

    @property
    def frames(self):
        last = len(self.ours["joints"]) - 1
        return [self.ours["skin_frame"], *range(0, last, 7), last]

    @property
    def times(self):
        return [frame / self.ours["fps"] for frame in self.frames]

    @property
    def height(self):
        return np.ptp(np.array(self.ours["vertices"] or self.ours["joints"][0])[:, 1])

    def joint_error(self):
        """Importers change the punctuation of names, and number namesakes: those go by place."""
        assert "error" not in self.seen, self.seen["error"]

        def plain(name):
            return re.sub(r"[\W_]", "", name)

        uses = Counter(map(plain, [*self.ours["names"], *self.ours["others"]]))
        errors = []
        for frame, seen in zip(self.frames, self.seen["frames"], strict=True):
            theirs = {plain(name): place for name, place in seen["joints"].items()}
            all_places = np.array(list(seen["joints"].values()))
            for name, place in zip(self.ours["names"], self.ours["joints"][frame], strict=True):
                is_known = uses[plain(name)] == 1 and plain(name) in theirs
                candidates = np.array([theirs[plain(name)]]) if is_known else all_places
                errors.append(np.linalg.norm(candidates - place, axis=1).min())
        return max(errors) / self.height

    def skin_error(self):
        if not self.ours["vertices"]:
            return 0.0
        found = np.array(self.seen["frames"][0]["vertices"])
        return farthest(found, np.array(self.ours["vertices"])) / self.height


def make_all(samples, folder, engine):
    results = {}
    for character in [samples / "gardener.fbx", *CHARACTERS]:
        words = [samples / "runner.glb", "--to", character, "--engine", engine]
        made = readers.ours(
            "understudy", "retarget", *words, "-o", f"{folder / character.stem}/", *FLAGS
        )
        file = Path(json.loads(made.stdout)["clips"][0]["output"])
        root = json.loads(readers.ours("understudy", "map", file, "--json").stdout)["root"]
        ours = readers.probe("--play", file)
        # Where the origin is at the hips, as in Roblox, the root is not on the floor to be found.
        results[character.name] = Result(file, ours, root or ours["names"][0])
    return results


@pytest.fixture(scope="module")
def in_godot(samples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("godot")
    results = make_all(samples, folder, "godot")
    seen = readers.in_godot([(one.file, one.times, one.root) for one in results.values()], folder)
    for result, shown in zip(results.values(), seen, strict=True):
        result.seen = shown
    return results


@pytest.fixture(scope="module")
def in_blender(samples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("blender")
    results = make_all(samples, folder, "blender")
    jobs = [(one.file, one.times) for one in results.values()]
    seen = readers.in_blender(jobs, folder, blender="newest")
    for result, shown in zip(results.values(), seen, strict=True):
        result.seen = shown
    return results


@pytest.mark.parametrize("name", NAMES)
def test_godot(in_godot, name):
    result = in_godot[name]
    joints, skin = result.joint_error(), result.skin_error()
    first, last = (
        result.ours["joints"][at][result.ours["names"].index(result.root)] for at in (0, -1)
    )
    way = np.linalg.norm(np.subtract(last, first))
    root_motion = abs(result.seen["root_motion"] - way) / result.height
    print(f"godot {name}: joints {joints:.4%}, skin {skin:.4%}, root motion {root_motion:.4%}")
    assert result.seen["loops"] == {"walk": True}
    assert way > 0.1 * result.height and max(joints, skin, root_motion) < TOLERANCE


@pytest.mark.parametrize("name", NAMES)
def test_blender(in_blender, name):
    joints, skin = in_blender[name].joint_error(), in_blender[name].skin_error()
    print(f"blender {name}: joints {joints:.4%}, skin {skin:.4%}")
    assert max(joints, skin) < TOLERANCE


def test_godot_loops_the_clips_that_we_say_it_does(samples, tmp_path):
    names = [
        "Death_Loop_01",
        "bicycle",
        "Loophole",
        "a$cycle b",
        "Recycle_01",
        "Punch",
        "x-loop_mode",
    ]
    jobs, foreseen = [], []
    for number, name in enumerate(names):
        file = tmp_path / f"{number}.glb"
        words = [samples / "runner.glb", "--to", samples / "gardener.glb", "--engine", "godot"]
        made = readers.ours(
            "understudy", "retarget", *words, "--trim", "0:9", "--rename", name, "-o", file
        )
        foreseen.append("makes Godot loop it" in made.stderr)
        jobs.append((file, [], ""))
    found = [any(seen["loops"].values()) for seen in readers.in_godot(jobs, tmp_path)]
    assert found == foreseen and True in found and False in found
