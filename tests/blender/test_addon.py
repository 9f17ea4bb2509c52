"""The add-on's zip, and the checks of in_blender/, which pytest runs inside Blender."""

import os
import re
import zipfile
from pathlib import Path

import pytest
import tomllib
from readers import BLENDERS, HERE, ROOT, needs_corpus, ours, run

CHECKS = Path(__file__).parent / "in_blender"


@pytest.fixture(scope="module")
def addon_zip():
    """`make ports` names the one that is for any Linux."""
    pattern = os.environ.get("UNDERSTUDY_ADDON", "build/understudy-blender-*.zip")
    return max(ROOT.glob(pattern), key=os.path.getmtime)


def in_blender(blender, addon_zip, folder, *files):
    arguments = ["-q", "-p", "scenes", "--disable-warnings", f"--basetemp={folder / 'work'}"]
    arguments += [str(CHECKS / file) for file in files]
    paths = [str(CHECKS), str(HERE), str(ROOT / "scripts" / "in_blender")]
    script = f"import sys, pytest; sys.path += {paths!r}; sys.exit(int(pytest.main({arguments!r})))"
    environment = {
        **os.environ,
        # Debian's Blender takes the first Python on PATH for its own.
        "PATH": os.pathsep.join(["/usr/bin", os.environ["PATH"]]),
        "BLENDER_USER_SCRIPTS": str(folder),
        "BLENDER_USER_CONFIG": str(folder),
        "UNDERSTUDY_ZIP": str(addon_zip),
    }
    command = [
        BLENDERS[blender],
        "-b",
        "--factory-startup",
        "--python-exit-code",
        "1",
        "--python-expr",
    ]
    assert " passed" in run(*command, script, env=environment).stdout


@pytest.mark.parametrize("blender", BLENDERS)
def test_on_generated_figures(blender, addon_zip, tmp_path):
    in_blender(
        blender, addon_zip, tmp_path, "check_armatures.py", "check_reports.py", "check_controls.py"
    )


@needs_corpus
@pytest.mark.parametrize("blender", BLENDERS)
def test_on_real_files(blender, addon_zip, tmp_path):
    in_blender(blender, addon_zip, tmp_path, "check_corpus.py")


def test_the_manifest_keeps_blenders_rules(addon_zip):
    folder = zipfile.Path(addon_zip, "understudy_blender/")
    manifest = tomllib.loads((folder / "blender_manifest.toml").read_text())
    assert manifest["id"] == folder.name
    assert manifest["version"] in ours("understudy", "--version").stdout
    assert f"({manifest['version'].replace('.', ', ')})" in (folder / "__init__.py").read_text()
    assert re.fullmatch("(linux|macos|windows)-(x64|arm64)", *manifest["platforms"])
    for line in (manifest["tagline"], *manifest["permissions"].values()):
        assert len(line) <= 64 and line[-1].isalnum()


def test_the_zip_needs_only_the_systems_runtime(addon_zip, tmp_path):
    zipfile.ZipFile(addon_zip).extractall(tmp_path)
    folder = tmp_path / "understudy_blender"
    environment = {**os.environ, "LD_LIBRARY_PATH": str(folder / "bin")}
    listing = run("ldd", folder / "bin" / "understudy", env=environment).stdout
    loaded = [Path(path) for path in re.findall(r"=> (\S+)", listing)]
    bundled = {path.name.partition(".")[0] for path in loaded if path.parent == folder / "bin"}
    others = {path.name.partition(".")[0] for path in loaded} - bundled
    assert "libdraco" in bundled and others <= {"libc", "libm", "libstdc++", "libgcc_s"}
    owners = run("dpkg-query", "--search", *(f"*/{name}.so.*" for name in bundled)).stdout
    for name in bundled:
        packages = re.findall(rf"^([^:]+):.*/{re.escape(name)}\.so", owners, re.MULTILINE)
        assert any((folder / "licences" / f"{package}.txt").exists() for package in packages), name
