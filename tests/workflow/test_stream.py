"""`understudy stream`, with a sender that is built on another OSC library."""

import json
import signal
import socket
import subprocess
from pathlib import Path

import numpy as np
import pytest
import readers
from commands import answer, run, work  # noqa: F401

FRAMES = 40


def start(*command):
    words = [str(word) for word in command]
    return subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def perform(*flags):
    """Returns the running program, and what it sent on."""
    with start("node", Path(__file__).parent / "vmc_peer.mjs", FRAMES) as peer:
        ports = ["--listen", "0", "--send", peer.stdout.readline().strip()]
        program = readers.ROOT / "build/bin/understudy"
        stream = start(program, "stream", "--to", "gardener.glb", "--no-studio", *ports, *flags)
        host, port = stream.stdout.readline().split()[-1].split(":")
        heard = peer.communicate(port + "\n", timeout=60)[0]
    assert host == "127.0.0.1"
    return stream, json.loads(heard)


def test_the_pose_is_sent_on_and_the_take_is_cleaned():
    stream, heard = perform("-o", "out.glb")
    stream.send_signal(signal.SIGINT)
    said = stream.communicate(timeout=60)[0]
    assert stream.returncode == 0
    assert f"{FRAMES} malformed" in said
    half = np.radians([22.5, 15])
    assert heard["LeftUpperArm"][3:] == pytest.approx(
        [0, 0, np.sin(half[0]), np.cos(half[0])], abs=0.03
    )
    assert heard["LeftLowerArm"][0] < -0.1
    assert heard["Hips"][0] > 0.2

    slots = answer("map gardener.glb")["slots"]
    shown = json.loads(
        readers.run("node", readers.HERE / "read_in_node.mjs", "pose", "out.glb", 0.2).stdout
    )
    joints = shown["frames"][0]["joints"]
    arm = np.subtract(joints[slots["leftLowerArm"]], joints[slots["leftUpperArm"]])
    assert arm / np.linalg.norm(arm) == pytest.approx([0.707, -0.707, 0], abs=0.08)
    assert joints[slots["hips"]][0] < -0.2


def test_a_kill_keeps_the_recording_and_no_earlier_one_is_replaced():
    Path("scene.take").write_text("an earlier take")
    stream, _ = perform("--record", "scene.take")
    stream.kill()
    stream.communicate()
    assert Path("scene.take").read_text() == "an earlier take"
    (clip,) = answer("retarget scene_2.take --to gardener.glb -o out.glb")["clips"]
    assert (clip["frames"], clip["fps"]) == (FRAMES, 60)


def test_what_would_fail_fails_before_the_performance():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", 0))
        port = taken.getsockname()[1]
        assert "cannot listen" in run(f"stream --to gardener.glb --listen {port}", status=2)
    assert "that it listens on" in run(
        f"stream --to gardener.glb --listen {port} --send {port}", status=2
    )
    assert "cannot be written" in run("stream --to gardener.glb --listen 0 -o out.obj", status=2)
    assert "gardener.glb" in run("stream --to gardener.glb --listen 0 -o gardener.glb", status=2)
    assert not list(Path().glob("*.take"))
