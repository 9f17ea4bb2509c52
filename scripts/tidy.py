#!/usr/bin/env python3
"""Runs clang-tidy on each folder's sources as one unit, so that their headers are parsed once.

Names in anonymous namespaces must therefore be unique within a folder.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
# Highway would otherwise read each kernel once for every instruction set.
TIDY_FLAGS = ["-fno-caret-diagnostics", "-DHWY_COMPILE_ONLY_STATIC="]


@dataclass
class Unit:
    """The sources that one target has in one folder."""

    folder: Path
    target: str
    sources: list[Path] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


def parsing_flags(command: str) -> Iterator[str]:
    words = shlex.split(command)
    for word, following in pairwise(words):
        if word == "-isystem":
            yield word + following
        elif word.startswith(("-D", "-I", "-std=")):
            yield word


def read_units() -> list[Unit]:
    database = BUILD / "compile_commands.json"
    if not database.exists():
        sys.exit(f"{database} is missing; run: cmake --preset develop")
    units: dict[tuple[Path, str], Unit] = {}
    for entry in json.loads(database.read_text(encoding="utf-8")):
        source = Path(entry["file"]).resolve()
        if source.is_relative_to(BUILD):
            # CMake's own unity source stands for the files that it includes.
            included = re.findall(r'#include "(.+\.cpp)"', source.read_text(encoding="utf-8"))
            sources = [Path(name).resolve() for name in included]
        else:
            sources = [source]
        target = re.findall(r"CMakeFiles/([^/]+)\.dir/", entry["command"])[-1]
        for source in sources:
            folder = source.parent.relative_to(ROOT)
            unit = units.setdefault((folder, target), Unit(folder, target))
            unit.sources.append(source)
            unit.flags += [f for f in parsing_flags(entry["command"]) if f not in unit.flags]
    return list(units.values())


def check(unit: Unit) -> bool:
    # The static analyser looks into included sources only from a file named UnifiedSource*.
    path = BUILD / "tidy" / unit.folder / f"UnifiedSource-{unit.target}.cpp"
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = [f'#include "{s}"  // NOLINT(bugprone-suspicious-include)\n' for s in unit.sources]
    path.write_text("".join(lines), encoding="utf-8")
    command = ["clang-tidy-19", "--quiet", str(path)]
    if unit.folder.parts[0] == "tests":
        command.append("--checks=-clang-analyzer-*")
    start = time.monotonic()
    result = subprocess.run(
        [*command, "--", *unit.flags, *TIDY_FLAGS],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    verdict = "clean" if result.returncode == 0 else "FAILED"
    seconds = time.monotonic() - start
    print(f"{result.stdout}{unit.folder} ({unit.target}): {verdict}, {seconds:.0f} s", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="without subfolders; default: all")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    units = read_units()
    if options.folders:
        wanted = {folder.resolve() for folder in options.folders}
        for folder in wanted - {ROOT / unit.folder for unit in units}:
            sys.exit(f"the build has no source in {folder}")
        units = [unit for unit in units if ROOT / unit.folder in wanted]
    units.sort(key=lambda unit: -sum(source.stat().st_size for source in unit.sources))
    with ThreadPoolExecutor(options.jobs) as pool:
        return 0 if all(list(pool.map(check, units))) else 1


if __name__ == "__main__":
    sys.exit(main())
