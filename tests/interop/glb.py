"""Takes a GLB file apart, so that a test can make a variant of it with no help from our code."""

import copy
import json
import struct

import numpy as np

TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        length = struct.unpack_from("<I", data, 12)[0]
        self.json = json.loads(data[20 : 20 + length])
        self.buffer = bytearray(data[28 + length :])

    @property
    def clips(self):
        return [animation["name"] for animation in self.json.get("animations", [])]

    def node(self, name):
        return [node["name"] for node in self.json["nodes"]].index(name)

    def add(self, kind, item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def values(self, index):
        """Writing to them changes the file."""
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        count = accessor["count"] * WIDTHS[accessor["type"]]
        flat = np.frombuffer(self.buffer, TYPES[accessor["componentType"]], count, start)
        return flat.reshape(accessor["count"], -1)

    def attribute(self, name):
        return self.values(self.json["meshes"][0]["primitives"][0]["attributes"][name])

    def add_values(self, values):
        """Floats, an element to a row."""
        values = np.asarray(values, "<f4")
        view = {"buffer": 0, "byteOffset": len(self.buffer), "byteLength": values.nbytes}
        self.buffer = self.buffer + values.tobytes()
        kind = next(name for name, width in WIDTHS.items() if width == values.shape[1])
        accessor = {"componentType": 5126, "count": len(values), "type": kind}
        accessor |= {"min": values.min(0).tolist(), "max": values.max(0).tolist()}
        return self.add("accessors", {"bufferView": self.add("bufferViews", view), **accessor})

    def add_twin(self, name, place=(0, 0, 0), rename=str):
        """Copies the whole scene below a new node. Returns what that adds to a node's index."""
        nodes, scene = self.json["nodes"], self.json["scenes"][0]["nodes"]
        shift = len(nodes)
        skin = copy.deepcopy(self.json["skins"][0])
        skin["joints"] = [joint + shift for joint in skin["joints"]]
        for node in copy.deepcopy(nodes):
            node["name"] = rename(node["name"])
            if "children" in node:
                node["children"] = [child + shift for child in node["children"]]
            if "skin" in node:
                node["skin"] = self.add("skins", skin)
            nodes.append(node)
        holder = {"name": name, "translation": place, "children": [top + shift for top in scene]}
        scene.append(self.add("nodes", holder))
        return shift

    def save(self, path):
        self.json["buffers"][0]["byteLength"] = len(self.buffer)
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(self.buffer), b"BIN") + self.buffer
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
        return path
