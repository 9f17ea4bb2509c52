"""The Python package beside the command line."""

import json
import os
import pickle
import shutil
import sys
import threading

import numpy as np
import pytest
from glb import Glb
from readers import CORPUS, ROOT, needs_corpus, ours, run

import understudy

WITH_PACKAGE = {"PYTHONPATH": str(ROOT / "build" / "python")}


@pytest.fixture(scope="module")
def walk(samples):
    return understudy.load(samples / "runner.glb").clip()


@pytest.fixture(scope="module")
def gardener(samples):
    return understudy.load(samples / "gardener.glb")


def command_line(source, character, output, *flags):
    ours("understudy", "retarget", source, "--to", character, "-o", output, *flags)
    return output.read_bytes()


@pytest.mark.parametrize(
    ("character", "suffix", "flags", "settings"),
    [
        ("gardener.glb", ".glb", [], {}),
        ("gardener.fbx", ".fbx", ["--hand-ik", "1,0.5"], {"hand_ik": {"left": 1, "right": 0.5}}),
        ("gardener.glb", ".bvh", ["--root-motion", "in-place"], {"root": {"motion": "in-place"}}),
        ("gardener.glb", ".vrma", ["--fps", "24"], {"fps": np.int64(24)}),
        ("gardener.glb", ".glb", ["--reduce-keys"], {"reduce_keys": True}),
        ("gardener.glb", ".glb", ["--source-pose", "first-frame"], {"source_pose": "first-frame"}),
    ],
)
def test_files_are_the_command_lines(samples, walk, tmp_path, character, suffix, flags, settings):
    result = understudy.retarget(walk, understudy.load(samples / character), **settings)
    # As it would come back from a worker.
    understudy.save(tmp_path / f"python{suffix}", pickle.loads(pickle.dumps(result)))
    expected = command_line(
        samples / "runner.glb", samples / character, tmp_path / f"cli{suffix}", *flags
    )
    assert (tmp_path / f"python{suffix}").read_bytes() == expected


@pytest.mark.parametrize(
    ("engine", "add_root", "suffix"),
    [
        ("unreal", True, ".fbx"),
        ("unreal", False, ".glb"),
        ("godot", False, ".glb"),
        (None, True, ".glb"),
    ],
)
def test_presets_and_roots_are_the_command_lines(samples, walk, tmp_path, engine, add_root, suffix):
    runner = understudy.load(samples / "runner.glb")
    assert runner.mapping.root is None
    ready = runner.prepared(engine, add_root=add_root, format=suffix)
    assert ready.mapping.root == ("root" if add_root else None)
    result = pickle.loads(pickle.dumps(understudy.retarget(walk, ready, loop="close")))
    understudy.save(tmp_path / f"python{suffix}", result)
    flags = ["--loop", "--engine", engine or "none", *["--add-root"] * add_root]
    expected = command_line(runner.path, runner.path, tmp_path / f"cli{suffix}", *flags)
    assert (tmp_path / f"python{suffix}").read_bytes() == expected
    assert (tmp_path / f"python{suffix}.import").exists() == (engine == "godot")


def test_advice_is_in_pythons_words(samples, walk, tmp_path):
    result = understudy.retarget(walk, understudy.load(samples / "runner.glb").prepared("unreal"))
    assert any(note.endswith("use prepared(add_root=True)") for note in result.notes)
    assert "foot_ik=1" in understudy.check(result).figures["slide"].help
    with pytest.raises(understudy.Error, match="prepared for a .fbx file"):
        understudy.save(tmp_path / "a.glb", result)
    with pytest.raises(understudy.Error, match="nearest are 'unreal'"):
        walk.character.prepared("unrael")


def test_edited_contacts_are_the_command_lines(samples, walk, gardener, tmp_path):
    found = understudy.retarget(walk, gardener, fps=24).contacts
    left = [contact for contact in found if contact.limb == "leftLeg"]
    result = understudy.retarget(walk, gardener, fps=24, contacts=left)
    assert result.contacts == tuple(left) != found
    understudy.save(tmp_path / "python.glb", result)
    sheet = {"clips": {walk.name: {"fps": 24, "contacts": [vars(contact) for contact in left]}}}
    (tmp_path / "contacts.json").write_text(json.dumps(sheet))
    flags = ["--fps", "24", "--contacts", tmp_path / "contacts.json"]
    expected = command_line(samples / "runner.glb", gardener.path, tmp_path / "cli.glb", *flags)
    assert (tmp_path / "python.glb").read_bytes() == expected


FACE_TAKE = """Timecode,BlendShapeCount,JawOpen,HeadYaw
10:00:00:00.000,2,0,0
10:00:00:20.000,2,0.6,0.3
10:00:00:40.000,2,0,0
"""


def test_a_face_take_is_the_command_lines(samples, walk, tmp_path):
    (take := tmp_path / "take.csv").write_text(FACE_TAKE)
    glb = Glb(samples / "gardener.glb")
    offsets = glb.add_values(np.full_like(glb.attribute("POSITION"), 0.01))
    glb.json["meshes"][0]["extras"] = {"targetNames": ["jawOpen"]}
    for primitive in glb.json["meshes"][0]["primitives"]:
        primitive["targets"] = [{"POSITION": offsets}]
    hero = understudy.load(glb.save(tmp_path / "hero.glb"))

    face = {"weight": 0.5, "head": True}
    result = understudy.retarget(walk, hero, face_file=take, face_offset=0.2, face=face)
    assert result.curves["jawOpen"].max() == pytest.approx(0.3, abs=0.01)
    understudy.save(tmp_path / "python.glb", pickle.loads(pickle.dumps(result)))
    flags = ["--face", take, "--face-offset", "0.2", "--face-weight", "0.5", "--face-head"]
    expected = command_line(samples / "runner.glb", hero.path, tmp_path / "cli.glb", *flags)
    assert (tmp_path / "python.glb").read_bytes() == expected

    assert "face_offset moves" in understudy.retarget(walk, hero, face_file=take).notes[0]
    with pytest.raises(understudy.Error, match=r"take\.csv: face_offset must lie between"):
        understudy.retarget(walk, hero, face_file=take, face_offset=99)
    with pytest.raises(understudy.Error, match="needs face_file"):
        understudy.retarget(walk, hero, face_offset=1)


def test_a_clip_keeps_the_timecode_that_lines_up_a_face_take(gardener, tmp_path):
    (take := tmp_path / "take.csv").write_text(FACE_TAKE)
    clip = understudy.load(take).clip()
    clip = pickle.loads(pickle.dumps(clip.replace(curves={})))
    assert "by their timecodes" in understudy.retarget(clip, gardener, face_file=take).notes[0]


@needs_corpus
def test_a_real_file_is_the_command_lines(samples, gardener, tmp_path):
    source = CORPUS / "clips" / "mixamo-hip-hop-dance.fbx"
    results = [understudy.retarget(clip, gardener) for clip in understudy.load(source).clips]
    understudy.save(tmp_path / "python.glb", results)
    expected = command_line(source, samples / "gardener.glb", tmp_path / "cli.glb")
    assert (tmp_path / "python.glb").read_bytes() == expected


def test_keywords_overrule_a_settings_file(walk, gardener, tmp_path):
    file = tmp_path / "settings.json"
    file.write_text(json.dumps({"fps": 10, "speed": 2, "job": {"add_root": True}}))
    result = understudy.retarget(walk, gardener, settings_file=file, fps=20)
    assert result.fps == 20
    assert result.frame_count - 1 == pytest.approx((walk.frame_count - 1) / walk.fps * 10, abs=1)
    assert any("'job' section" in note for note in result.notes)


def test_an_engine_in_a_settings_file_is_passed_over(walk, gardener, tmp_path):
    file = tmp_path / "settings.json"
    file.write_text(json.dumps({"job": {"engine": "unreal"}}))
    result = understudy.retarget(walk, gardener, settings_file=file)
    assert (result.translations == understudy.retarget(walk, gardener).translations).all()
    assert any("passed over" in note for note in result.notes)


def test_the_mapping_is_the_command_lines_and_takes_corrections(samples, gardener, tmp_path):
    expected = json.loads(ours("understudy", "map", samples / "gardener.glb", "--json").stdout)
    assert gardener.mapping.slots == expected["slots"]
    assert gardener.mapping.chains["leftLeg"] == expected["chains"]["leftLeg"]["joints"]

    corrections = {"slots": {"leftToes": None}}
    (tmp_path / "a.rig.json").write_text(json.dumps(corrections))
    for rig in (corrections, tmp_path / "a.rig.json"):
        corrected = pickle.loads(pickle.dumps(understudy.load(samples / "gardener.glb", rig=rig)))
        assert set(expected["slots"]) - set(corrected.mapping.slots) == {"leftToes"}


def test_a_saved_character_loads_by_name(samples, gardener, tmp_path, monkeypatch):
    monkeypatch.setenv("UNDERSTUDY_HOME", str(tmp_path))
    ours("understudy", "character", "add", "hero", samples / "gardener.glb")
    assert understudy.load("hero").skeleton.names == gardener.skeleton.names


def test_the_figures_are_the_command_lines(samples, walk, gardener, tmp_path):
    result = understudy.retarget(walk, gardener)
    understudy.save(tmp_path / "a.glb", result)
    source = ["--source", samples / "runner.glb"]
    printed = ours("understudy", "check", tmp_path / "a.glb", *source, "--json").stdout
    expected = json.loads(printed)["clips"][0]["figures"]
    report = understudy.check(result)
    assert report
    means = {name: figure.mean for name, figure in report.figures.items()}
    assert means == pytest.approx({name: one["mean"] for name, one in expected.items()}, abs=0.01)
    assert {contact.limb for contact in result.contacts} == {"leftLeg", "rightLeg"}


def test_a_sliding_clip_fails_unless_the_limit_is_lifted(walk):
    hips = walk.character.skeleton.names.index(walk.character.mapping.slots["hips"])
    moved = walk.translations.copy()
    moved[:, hips, 0] += 0.1 * np.arange(walk.frame_count) / walk.fps
    sliding = walk.replace(translations=moved)
    report = understudy.check(sliding, walk)
    assert not report
    assert not report.figures["slide"].passed
    assert understudy.check(sliding, walk, limits={"slide": None}).figures["slide"].passed


def test_clips_of_one_name_are_all_kept(walk, gardener, tmp_path):
    result = understudy.retarget(walk, gardener).replace(name="step")
    understudy.save(tmp_path / "a.glb", [result, result])
    saved = understudy.load(tmp_path / "a.glb")
    assert [clip.name for clip in saved.clips] == ["step", "step_2"]
    assert saved.clip("step_2").frame_count == walk.frame_count
    with pytest.raises(understudy.Error, match="several clips.*step_2"):
        saved.clip()


def test_errors_have_the_command_lines_words(samples, tmp_path):
    file = tmp_path / "cut.glb"
    file.write_bytes((samples / "runner.glb").read_bytes()[:5000])
    with pytest.raises(understudy.Error) as caught:
        understudy.load(file)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.kind == "malformed"
    assert str(error) in ours("understudy", "inspect", file, status=2).stderr


def test_mistakes_are_named(samples, walk, gardener, tmp_path):
    result = understudy.retarget(walk, gardener)
    for words, call in {
        "cannot be read": lambda: understudy.load(tmp_path / os.fsdecode(b"caf\xe9.fbx")),
        "nearest are 'foot_ik'": lambda: understudy.retarget(walk, gardener, feet_ik=1),
        "stride is 9": lambda: understudy.retarget(walk, gardener, stride=9),
        "finite numbers": lambda: understudy.retarget(walk, gardener, stride=np.nan),
        "no joint 'x'": lambda: understudy.load(gardener.path, rig={"slots": {"head": "x"}}),
        "no figure 'slid'": lambda: understudy.check(result, limits={"slid": 1}),
        "has no motion": gardener.clip,
        "no clip 'run'": lambda: walk.character.clip("run"),
        "different characters": lambda: understudy.save(tmp_path / "a.glb", [result, walk]),
        "runner.glb: is an input": lambda: understudy.save(samples / "runner.glb", result),
        "runner.glb: is an": lambda: understudy.save(
            samples / "runner.glb", result.replace(name="step").replace(fps=10)
        ),
        "gardener.glb: is an input": lambda: understudy.save(samples / "gardener.glb", result),
    }.items():
        with pytest.raises(understudy.Error, match=words):
            call()
    with pytest.raises(TypeError, match=r"load\(file\).clip\(\)"):
        understudy.retarget(walk.character, gardener)
    assert not list(tmp_path.iterdir())


def test_a_pickled_character_notices_that_its_file_has_changed(samples, tmp_path):
    shutil.copy(samples / "gardener.glb", tmp_path / "hero.glb")
    pickled = pickle.dumps(understudy.load(tmp_path / "hero.glb"))
    assert len(pickled) < 5000
    shutil.copy(samples / "runner.glb", tmp_path / "hero.glb")
    with pytest.raises(understudy.Error, match="not what it was"):
        len(pickle.loads(pickled).skeleton)


def test_a_pickled_character_notices_that_its_rig_file_has_changed(samples, tmp_path):
    rig = tmp_path / "a.rig.json"
    rig.write_text("{}")
    pickled = pickle.dumps(understudy.load(samples / "gardener.glb", rig=rig))
    rig.write_text(json.dumps({"poses": {"a": {"offsets": {"head": [5, 0, 0]}}}}))
    with pytest.raises(understudy.Error, match="not what it was"):
        len(pickle.loads(pickled).skeleton)


@pytest.mark.parametrize("name", ["load", "retarget", "check", "save"])
def test_other_threads_run_meanwhile(name, walk, gardener, tmp_path):
    result = understudy.retarget(walk, gardener)
    # The core is called directly, since Python's own file functions let go of the GIL too.
    arguments = {
        "load": (bytes(gardener.path), b"", b"", "", "", ""),
        "retarget": (walk.character._body, walk._motion, gardener._body, b"", "{}", "", 1),
        "check": (gardener._body, result._motion, None, None, []),
        "save": (
            bytes(tmp_path / "a.glb"),
            gardener._body,
            [result._motion],
            [],
            False,
            True,
            False,
        ),
    }[name]
    working, overlapped = threading.Event(), threading.Event()
    watcher = threading.Thread(target=lambda: working.wait() and overlapped.set())
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # The GIL is now never taken away, only given up.
    try:
        watcher.start()
        working.set()
        for _ in range(200):
            getattr(understudy._core, name)(*arguments)
            if overlapped.is_set():
                break
        assert overlapped.is_set()
    finally:
        sys.setswitchinterval(interval)
        watcher.join()


def test_the_stub_matches_the_module(tmp_path):
    environment = {**os.environ, **WITH_PACKAGE, "MYPYPATH": WITH_PACKAGE["PYTHONPATH"]}
    run(sys.executable, "-m", "mypy.stubtest", "understudy._core", env=environment, cwd=tmp_path)


def test_the_five_lines_do_the_main_job(samples, tmp_path):
    files = samples / "runner.glb", samples / "gardener.glb"
    example = [sys.executable, ROOT / "examples" / "five_lines.py"]
    done = run(*example, *files, tmp_path / "a.glb", env={**os.environ, **WITH_PACKAGE})
    assert done.stdout.split() == ["hand_l", "True"]
    assert (tmp_path / "a.glb").read_bytes() == command_line(*files, tmp_path / "cli.glb")


def test_the_dask_example_spreads_a_folder_and_outlives_a_bad_file(samples, tmp_path):
    clips = tmp_path / "clips"
    (clips / "more").mkdir(parents=True)
    shutil.copy(samples / "runner.glb", clips / "a.glb")
    shutil.copy(samples / "runner.fbx", clips / "more" / "b.fbx")
    (clips / "bad.bvh").write_text("HIERARCHY\nROOT")
    example = [sys.executable, ROOT / "examples" / "dask_dataset.py", "--workers", 2]
    character, out = samples / "gardener.glb", tmp_path / "out"
    environment = {**os.environ, **WITH_PACKAGE}
    done = run(*example, clips, character, out, status=1, env=environment, cwd=tmp_path)
    assert done.stdout.count("passed") == 2
    assert f"error: {clips / 'bad.bvh'}: " in done.stderr
    for name in ("a.glb", "more/b.fbx"):
        expected = command_line(clips / name, character, tmp_path / "cli.glb")
        assert (out / f"{name}.glb").read_bytes() == expected
        positions = understudy.load(tmp_path / "cli.glb").clip().world_positions
        np.testing.assert_allclose(np.load(out / f"{name}.npz")["arr_0"], positions, atol=1e-5)


def test_saving_keeps_the_characters_clips_and_a_file_of_another_kind(samples, walk, tmp_path):
    result = understudy.retarget(
        walk, understudy.load(samples / "runner.glb"), rename=[{"to": "again"}]
    )
    output = tmp_path / "both.glb"
    shutil.copy(samples / "runner.fbx", output)
    with pytest.raises(understudy.Error, match="is an FBX file"):
        understudy.save(output, result)
    understudy.save(output, result, force=True)
    assert Glb(output).clips == ["again", "walk"]
