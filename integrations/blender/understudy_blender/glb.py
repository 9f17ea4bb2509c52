"""The little of GLB that passes between Blender and the executable: metres, Y up, no scale."""

import json
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .transforms import Array, moved, to_matrices, to_quaternions

COMPONENTS = {"<f4": 5126, "<u4": 5125, "<u2": 5123}
SHAPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
NO_PARENT = -1


@dataclass
class Skeleton:
    names: list[str]
    parents: list[int]  # Each before its children.
    bind: Array  # World matrices.
    pose: Array  # The same for the pose that the nodes are in.

    def to_local(self, world: Array) -> Array:
        above = np.linalg.inv(world)[..., self.parents, :, :]
        above[..., np.equal(self.parents, NO_PARENT), :, :] = np.eye(4)
        return np.asarray(above @ world)


@dataclass
class Mesh:
    positions: Array  # In the world, at the bind pose.
    triangles: Array
    joints: Array | int  # Four or eight for each vertex, or the one that carries it rigidly.
    weights: Array | None = None


@dataclass
class Motion:
    poses: Array  # World matrices by frame and joint.
    keyed: list[int]  # The joints that move of their own.


class Writer:
    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton = skeleton
        self._data = bytearray()
        self._lists: dict[str, list[Any]] = {}
        local = skeleton.to_local(skeleton.pose)
        rotations = np.roll(to_quaternions(local), -1, -1).tolist()
        for joint, name in enumerate(skeleton.names):
            place = local[joint, :3, 3].tolist()
            node = {"name": name, "translation": place, "rotation": rotations[joint]}
            self._add_node(node, skeleton.parents[joint])

    def add_mesh(self, mesh: Mesh) -> None:
        skeleton = self._skeleton
        if mesh.weights is None:
            parent, node = int(mesh.joints), {}
            positions = moved(mesh.positions, np.linalg.inv(skeleton.bind[parent]))
            attributes = {"POSITION": self._accessor(positions)}
        else:
            parent, node = NO_PARENT, {"skin": 0}
            attributes = {"POSITION": self._accessor(mesh.positions)}
            for group in range(mesh.weights.shape[1] // 4):
                four = np.s_[:, 4 * group : 4 * group + 4]
                attributes[f"JOINTS_{group}"] = self._accessor(np.asarray(mesh.joints)[four], "<u2")
                attributes[f"WEIGHTS_{group}"] = self._accessor(mesh.weights[four])
            if "skins" not in self._lists:
                inverses = self._accessor(np.linalg.inv(skeleton.bind).swapaxes(1, 2))
                joints = list(range(len(skeleton.names)))
                self._add("skins", {"joints": joints, "inverseBindMatrices": inverses})
        indices = self._accessor(mesh.triangles.ravel(), "<u4")
        primitive = {"attributes": attributes, "indices": indices}
        self._add_node({**node, "mesh": self._add("meshes", {"primitives": [primitive]})}, parent)

    def add_clip(self, name: str, poses: Array, rate: float) -> None:
        local = self._skeleton.to_local(poses)
        times = self._accessor(np.arange(len(poses)) / rate)
        tracks = {
            "translation": local[..., :3, 3],
            "rotation": np.roll(to_quaternions(local), -1, -1),
        }
        channels: list[Any] = []
        samplers: list[Any] = []
        for path, values in tracks.items():
            for joint in range(values.shape[1]):
                channels.append({"sampler": len(samplers), "target": {"node": joint, "path": path}})
                samplers.append({"input": times, "output": self._accessor(values[:, joint])})
        self._add("animations", {"name": name, "channels": channels, "samplers": samplers})

    def save(self, path: Path) -> None:
        buffers = {"buffers": [{"byteLength": len(self._data)}]} if self._data else {}
        text = json.dumps({"asset": {"version": "2.0"}, **self._lists, **buffers}).encode()
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", bytes(self._data))]
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks if data)
        path.write_bytes(b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body)

    def _add(self, kind: str, item: Any) -> int:
        self._lists.setdefault(kind, []).append(item)
        return len(self._lists[kind]) - 1

    def _add_node(self, node: dict[str, Any], parent: int) -> None:
        index = self._add("nodes", node)
        if parent != NO_PARENT:
            self._lists["nodes"][parent].setdefault("children", []).append(index)

    def _accessor(self, values: Array, kind: str = "<f4") -> int:
        data = np.ascontiguousarray(values, dtype=kind).tobytes()
        view = {"buffer": 0, "byteOffset": len(self._data), "byteLength": len(data)}
        self._data += data
        accessor = {
            "bufferView": self._add("bufferViews", view),
            "componentType": COMPONENTS[kind],
            "count": len(values),
            "type": SHAPES[values[0].size],
        }
        return self._add("accessors", accessor)


def read_motions(path: Path, skeleton: Skeleton, frame_counts: list[int]) -> Iterator[Motion]:
    """The clips that the executable added to a Writer's file, whose node indices it keeps."""
    data = path.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    document = json.loads(data[20 : 20 + length])
    rest = skeleton.to_local(skeleton.pose)

    def keys(index: int, width: int, frames: int) -> Array:
        accessor = document["accessors"][index]
        view = document["bufferViews"][accessor["bufferView"]]
        start = 28 + length + view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        values = np.frombuffer(data, "<f4", accessor["count"] * width, start).reshape(-1, width)
        return values if len(values) == frames else values[:1]  # A constant has only its ends.

    for animation, frames in zip(document["animations"], frame_counts, strict=True):
        poses = np.tile(rest, (frames, 1, 1, 1))
        for channel in animation["channels"]:
            joint, kind = channel["target"]["node"], channel["target"]["path"]
            output = animation["samplers"][channel["sampler"]]["output"]
            if kind == "translation":
                poses[:, joint, :3, 3] = keys(output, 3, frames)
            elif kind == "rotation":
                turns = to_matrices(np.zeros(3), np.roll(keys(output, 4, frames), 1, -1))
                poses[:, joint, :3, :3] = turns[:, :3, :3]
        for joint, parent in enumerate(skeleton.parents):
            if parent != NO_PARENT:
                poses[:, joint] = poses[:, parent] @ poses[:, joint]
        yield Motion(poses, sorted({one["target"]["node"] for one in animation["channels"]}))
