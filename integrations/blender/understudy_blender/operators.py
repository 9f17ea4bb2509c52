"""The panel's buttons. Each is one undo step."""

from pathlib import Path

import bpy
import numpy as np
from bpy.props import CollectionProperty, EnumProperty, StringProperty

from . import described, job
from .program import Failure
from .properties import SceneSettings

MOST_WARNINGS = 8
SIDES = (("TARGET", "Target", "The target"), ("SOURCE", "Source", "The source"))


class Button(bpy.types.Operator):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        # What is being edited has not reached the armature or the mesh yet.
        cls.poll_message_set("Leave Edit Mode first")
        return not context.mode.startswith("EDIT")

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            self.run(context.scene.understudy)
        except (Failure, OSError) as failure:
            self.report({"ERROR"}, str(failure))
            return {"CANCELLED"}
        return {"FINISHED"}


class Retarget(Button):
    """Put the source's motion on the target, as a new action"""

    bl_idname = "understudy.retarget"
    bl_label = "Retarget"

    def run(self, settings: SceneSettings) -> None:
        outcome = job.retarget(settings)
        for note in outcome.notes:
            self.report({"INFO"}, note)
        count = len(outcome.made)
        made = f"the action '{outcome.made[0].name}'" if count == 1 else f"{count} actions"
        self.report({"INFO"}, f"Made {made}")
        # The status bar shows the last report.
        warnings = list(dict.fromkeys(outcome.warnings))
        if len(warnings) > MOST_WARNINGS:
            self.report({"WARNING"}, f"{len(warnings) - MOST_WARNINGS} more warnings are left out")
        for warning in reversed(warnings[:MOST_WARNINGS]):
            self.report({"WARNING"}, warning)


class FindBones(Button):
    """Show which bone is which part of the body, so that you can correct it"""

    bl_idname = "understudy.find_bones"
    bl_label = "Find Bones"

    def run(self, settings: SceneSettings) -> None:
        job.find_bones(settings)


class ForgetBones(Button):
    """Empty this side of the bone list, with its corrections"""

    bl_idname = "understudy.forget_bones"
    bl_label = "Forget Bones"

    side: EnumProperty(name="Side", items=SIDES)

    def run(self, settings: SceneSettings) -> None:
        if rig := settings.editable_rig(self.side):
            rig.rows.clear()


class TakeReference(Button):
    """Take the pose that the armature has now as the way it stands at ease"""

    bl_idname = "understudy.take_reference"
    bl_label = "Use Current Pose as Reference"

    side: EnumProperty(name="Side", items=SIDES)

    def run(self, settings: SceneSettings) -> None:
        armature = settings.armature(self.side)
        if armature is None:
            raise Failure(f"Choose the {self.side.lower()} armature")
        posed = armature.evaluated_get(bpy.context.evaluated_depsgraph_get())
        reference = settings.editable_rig(self.side).reference
        reference.clear()
        for bone in posed.pose.bones:
            item = reference.add()
            item.name, item.matrix = bone.name, np.ravel(bone.matrix)


class ForgetReference(Button):
    """Go back to the automatic reference pose"""

    bl_idname = "understudy.forget_reference"
    bl_label = "Forget Reference Pose"

    side: EnumProperty(name="Side", items=SIDES)

    def run(self, settings: SceneSettings) -> None:
        if rig := settings.editable_rig(self.side):
            rig.reference.clear()


class AddFiles(Button):
    """Add motion files, in any format that Understudy reads"""

    bl_idname = "understudy.add_files"
    bl_label = "Add Clip Files"

    directory: StringProperty(subtype="DIR_PATH")
    files: CollectionProperty(type=bpy.types.OperatorFileListElement, options={"SKIP_SAVE"})
    filter_glob: StringProperty(
        default=";".join(f"*{suffix}" for suffix in described.CLIP_SUFFIXES), options={"HIDDEN"}
    )

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, settings: SceneSettings) -> None:
        # With no file chosen, the name is empty and the whole folder is taken.
        for path in (Path(self.directory, file.name) for file in self.files):
            if all(listed.path != str(path) for listed in settings.files):
                item = settings.files.add()
                item.name, item.path = path.name, str(path)


class RemoveFile(Button):
    """Take the chosen file off the list"""

    bl_idname = "understudy.remove_file"
    bl_label = "Remove Clip File"

    def run(self, settings: SceneSettings) -> None:
        settings.files.remove(settings.file_index)
        settings.file_index = max(0, min(settings.file_index, len(settings.files) - 1))
        if not settings.files:
            settings.files_rig.rows.clear()


CLASSES = (Retarget, FindBones, ForgetBones, TakeReference, ForgetReference, AddFiles, RemoveFile)
