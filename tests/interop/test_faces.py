"""Faces, as Blender, three.js and three-vrm read them."""

import csv
import json
import struct

import numpy as np
import pytest
import readers
from glb import Glb
from readers import CORPUS, HERE, needs_corpus, ours

SHAPES = ["k0", "k1", "k2", "k3"]  # Only the VRM's binds say what these are.
# JawOpen and MouthLowerDown in this ratio are the vowel aa.
TAKE = """Timecode,BlendShapeCount,EyeBlinkLeft,EyeBlinkRight,JawOpen,MouthLowerDownLeft,\
MouthLowerDownRight,EyeLookOutLeft,EyeLookInRight
10:00:00:00.000,61,0,0,0,0,0,0,0
10:00:00:02.000,61,0.8,0.8,0,0,0,0.5,0.5
10:00:00:04.000,61,0,0,0.7,0.3,0.3,0,0
"""
EYES = {"leftEye": 0.03, "rightEye": -0.03}
TIMES = [0, 1 / 30, 2 / 30]


def in_three(*files, times):
    return json.loads(readers.run("node", HERE / "read_face.mjs", *files, *times).stdout)


def in_blender(jobs, folder):
    listed = json.dumps([[str(file), times] for file, times in jobs])
    script = ["--python-exit-code", "1", "--python", HERE / "read_face_in_blender.py"]
    blender = readers.BLENDERS["newest"]
    readers.run(blender, "-b", "--factory-startup", *script, "--", listed, folder / "faces.json")
    return json.loads((folder / "faces.json").read_text())


def curve(frames, shape):
    """Every mesh that has the shape must agree."""
    for frame in frames:
        assert np.ptp(frame["weights"][shape]) < 1e-6
    return [frame["weights"][shape][0] for frame in frames]


def as_vrm(glb, file, version, binds):
    """`binds` gives the shapes and weights of each preset, by its name in VRM 1.0."""
    slots = json.loads(ours("understudy", "map", glb.save(file), "--json").stdout)["slots"]
    slots |= {node["name"]: node["name"] for node in glb.json["nodes"] if node["name"] in EYES}
    bones = {slot: glb.node(joint) for slot, joint in slots.items()}
    meshes = glb.json["meshes"]
    mesh = next(at for at, one in enumerate(meshes) if "targetNames" in one.get("extras", {}))
    node = next(at for at, one in enumerate(glb.json["nodes"]) if one.get("mesh") == mesh)
    index = meshes[mesh]["extras"]["targetNames"].index
    if version == 1:
        ranges = ["HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"]
        look = {f"rangeMap{way}": {"inputMaxValue": 90, "outputScale": 12} for way in ranges}
        presets = {
            name: {
                "morphTargetBinds": [
                    {"node": node, "index": index(s), "weight": w} for s, w in shapes
                ]
            }
            for name, shapes in binds.items()
        }
        meta = {"name": "test", "authors": ["test"], "licenseUrl": "https://vrm.dev/licenses/1.0/"}
        key, extension = "VRMC_vrm", {"specVersion": "1.0", "meta": meta}
        extension["humanoid"] = {"humanBones": {name: {"node": at} for name, at in bones.items()}}
        extension |= {"expressions": {"preset": presets}, "lookAt": {"type": "bone", **look}}
    else:
        old = {"aa": "a", "ih": "i", "ou": "u", "ee": "e", "oh": "o", "happy": "joy"}
        groups = [
            {
                "name": name,
                "presetName": old.get(name, name),
                "binds": [{"mesh": mesh, "index": index(s), "weight": 100 * w} for s, w in shapes],
            }
            for name, shapes in binds.items()
        ]
        human = [{"bone": name, "node": at} for name, at in bones.items() if "Thumb" not in name]
        key, extension = (
            "VRM",
            {"specVersion": "0.0", "meta": {}, "humanoid": {"humanBones": human}},
        )
        extension["blendShapeMaster"] = {"blendShapeGroups": groups}
    glb.json.setdefault("extensionsUsed", []).append(key)
    glb.json.setdefault("extensions", {})[key] = extension
    return glb.save(file)


def sample_vrm(samples, file, version):
    glb = Glb(samples / "gardener.glb")
    offsets = glb.add_values(np.full_like(glb.attribute("POSITION"), 0.01))
    mesh = glb.json["meshes"][0]
    mesh["extras"] = {"targetNames": SHAPES}
    for primitive in mesh["primitives"]:
        primitive["targets"] = [{"POSITION": offsets}] * len(SHAPES)
    slots = json.loads(ours("understudy", "map", samples / "gardener.glb", "--json").stdout)
    head = glb.json["nodes"][glb.node(slots["slots"]["head"])]
    for name, x in EYES.items():
        eye = glb.add("nodes", {"name": name, "translation": [x, 0.1, 0.08]})
        head.setdefault("children", []).append(eye)
    return as_vrm(glb, file, version, {"blink": [("k0", 1), ("k1", 0.5)], "aa": [("k2", 0.8)]})


def degrees(quaternion):
    return np.degrees(2 * np.arcsin(np.linalg.norm(quaternion[:3])))


@pytest.mark.parametrize("version", [0, 1])
def test_a_vrm_moves_by_its_binds_in_its_own_file_and_as_vrm_animation(samples, tmp_path, version):
    (take := tmp_path / "take.csv").write_text(TAKE)
    vrm = sample_vrm(samples, tmp_path / "hero.vrm", version)
    for name in ("out.vrm", "out.vrma"):
        ours("understudy", "retarget", take, "--to", vrm, "-o", tmp_path / name)
    assert (
        json.loads(
            readers.run("node", HERE / "read_in_node.mjs", "validate", tmp_path / "out.vrma").stdout
        )
        == []
    )
    for files in ([tmp_path / "out.vrm"], [tmp_path / "out.vrma", vrm]):
        frames = in_three(*files, times=TIMES)
        expected = {"k0": [0, 0.8, 0], "k1": [0, 0.4, 0], "k2": [0, 0, 0.8], "k3": [0, 0, 0]}
        for shape, values in expected.items():
            assert curve(frames, shape) == pytest.approx(values, abs=0.002), (files, shape)
        if version == 1:
            assert degrees(frames[1]["leftEye"]) == pytest.approx(6, abs=0.1), files

    # And back, from the animation alone.
    ours("understudy", "retarget", tmp_path / "out.vrma", "--to", vrm, "-o", tmp_path / "back.vrm")
    frames = in_three(tmp_path / "back.vrm", times=TIMES)
    assert curve(frames, "k1") == pytest.approx([0, 0.4, 0], abs=0.002)
    if version == 1:
        assert degrees(frames[1]["leftEye"]) == pytest.approx(6, abs=0.1)


def test_a_face_take_joins_a_body_take_in_blender(samples, tmp_path):
    (take := tmp_path / "take.csv").write_text(TAKE)
    vrm = sample_vrm(samples, tmp_path / "hero.vrm", 1)
    files = [tmp_path / "out.glb", tmp_path / "out.fbx"]
    for file in files:
        face = ["--face", take, "--face-offset", "0.5"]
        ours("understudy", "retarget", samples / "runner.glb", "--to", vrm, *face, "-o", file)
    times = [0.5 + seconds for seconds in TIMES]
    for frames in in_blender([(file, times) for file in files], tmp_path):
        assert curve(frames, "k0") == pytest.approx([0, 0.8, 0], abs=0.002)
        assert curve(frames, "k2") == pytest.approx([0, 0, 0.8], abs=0.002)


@pytest.fixture(scope="module")
def vroid(tmp_path_factory):
    """The corpus's VRoid body as VRoid Studio exports it: a VRM without ARKit's shapes."""
    folder = tmp_path_factory.mktemp("vroid")
    ours("understudy", "convert", CORPUS / "characters/vroid-meshopt.glb", "-o", folder / "a.fbx")
    ours("understudy", "convert", folder / "a.fbx", "-o", folder / "a.glb")
    glb = Glb(folder / "a.glb")
    for mesh in glb.json["meshes"]:
        names = mesh.get("extras", {}).get("targetNames", [])
        if names:
            count = sum(name.startswith("Fcl_") for name in names)
            del names[count:], mesh["weights"][count:]
            for primitive in mesh["primitives"]:
                del primitive["targets"][count:]
    parts = {"aa": "MTH_A", "ih": "MTH_I", "ou": "MTH_U", "ee": "MTH_E", "oh": "MTH_O"}
    parts |= {"blink": "EYE_Close", "happy": "ALL_Joy"}
    binds = {name: [(f"Fcl_{part}", 1)] for name, part in parts.items()}
    return as_vrm(glb, folder / "vroid.vrm", 1, binds)


def vmd_keys(file, morph):
    data = file.read_bytes()
    start = 58 + 111 * struct.unpack_from("<I", data, 50)[0]
    count = struct.unpack_from("<I", data, start - 4)[0]
    keys = struct.iter_unpack("<15sIf", data[start : start + 23 * count])
    name = morph.encode("cp932")
    return {frame: value for key, frame, value in keys if key.split(b"\0")[0] == name}


@needs_corpus
def test_the_mmd_dance_blinks_and_sings(vroid, tmp_path):
    dance = CORPUS / "clips/mmd-wavefile-dance.vmd"
    arkit = CORPUS / "wild/characters/rpm-male-arkit.glb"
    blink, vowel = (
        max(keys, key=keys.get) for keys in (vmd_keys(dance, m) for m in ("まばたき", "あ"))
    )
    sung = vmd_keys(dance, "あ")[vowel]
    times = [blink / 30, vowel / 30]
    outputs = {"a.glb": arkit, "b.glb": vroid, "b.vrma": vroid}
    for name, character in outputs.items():
        ours("understudy", "retarget", dance, "--to", character, "--fk", "-o", tmp_path / name)
    on_arkit, on_vrm = in_blender(
        [(tmp_path / name, times) for name in ("a.glb", "b.glb")], tmp_path
    )
    for frames in (on_arkit, in_three(tmp_path / "a.glb", times=times)):
        assert curve(frames, "eyeBlinkLeft")[0] == pytest.approx(1, abs=0.002)
        assert curve(frames, "jawOpen")[1] >= 0.69 * sung
    for frames in (on_vrm, in_three(tmp_path / "b.vrma", vroid, times=times)):
        assert curve(frames, "Fcl_EYE_Close")[0] == pytest.approx(1, abs=0.002)
        assert curve(frames, "Fcl_MTH_A")[1] == pytest.approx(sung, abs=0.002)


@needs_corpus
def test_the_live_link_face_take_speaks(vroid, tmp_path):
    take = CORPUS / "wild/clips/live-link-face-take.csv"
    rows = [row for row in csv.DictReader(take.open()) if row["JawOpen"]]

    def seconds(row):
        hours, minutes, whole, frames = map(float, row["Timecode"].split(":"))
        return 3600 * hours + 60 * minutes + whole + frames / 60

    widest = max(rows, key=lambda row: float(row["JawOpen"]) - float(row["MouthClose"]))
    frame = round(30 * (seconds(widest) - seconds(rows[0])))
    jaw = pytest.approx(float(widest["JawOpen"]), abs=0.02)
    gene = CORPUS / "characters/mmd-gene.pmx"
    arkit = CORPUS / "wild/characters/rpm-male-arkit.glb"
    for name, character in {"a.glb": arkit, "b.vrm": vroid, "c.glb": gene, "c.vmd": gene}.items():
        ours("understudy", "retarget", take, "--to", character, "-o", tmp_path / name)
    files = [tmp_path / "a.glb", tmp_path / "c.glb"]
    in_both = in_blender([(file, [frame / 30]) for file in files], tmp_path)
    for frames in in_both + [in_three(file, times=[frame / 30]) for file in files]:
        assert curve(frames, "jawOpen")[0] == jaw
    assert vmd_keys(tmp_path / "c.vmd", "jawOpen")[frame] == jaw
    # The lips are half closed and rounded there, so it is a mix of vowels that opens as far.
    frames = in_three(tmp_path / "b.vrm", times=[frame / 30])
    openings = {"A": 0.7, "I": 0.12, "U": 0.12, "E": 0.35, "O": 0.5}
    opening = sum(share * curve(frames, f"Fcl_MTH_{vowel}")[0] for vowel, share in openings.items())
    assert opening == pytest.approx(
        float(widest["JawOpen"]) - float(widest["MouthClose"]), abs=0.05
    )
