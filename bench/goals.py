#!/usr/bin/env python3
"""Times Understudy and its peers on the same files in one run, and compares with the goals.

'make bench' builds and installs what this needs. Times are CPU time and the best of several
rounds; only the batch, the studio and the browser go by the clock. A missed goal does not change
the exit status. The hour takes 2 GB of the temporary folder.

examples:
  bench/goals.py
  bench/goals.py command batch
"""

import argparse
import itertools
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import streaming
from processes import Command, RunError, best_of, run

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "build" / "bin"
UNDERSTUDY = PROGRAMS / "understudy"
CORPUS = ROOT.parent / "shared" / "corpus"
BATCH_FILES = 96
HOUR_FRAMES = 3600 * 120
MOST_GROWTH = 11
# The stages of bench/scaling.cpp that 'retarget' goes through, from FBX to FBX.
JOB_STAGES = (
    "reading fbx",
    "rig set-up",
    "solving",
    "checking the joints",
    "adding a clip to fbx",
    "reading back fbx",
)

# Google benchmarks that count frames as their items, and how many times Babylon.js's FK speed each
# should reach.
SOLVER_GOALS = (
    ("solve_fk", "FK transfer of the clip", 200),
    ("solve_feet", "With contact detection and foot planting", 50),
    ("solve_all", "Everything on, touches and body included", 5),
    ("live_fk", "One live pose, FK", 70),
    ("live_feet", "One live pose, feet planted", None),
    ("copy_poses", "The limit: a memcpy of the poses", None),
)


@dataclass
class Inputs:
    clip: Path
    character: Path
    batch: list[Path]
    scratch: Path


@dataclass
class Row:
    work: str
    measured: str
    ratio: str = ""
    goal: str = ""
    is_met: bool | None = None

    def cells(self) -> list[str]:
        verdict = {None: "", True: "met", False: "missed"}[self.is_met]
        return [self.work, self.measured, self.ratio, self.goal, verdict]


def find_inputs(scratch: Path) -> Inputs:
    clips = CORPUS / "clips"
    clip, character = clips / "mixamo-hip-hop-dance.fbx", CORPUS / "characters" / "ue5-manny.fbx"
    if clip.exists() and character.exists():
        batch = sorted([*clips.glob("mixamo-*.fbx"), *clips.glob("lafan1-*.bvh")])
        return Inputs(clip, character, batch, scratch)
    print("There is no ../shared/corpus, so these are generated samples, which are far smaller")
    print("than the files that the goals are set for.")
    run([PROGRAMS / "understudy-samples", scratch])
    clip = scratch / "runner.glb"
    return Inputs(clip, scratch / "gardener.glb", [clip], scratch)


def time_peers(inputs: Inputs) -> list[tuple[str, float]]:
    """The names and frames a second of Babylon.js and three.js, given our joint mapping."""
    files = [inputs.scratch / name for name in ("peer-clip.glb", "peer-character.glb")]
    rigs = [file.with_suffix(".rig.json") for file in files]
    for original, file, rig in zip((inputs.clip, inputs.character), files, rigs, strict=True):
        run([UNDERSTUDY, "convert", original, "-o", file])
        run([UNDERSTUDY, "map", file, "-o", rig])
    scripts = [ROOT / "bench" / "peers" / name for name in ("babylon.mjs", "three.mjs")]
    results = [json.loads(run(["node", script, *files, *rigs]).output) for script in scripts]
    return [(result["name"], result["frames"] / result["seconds"]) for result in results]


def time_solver(scratch: Path) -> dict[str, float]:
    """Frames a second, by benchmark."""
    report = scratch / "benchmarks.json"
    report.touch()
    names = "|".join(name for name, _, _ in SOLVER_GOALS)
    flags = {"filter": f"^({names})$", "repetitions": 5, "min_time": 0.2, "out": report}
    run([PROGRAMS / "understudy-bench", *(f"--benchmark_{k}={v}" for k, v in flags.items())])
    speeds: dict[str, float] = {}
    for result in json.loads(report.read_text() or "{}").get("benchmarks", []):
        name = result["run_name"]
        if result.get("error_occurred"):
            raise RunError(f"{name}: {result['error_message']}")
        if result["run_type"] == "iteration":
            speeds[name] = max(speeds.get(name, 0.0), result["items_per_second"])
    return speeds


def solver_rows(inputs: Inputs) -> Iterator[Row]:
    peers = time_peers(inputs)
    babylon = peers[0][1]

    def row(work: str, speed: float, goal: int | None = None) -> Row:
        ratio = speed / babylon
        return Row(
            work,
            f"{1e6 / speed:.3g} µs a frame",
            f"{ratio:.{2 if ratio < 10 else 0}f} times Babylon's speed",
            f"{goal} times" if goal else "",
            ratio >= goal if goal else None,
        )

    for name, speed in peers:
        yield row(f"{name}, FK", speed)
    speeds = time_solver(inputs.scratch)
    for name, work, goal in SOLVER_GOALS:
        yield row(work, speeds[name], goal) if name in speeds else Row(work, "missing")


def retarget(source: Path, character: Path, output: Path, jobs: int) -> Command:
    options: Command = ["--to", character, "-o", output, "--force", "--jobs", str(jobs)]
    return [UNDERSTUDY, "retarget", source, *options]


def command_rows(inputs: Inputs) -> Iterator[Row]:
    output = inputs.scratch / f"result{inputs.character.suffix}"
    assimp: list[Command] = [
        ["assimp", "info", file, "-r"] for file in (inputs.clip, inputs.character)
    ]
    ours, *theirs = best_of(15, [retarget(inputs.clip, inputs.character, output, 1), *assimp])
    assimp_seconds = sum(each.cpu_seconds for each in theirs)
    share = ours.cpu_seconds / assimp_seconds
    yield Row("assimp info -r on the two files", f"{1e3 * assimp_seconds:.0f} ms")
    yield Row(
        "The whole command: read both, solve, write",
        f"{1e3 * ours.cpu_seconds:.0f} ms",
        f"{share:.2f} of Assimp's time",
        "0.20",
        share <= 0.2,
    )
    memory = ours.peak_megabytes
    yield Row("Its peak memory", f"{memory:.0f} MB", goal="100 MB", is_met=memory < 100)


def batch_rows(inputs: Inputs) -> Iterator[Row]:
    sources = inputs.scratch / "batch"
    sources.mkdir()
    for number, file in zip(range(BATCH_FILES), itertools.cycle(inputs.batch)):
        shutil.copyfile(file, sources / f"{number}-{file.name}")
    outputs = {jobs: inputs.scratch / f"batch-on-{jobs}" for jobs in (1, 2)}
    one, two = best_of(3, [retarget(sources, inputs.character, outputs[n], n) for n in outputs])
    results = list(outputs[1].glob(f"*{inputs.character.suffix}"))
    if len(results) != BATCH_FILES:
        raise RunError(f"the batch gave {len(results)} files for {BATCH_FILES} clips")
    for result in results:
        if result.read_bytes() != (outputs[2] / result.name).read_bytes():
            raise RunError(f"{result.name} depends on the number of threads")
    ratio = one.wall_seconds / two.wall_seconds
    yield Row(
        f"A batch of {BATCH_FILES} on two cores against one",
        f"{two.wall_seconds:.2f} s against {one.wall_seconds:.2f} s",
        f"{ratio:.2f} times",
        "1.8 times",
        ratio >= 1.8,
    )


def scaling_rows(inputs: Inputs) -> Iterator[Row]:
    """A whole job, and the stage that grows most. build/bin/understudy-scaling lists them all."""
    stages = json.loads(run([PROGRAMS / "understudy-scaling"]).output)
    for dimension in dict.fromkeys(stage["of"] for stage in stages):
        grown = [stage for stage in stages if stage["of"] == dimension]
        job = [stage["seconds"] for stage in grown if stage["stage"] in JOB_STAGES]
        small, large = map(sum, zip(*job, strict=True))
        ratio = large / small
        work = f"Ten times the {dimension}: time"
        yield Row(
            work,
            "of a whole job",
            f"{ratio:.1f} times",
            f"{MOST_GROWTH} times",
            ratio <= MOST_GROWTH,
        )
        for key, cost in (("seconds", "time"), ("bytes", "memory")):
            ratio, stage = max((each[key][1] / each[key][0], each["stage"]) for each in grown)
            work = f"Ten times the {dimension}: {cost}"
            yield Row(
                work,
                f"most in {stage}",
                f"{ratio:.1f} times",
                f"{MOST_GROWTH} times",
                ratio <= MOST_GROWTH,
            )


def write_hour(inputs: Inputs) -> Path:
    """Plays a capture of 60 joints forward and backward for an hour."""
    capture = CORPUS / "clips" / "rokoko-dance.bvh"
    if not capture.exists():
        capture = inputs.scratch / "capture.bvh"
        run([UNDERSTUDY, "convert", inputs.clip, "-o", capture])
    hierarchy, motion = capture.read_text().split("Frames:")
    # The first frame may be a calibration pose.
    frames = motion.strip().splitlines()[3:]
    hour = inputs.scratch / "hour.bvh"
    with hour.open("w") as file:
        file.write(f"{hierarchy}Frames: {HOUR_FRAMES}\nFrame Time: 0.00833333\n")
        for frame in itertools.islice(itertools.cycle(frames + frames[-2:0:-1]), HOUR_FRAMES):
            file.write(frame + "\n")
    return hour


def hour_rows(inputs: Inputs) -> Iterator[Row]:
    hour = write_hour(inputs)
    for extension in ("fbx", "glb"):
        output = hour.with_suffix(f".{extension}")
        result = run(retarget(hour, inputs.character, output, 1))
        output.unlink()
        yield Row(
            f"An hour of 120 Hz BVH to {extension.upper()}",
            f"{result.peak_megabytes / 1e3:.2f} GB, {result.cpu_seconds:.0f} s",
            goal="0.5 GB",
            is_met=result.peak_megabytes < 500,
        )


def studio_rows(inputs: Inputs) -> Iterator[Row]:
    script = ROOT / "apps" / "studio" / "web" / "bench" / "slider.mjs"
    times = json.loads(run(["node", script, inputs.character, inputs.clip]).output)
    yield Row(
        "Studio: from a slider to the new motion in the page",
        f"{times['median']:.0f} ms, at worst {times['worst']:.0f}",
        goal="100 ms",
        is_met=times["median"] < 100,
    )
    script = script.with_name("finishing.mjs")
    times = json.loads(run(["node", script, inputs.character, inputs.clip]).output)
    # A table is fluid if it takes less than a picture at 60 Hz to scroll, and three to sort.
    for work, taken, goal in (
        ("from a drag of a hand to the new motion", times["drag"], 50),
        ("scrolling 500 clips", times["table"]["scroll"], 16),
        ("sorting them", times["table"]["sort"], 50),
        ("choosing one of them", times["table"]["choose"], 50),
    ):
        measured = f"{taken['median']:.0f} ms, at worst {taken['worst']:.0f}"
        yield Row(f"Studio: {work}", measured, goal=f"{goal} ms", is_met=taken["median"] < goal)


def browser_rows(inputs: Inputs) -> Iterator[Row]:
    script = ROOT / "apps" / "studio" / "web" / "bench" / "whole_job.mjs"
    times = json.loads(run(["node", script, inputs.character, inputs.clip]).output)
    output = inputs.scratch / f"result{inputs.character.suffix}"
    (native,) = best_of(15, [retarget(inputs.clip, inputs.character, output, 1)])
    for key, work in (("first", "The first whole job in a browser"), ("best", "A later one")):
        ratio = times[key] / native.wall_seconds
        measured = f"{1e3 * times[key]:.0f} ms against {1e3 * native.wall_seconds:.0f} ms"
        yield Row(work, measured, f"{ratio:.1f} times the command's time", "3 times", ratio <= 3)


def stream_rows(inputs: Inputs) -> Iterator[Row]:
    character = CORPUS / "wild" / "characters" / "rpm-male-arkit.glb"
    if not character.exists():
        return
    bench = PROGRAMS / "understudy-stream-bench"
    degrees = json.loads(run([bench, inputs.clip, character, inputs.scratch]).output)
    for key, other in (("whole", "with none lost"), ("offline", "the clip's own result")):
        median, most, worst = degrees[key]
        measured = f"median {median:.2f}°, 99% within {most:.2f}°, worst {worst:.1f}°"
        yield Row(f"A take with 5% loss, against {other}", measured, "", "1°", worst <= 1)
    streamed = streaming.measure(UNDERSTUDY, character, inputs.scratch)
    timed = streamed.ours
    ours, used, bare = (
        sorted(times)[len(times) * 99 // 100]
        for times in (timed.milliseconds, timed.processor_milliseconds, streamed.bare.milliseconds)
    )
    ratio = f"{ours / bare:.1f} times a bare echo"
    yield Row("Packet in to packet out, 99th percentile", f"{ours:.2f} ms", ratio, "2 ms", ours < 2)
    yield Row("Processor time for a frame, 99th percentile", f"{used:.2f} ms")
    first, last = timed.first_megabytes, timed.last_megabytes
    measured = f"{first:.1f} to {last:.1f} MB; {streamed.recorded_megabytes:.0f} MB recorded"
    yield Row("Memory over an hour's frames", measured, "", "flat", last < 1.02 * first)


PARTS: dict[str, Callable[[Inputs], Iterator[Row]]] = {
    "solver": solver_rows,
    "command": command_rows,
    "batch": batch_rows,
    "scaling": scaling_rows,
    "hour": hour_rows,
    "stream": stream_rows,
    "studio": studio_rows,
    "browser": browser_rows,
}


def print_table(rows: list[Row]) -> None:
    lines = [["Work", "Measured", "Ratio", "Goal", ""], *(row.cells() for row in rows)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("| " + " | ".join(map(str.ljust, line, widths)) + " |")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"only: {', '.join(PARTS)}")
    parts = parser.parse_args().parts or list(PARTS)
    for part in set(parts) - set(PARTS):
        parser.error(f"there is no part '{part}'; the parts are {', '.join(PARTS)}")

    rows: list[Row] = []
    status = 0
    with tempfile.TemporaryDirectory(prefix="understudy-bench-") as scratch:
        os.environ["UNDERSTUDY_HOME"] = str(Path(scratch) / "home")
        inputs = find_inputs(Path(scratch))
        print(f"{inputs.clip.name} on {inputs.character.name}")
        for part in parts:
            print(f"Timing: {part}", file=sys.stderr)
            try:
                rows.extend(PARTS[part](inputs))
            except RunError as error:
                print(f"error: {error}", file=sys.stderr)
                rows.append(Row(part, "failed"))
                status = 1
    print_table(rows)
    return status


if __name__ == "__main__":
    sys.exit(main())
