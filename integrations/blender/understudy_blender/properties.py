"""What the panel shows. It is saved in the .blend file, but for the preferences."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from . import actions, described

PLAYBACK = (
    ("FK", "FK", "The switches are set to the FK controls"),
    ("IK", "IK", "The switches are set to the IK controls"),
)


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    executable: StringProperty(
        name="Executable",
        description="An understudy executable to use in place of the bundled one",
        subtype="FILE_PATH",
    )

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "executable")


class BoneRow(bpy.types.PropertyGroup):
    """A bone_list.Row, named after its slot."""

    found: StringProperty()
    bone: StringProperty(name="Bone", description="The bone that is this part of the body")
    control: StringProperty(name="Control", description="The FK control to key in the bone's place")
    second: StringProperty(name="Second Control", description="A control to key as well")
    switch_bone: StringProperty(name="Switch Bone", description="The bone that has the switch")
    switch: StringProperty(name="Switch", description="The name of the switch's custom property")
    ik_value: FloatProperty(
        name="Value for IK",
        description="The switch's value that selects IK, or turns the pole on",
        default=1,
        min=0,
        max=1,
    )


class ReferenceBone(bpy.types.PropertyGroup):
    matrix: FloatVectorProperty(size=16)


class RigSettings(bpy.types.PropertyGroup):
    rows: CollectionProperty(type=BoneRow)
    reference: CollectionProperty(type=ReferenceBone)


class LinkedRig(bpy.types.PropertyGroup):
    """The settings of an armature that is linked or overridden, and so cannot hold them itself."""

    armature: PointerProperty(type=bpy.types.Object)
    rig: PointerProperty(type=RigSettings)


def _copy_items(source: Any, copy: Any) -> None:
    for item in source:
        new = copy.add()
        for name in item.bl_rna.properties.keys():
            if name != "rna_type":
                setattr(new, name, getattr(item, name))


class ClipFile(bpy.types.PropertyGroup):
    path: StringProperty()


def _is_armature(_settings: bpy.types.PropertyGroup, thing: bpy.types.Object) -> bool:
    return bool(thing.type == "ARMATURE")


def _fits_source(settings: bpy.types.PropertyGroup, action: bpy.types.Action) -> bool:
    return settings.source is not None and actions.fits(action, settings.source)


def _forget_action(settings: bpy.types.PropertyGroup, _context: bpy.types.Context) -> None:
    settings.action = None


class SceneSettings(bpy.types.PropertyGroup):
    source_kind: EnumProperty(
        name="Source",
        items=(
            ("ARMATURE", "Armature", "Take actions from an armature"),
            ("FILES", "Files", "Take every clip of some motion files, without importing them"),
        ),
    )
    source: PointerProperty(
        name="Source",
        description="The armature that has the motion",
        type=bpy.types.Object,
        poll=_is_armature,
        update=_forget_action,
    )
    action: PointerProperty(
        name="Action",
        description="The action to retarget; if empty, the one that the source is playing",
        type=bpy.types.Action,
        poll=_fits_source,
    )
    all_actions: BoolProperty(name="All Actions", description="Retarget every action of the source")
    files: CollectionProperty(type=ClipFile)
    file_index: IntProperty(name="Clip File")
    files_rig: PointerProperty(type=RigSettings)
    target: PointerProperty(
        name="Target",
        description="The armature that gets the motion",
        type=bpy.types.Object,
        poll=_is_armature,
    )
    linked_rigs: CollectionProperty(type=LinkedRig)
    row_index: IntProperty(name="Part of the Body")
    arms: EnumProperty(name="Arms Play", items=PLAYBACK, default="FK")
    legs: EnumProperty(name="Legs Play", items=PLAYBACK, default="IK")

    def armature(self, side: str) -> bpy.types.Object:
        if side == "TARGET":
            return self.target
        return self.source if self.source_kind == "ARMATURE" else None

    def rig(self, side: str) -> bpy.types.PropertyGroup:
        if side == "SOURCE" and self.source_kind == "FILES":
            return self.files_rig
        armature = self.armature(side)
        return self.rig_of(armature) if armature else None

    def rig_of(self, armature: bpy.types.Object) -> bpy.types.PropertyGroup:
        kept = (linked.rig for linked in self.linked_rigs if linked.armature == armature)
        return next(kept, armature.understudy)

    def editable_rig(self, side: str) -> bpy.types.PropertyGroup:
        """What a library gave a linked or overridden armature is first copied into the scene."""
        armature, rig = self.armature(side), self.rig(side)
        if armature and rig.id_data == armature and (armature.library or armature.override_library):
            linked = self.linked_rigs.add()
            linked.armature = armature
            _copy_items(rig.rows, linked.rig.rows)
            _copy_items(rig.reference, linked.rig.reference)
        return self.rig(side)


SceneSettings.__annotations__ |= {
    name: described.property_for(setting) for name, setting in described.SETTINGS.items()
}

CLASSES = (Preferences, BoneRow, ReferenceBone, RigSettings, LinkedRig, ClipFile, SceneSettings)
