"""The packed programs of dist/, each unpacked in an empty folder."""

import os
import shutil
import subprocess

import numpy as np
from glb import Glb
from readers import ROOT

ARM_SYSTEM = ROOT / "build" / "systems" / "arm64"
STARTERS = {
    "windows-x64": ["wine"],
    "linux-x64": [],
    "linux-arm64": ["qemu-aarch64", "-L", ARM_SYSTEM],
}
WINE = {
    "WINEPREFIX": str(ROOT / "build" / "wine"),
    "WINEDEBUG": "-all",
    "LC_ALL": "C.UTF-8",
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=d",
}


def packed(pattern):
    found = list((ROOT / "dist").glob(pattern))
    assert found, f"dist/{pattern} is missing; 'make ports' builds it"
    return max(found, key=os.path.getmtime)


class Port:
    def __init__(self, platform, folder):
        shutil.unpack_archive(packed(f"understudy-[0-9]*-{platform}.*"), folder)
        (self.folder,) = folder.iterdir()
        self.program = next(self.folder.glob("understudy*"))
        self.starter = STARTERS[platform]
        self.program.chmod(0o755)

    def start(self, *arguments, cwd):
        return subprocess.Popen(
            [str(word) for word in (*self.starter, self.program, *arguments)],
            cwd=cwd,
            env={**os.environ, **WINE, "UNDERSTUDY_HOME": "home"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def run(self, *arguments, cwd, status=0):
        process = self.start(*arguments, cwd=cwd)
        text = process.communicate(timeout=600)[0]
        assert process.returncode == status, text
        return text


def joint_paths(path):
    """Places of the skin's joints in the first clip: [joint, frame, axis]."""
    glb = Glb(path)
    nodes, clip = glb.json["nodes"], glb.json["animations"][0]
    keys = {
        (one["target"]["node"], one["target"]["path"]): glb.values(
            clip["samplers"][one["sampler"]]["output"]
        )
        for one in clip["channels"]
    }
    frames = max(map(len, keys.values()))

    def part(node, name, usual):
        values = keys.get((node, name), np.array([nodes[node].get(name, usual)])).astype(float)
        return values if len(values) == frames else np.repeat(values[:1], frames, 0)

    places = {}

    def place(node, parent):
        turn = part(node, "rotation", (0, 0, 0, 1))
        cross = np.cross(np.eye(3), turn[:, None, :3])
        local = np.tile(np.eye(4), (frames, 1, 1))
        local[:, :3, :3] = np.eye(3) + 2 * turn[:, 3, None, None] * cross + 2 * cross @ cross
        local[:, :3, :3] *= part(node, "scale", (1, 1, 1))[:, None]
        local[:, :3, 3] = part(node, "translation", (0, 0, 0))
        if "matrix" in nodes[node]:
            local[:] = np.reshape(nodes[node]["matrix"], (4, 4)).T
        places[node] = (world := parent @ local)[:, :3, 3]
        for child in nodes[node].get("children", ()):
            place(child, world)

    for top in glb.json["scenes"][0]["nodes"]:
        place(top, np.eye(4))
    return np.array([places[joint] for joint in glb.json["skins"][0]["joints"]])


def farthest_apart(one, other):
    """Of any joint in any frame, as a share of the skeleton's height."""
    ours, theirs = joint_paths(one), joint_paths(other)
    return np.linalg.norm(ours - theirs, axis=-1).max() / np.ptp(ours[:, :, 1], axis=0).max()
