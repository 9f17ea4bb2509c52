"""The build's translation units, and which of them have changed."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
# A header that many units include is checked in this many, the nearest to it.
UNITS_FOR_A_HEADER = 2


@dataclass(frozen=True)
class Unit:
    target: str
    sources: tuple[Path, ...]
    command: str  # To be run in BUILD.
    output: str


def all_units() -> list[Unit]:
    database = BUILD / "compile_commands.json"
    if not database.exists():
        sys.exit(f"{database} is missing; run: cmake --preset develop")
    units = []
    for entry in json.loads(database.read_text(encoding="utf-8")):
        sources = [Path(entry["file"]).resolve()]
        if sources[0].is_relative_to(BUILD):
            # CMake's own unity source stands for the files that it includes.
            included = re.findall(r'#include "(.+\.cpp)"', sources[0].read_text(encoding="utf-8"))
            sources = [Path(name).resolve() for name in included]
        output, target = re.findall(r" -o (\S*CMakeFiles/([^/]+)\.dir/\S+)", entry["command"])[0]
        if sources:
            units.append(Unit(target, tuple(sources), entry["command"], output))
    return units


def output_of(*command: str) -> str:
    return subprocess.check_output(command, cwd=ROOT, text=True)


def changed_units(since: str) -> list[Unit]:
    """Those with a file that differs from that commit's. The build must be up to date."""
    units = all_units()
    if subprocess.run(["git", "cat-file", "-e", since], cwd=ROOT, check=False).returncode != 0:
        return units  # As in a shallow clone.
    names = output_of("git", "diff", "--name-only", since) + output_of(
        "git", "ls-files", "--others", "--exclude-standard"
    )
    changed = {ROOT / name for name in names.splitlines()}
    chosen = {unit for unit in units if changed.intersection(unit.sources)}
    # Ninja lists each object, and below it all that went into it.
    blocks = output_of("ninja", "-C", str(BUILD), "-t", "deps").split("\n\n")
    read = {block.split(":")[0]: block + "\n" for block in blocks}
    for header in (path for path in changed if path.suffix == ".h"):
        users = [unit for unit in units if f" {header}\n" in read.get(unit.output, "")]
        stem = str(header.with_suffix(""))
        users.sort(
            key=lambda unit: -max(len(os.path.commonprefix([stem, str(s)])) for s in unit.sources)
        )
        chosen.update(users[:UNITS_FOR_A_HEADER])
    return [unit for unit in units if unit in chosen]
