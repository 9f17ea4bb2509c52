"""Retargeting, checking and saving. Each lets other threads run while it works."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields

from . import _core, _origin
from ._character import Character, Clip
from ._error import Error
from ._origin import PathLike


@dataclass(frozen=True)
class Contact:
    """A stretch of the result's frames in which a part of a limb holds still on the ground."""

    limb: str  # A chain of the source, such as "leftLeg".
    part: str  # "heel", "ball" or "palm".
    first: int
    last: int  # Inclusive.
    height: float = 0.0  # Of a step above the floor, in the source's metres.
    on: str = "floor"  # Or "step", "ramp", or "hold" for a hand.
    confidence: float = 1.0  # From 0 to 1. Below 0.5 it is held only in part.


class Retargeted(Clip):
    """A clip that `retarget` has made, with what it found on the way."""

    source: Clip  # As the settings cut, timed and mirrored it.
    contacts: tuple[Contact, ...]
    notes: tuple[str, ...]
    scale: float  # The character's legs over the source's.
    speed: float  # Over the ground, in metres a second, even if it stays in place.
    loops: bool


def expect(what: str, value: object, kind: type, hint: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{what} must be a {kind.__name__}, such as {hint}, and not {value!r}")


def retarget(
    clip: Clip,
    to: Character,
    *,
    settings_file: PathLike | None = None,
    contacts: Iterable[Contact] | None = None,
    face_file: PathLike | None = None,
    face_offset: float | None = None,
    threads: int = 1,
    **settings: object,
) -> Retargeted:
    """Puts `clip` on the character `to`.

    The other keywords are the keys of a settings file, and overrule `settings_file`:
    `hand_ik=1, root={"motion": "in-place"}`. `contacts` take the place of the detected ones, and
    count the result's frames. `face_file` is a take of the face, such as Live Link Face's CSV. It
    starts `face_offset` seconds after the clip, or else where their timecodes say. The result is
    the same for any number of `threads`.
    """
    expect("clip", clip, Clip, "load(file).clip()")
    expect("to", to, Character, "load(file)")
    if "job" in settings:
        raise Error("settings: 'job' is for the command line")
    if not 1 <= threads <= 1024:
        raise Error(f"threads is {threads}, but must be from 1 to 1024")
    file = _origin.encoded(settings_file or "")
    text = _origin.to_json("settings", settings)
    sheet = ""
    if contacts is not None:
        rows = [asdict(contact) for contact in contacts]
        sheet = _origin.to_json("contacts", {"clips": {"": {"fps": clip.fps, "contacts": rows}}})
    face_notes: list[str] = []
    if face_file is not None:
        take = _origin.encoded(face_file)
        joined, face_notes = _core.join_face(clip.character._body, clip._motion, take, face_offset)
        clip = Clip._of(clip.character, joined, (*clip._sources, os.path.abspath(take)))
    elif face_offset is not None:
        raise Error("face_offset moves a face take, so it needs face_file")
    result = Retargeted.__new__(Retargeted)
    motion, edited, held, notes, result.scale, result.speed, result.loops = _core.retarget(
        clip.character._body, clip._motion, to._body, file, text, sheet, threads
    )
    result._character, result._motion = to, motion
    result._sources = (*clip._sources, clip.character._origin.path)
    result.source = Clip._of(clip.character, edited or clip._motion, clip._sources)
    result.contacts = tuple(Contact(*contact) for contact in held)
    result.notes = (*face_notes, *notes)
    return result


@dataclass(frozen=True)
class Figure:
    """One measure of a clip, with its body scaled to human size."""

    mean: float
    worst: float
    frame: int  # Where it is worst.
    unit: str
    limit: float | None
    limit_on: str  # "mean" or "worst".
    passed: bool
    help: str  # What may mend it.


@dataclass(frozen=True)
class Report:
    """What `check` has measured. It is true if the clip has passed."""

    passed: bool
    figures: dict[str, Figure]  # Those that could be measured, such as "slide".
    notes: tuple[str, ...]

    def __bool__(self) -> bool:
        return self.passed


def check(
    clip: Clip, source: Clip | None = None, *, limits: Mapping[str, float | None] | None = None
) -> Report:
    """Measures slide, penetration, pops and the rest, as the command `understudy check` does.

    A result of `retarget` knows its `source`. `limits` moves a figure's limit, or lifts it with
    None: `{"slide": 1, "floating": None}`.
    """
    expect("clip", clip, Clip, "load(file).clip()")
    if source is not None:
        expect("source", source, Clip, "load(file).clip()")
    elif isinstance(clip, Retargeted):
        source = clip.source
    text = _core.check(
        clip.character._body,
        clip._motion,
        source.character._body if source else None,
        source._motion if source else None,
        [f"{name}={'off' if most is None else most}" for name, most in (limits or {}).items()],
    )
    found = json.loads(text)["clips"][0]
    figures = {
        name: Figure(*(figure[field.name] for field in fields(Figure)))
        for name, figure in found["figures"].items()
    }
    return Report(found["passed"], figures, tuple(found["notes"]))


def save(
    file: PathLike,
    clips: Clip | Iterable[Clip],
    *,
    keep_clips: bool = True,
    meshes: bool = True,
    force: bool = False,
) -> tuple[str, ...]:
    """Writes the clips' character with them, in the format of the file's extension.

    The character's own clips follow them, unless `keep_clips` is false. The file is written whole
    or not at all, never over the character's or a source's, and over one of another kind only with
    `force`. Returns notes on what it lacks.
    """
    chosen = [clips] if isinstance(clips, Clip) else list(clips)
    if not chosen:
        raise Error(f"{file}: there are no clips to save")
    for clip in chosen:
        expect("each of clips", clip, Clip, "retarget(clip, character)")
        if clip.character._origin != chosen[0].character._origin:
            raise Error(
                f"{file}: '{chosen[0].name}' and '{clip.name}' are of different characters; "
                "retarget them to one, or save a file for each"
            )
    notes = _core.save(
        _origin.encoded(file),
        chosen[0].character._body,
        [clip._motion for clip in chosen],
        [source for clip in chosen for source in clip._sources],
        keep_clips,
        meshes,
        force,
    )
    return tuple(notes)
