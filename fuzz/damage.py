#!/usr/bin/env python3
"""Runs the command line on seeded truncations and mutations of real files, under 2 GB and 10 s.

A run must end in a result that can be read again, or in an error that names the file.
"""

import argparse
import os
import random
import re
import resource
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "build" / "bin"
MOST_BYTES = 2_000_000_000
MOST_SECONDS = 10
ODD_WORDS = [struct.pack("<I", number) for number in (0, 1, 2**31 - 1, 2**31, 2**32 - 1, 2**24)]
ODD_WORDS += [struct.pack("<f", float(number)) for number in ("nan", "inf", "1e30", "1e-40")]
ODD_NUMBERS = [b"0", b"-1", b"2147483648", b"1e30", b"1e9", b"1e-30", b"nan", b"99999", b""]
PASSES = ("done", "refused")


def place_in(data: bytearray, dice: random.Random) -> int:
    """A third of the places lean to the start, where the structure is."""
    return int(len(data) * dice.random() ** dice.choice((1, 1, 3)))


def truncate(data: bytearray, dice: random.Random) -> None:
    del data[place_in(data, dice) :]


def change_bytes(data: bytearray, dice: random.Random) -> None:
    for _ in range(dice.choice((1, 1, 3, 20))):
        data[place_in(data, dice)] = dice.randrange(256)


def change_words(data: bytearray, dice: random.Random) -> None:
    for _ in range(dice.choice((1, 1, 3, 20))):
        at = place_in(data, dice) // 4 * 4
        data[at : at + 4] = dice.choice(ODD_WORDS)


def change_number(data: bytearray, dice: random.Random) -> None:
    """Padded to the old length, so that the sizes in a binary container stay right."""
    if found := re.compile(rb"-?\d[\d.]*").search(data, place_in(data, dice)):
        data[found.start() : found.end()] = dice.choice(ODD_NUMBERS).ljust(len(found[0]))


def move_stretch(data: bytearray, dice: random.Random) -> None:
    size, source, to = dice.choice((8, 100, 5000)), place_in(data, dice), place_in(data, dice)
    data[to : to + size] = dice.choice((b"", bytes(size), data[source : source + size]))


DAMAGES: list[Callable[[bytearray, random.Random], None]] = [
    truncate,
    change_bytes,
    change_words,
    change_number,
    move_stretch,
]


def run_capped(*arguments: str | Path) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        [PROGRAMS / "understudy", *arguments],
        capture_output=True,
        timeout=MOST_SECONDS,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES)),
        check=False,
    )


def verdict_on(file: Path, role: str, output: Path) -> tuple[str, str]:
    """The verdict, and the last line that the program printed as an error."""
    commands: dict[str, list[str | Path]] = {
        "clips": ["retarget", file, "--to", file.parent / "gardener.glb"],
        "characters": ["retarget", file.parent / "runner.glb", "--to", file],
    }
    try:
        result = run_capped(*commands.get(role, ["convert", file]), "-o", output)
        if result.returncode == 0:
            result = run_capped("inspect", output)
            verdict = "done" if result.returncode == 0 else "unreadable output"
        elif result.returncode not in (1, 2):
            verdict = "crash"
        else:
            named = any(path.stem.encode() in result.stderr for path in (file, output))
            verdict = "refused" if named else "nameless error"
    except subprocess.TimeoutExpired:
        return "hang", ""
    return verdict, result.stderr.decode(errors="replace").strip().rpartition("\n")[2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=ROOT.parent / "shared" / "corpus")
    parser.add_argument("--first", type=int, default=0, help="the seed of the first run")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--keep", type=Path, default=ROOT / "build" / "damaged", help="failures")
    options = parser.parse_args()
    roles = ("characters", "clips", "fbx-conformance")
    files = [
        (role, file)
        for role in roles
        for file in sorted((options.corpus / role).rglob("*.*"))
        if file.suffix != ".bin"
    ]
    if not files:
        sys.exit(f"{options.corpus} has no files in {', '.join(roles)}")

    verdicts: Counter[str] = Counter()
    slowest = 0.0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["UNDERSTUDY_HOME"] = str(folder / "home")
        subprocess.run([PROGRAMS / "understudy-samples", folder], check=True, capture_output=True)
        for companion in (*options.corpus.rglob("*.bin"), *options.corpus.rglob("*.asf")):
            shutil.copyfile(companion, folder / companion.name)
        for seed in range(options.first, options.first + options.count):
            dice = random.Random(seed)
            role, original = files[seed % len(files)]
            data = bytearray(original.read_bytes())
            dice.choice(DAMAGES)(data, dice)
            file = folder / f"{original.stem}-{seed}{original.suffix}"
            file.write_bytes(data)
            start = time.monotonic()
            output = folder / dice.choice(("result.fbx", "result.glb"))
            verdict, message = verdict_on(file, role, output)
            slowest = max(slowest, time.monotonic() - start)
            verdicts[verdict] += 1
            if verdict not in PASSES:
                print(f"{file.name} to {output.name}: {verdict}: {message}", flush=True)
                options.keep.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, options.keep)
            file.unlink()
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
    print(f"the slowest took {slowest:.1f} s, and the largest {megabytes:.0f} MB")
    return 0 if set(verdicts) <= set(PASSES) else 1


if __name__ == "__main__":
    sys.exit(main())
