"""The two jobs of the panel: finding bones, and retargeting."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import bpy

from . import actions, bone_list, described, glb
from .controls import goals_for, switches
from .figure import Figure, frames_per_second
from .keying import Keying
from .presets import preset_rows
from .program import Failure, Program
from .properties import RigSettings, SceneSettings
from .stand_in import Performance, perform


@dataclass
class Outcome:
    made: list[bpy.types.Action] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def find_bones(settings: SceneSettings) -> None:
    """Fills the lists that are empty; a rig's list is kept, since it may hold corrections."""
    _check_choice(settings)
    # Adding to a collection moves its items, so both are there before either is held.
    settings.editable_rig("SOURCE")
    target, source = settings.editable_rig("TARGET"), settings.rig("SOURCE")
    found = []
    with _program() as program:
        if not source.rows and settings.source_kind == "FILES":
            first = _first_clip_file(_files(settings)[0])
            found.append((source, bone_list.mapped_rows(program.run("map", first))))
        elif not source.rows:
            # Motion shows the body where the rest pose does not.
            clips = _perform(settings.source, _chosen_actions(settings)[:1])
            found.append((source, _found_rows(program, settings.source, clips)))
        if not target.rows:
            found.append((target, _found_rows(program, settings.target, {})))
    for rig, rows in found:
        bone_list.store(rows, rig)


def retarget(settings: SceneSettings) -> Outcome:
    _check_choice(settings)
    target = settings.target
    _check_editable(target)
    rows = _rows_of(target)
    figure = Figure(target, rows, {})
    with _program() as program:
        sources, chosen = _write_sources(program, settings)
        character, result = program.file("target.glb", target.name), program.folder / "result.glb"
        figure.write(character)
        options = _rig_options(program, "target", settings.rig("TARGET"), rows)
        options += _options(program, settings)
        report = program.run("retarget", *sources, "--to", character, "-o", result, *options)
        outcome = Outcome(warnings=[program.reworded(failure) for failure in report["failures"]])
        for note in report["notes"]:
            # Without a root, what was asked for has not happened.
            kind = outcome.warnings if "--add-root" in note else outcome.notes
            kind.append(program.reworded(note))
        if not report["clips"]:
            raise Failure("\n".join(outcome.warnings or outcome.notes))
        keys, warnings = switches(target, rows, settings.arms == "IK", settings.legs == "IK")
        outcome.warnings += warnings
        counts = [clip["frames"] for clip in report["clips"]]
        motions = glb.read_motions(result, figure.skeleton, counts)
        for clip, motion in zip(report["clips"], motions, strict=True):
            solved = figure.in_armature(motion)
            keyed = [figure.skeleton.names[joint] for joint in motion.keyed]
            keying = Keying(target, rows, solved, goals_for(target, rows, solved, keyed))
            name, start = clip["name"], bpy.context.scene.frame_start
            if chosen:
                original = chosen[int(name.rpartition("#")[2]) - 1]
                name, start = original.name, round(original.frame_range[0])
            action, warnings = keying.make_action(f"{name} ({target.name})", start, keys)
            action.use_fake_user = True
            outcome.made.append(action)
            outcome.warnings += warnings
    _show(outcome, target)
    return outcome


@contextmanager
def _program() -> Iterator[Program]:
    with tempfile.TemporaryDirectory(prefix="understudy-") as folder:
        yield Program(Path(folder))


def _check_choice(settings: SceneSettings) -> None:
    if settings.target is None:
        raise Failure("Choose the target armature")
    if settings.source_kind == "FILES":
        if not settings.files:
            raise Failure("Add a clip file")
    elif settings.source is None:
        raise Failure("Choose the source armature")
    elif settings.source == settings.target:
        raise Failure("The source and the target are the same armature")


def _check_editable(target: bpy.types.Object) -> None:
    if target.library:
        raise Failure(f"{target.name} is linked: make a library override of it first")
    if target.animation_data and target.animation_data.use_tweak_mode:
        raise Failure(f"An NLA strip of {target.name} is being edited: leave tweak mode first")


def _files(settings: SceneSettings) -> list[Path]:
    return [Path(bpy.path.abspath(file.path)).absolute() for file in settings.files]


def _first_clip_file(path: Path) -> Path:
    if not path.is_dir():
        return path
    for file in sorted(path.rglob("*")):
        is_hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
        if file.suffix.lower() in described.CLIP_SUFFIXES and file.is_file() and not is_hidden:
            return file
    raise Failure(f"{path} holds no clip files")


def _rows_of(armature: bpy.types.Object) -> bone_list.Rows:
    rig = bpy.context.scene.understudy.rig_of(armature)
    return bone_list.load(rig) if rig.rows else preset_rows(armature)


def _found_rows(
    program: Program, armature: bpy.types.Object, clips: dict[str, Performance]
) -> bone_list.Rows:
    if rows := preset_rows(armature):
        return rows
    path = program.file("armature.glb", armature.name)
    Figure(armature, {}, clips).write(path)
    rows = bone_list.mapped_rows(program.run("map", path))
    return {slot: row for slot, row in rows.items() if row.bone in armature.data.bones}


def _chosen_actions(settings: SceneSettings) -> list[bpy.types.Action]:
    source = settings.source
    if settings.all_actions:
        return actions.actions_of(source)
    if settings.action and not actions.fits(settings.action, source):
        raise Failure(f"The action '{settings.action.name}' is not for the bones of {source.name}")
    action = settings.action or actions.playing(source)
    return [action] if action else []


def _perform(source: bpy.types.Object, chosen: list[bpy.types.Action]) -> dict[str, Performance]:
    """The action that is playing is taken as it is seen. Its pose must not leak into the others."""
    clips = {}
    for number, action in enumerate(chosen, 1):
        first, last = (round(frame) for frame in action.frame_range)
        from_rest = action != actions.playing(source)
        # The number finds the action again, as the executable renames takes such as "Action".
        clips[f"{action.name} #{number}"] = perform(
            source, action, range(first, last + 1), from_rest
        )
    return clips


def _write_sources(
    program: Program, settings: SceneSettings
) -> tuple[list[object], list[bpy.types.Action]]:
    """The arguments that name the clips, and the actions that they are, if any."""
    rig = settings.rig("SOURCE")
    if settings.source_kind == "FILES":
        return [*_files(settings), *_rig_options(program, "source", rig, bone_list.load(rig))], []
    source, chosen = settings.source, _chosen_actions(settings)
    if not chosen:
        raise Failure(f"{source.name} has no action: choose one")
    rows, path = _rows_of(source), program.file("source.glb", source.name)
    figure = Figure(source, rows, _perform(source, chosen))
    figure.write(path)
    pose = None
    if figure.object_is_joint:
        # An object that moves may start lying down. A pose that is given as a file is stood up.
        pose = program.file("pose.glb", source.name)
        glb.Writer(figure.skeleton).save(pose)
    return [path, *_rig_options(program, "source", rig, rows, pose)], chosen


def _rig_options(
    program: Program, side: str, rig: RigSettings, rows: bone_list.Rows, pose: Path | None = None
) -> list[object]:
    """A list that is as it was found is left to the executable, which finds it for each file."""
    options: list[object] = [f"--{side}-pose", pose or "node"] if pose or rig.reference else []
    if bone_list.is_corrected(rig) or bone_list.has_controls(rows):
        path = program.folder / f"{side}.rig.json"
        path.write_text(json.dumps(bone_list.as_rig_file(rows, rig)), encoding="utf-8")
        options += [f"--{side}-rig", path]
    return options


def _options(program: Program, settings: SceneSettings) -> list[object]:
    path = program.file("settings.json", "the panel")
    path.write_text(json.dumps(described.settings_file(settings)), encoding="utf-8")
    return ["--settings", path, f"--fps={frames_per_second():.5g}"]


def _show(outcome: Outcome, target: bpy.types.Object) -> None:
    before = actions.playing(target)
    actions.assign(outcome.made[0], target)
    if before and before.users == 0:
        before.use_fake_user = True
        outcome.notes.append(f"'{before.name}' got a fake user, so that it is still saved")
