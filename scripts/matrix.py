#!/usr/bin/env python3
"""Retargets every humanoid clip of a corpus onto every humanoid character, and ranks the results.

The corpus has the folders clips/ and characters/. Pairs are listed by limb error, the worst first.
The exit status is 1 if any pair could not be made.

examples:
  scripts/matrix.py corpus --previews 10 --out worst
  scripts/matrix.py corpus --clips 'mixamo-*' --characters '*.glb' --flags=--fk
  scripts/matrix.py corpus --check --sort body_penetration
"""

import argparse
import itertools
import json
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

CLIP_SUFFIXES = {".fbx", ".bvh", ".glb", ".gltf", ".vrma"}
CHARACTER_SUFFIXES = {".fbx", ".glb", ".gltf", ".vrm"}
COLUMNS = ("arm_error", "leg_error", "slide", "floating", "floor_penetration")
SKIN_COLUMNS = ("body_penetration", "touch_gap")
TIMEOUT_SECONDS = 300


class RunError(Exception):
    pass


@dataclass
class Pair:
    """A source file on a character, with the figures of the file's worst clip."""

    source: Path
    character: Path
    clip: str = ""
    figures: dict[str, float] = field(default_factory=dict)
    over: list[str] = field(default_factory=list)
    error: str = ""

    def name(self) -> str:
        return f"{self.source.name} on {self.character.name}"

    def badness(self, figure: str | None) -> float:
        names = [figure] if figure else ["arm_error", "leg_error"]
        return max(self.figures.get(name, 0.0) for name in names)


@dataclass
class Matrix:
    options: argparse.Namespace

    def run(self, *arguments: str | Path) -> str:
        try:
            done = subprocess.run(
                [self.options.program, *arguments],
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            raise RunError(f"no end after {TIMEOUT_SECONDS} s") from error
        if done.returncode not in ((0, 1) if arguments[0] == "check" else (0,)):
            last_line = done.stderr.strip().rpartition("\n")[2]
            raise RunError(f"{arguments[0]} ended with {done.returncode}: {last_line}")
        return done.stdout

    def is_humanoid(self, file: Path) -> bool:
        """A file that cannot be mapped counts, so that it is listed among the failures."""
        try:
            return bool(json.loads(self.run("map", file, "--json"))["body"] == "biped")
        except RunError:
            return True

    def humanoids(self, folder: str, pattern: str, suffixes: set[str]) -> list[Path]:
        files = sorted((self.options.corpus / folder).rglob(pattern))
        return [f for f in files if f.suffix.lower() in suffixes and self.is_humanoid(f)]

    def retarget(self, pair: Pair, folder: str) -> tuple[Path, Any]:
        result = Path(folder, pair.character.name)
        command = ["retarget", str(pair.source), "--to", str(pair.character), "-o", str(result)]
        return result, json.loads(self.run(*command, "--json", *shlex.split(self.options.flags)))

    def measure(self, pair: Pair) -> Pair:
        try:
            with tempfile.TemporaryDirectory() as folder:
                result, report = self.retarget(pair, folder)
                if self.options.check:
                    report = json.loads(
                        self.run("check", result, "--source", pair.source, "--json")
                    )
        except RunError as error:
            return Pair(pair.source, pair.character, error=str(error))
        clips = [
            Pair(
                pair.source,
                pair.character,
                clip["name"],
                {name: figure[figure["limit_on"]] for name, figure in clip["figures"].items()},
                [name for name, figure in clip["figures"].items() if not figure["passed"]],
            )
            for clip in report["clips"]
        ]
        return max(clips, key=lambda clip: clip.badness(self.options.sort))

    def draw(self, rank: int, pair: Pair) -> None:
        picture = self.options.out / f"{rank:02}-{pair.source.stem}-on-{pair.character.stem}.png"
        with tempfile.TemporaryDirectory() as folder:
            result, _ = self.retarget(pair, folder)
            self.run("preview", result, "--source", pair.source, "--clip", pair.clip, "-o", picture)
        print(f"drew {picture}")


def print_table(pairs: list[Pair], columns: list[str]) -> None:
    print(*columns, "pair", sep="  ")
    for pair in pairs:
        cells = (
            (f"{pair.figures[name]:.1f}" if name in pair.figures else "-").rjust(len(name))
            for name in columns
        )
        over = f"  over: {', '.join(pair.over)}" if pair.over else ""
        print(*cells, f"{pair.name()} ({pair.clip}){over}", sep="  ")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    program = Path(__file__).resolve().parents[1] / "build/bin/understudy"
    add = parser.add_argument
    add("corpus", type=Path)
    add("--program", type=Path, default=program)
    add("--clips", default="*", metavar="GLOB", help="only these file names")
    add("--characters", default="*", metavar="GLOB", help="only these file names")
    add("--flags", default="", help="more for retarget, as in --flags='--fk --no-fingers'")
    add("--check", action="store_true", help="measure the written file, and its skin; slower")
    add("--sort", metavar="FIGURE", help="rank by this figure of check")
    add("--previews", type=int, default=0, metavar="N", help="draw the worst N")
    add("--out", type=Path, default=Path("build/matrix"), help="the folder for those pictures")
    add("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if not options.program.is_file():
        parser.error(f"{options.program} is missing; run make, or give --program")
    options.program = options.program.resolve()
    return options


def main() -> int:
    options = parse_arguments()
    matrix = Matrix(options)
    sources = matrix.humanoids("clips", options.clips, CLIP_SUFFIXES)
    characters = matrix.humanoids("characters", options.characters, CHARACTER_SUFFIXES)
    if not sources or not characters:
        sys.exit(f"{options.corpus}: found {len(sources)} clips and {len(characters)} characters")
    with ThreadPoolExecutor(options.jobs) as pool:
        wanted = itertools.starmap(Pair, itertools.product(sources, characters))
        pairs = list(pool.map(matrix.measure, wanted))

    made = [pair for pair in pairs if not pair.error]
    made.sort(key=lambda pair: -pair.badness(options.sort))
    columns = [options.sort, *COLUMNS, *(SKIN_COLUMNS if options.check else ())]
    print_table(made, [name for name in dict.fromkeys(columns) if name])
    for pair in pairs:
        if pair.error:
            print(f"FAILED {pair.name()}: {pair.error}")
    over = sum(bool(pair.over) for pair in made)
    print(f"{len(pairs)} pairs: {len(pairs) - len(made)} failed, {over} over a limit")
    for rank, pair in enumerate(made[: options.previews], 1):
        matrix.draw(rank, pair)
    return int(len(made) < len(pairs))


if __name__ == "__main__":
    sys.exit(main())
