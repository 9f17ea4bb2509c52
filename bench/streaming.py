"""Times `understudy stream` through its sockets, and watches its memory."""

import socket
import struct
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from processes import Command

HOUR_FRAMES = 3600 * 60
TIMED_FRAMES = 1800
CLOCK = b"/VMC/Ext/T\0\0,f\0\0"
APPLY = b"/VMC/Ext/Blend/Apply"


@dataclass
class Timed:
    milliseconds: list[float]  # From a frame's last packet in to its last packet out.
    processor_milliseconds: list[float]  # For all of a frame, which other programs do not lengthen.
    first_megabytes: float
    last_megabytes: float


@dataclass
class Streamed:
    ours: Timed
    bare: Timed  # A program that only echoes.
    recorded_megabytes: float


def frames_in(file: Path) -> Iterator[list[bytes]]:
    data, at = file.read_bytes(), 0
    packets: list[bytes] = []
    while at < len(data):
        size = int(data[at : at + 5])
        if size == 0:
            yield packets
            packets = []
        else:
            packets.append(data[at + 5 : at + 5 + size])
        at += 5 + size


def megabytes_of(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) * 1024 / 1e6


def processor_milliseconds_of(process: int) -> float:
    threads = Path(f"/proc/{process}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6


class Performer:
    def __init__(self, packets: Path) -> None:
        self.frames = list(frames_in(packets))
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.socket.settimeout(5)

    def send(self, frame: int, port: int) -> float:
        """Returns the milliseconds until the answer is whole."""
        first, *rest = self.frames[frame % len(self.frames)]
        at = first.index(CLOCK) + len(CLOCK)
        for packet in [first[:at] + struct.pack(">f", frame / 60) + first[at + 4 :], *rest]:
            start = time.perf_counter()
            self.socket.sendto(packet, ("127.0.0.1", port))
        while APPLY not in self.socket.recv(2048):
            pass
        return 1e3 * (time.perf_counter() - start)

    def time(self, command: Command, then_frames: int = 0) -> Timed:
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as program:
            try:
                assert program.stdout
                port = int(program.stdout.readline().split(":")[-1])
                times, used, start = [], [], time.perf_counter()
                for frame in range(TIMED_FRAMES):
                    time.sleep(max(0, start + frame / 60 - time.perf_counter()))
                    used.append(processor_milliseconds_of(program.pid))
                    times.append(self.send(frame, port))
                first = megabytes_of(program.pid)
                for frame in range(TIMED_FRAMES, then_frames):
                    self.send(frame, port)
                each = [after - before for before, after in pairwise(used)]
                return Timed(times, each, first, megabytes_of(program.pid))
            finally:
                program.kill()


ECHO = """import socket
link = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
link.bind(("127.0.0.1", 0))
print(link.getsockname()[1], flush=True)
while True:
    link.sendto(*link.recvfrom(2048))
"""


def measure(program: Path, character: Path, folder: Path) -> Streamed:
    """Half a minute at 60 Hz, then the rest of an hour's frames as fast as they are answered."""
    performer = Performer(folder / "packets")
    recording = folder / "hour.take"
    ports = ["--listen", "0", "--send", str(performer.socket.getsockname()[1])]
    command: Command = [
        program,
        "stream",
        "--to",
        character,
        "--no-studio",
        "--record",
        recording,
        *ports,
    ]
    ours = performer.time(command, HOUR_FRAMES)
    bare = performer.time(["python3", "-c", ECHO])
    return Streamed(ours, bare, recording.stat().st_size / 1e6)
