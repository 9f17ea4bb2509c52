"""Our programs, and the independent readers. Places are in metres, with Y up."""

import json
import os
import platform
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
CORPUS = ROOT.parent / "shared" / "corpus"
TOLERANCE = 0.001  # Of the body's height.
ENGINES = ROOT / "build" / "engines" / "bin"  # scripts/unpack_engines.sh puts them there.
BLENDERS = {"oldest": "blender", "newest": ENGINES / "blender"}

needs_corpus = pytest.mark.skipif(not CORPUS.exists(), reason="../shared/corpus is not there")


def run(*command, status=0, **options):
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, text=True, check=False, **options)
    assert result.returncode == status, f"{words}\n{result.stdout[-2000:]}\n{result.stderr[-2000:]}"
    return result


def ours(program, *arguments, **options):
    return run(ROOT / "build" / "bin" / program, *arguments, **options)


def probe(*files):
    """Two frames of the retargeted character, as they are in memory."""
    return json.loads(ours("understudy-probe", *files).stdout)


def in_blender(jobs, folder, render=False, blender="oldest"):
    """What Blender shows for each (file, times), from one launch."""
    tasks = [
        {
            "file": str(file),
            "times": times,
            "render": render,
            "out": str(folder / f"blender-{index}.json"),
        }
        for index, (file, times) in enumerate(jobs)
    ]
    script = ["--python-exit-code", "1", "--python", HERE / "read_in_blender.py"]
    # Debian's Blender takes the first Python on PATH for its own.
    environment = {**os.environ, "PATH": os.pathsep.join(["/usr/bin", os.environ["PATH"]])}
    run(
        BLENDERS[blender],
        "-b",
        "--factory-startup",
        *script,
        "--",
        json.dumps(tasks),
        env=environment,
    )
    return [json.loads(Path(task["out"]).read_text()) for task in tasks]


def in_godot(jobs, folder):
    """What Godot shows for each (file, times, root joint), once its editor has imported them.

    The files must be in `folder`, which becomes a project.
    """
    (folder / "project.godot").write_text("config_version=5\n")
    shutil.copy(HERE / "read_in_godot.gd", folder)
    tasks = [
        {"file": file.relative_to(folder).as_posix(), "times": times, "root": root}
        for file, times, root in jobs
    ]
    (folder / "tasks.json").write_text(json.dumps(tasks))
    godot = [ENGINES / "godot", "--headless", "--path", folder]
    environment = {**os.environ, "HOME": str(folder / ".home")}
    run(*godot, "--import", env=environment)
    run(*godot, "--script", "read_in_godot.gd", env=environment, timeout=1800)
    return json.loads((folder / "seen.json").read_text())


def in_three(file, times):
    return json.loads(run("node", HERE / "read_in_node.mjs", "pose", file, *times).stdout)


def in_autodesk_sdk(file, times):
    """FBX2glTF samples the file with the SDK, and three.js plays what it saves."""
    program = ROOT / "node_modules" / "fbx2gltf" / "bin" / platform.system() / "FBX2glTF"
    output = file.with_name(f"{file.stem}-sdk.glb")
    run(program, "--binary", "--anim-framerate", "bake30", "-i", file, "-o", output)
    return in_three(output, times)


def validator_errors(file):
    messages = json.loads(run("node", HERE / "read_in_node.mjs", "validate", file).stdout)
    return {message["code"] for message in messages}


def farthest(points, cloud):
    """The greatest distance from about 400 of `points` to the nearest of `cloud`."""
    points = points[:: max(1, len(points) // 400)]
    squares = (points**2).sum(1)[:, None] + (cloud**2).sum(1) - 2 * points @ cloud.T
    return np.sqrt(max(squares.min(1).max(), 0))


def height_of(frame):
    return np.ptp(np.array(frame["vertices"] or list(frame["joints"].values()))[:, 1])


def joint_error(seen, expected):
    """The worst miss, as a share of the body's height."""
    assert "error" not in seen, seen["error"]
    return max(
        np.linalg.norm(np.subtract(frame["joints"][name], place)) / height_of(wanted)
        for frame, wanted in zip(seen["frames"], expected, strict=True)
        for name, place in wanted["joints"].items()
    )


def vertex_error(seen, expected, key="vertices"):
    """The same for the skin. Readers split and reorder vertices, so each takes its nearest."""
    assert "error" not in seen, seen["error"]
    errors = []
    for frame, wanted in zip(seen["frames"], expected, strict=True):
        found, true = np.array(frame["vertices"]), np.array(wanted[key])
        errors.append(max(farthest(found, true), farthest(true, found)) / height_of(wanted))
    return max(errors)
