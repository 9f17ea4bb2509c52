"""What `make windows`, `make linux` and `make arm64` leave in dist. `make ports` runs this."""

import json
import os
import re
import shutil
import zipfile

import pytest
import tomllib
from glb import Glb
from ports import STARTERS, WINE, Port, farthest_apart, packed
from readers import CORPUS, ROOT, needs_corpus, ours, run

SAME = 1e-4  # Of the body's height.
PAIRS = CORPUS.parent / "judge" / "cases.txt"


@pytest.fixture(scope="module", params=STARTERS)
def platform(request):
    return request.param


@pytest.fixture(scope="module")
def port(platform, tmp_path_factory):
    return Port(platform, tmp_path_factory.mktemp("unpacked"))


@pytest.fixture
def work(samples, tmp_path):
    return shutil.copytree(samples, tmp_path / "work")


def test_the_main_job_gives_what_the_usual_build_does(port, work):
    job = ["retarget", "runner.fbx", "--to", "gardener.glb", "-o"]
    port.run(*job, "port.glb", cwd=work)
    ours("understudy", *job, "usual.glb", cwd=work)
    assert farthest_apart(work / "port.glb", work / "usual.glb") < SAME
    assert "1 of 1 clip" in port.run("check", "port.glb", "--source", "runner.fbx", cwd=work)
    port.run("preview", "port.glb", "--source", "runner.fbx", "-o", "a.png", cwd=work)
    assert (work / "a.png").read_bytes().startswith(b"\x89PNG")


def test_the_cpp_tests_pass(platform, tmp_path):
    programs = list((ROOT / "build" / platform / "bin").glob("*_tests*"))
    assert len(programs) == len(list((ROOT / "build" / "bin").glob("*_tests")))
    environment = {**os.environ, **WINE, "UNDERSTUDY_HOME": "home"}
    for program in programs:
        alone = shutil.copy(program, tmp_path)
        result = run(*STARTERS[platform], alone, "--gtest_brief=1", cwd=tmp_path, env=environment)
        assert "[  PASSED  ]" in result.stdout


def test_paths_as_users_have_them(port, work):
    folder = work.joinpath("モーション 2 & 'x' 😀", *["a folder with a long name" * 3] * 4)
    folder.mkdir(parents=True)
    shutil.copy(work / "runner.glb", folder / "歩く 1.glb")
    there = str(folder)
    if port.starter == ["wine"]:
        there = "Z:" + there.replace("/", "\\")
    assert len(there) > 260
    job = ["retarget", f"{there}/歩く 1.glb", "--to", "gardener.fbx", "-o", f"{there}/結果.fbx"]
    assert "結果.fbx" in port.run(*job, cwd=work)
    port.run(*job, "--speed", "2", cwd=work)
    assert sorted(path.name for path in folder.iterdir()) == ["歩く 1.glb", "結果.fbx"]
    assert "歩く 2.glb" in port.run("inspect", f"{there}/歩く 2.glb", cwd=work, status=2)


def test_shift_jis_names(port, work):
    port.run("convert", "runner.glb", "-o", "dance.vmd", cwd=work)
    assert "左ひじ".encode("cp932") in (work / "dance.vmd").read_bytes()
    slots = json.loads(port.run("map", "dance.vmd", "--json", cwd=work))["slots"]
    assert slots["leftLowerArm"] == "左ひじ"


def test_saving_characters_at_once_loses_none(port, work):
    names = ["one", "two", "three", "four"]
    for process in [port.start("character", "add", n, "gardener.glb", cwd=work) for n in names]:
        text = process.communicate(timeout=600)[0]
        assert process.returncode == 0, text
    port.run("character", "add", "two", "gardener.fbx", "--replace", cwd=work)
    port.run("character", "restore", "two", cwd=work)
    for name in names:
        assert json.loads(port.run("map", name, "--json", cwd=work))["slots"]["hips"] == "pelvis"


def test_the_add_on_carries_the_program(platform, port):
    addon = zipfile.Path(packed(f"understudy-blender-*-{platform}.zip"), "understudy_blender/")
    assert tomllib.loads((addon / "blender_manifest.toml").read_text())["platforms"] == [platform]
    assert [file.name for file in (addon / "bin").iterdir()] == [port.program.name]
    assert (addon / "bin" / port.program.name).read_bytes() == port.program.read_bytes()
    assert (addon / "licences" / "draco.txt").exists()


def test_it_needs_only_the_system(platform, port):
    if platform == "windows-x64":
        needs = re.findall(r"DLL Name: (.*)", run("objdump", "-p", port.program).stdout)
        own = "api-ms-win-.*|(kernel32|ntdll|advapi32|shell32|shlwapi|user32|ws2_32).dll"
    else:
        needs = re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "-d", port.program).stdout)
        own = r"(lib(c|m|dl|pthread)|ld-linux.*)\.so\.\d"
    assert needs and all(re.fullmatch(own, name.lower()) for name in needs), needs


def test_windows_expands_wildcards_in_files_alone(work, tmp_path):
    port = Port("windows-x64", tmp_path / "unpacked")
    for name in ("take 1/a.GLB", "take 2/b.glb", "take 2/c.fbx"):
        (work / name).parent.mkdir(exist_ok=True)
        shutil.copy(work / f"runner{name[-4:].lower()}", work / name)
    job = ["retarget", "take ?\\*.glb", "--to", "gard*.glb", "--rename", "run*", "-o", "out\\"]
    port.run(*job, cwd=work)
    results = {path.name: Glb(path).clips for path in (work / "out").rglob("*.glb")}
    assert results == {"a.glb": ["runwalk"], "b.glb": ["runwalk"]}
    assert "*.bvh" in port.run("retarget", "*.bvh", *job[2:], cwd=work, status=2)


def test_linux_x64_runs_on_the_c_library_of_2012(work, tmp_path):
    """That of CentOS 7, with none of this system's."""
    port = Port("linux-x64", tmp_path / "unpacked")
    libraries = next((ROOT / "build" / "systems" / "centos7").glob("*/sysroot/lib64"))
    port.starter = [
        libraries / "ld-linux-x86-64.so.2",
        "--inhibit-cache",
        "--library-path",
        libraries,
    ]
    port.run("retarget", "runner.fbx", "--to", "gardener.glb", "-o", "old.glb", cwd=work)
    ours("understudy", "check", "old.glb", "--source", "runner.fbx", cwd=work)


@needs_corpus
def test_real_pairs_give_what_the_usual_build_does(port, tmp_path):
    rows = [line.split() for line in PAIRS.read_text().splitlines() if not line.startswith("#")]
    (tmp_path / "corpus").symlink_to(CORPUS)
    clips = [f"corpus/{path}" for kind, path in rows if kind == "clip"]
    apart = {}
    for character in (path for kind, path in rows if kind != "clip"):
        job = ["retarget", *clips, "--to", f"corpus/{character}", "--format", "glb", "-o"]
        port.run(*job, f"port/{character}/", cwd=tmp_path)
        ours("understudy", *job, f"usual/{character}/", cwd=tmp_path)
        for usual in (tmp_path / "usual" / character).glob("*.glb"):
            other = tmp_path / "port" / character / usual.name
            apart[f"{usual.stem} on {character}"] = farthest_apart(usual, other)
    print(f"{len(apart)} pairs, at worst {100 * max(apart.values()):.4f}% of the height apart")
    assert len(apart) == 42
    assert not {pair: share for pair, share in apart.items() if share > SAME}
