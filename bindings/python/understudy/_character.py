"""Characters and their clips."""

from __future__ import annotations

import io
import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _core, _origin
from ._arrays import Floats
from ._error import Error
from ._origin import ArrayOrigin, Corrections, FileOrigin, Origin, PathLike, PreparedOrigin
from ._skeleton import Skeleton


@dataclass(frozen=True)
class JointMap:
    """Which joint is which. A joint that shares its name, or has none, goes by index as "#12"."""

    body: str  # "biped" or "quadruped".
    slots: dict[str, str]  # The joint for each VRM 1.0 bone name that has one.
    confidence: dict[str, float]  # From 0 to 1, by slot.
    chains: dict[str, list[str]]  # Their joints, from the body outward.
    root: str | None  # The joint above the hips that carries travel.


class Character:
    """A mapped skeleton, with the meshes and clips of its file. Threads may share one.

    `load` gives a file's. The constructor makes one of joints alone, to put clips on.
    """

    _origin: Origin

    def __init__(self, skeleton: Skeleton, *, rig: Corrections = None) -> None:
        self._origin = ArrayOrigin(skeleton, None, _origin.rig_arguments(rig))
        self._made: _core.Body | None = self._origin.make()

    @classmethod
    def _of(cls, origin: Origin, body: _core.Body | None = None) -> Character:
        character = cls.__new__(cls)
        character._origin, character._made = origin, body
        return character

    @property
    def _body(self) -> _core.Body:
        if self._made is None:
            self._made = _origin.remade(self._origin)
        return self._made

    @property
    def path(self) -> Path | None:
        """The file that it was read from."""
        return Path(os.fsdecode(self._origin.path)) if self._origin.path else None

    @cached_property
    def skeleton(self) -> Skeleton:
        return Skeleton._of(self._body.nodes())

    @property
    def mapping(self) -> JointMap:
        found = json.loads(self._body.mapping())
        return JointMap(
            body=found["body"],
            slots=found["slots"],
            confidence={slot: match["confidence"] for slot, match in found["evidence"].items()},
            chains={name: chain["joints"] for name, chain in found["chains"].items()},
            root=found["root"],
        )

    @property
    def notes(self) -> tuple[str, ...]:
        """What was repaired, guessed or passed over."""
        return tuple(self._body.notes())

    def prepared(
        self, engine: str | None = None, *, add_root: bool = False, format: str | None = None
    ) -> Character:
        """This character made ready for an engine, or with a root joint added.

        `retarget` and `save` then follow that engine's preset. `format` is the extension that it
        will be saved with, if that is not the engine's usual one.
        """
        extension = "." + format.lower().lstrip(".") if format else ""
        origin = PreparedOrigin(self._origin, (engine or "none", add_root, extension))
        return Character._of(origin, self._body.prepared(*origin.preparation))

    @cached_property
    def _actors(self) -> tuple[Character, ...]:
        """Those of a file that has several bodies."""
        origin = self._origin
        if not isinstance(origin, FileOrigin):
            return ()
        names = self._body.actors()
        return tuple(Character._of(*replace(origin, actor=name).load()) for name in names)

    def _takes(self) -> list[tuple[Clip, bool]]:
        """Each clip, and whether it is only the rest pose."""
        return [
            (Clip._of(actor, motion), rests)
            for actor in self._actors or (self,)
            for motion, rests in actor._body.motions()
        ]

    @property
    def clips(self) -> tuple[Clip, ...]:
        """Its takes, one for each actor, apart from those that are empty or only the rest pose."""
        return tuple(clip for clip, rests in self._takes() if not rests)

    def clip(self, name: str | None = None) -> Clip:
        """The take of that name, or else the only one of `clips`."""
        place = self.path or "the character"
        if name is None:
            clips = self.clips
            if len(clips) == 1:
                return clips[0]
            if not clips:
                raise Error(f"{place}: has no motion; export it baked", "unusable")
            raise Error(f"{place}: has several clips; name one of {[clip.name for clip in clips]}")
        takes = [clip for clip, _ in self._takes()]
        spellings: tuple[Callable[[str], str], ...] = (str, str.lower)
        for spelt in spellings:
            for take in takes:
                if spelt(name) in (spelt(take.name), spelt(take._motion.own_name())):
                    return take
        nearest = _core.suggest(name, [take.name for take in takes])
        raise Error(f"{place}: there is no clip '{name}'; {nearest}")

    def __reduce__(self) -> tuple[Any, ...]:
        return Character._of, (self._origin,)

    def __repr__(self) -> str:
        return f"<Character from {self.path or 'arrays'}>"


def load(
    file: PathLike,
    *,
    rig: Corrections = None,
    skeleton_file: PathLike | None = None,
    actor: str | int | None = None,
    up: str | None = None,
) -> Character:
    """Reads a file, or the saved character of that name, and maps its skeleton.

    `rig` corrects the mapping: a rig file, its content as a dict, or a saved character's name.
    `skeleton_file` is the PMX model of a VMD file, or the ASF file of an AMC file. `actor` picks
    one of several, by name or by number from 1. `up` is the axis of a NumPy file, such as "-Y".
    """
    name = _origin.encoded(file)
    if os.path.isfile(name):
        name = os.path.abspath(name)
    arguments = _origin.rig_arguments(rig)
    model = os.path.abspath(_origin.encoded(skeleton_file)) if skeleton_file else b""
    chosen = "" if actor is None else str(actor)
    return Character._of(*FileOrigin(name, model, arguments, chosen, up or "").load())


class Clip:
    """Evenly sampled motion of one character. Its arrays are float32, and read-only.

    They have a row for each frame, and in it one for each joint of `character.skeleton`.
    """

    _character: Character
    _motion: _core.Motion
    _sources: tuple[bytes, ...]  # The files that it was retargeted from, which `save` spares.

    def __init__(
        self,
        skeleton: Skeleton,
        rotations: ArrayLike,
        root_positions: ArrayLike | None = None,
        *,
        fps: float,
        name: str = "motion",
        rig: Corrections = None,
    ) -> None:
        """Motion from arrays, such as a model's output. It gets a character of its own.

        `rotations` are relative to each joint's parent: (frames, joints, 4) quaternions as
        x, y, z, w, (frames, joints, 3) axis-angle vectors in radians, or (frames, joints, 3, 3)
        matrices for column vectors. `root_positions`, (frames, 3), take the place of the first
        joint's offset.
        """
        turns = _arrays.quaternion_frames(rotations, len(skeleton))
        frames = _arrays.transforms(skeleton.offsets, turns, skeleton.scales)
        if root_positions is not None:
            places = _arrays.numbers("root_positions", root_positions, (len(frames), 3))
            frames[:, 0, _arrays.TRANSLATION] = places
        self._motion = _core.Motion(name, fps, frames, skeleton._rest, {}, 0.0)
        origin = ArrayOrigin(skeleton, self._motion, _origin.rig_arguments(rig))
        self._character = Character._of(origin, origin.make())
        self._sources = ()

    @staticmethod
    def from_positions(
        positions: ArrayLike, *, fps: float, name: str = "motion", up: str | None = None
    ) -> Clip:
        """Motion from the world positions of SMPL's joints, as text-to-motion models give them.

        The shape is (frames, 22, 3) or (frames, 24, 3) with Y up, unless `up` names another axis;
        or (frames, 17, 3) for Human3.6M's joints. A skeleton and rotations are fitted.
        """
        file = io.BytesIO()
        np.save(file, _arrays.numbers("positions", positions))
        nodes, fitted = _core.fit_positions(file.getvalue(), fps, up or "")
        motion = fitted.renamed(name)
        origin = ArrayOrigin(Skeleton._of(nodes), motion, _origin.rig_arguments(None))
        return Clip._of(Character._of(origin, origin.make()), motion)

    @staticmethod
    def _of(character: Character, motion: _core.Motion, sources: tuple[bytes, ...] = ()) -> Clip:
        clip = Clip.__new__(Clip)
        clip._character, clip._motion, clip._sources = character, motion, sources
        return clip

    @property
    def character(self) -> Character:
        return self._character

    @property
    def name(self) -> str:
        return self._motion.name

    @property
    def fps(self) -> float:
        return self._motion.fps()

    @property
    def frame_count(self) -> int:
        return self._motion.frame_count()

    def _part(self, part: slice, in_world: bool = False) -> Floats:
        shape = (self.frame_count, len(self.character.skeleton), _arrays.TRANSFORM_FLOATS)
        frames = np.empty(shape, np.float32)
        self.character._body.fill_frames(self._motion, in_world, frames)
        return _arrays.frozen(frames[..., part])

    @cached_property
    def rotations(self) -> Floats:
        """(frames, joints, 4): quaternions as x, y, z, w, relative to the parent."""
        return self._part(_arrays.ROTATION)

    @cached_property
    def translations(self) -> Floats:
        """(frames, joints, 3): relative to the parent, in metres before any scale above."""
        return self._part(_arrays.TRANSLATION)

    @cached_property
    def scales(self) -> Floats:
        """(frames, joints, 3): relative to the parent."""
        return self._part(_arrays.SCALE)

    @cached_property
    def world_positions(self) -> Floats:
        """(frames, joints, 3): in metres, Y up and right-handed."""
        return self._part(_arrays.TRANSLATION, in_world=True)

    @cached_property
    def world_rotations(self) -> Floats:
        """(frames, joints, 4): quaternions as x, y, z, w."""
        return self._part(_arrays.ROTATION, in_world=True)

    @cached_property
    def curves(self) -> Mapping[str, Floats]:
        """(frames,) for each blend shape that is driven; 1 is the full shape."""
        curves = self._motion.curves()
        return MappingProxyType({name: _arrays.frozen(values) for name, values in curves.items()})

    def replace(
        self,
        *,
        rotations: ArrayLike | None = None,
        translations: ArrayLike | None = None,
        scales: ArrayLike | None = None,
        curves: Mapping[str, ArrayLike] | None = None,
        fps: float | None = None,
        name: str | None = None,
    ) -> Clip:
        """Another clip of the same character, with these parts in place of its own.

        For another number of frames, give every part that changes from frame to frame.
        """
        name = self.name if name is None else name
        if all(part is None for part in (rotations, translations, scales, curves, fps)):
            return Clip._of(self.character, self._motion.renamed(name), self._sources)
        skeleton = self.character.skeleton
        turns = _arrays.quaternion_frames(
            self.rotations if rotations is None else rotations, len(skeleton)
        )

        def part(what: str, given: ArrayLike | None, own: Floats) -> ArrayLike:
            if given is None and (own == own[0]).all():
                return own[:1]
            shape = (len(turns), len(skeleton), 3)
            return _arrays.numbers(what, own if given is None else given, shape)

        frames = _arrays.transforms(
            part("translations", translations, self.translations),
            turns,
            part("scales", scales, self.scales),
        )
        weights = {
            shape: _arrays.frozen(_arrays.numbers(f"curves['{shape}']", values, (len(turns),)))
            for shape, values in (self.curves if curves is None else curves).items()
        }
        rate = self.fps if fps is None else fps
        motion = _core.Motion(name, rate, frames, skeleton._rest, weights, self._motion.timecode())
        return Clip._of(self.character, motion, self._sources)

    def __getstate__(self) -> dict[str, object]:
        """Leaves out the arrays, which are made again when they are asked for."""
        return {key: value for key, value in vars(self).items() if not hasattr(Clip, key)}

    def __repr__(self) -> str:
        kind = type(self).__name__
        return f"<{kind} '{self.name}': {self.frame_count} frames at {self.fps:g} fps>"
