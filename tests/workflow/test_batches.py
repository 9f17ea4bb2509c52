"""`retarget` as a user runs it: on many files, on bad ones, twice, in shards and cut short."""

import json
import os
import pty
import shutil
import signal
import struct
import subprocess
import time
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest
import readers

PROGRAM = readers.ROOT / "build" / "bin" / "understudy"


def retarget(*arguments, status=0):
    words = [PROGRAM, "retarget", *map(str, arguments)]
    result = subprocess.run(words, capture_output=True, text=True, check=False)
    assert result.returncode == status, result.stderr
    return result


def report(*arguments, status=0):
    return json.loads(retarget(*arguments, "--json", status=status).stdout)


def redone(*arguments):
    return [clip["name"] for clip in report(*arguments)["clips"] if not clip["up_to_date"]]


def contents(folder):
    files = [file for file in folder.rglob("*") if file.is_file()]
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def listed(folder):
    return sorted(name for name in contents(folder) if ".understudy/" not in name)


def takes_of(glb):
    data = glb.read_bytes()
    document = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    return [animation["name"] for animation in document.get("animations", [])]


@pytest.fixture(autouse=True)
def work(tmp_path, samples, monkeypatch):
    """The current folder, with two characters and clips/: three single takes and a library."""
    monkeypatch.chdir(tmp_path)
    for name in ("runner.glb", "gardener.glb"):
        shutil.copy(samples / name, name)
    shutil.copytree(samples / "clips", "clips")
    return tmp_path


@pytest.fixture(scope="module", autouse=True)
def clips(samples):
    def make(file, take, *flags):
        runner = samples / "runner.glb"
        retarget(
            runner,
            "--to",
            runner,
            "-o",
            samples / file,
            "--rename",
            take,
            *flags,
            "--no-keep-clips",
        )

    make("clips/fast.glb", "mixamo.com", "--speed", 2)
    make("clips/a/walk.glb", "mixamo.com", "--stride", 0.8)
    make("clips/b/walk.glb", "mixamo.com", "--stride", 1.2)
    make("takes/1.glb", "Jump", "--trim", "0:20")
    make("takes/2.glb", "jump", "--trim", "10:40")
    make("takes/3.glb", "../up", "--trim", "5:15")
    retarget(
        samples / "takes",
        "--to",
        samples / "runner.glb",
        "-o",
        samples / "clips/pack.glb",
        "--no-keep-clips",
    )
    for file in (samples / "clips").rglob("*.glb"):  # As if another program had made them.
        file.write_bytes(file.read_bytes().replace(b"understudy-result", b"some-other-maker!"))


BATCH = ["clips", "--to", "gardener.glb"]
NAMES = ["a_walk", "b_walk", "fast", "pack_Jump", "pack_jump_2", "pack__up"]


def test_each_clip_gets_a_file_with_a_name_of_its_own(work):
    assert redone(*BATCH, "-o", "out/") == NAMES
    assert listed(work / "out") == sorted(f"{name}.glb" for name in NAMES)
    assert takes_of(work / "out/fast.glb") == ["fast"]


def test_one_file_gets_all_the_clips_in_order(work):
    shutil.copy("clips/pack.glb", "clips/pack2.glb")
    retarget(*BATCH, "-o", "all.glb")
    first = ["a_walk", "b_walk", "fast", "Jump", "jump_2", "../up"]
    assert takes_of(work / "all.glb") == first + ["Jump_3", "jump_2_2", "../up_2"]


def test_a_chosen_clip_keeps_the_name_that_it_has_among_all():
    assert redone(*BATCH, "-o", "out/", "--clip", "Jump") == ["pack_Jump"]
    assert "nearest" in retarget(*BATCH, "-o", "out/", "--clip", "Jmup", status=2).stderr


@pytest.mark.parametrize("output", ["", "all.glb"])
def test_the_number_of_threads_changes_nothing(work, output):
    (work / "clips/bad.fbx").write_text("no")
    seen = []
    for jobs in (1, 2, 7):
        flags = ["-o", f"out/{output}", "--report", "out/report.html", "--jobs", jobs]
        result = retarget(*BATCH, *flags, status=1)
        seen.append((contents(work / "out"), result.stdout, result.stderr))
        shutil.rmtree("out")
    assert seen[0] == seen[1] == seen[2]


def test_a_clip_comes_out_of_a_batch_as_it_does_alone(work):
    retarget(*BATCH, "-o", "out/")
    retarget("clips/fast.glb", "--to", "gardener.glb", "-o", "alone.glb")
    assert (work / "alone.glb").read_bytes() == (work / "out/fast.glb").read_bytes()


def test_several_characters_get_a_folder_each_and_a_bad_one_is_passed_over(work):
    result = retarget(*BATCH, "--to", "lost.fbx", "--to", "runner.glb", "-o", "out/", status=1)
    assert "lost.fbx" in result.stderr
    retarget("clips", "--to", "runner.glb", "-o", "one/")
    assert listed(work / "out/runner") == listed(work / "one")
    for name in listed(work / "one"):
        assert (work / "out/runner" / name).read_bytes() == (work / "one" / name).read_bytes()
    assert len(listed(work / "out/gardener")) == len(NAMES)


def test_a_bad_file_is_reported_and_the_rest_go_on(work):
    (work / "clips/cut.glb").write_bytes((work / "runner.glb").read_bytes()[:5000])
    seen = report(*BATCH, "-o", "out/", status=1)
    assert [clip["name"] for clip in seen["clips"]] == NAMES
    assert len(seen["failures"]) == 1 and "cut.glb" in seen["failures"][0]


def test_a_second_run_skips_all_and_reports_the_same(work):
    first = report(*BATCH, "-o", "out/", "--save-contacts", "first.json")
    written = (work / "out/fast.glb").stat().st_ino
    second = report(*BATCH, "-o", "out/", "--save-contacts", "second.json")
    assert second["clips"] == [{**clip, "up_to_date": True} for clip in first["clips"]]
    assert (work / "first.json").read_text() == (work / "second.json").read_text()
    assert (work / "out/fast.glb").stat().st_ino == written
    assert redone(*BATCH, "-o", "out/", "--force") == NAMES


def test_only_what_has_changed_is_redone(work):
    run = [*BATCH, "-o", "out/"]
    retarget(*run, "--save-contacts", "contacts.json")
    shutil.copy("clips/fast.glb", "clips/a/walk.glb")
    os.remove("out/b_walk.glb")
    (work / "out/.understudy/pack_Jump.glb.stamp").write_text('{"key": ')
    assert redone(*run) == ["a_walk", "b_walk", "pack_Jump"]

    retarget(*run, "--save-contacts", "contacts.json")
    retarget(*run, "--contacts", "contacts.json")
    sheet = json.loads((work / "contacts.json").read_text())
    sheet["clips"]["fast"]["contacts"].pop()
    (work / "contacts.json").write_text(json.dumps(sheet))
    assert redone(*run, "--contacts", "contacts.json") == ["fast"]


@pytest.mark.parametrize(
    "flags",
    [
        ["--stride", "0.9"],
        ["--no-mesh"],
        ["--engine", "web"],
        ["--source-rig", "rig.json"],
        ["--target-rig", "rig.json"],
    ],
    ids=lambda flags: flags[0],
)
def test_other_settings_or_rigs_redo_everything(work, flags):
    (work / "rig.json").write_text('{"slots": {"leftToes": ""}}')
    retarget(*BATCH, "-o", "out/")
    assert redone(*BATCH, "-o", "out/", *flags) == NAMES


def test_another_character_or_program_redoes_everything(work):
    retarget(*BATCH, "-o", "out/")
    shutil.copy("runner.glb", "gardener.glb")
    assert redone(*BATCH, "-o", "out/") == NAMES
    shutil.copy(PROGRAM, "newer")
    with open("newer", "ab") as program:
        program.write(b"\0")
    assert "wrote 6 clips" in readers.run("./newer", "retarget", *BATCH, "-o", "out/").stdout


@pytest.mark.parametrize("source, shards", [("clips", 3), ("clips", 9), ("clips/pack.glb", 2)])
def test_shards_under_gnu_parallel_add_up_to_the_whole(work, source, shards):
    run = [source, "--to", "gardener.glb", "--engine", "unreal"]
    whole = redone(*run, "-o", "whole/")
    command = [PROGRAM, "retarget", *run, "-o", "parts/", "--shard", f"{{}}/{shards}"]
    numbers = range(1, shards + 1)
    readers.run(
        *["parallel", "--will-cite", "-q", *command, "--report", "{}.json", ":::", *numbers],
        env={**os.environ, "HOME": str(work)},
    )
    assert contents(work / "parts") == contents(work / "whole")
    parts = [json.loads((work / f"{number}.json").read_text())["clips"] for number in numbers]
    assert sorted(clip["name"] for part in parts for clip in part) == sorted(whole)
    assert max(map(len, parts)) < len(whole)


@pytest.mark.parametrize(
    "flags",
    [
        "--engine unreal --add-root --stride 0.85 --speed 1.1",
        "--engine unreal --add-root --root-motion keep --fps 24",
        "--engine godot --loop --no-mesh --format gltf --source-rig rig.json",
        "--keep-clips --mirror --hand-ik 0.3,1 --rename Hero_*",
    ],
)
def test_saved_settings_reproduce_a_run(work, flags):
    (work / "rig.json").write_text('{"slots": {"leftToes": ""}}')
    run = ["clips/pack.glb" if "--loop" not in flags else "clips/fast.glb", "--to", "runner.glb"]
    retarget(*run, "-o", "first/", *flags.split(), "--save-settings", "kept/run.json")
    retarget(*run, "-o", "again/", "--settings", "kept/run.json")
    retarget(*run, "-o", "plain/")
    assert contents(work / "again") == contents(work / "first") != contents(work / "plain")


def test_a_pose_flag_overrules_the_pose_file_of_saved_settings(work, samples):
    run = ["clips/fast.glb", "--to", "gardener.glb", "-o", "out/"]
    saved = report(*run, "--source-pose", samples / "runner.glb", "--save-settings", "run.json")
    assert (saved["format"], saved["version"]) == ("understudy-report", 1)
    for flags, pose in (([], "file"), (["--source-pose", "node"], "node")):
        again = report(*run, "--settings", "run.json", "--force", *flags)
        assert again["sources"][0]["reference_pose"] == pose


def test_saved_settings_name_the_skeleton(work):
    readers.ours("understudy-samples", "elsewhere", "--all")
    shutil.copy("elsewhere/bow.amc", "walk.amc")
    run = ["walk.amc", "--to", "gardener.glb"]
    skeleton = ["--skeleton", "elsewhere/body.asf"]
    retarget(*run, "-o", "first/", status=2)
    retarget(*run, "-o", "first/", *skeleton, "--save-settings", "run.json")
    retarget(*run, "-o", "again/", "--settings", "run.json")
    assert listed(work / "again") == listed(work / "first") != []


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.pictures, self.texts = set(), [], []
        self.feed(file.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.pictures += [unquote(value) for name, value in attributes if name == "src"]

    def handle_data(self, data):
        self.texts.append(data)


def test_the_page_puts_the_worst_first_and_shows_names_as_text(work):
    name = "<b>\"a\" & 'b' #50%"
    shutil.copy("clips/fast.glb", f"clips/{name}.glb")
    (work / "clips/<i>.bvh").write_text("")
    flags = ["-o", "all.glb", "--fk", "--report", "r/page.html", "--pictures"]
    seen = report(*BATCH, *flags, status=1)["clips"]
    page = Page(work / "r/page.html")
    assert not page.tags & {"b", "i", "script"}
    assert any(name in text for text in page.texts) and any("<i>" in text for text in page.texts)

    def worst(clip):
        return max(f[f["limit_on"]] / f["limit"] for f in clip["figures"].values() if f["limit"])

    shares = [worst(c) for c in sorted(seen, key=lambda clip: page.texts.index(clip["name"]))]
    assert shares == pytest.approx(sorted(shares, reverse=True), rel=0.01)
    assert shares[0] > 1.1 * shares[-1]
    assert len(set(page.pictures)) == len(seen)
    assert all((work / "r" / file).read_bytes()[1:4] == b"PNG" for file in page.pictures)


def start_long_batch(work, **options):
    for index in range(150):
        os.link("clips/a/walk.glb", f"clips/{index}.glb")
    words = [PROGRAM, "retarget", *BATCH, "-o", "out/", "--jobs", "2"]
    return subprocess.Popen(words, stdout=subprocess.DEVNULL, **options)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_batch_that_is_cut_short_leaves_whole_files_and_can_go_on(work, stop):
    def as_on_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    process = start_long_batch(work, preexec_fn=as_on_a_terminal)
    while len(list(work.glob("out/*.glb"))) < 5 and process.poll() is None:
        time.sleep(0.002)
    process.send_signal(stop)
    assert process.wait() == -stop
    left = {file.name: file.read_bytes() for file in work.glob("out/*.glb")}
    if stop != signal.SIGKILL:
        assert listed(work / "out") == sorted(left)

    draft = work / "out/.understudy-0123abcd.part"
    draft.touch()
    os.utime(draft, (0, 0))
    assert 0 < len(redone(*BATCH, "-o", "out/")) < 150 + len(NAMES)
    assert not draft.exists()
    assert all(struct.unpack_from("<I", data, 8)[0] == len(data) for data in left.values())
    assert all((work / "out" / name).read_bytes() == data for name, data in left.items())


def test_a_terminal_shows_progress_and_a_pipe_does_not(work):
    screen, terminal = pty.openpty()
    process = start_long_batch(work, stderr=terminal)
    os.close(terminal)
    shown = os.read(screen, 100)
    process.terminate()
    process.wait()
    os.close(screen)
    assert shown.startswith(b"\r[") and b" left" in shown
    assert " left" not in retarget(*BATCH, "-o", "out/").stderr


@pytest.mark.parametrize(
    "line, words",
    [
        ("cut.glb --to gardener.glb -o out.glb", "cut.glb"),
        ("cut.fbx --to gardener.glb -o out/", "cut.fbx"),
        ("runner.glb --to cut.glb -o out/", "cut.glb"),
        ("empty.fbx --to gardener.glb -o out/", "the file is empty"),
        ("photo.fbx --to gardener.glb -o out.glb", "not an FBX"),
        ("lost.fbx --to gardener.glb -o out.glb", "cannot be read"),
        ("boneless.gltf --to gardener.glb -o out.glb", "no skeleton"),
        ("runner.glb --to boneless.gltf -o out/", "no skeleton"),
        ("gardener.glb --to runner.glb -o out.glb", "no animation keys"),
        ("empty.fbx photo.fbx --to gardener.glb -o out/", "nothing could be made"),
        ("runner.glb --to gardener.glb -o photo.fbx/out.glb", "cannot be written"),
        ("clips --to gardener.glb -o photo.fbx/out/", "cannot be written"),
        ("runner.glb --to gardener.glb -o out.obj", "cannot be written"),
        ("runner.glb --to gardener.glb -o out.glb --engine unity", "use .fbx"),
        ("runner.glb --to gardener.glb -o ./runner.glb", "is an input"),
        ("runner.glb --to gardener.glb -o new/../gardener.glb", "is an input"),
        ("clips/fast.glb --to gardener.glb -o clips/", "is an input"),
        ("runner.glb --to gardener.glb -o out/ --save-settings runner.glb", "is an input"),
        ("clips --to gardener.glb -o out/ --save-contacts clips/fast.glb", "is an input"),
        ("clips --to gardener.glb -o clips/fast.glb", "is an input"),
        ("clips --to gardener.glb -o out/ --report a.json --save-settings a.json", "two outputs"),
        ("clips --to gardener.glb -o out/ --report a.txt", ".json or .html"),
        ("clips --to gardener.glb -o out/ --pictures", "--report"),
        ("clips --to gardener.glb -o out/ --shard 0/2", "from 1 to N"),
        ("clips --to gardener.glb -o out.glb --shard 1/2", "need a folder"),
        ("clips --to gardener.glb --to runner.glb -o out.glb", "need a folder"),
        ("clips --to gardener.glb -o out/ --jobs 0", "--jobs"),
    ],
)
def test_unusable_input_gives_one_error_and_leaves_nothing(work, samples, line, words):
    (work / "cut.glb").write_bytes((work / "runner.glb").read_bytes()[:-100])
    (work / "cut.fbx").write_bytes((samples / "runner.fbx").read_bytes()[:9000])
    (work / "empty.fbx").touch()
    (work / "photo.fbx").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(200))
    (work / "boneless.gltf").write_text('{"asset": {"version": "2.0"}}')
    before = contents(work), sorted(work.rglob("*"))
    result = retarget(*line.split(), status=2)
    assert result.stdout == "" and len(result.stderr.splitlines()) == 1
    assert result.stderr.startswith("error: ") and words in result.stderr
    assert (contents(work), sorted(work.rglob("*"))) == before
