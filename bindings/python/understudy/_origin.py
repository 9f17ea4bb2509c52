"""Where a character came from. That is what gets pickled, and the receiver makes it again."""

from __future__ import annotations

import json
import os
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from . import _core
from ._error import Error
from ._skeleton import Skeleton

PathLike = str | os.PathLike[str]
Corrections = PathLike | Mapping[str, object] | None


def plain(value: Any) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else os.fspath(value)


def to_json(what: str, value: Mapping[str, object]) -> str:
    """NumPy's numbers and arrays may stand for Python's."""
    try:
        return json.dumps(value, default=plain, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise Error(f"{what} must be of finite numbers, text, lists and dicts ({error})") from None


def encoded(path: PathLike) -> bytes:
    name = os.fsencode(path)
    if b"\0" in name:
        raise Error(f"{path!r}: a path cannot hold a zero byte")
    return name


def rig_arguments(rig: Corrections) -> tuple[bytes, str]:
    """A rig file's path, and the text that stands in for the file, if any."""
    if rig is None:
        return b"", ""
    if isinstance(rig, Mapping):
        return os.path.abspath(b"rig.json"), to_json("a rig", rig)
    name = encoded(rig)
    is_saved_name = not os.path.isfile(name) and not set(name) & set(b"./\\")
    return (name if is_saved_name else os.path.abspath(name)), ""


@dataclass(frozen=True)
class FileOrigin:
    name: bytes  # An absolute path, or the name of a saved character.
    skeleton_file: bytes
    rig: tuple[bytes, str]
    actor: str
    up: str
    path: bytes = b""
    fingerprint: tuple[str, str] = ("", "")

    def load(self) -> tuple[FileOrigin, _core.Body]:
        """The body, and its origin with what the file is now."""
        body = _core.load(self.name, self.skeleton_file, *self.rig, self.actor, self.up)
        fingerprint = body.digest(), json.dumps(json.loads(body.mapping())["slots"])
        return replace(self, path=body.path(), fingerprint=fingerprint), body

    def make(self) -> _core.Body:
        now, body = self.load()
        if now.fingerprint != self.fingerprint:
            raise Error(
                f"{os.fsdecode(self.name)}: the file or its mapping is not what it was when it was "
                "loaded; load it again",
                "unusable",
            )
        return body


@dataclass(frozen=True)
class ArrayOrigin:
    skeleton: Skeleton = field(compare=False)
    motion: _core.Motion | None = field(compare=False)
    rig: tuple[bytes, str]
    path: bytes = b""
    identity: uuid.UUID = field(default_factory=uuid.uuid4)

    def make(self) -> _core.Body:
        names, parents = list(self.skeleton.names), list(self.skeleton.parents)
        return _core.assemble(names, parents, self.skeleton._rest, self.motion, *self.rig)


@dataclass(frozen=True)
class PreparedOrigin:
    plain: Origin
    preparation: tuple[str, bool, str]  # The engine, whether to add a root, and the extension.

    @property
    def path(self) -> bytes:
        return self.plain.path

    def make(self) -> _core.Body:
        return self.plain.make().prepared(*self.preparation)


Origin = FileOrigin | ArrayOrigin | PreparedOrigin


@lru_cache(maxsize=4)
def remade(origin: Origin) -> _core.Body:
    """A worker that gets one character with every task reads it once."""
    return origin.make()
