#!/usr/bin/env python3
"""Runs the C++ tests with the library's changed units under ASan and UBSan: sanitize_changed COMMIT

Those units are compiled again, and linked ahead of the build's own libraries.
"""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from units import BUILD, ROOT, Unit, changed_units, output_of

SANITIZERS = (
    "-fsanitize=address,undefined -fno-sanitize=null,alignment,vptr -fno-sanitize-recover=all"
)
FLAGS = f"{SANITIZERS} -Og -g1 -w -UNDEBUG -D_GLIBCXX_ASSERTIONS"
FOLDER = "changed"


def run(command: str) -> None:
    environment = {**os.environ, "UNDERSTUDY_HOME": str(BUILD / "empty-home")}
    subprocess.run(command, shell=True, cwd=BUILD, env=environment, check=True)


def instrumented(unit: Unit) -> str:
    output = f"{FOLDER}/{unit.output.replace('/', '_')}"
    run(f"{unit.command.replace(unit.output, output)} {FLAGS}")
    return output


def main() -> None:
    units = [u for u in changed_units(sys.argv[1]) if u.sources[0].is_relative_to(ROOT / "src")]
    print(f"The sanitisers take {len(units)} units", flush=True)
    if not units:
        return
    (BUILD / FOLDER).mkdir(exist_ok=True)
    commands = output_of("ninja", "-C", str(BUILD), "-t", "commands", "unit-tests")
    links = re.findall(r"^: && (.*) -o bin/(\w+_tests) (.*?) && ", commands, re.MULTILINE)
    if not links:
        sys.exit("the build has no tests; run: make quick")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = " ".join(pool.map(instrumented, units))
        tests = (
            f"{start} {objects} {SANITIZERS} -o {FOLDER}/{name} {libraries}"
            f" && {FOLDER}/{name} --gtest_brief=1 --gtest_filter=-*Corpus*"
            for start, name, libraries in links
        )
        list(pool.map(run, tests))


if __name__ == "__main__":
    main()
