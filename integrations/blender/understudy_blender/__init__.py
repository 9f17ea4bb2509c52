"""Understudy in Blender's sidebar: a front on the executable, which does the retargeting."""

import bpy

from . import operators, panels, properties

# Blender before 4.2 reads this in place of the manifest. Packing fills in the version.
bl_info = {
    "name": "Understudy",
    "description": "Put motion made for one skeleton on your own character",
    "version": (0, 0, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Understudy",
    "category": "Animation",
}

CLASSES = (*properties.CLASSES, *operators.CLASSES, *panels.CLASSES)


def register() -> None:
    for kind in CLASSES:
        bpy.utils.register_class(kind)
    bpy.types.Scene.understudy = bpy.props.PointerProperty(type=properties.SceneSettings)
    bpy.types.Object.understudy = bpy.props.PointerProperty(type=properties.RigSettings)


def unregister() -> None:
    del bpy.types.Object.understudy
    del bpy.types.Scene.understudy
    for kind in reversed(CLASSES):
        bpy.utils.unregister_class(kind)
