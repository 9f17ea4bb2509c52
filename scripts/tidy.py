#!/usr/bin/env python3
"""Runs clang-tidy on the build's units, so that the heavy headers are parsed once for each."""

import argparse
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

from units import BUILD, ROOT, Unit, all_units, changed_units

# Highway would otherwise read each kernel once for every instruction set.
TIDY_FLAGS = ["-fno-caret-diagnostics", "-DHWY_COMPILE_ONLY_STATIC="]


def parsing_flags(command: str) -> Iterator[str]:
    for word, following in pairwise(shlex.split(command)):
        if word == "-isystem":
            yield word + following
        elif word.startswith(("-D", "-I", "-std=")):
            yield word


def check(unit: Unit) -> bool:
    first = unit.sources[0].relative_to(ROOT)
    # The static analyser looks into included sources only from a file named UnifiedSource*.
    path = BUILD / "tidy" / unit.target / first.parent / f"UnifiedSource-{first.name}"
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = [f'#include "{s}"  // NOLINT(bugprone-suspicious-include)\n' for s in unit.sources]
    path.write_text("".join(lines), encoding="utf-8")
    command = ["clang-tidy-19", "--quiet", str(path)]
    if first.parts[0] == "tests":
        command.append("--checks=-clang-analyzer-*")
    start = time.monotonic()
    result = subprocess.run(
        [*command, "--", *parsing_flags(unit.command), *TIDY_FLAGS],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    verdict = "clean" if result.returncode == 0 else "FAILED"
    seconds = time.monotonic() - start
    print(f"{result.stdout}The unit of {first}: {verdict}, {seconds:.0f} s", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folders", nargs="*", type=Path, help="only units with a source below these"
    )
    parser.add_argument("--since", metavar="COMMIT", help="only units that have changed since")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    units = changed_units(options.since) if options.since else all_units()
    if wanted := {folder.resolve() for folder in options.folders}:
        units = [unit for unit in units if any(wanted & set(s.parents) for s in unit.sources)]
        if not units:
            sys.exit("the build has no source in those folders")
    units.sort(key=lambda unit: -sum(source.stat().st_size for source in unit.sources))
    print(f"clang-tidy takes {len(units)} units", flush=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        return 0 if all(list(pool.map(check, units))) else 1


if __name__ == "__main__":
    sys.exit(main())
