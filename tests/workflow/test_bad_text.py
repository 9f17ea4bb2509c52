"""Text files with a slip in them are refused by their line, and never misread."""

import json
import re
from pathlib import Path

import pytest
from commands import run, work  # noqa: F401


@pytest.mark.parametrize(
    ("pattern", "slip", "cause"),
    [
        (r"Frame Time: \S+", "Frame Time: 120", "Frame Time of 120"),
        (r"Frame Time: \S+", "Frame Time: 0", "Frame Time of 0"),
        (r"Zrotation Xrotation", "Zrotation Zrotation", "Zrotation twice"),
        (r"OFFSET", "OFFSET 0 0 0 OFFSET", "OFFSET twice"),
    ],
)
def test_bvh(pattern, slip, cause):
    text = Path("walk.bvh").read_text()
    line = text.count("\n", 0, re.search(pattern, text).start()) + 1
    Path("bad.bvh").write_text(re.sub(pattern, slip, text, count=1))
    said = run("inspect bad.bvh", status=2)
    assert cause in said and f"line {line}:" in said


def test_names_in_a_contacts_file_ignore_letter_case():
    line = "retarget walk.bvh --to gardener.glb"
    run(f"{line} -o found.glb --save-contacts contacts.json")
    edited = json.loads(Path("contacts.json").read_text())
    del edited["clips"]["walk"]["contacts"][1:]
    text = json.dumps(edited)
    Path("exact.json").write_text(text)
    Path("loud.json").write_text(text.replace('"walk"', '"WALK"').replace("Leg", "LEG"))
    for name in ("exact", "loud"):
        run(f"{line} -o {name}.glb --contacts {name}.json")
    found, exact, loud = (Path(f"{name}.glb").read_bytes() for name in ("found", "exact", "loud"))
    assert loud == exact != found
