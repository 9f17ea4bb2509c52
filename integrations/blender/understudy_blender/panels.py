"""The sidebar."""

import re

import bpy
from bpy.types import UILayout

from .bone_list import ARM, FINGERS, LEG, LIMBS, is_middle, is_upper
from .properties import BoneRow, ClipFile, RigSettings, SceneSettings

SIDES = ("SOURCE", "TARGET")
# The sidebar is narrow.
SHORT_TITLES = {
    "upperChest": "Chest 2",
    **dict(zip(ARM + LEG, ("Arm", "Forearm", "Hand", "Thigh", "Shin", "Foot"), strict=True)),
    **{
        finger + part: f"{finger} {number}"
        for finger, parts in FINGERS.items()
        for number, part in enumerate(parts, 1)
    },
}


def _title(slot: str) -> str:
    part = re.sub("^(left|right)", "", slot)
    side = "" if part == slot else f"{slot[0].upper()} "
    return side + SHORT_TITLES.get(part, part.title())


def _without_prefix(bone: str) -> str:
    return re.sub("^(.*:|DEF-|ORG-)", "", bone)


def _draw_bone(
    layout: UILayout, row: BoneRow, key: str, armature: bpy.types.Object, text: str
) -> None:
    if armature:
        layout.prop_search(row, key, armature.data, "bones", text=text)
    else:
        layout.prop(row, key, text=text)


def _draw_reference(layout: UILayout, settings: SceneSettings, side: str) -> None:
    if not (armature := settings.armature(side)):
        return
    taken = bool(settings.rig_of(armature).reference)
    row = layout.row(align=True)
    row.operator("understudy.take_reference", depress=taken).side = side
    if taken:
        row.operator("understudy.forget_reference", text="", icon="X").side = side


class UNDERSTUDY_UL_files(bpy.types.UIList):
    def draw_item(
        self,
        _context: bpy.types.Context,
        layout: UILayout,
        _settings: SceneSettings,
        file: ClipFile,
        _icon: int,
        _active_data: SceneSettings,
        _active_property: str,
    ) -> None:
        layout.label(text=file.name, icon="FILE", translate=False)


class UNDERSTUDY_UL_bones(bpy.types.UIList):
    def draw_item(
        self,
        _context: bpy.types.Context,
        layout: UILayout,
        _rig: RigSettings,
        row: BoneRow,
        _icon: int,
        settings: SceneSettings,
        _active_property: str,
    ) -> None:
        columns = layout.split(factor=0.34, align=True)
        columns.label(text=_title(row.name))
        bones = columns.row(align=True)
        for side in SIDES:
            rig = settings.rig(side)
            item = rig.rows.get(row.name) if rig else None
            bones.label(text=_without_prefix(item.bone) if item else "", translate=False)


class Sidebar(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Understudy"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.layout.use_property_decorate = False
        self.fill(self.layout, context.scene.understudy)


class UNDERSTUDY_PT_main(Sidebar):
    bl_label = "Understudy"

    def fill(self, layout: UILayout, settings: SceneSettings) -> None:
        # With labels beside them, the sidebar's usual width would cut the names.
        layout.use_property_split = False
        layout.label(text="Source")
        layout.row().prop(settings, "source_kind", expand=True)
        if settings.source_kind == "FILES":
            row = layout.row()
            row.template_list(
                "UNDERSTUDY_UL_files", "", settings, "files", settings, "file_index", rows=2
            )
            buttons = row.column(align=True)
            buttons.operator("understudy.add_files", text="", icon="ADD")
            buttons.operator("understudy.remove_file", text="", icon="REMOVE")
        else:
            layout.prop(settings, "source", text="", icon="OUTLINER_OB_ARMATURE")
            row = layout.row()
            row.enabled = not settings.all_actions
            row.prop(settings, "action")
            layout.prop(settings, "all_actions")
        _draw_reference(layout, settings, "SOURCE")
        layout.separator()
        layout.label(text="Target")
        layout.prop(settings, "target", text="", icon="OUTLINER_OB_ARMATURE")
        _draw_reference(layout, settings, "TARGET")
        layout.separator()
        row = layout.row()
        row.scale_y = 1.5
        row.operator("understudy.retarget", icon="PLAY")


class UNDERSTUDY_PT_motion(Sidebar):
    bl_label = "Motion"
    bl_parent_id = "UNDERSTUDY_PT_main"

    def fill(self, layout: UILayout, settings: SceneSettings) -> None:
        for key, name in (("foot_ik", "Foot IK"), ("hand_ik", "Hand IK")):
            column = layout.column(align=True)
            column.prop(settings, key, index=0, text=f"{name} L", slider=True)
            column.prop(settings, key, index=1, text="R", slider=True)
        layout.prop(settings, "root_motion")
        layout.prop(settings, "loop")
        column = layout.column()
        column.label(text="On a control rig:")
        column.row().prop(settings, "arms", expand=True)
        column.row().prop(settings, "legs", expand=True)


class UNDERSTUDY_PT_bones(Sidebar):
    bl_label = "Bones"
    bl_parent_id = "UNDERSTUDY_PT_main"

    def fill(self, layout: UILayout, settings: SceneSettings) -> None:
        listed = {side: rig for side in SIDES if (rig := settings.rig(side)) and rig.rows}
        if len(listed) < len(SIDES):
            layout.operator("understudy.find_bones", icon="VIEWZOOM")
        if not listed:
            return
        buttons = layout.row(align=True)
        for side in SIDES:
            buttons.operator("understudy.forget_bones", text=side.title(), icon="X").side = side
        shown = next(iter(listed.values()))
        layout.template_list(
            "UNDERSTUDY_UL_bones", "", shown, "rows", settings, "row_index", rows=8
        )
        if not 0 <= settings.row_index < len(shown.rows):
            return
        rows = {side: rig.rows[settings.row_index] for side, rig in listed.items()}
        column = layout.column()
        for side, row in rows.items():
            _draw_bone(column, row, "bone", settings.armature(side), side.title())
        if "TARGET" in rows:
            self._draw_controls(column, rows["TARGET"], settings.target)

    @staticmethod
    def _draw_controls(layout: UILayout, row: BoneRow, target: bpy.types.Object) -> None:
        is_end = any(row.name == end for *_, end in LIMBS)
        if is_end or row.name.endswith("Toes"):
            second = "IK Control"
        elif is_middle(row.name):
            second = "Pole"
        else:
            second = "IK Base" if is_upper(row.name) else "Control 2"
        _draw_bone(layout, row, "control", target, "Control")
        _draw_bone(layout, row, "second", target, second)
        if is_end or is_middle(row.name):
            _draw_bone(layout, row, "switch_bone", target, "Switch On")
            layout.prop(row, "switch")
            layout.prop(row, "ik_value")


CLASSES = (
    UNDERSTUDY_UL_files,
    UNDERSTUDY_UL_bones,
    UNDERSTUDY_PT_main,
    UNDERSTUDY_PT_motion,
    UNDERSTUDY_PT_bones,
)
