"""Puts a folder of clips on one character, with the work spread over a Dask cluster.

    python dask_dataset.py mocap/ hero.glb out/ [--scheduler tcp://HOST:8786]

Every worker must see the files under the same paths. For each file it writes the character with
that file's clips, and an .npz with their joints' positions.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from distributed import Client, LocalCluster, as_completed

import understudy

MOTION_FILES = {".amc", ".bvh", ".fbx", ".glb", ".gltf", ".npy", ".npz", ".vmd", ".vrma"}


def convert(file: Path, character: understudy.Character, output: Path) -> list[str]:
    """Runs on a worker, and returns a line about each clip."""
    results = [understudy.retarget(clip, character) for clip in understudy.load(file).clips]
    understudy.save(f"{output}.glb", results)
    np.savez(f"{output}.npz", *(result.world_positions for result in results))
    lines = []
    for result in results:
        figures = understudy.check(result).figures
        over = ", ".join(name for name, figure in figures.items() if not figure.passed)
        lines.append(f"{result.name}: {f'over the limit of {over}' if over else 'passed'}")
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(description="Retargets a folder of clips on a Dask cluster.")
    parser.add_argument("clips", type=Path)
    parser.add_argument("character")
    parser.add_argument("output", type=Path)
    parser.add_argument("--scheduler", help="a running cluster's address (default: a local one)")
    parser.add_argument("--workers", type=int, help="of the local cluster")
    options = parser.parse_args()

    folder, output = options.clips.resolve(), options.output.resolve()
    files = sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in MOTION_FILES and output not in file.parents
    )
    # It travels as its path, and a worker reads it once for all its tasks.
    character = understudy.load(options.character)
    cluster = options.scheduler or LocalCluster(
        n_workers=options.workers, dashboard_address="127.0.0.1:0"
    )
    failures = 0
    with Client(cluster) as client:
        tasks = {
            client.submit(convert, file, character, output / file.relative_to(folder)): file
            for file in files
        }
        for task in as_completed(tasks):
            try:
                for line in task.result():
                    print(f"{tasks[task].relative_to(folder)}: {line}")
            except understudy.Error as error:
                failures += 1
                print(f"error: {error}", file=sys.stderr)
    if not options.scheduler:
        cluster.close()
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
