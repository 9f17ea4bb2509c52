"""What a file from a stranger can and cannot make the command line do."""

import base64
import json
import struct
import subprocess
import zlib

import pytest
import readers

PROGRAM = readers.ROOT / "build" / "bin" / "understudy"


def run(*arguments, status=0):
    result = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, check=False)
    assert result.returncode == status, result.stderr
    return (result.stdout + result.stderr).decode()


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


PICTURE = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0))
PICTURE += chunk(b"IDAT", zlib.compress(b"\0abc")) + chunk(b"IEND", b"")


@pytest.fixture
def runner(tmp_path, samples, monkeypatch):
    """The JSON of a character that walks. The current folder has an empty hero/ for it."""
    monkeypatch.chdir(tmp_path)
    run("convert", samples / "runner.glb", "-o", "runner.gltf")
    (tmp_path / "hero").mkdir()
    return json.loads((tmp_path / "runner.gltf").read_text())


@pytest.mark.parametrize(
    "line",
    [
        "inspect hero/a.gltf",
        "convert hero/a.gltf -o out.fbx",
        "check hero/a.gltf --source hero/a.gltf",
        "retarget hero/a.gltf --to hero/a.gltf --add-root -o out.glb",
    ],
)
def test_a_buffer_that_is_a_part_of_another_file_needs_the_flag(tmp_path, runner, line):
    buffer = runner["buffers"][0]
    (tmp_path / "a.bin").write_bytes(base64.b64decode(buffer["uri"].split(",")[1]) + b"and more")
    buffer["uri"] = "../a.bin"
    (tmp_path / "hero/a.gltf").write_text(json.dumps(runner))
    assert "--outside-files" in run(*line.split(), status=2)
    run(*line.split(), "--outside-files")


@pytest.mark.parametrize("way", ["../Pictures/me.png", "../.cache/me.png", "{}/art/me.png"])
def test_a_gltf_texture_that_is_not_its_own_needs_the_flag(tmp_path, runner, way):
    picture = (tmp_path / "hero" / way.format(tmp_path)).resolve()
    picture.parent.mkdir()
    picture.write_bytes(PICTURE)
    runner["images"] = [{"uri": way.format(tmp_path)}]
    (tmp_path / "hero/a.gltf").write_text(json.dumps(runner))
    assert "me.png" in run("convert", "hero/a.gltf", "-o", "out.glb")
    assert PICTURE not in (tmp_path / "out.glb").read_bytes()
    run("convert", "hero/a.gltf", "-o", "out.glb", "--outside-files")
    assert PICTURE in (tmp_path / "out.glb").read_bytes()


@pytest.mark.parametrize("output", ["out.glb", "out.fbx"])
def test_an_fbx_texture_that_is_not_its_own_needs_the_flag(tmp_path, runner, output):
    (tmp_path / "Photos").mkdir()
    (tmp_path / "Photos/skin.png").write_bytes(PICTURE)
    (tmp_path / "hero/a.fbx").write_text("""FBXHeaderExtension: { FBXVersion: 7400 }
        Objects: {
          Model: 1, "Model::hips", "LimbNode" {}  Model: 2, "Model::hat", "Mesh" {}
          Geometry: 3, "Geometry::", "Mesh" {
            Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 }  PolygonVertexIndex: *3 { a: 0,1,-3 }
            LayerElementUV: 0 { MappingInformationType: "ByVertice" UV: *6 { a: 0,0,1,0,0,1 } } }
          Material: 4, "Material::felt", "" {}
          Texture: 5, "Texture::skin", "" { RelativeFilename: "..\\Photos\\skin.png" } }
        Connections: {
          C: "OO",1,0  C: "OO",2,1  C: "OO",3,2  C: "OO",4,2  C: "OP",5,4,"DiffuseColor" }""")
    assert "skin.png" in run("convert", "hero/a.fbx", "-o", output)
    assert PICTURE not in (tmp_path / output).read_bytes()
    run("convert", "hero/a.fbx", "-o", output, "--outside-files")
    assert PICTURE in (tmp_path / output).read_bytes()


@pytest.mark.parametrize(
    "line", ["inspect", "inspect --json", "map", "check", "retarget --to runner.gltf -o out/"]
)
def test_names_cannot_drive_the_terminal(tmp_path, runner, line):
    for named in runner["animations"] + runner["nodes"]:
        named["name"] += "\x1b[2J\x9b2J\x07"
    (tmp_path / "hero/a.gltf").write_text(json.dumps(runner))
    printed = run(*line.split(), "hero/a.gltf")
    assert "[2J" in printed and not set("\x1b\x9b\x07") & set(printed)
