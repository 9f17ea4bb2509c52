"""Runs the command line in the current folder."""

import json
import shlex
import shutil

import pytest
import readers


def run(line, status=0, **options):
    """Returns all that it prints."""
    result = readers.ours("understudy", *shlex.split(line), status=status, **options)
    return result.stdout + result.stderr


def answer(line, status=0):
    words = shlex.split(line)
    return json.loads(readers.ours("understudy", *words, "--json", status=status).stdout)


@pytest.fixture(autouse=True)
def work(tmp_path, samples, monkeypatch):
    """The current folder, with the samples, walk.bvh and an empty library."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UNDERSTUDY_HOME", str(tmp_path / ".home"))
    for name in ("runner.glb", "gardener.glb", "runner.fbx", "gardener.fbx"):
        shutil.copy(samples / name, name)
    run("convert runner.glb -o walk.bvh")
    return tmp_path
