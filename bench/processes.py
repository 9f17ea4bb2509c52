"""Runs programs, and measures their time and memory."""

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


class RunError(Exception):
    pass


@dataclass
class Run:
    output: str
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float


def run(command: Command) -> Run:
    """Raises RunError unless the program succeeds."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        try:
            process = subprocess.Popen(command, stdout=output, stderr=errors)
        except OSError as error:
            raise RunError(f"{command[0]}: {error.strerror}") from error
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            words = " ".join(map(str, command))
            raise RunError(f"{words} failed:\n{errors.read() or output.read()}")
        megabytes = usage.ru_maxrss * 1024 / 1e6
        return Run(output.read(), wall_seconds, usage.ru_utime + usage.ru_stime, megabytes)


def best_of(rounds: int, commands: Sequence[Command]) -> list[Run]:
    """Each command's least times and most memory. They take turns, to meet the same load."""
    turns = [[run(command) for command in commands] for _ in range(rounds)]
    return [
        Run(
            runs[0].output,
            min(each.wall_seconds for each in runs),
            min(each.cpu_seconds for each in runs),
            max(each.peak_megabytes for each in runs),
        )
        for runs in zip(*turns, strict=True)
    ]
