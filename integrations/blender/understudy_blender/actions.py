"""Reads and writes actions, with slots from Blender 4.4 on and without them before."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from .transforms import Array

HAS_SLOTS = bpy.app.version >= (4, 4, 0)
MADE_FOR = "understudy_target"
STILL = 1e-5  # A channel that varies by less gets one key.


@dataclass
class Channel:
    bone: str
    property: str  # As it follows the bone in a data path.
    values: Array  # By frame and index.


def bones_in(curves: Iterable[bpy.types.FCurve]) -> set[str]:
    found = (re.match(r'pose\.bones\["((?:[^"\\]|\\.)*)"\]', curve.data_path) for curve in curves)
    return {bpy.utils.unescape_identifier(match[1]) for match in found if match}


def _keyed_bones(action: bpy.types.Action) -> list[tuple[Any, set[str]]]:
    """Each slot, with the bones that it moves."""
    if not HAS_SLOTS:
        return [(None, bones_in(action.fcurves))]
    strips = [strip for layer in action.layers for strip in layer.strips]
    bags = [(slot, strip.channelbag(slot)) for slot in action.slots for strip in strips]
    return [(slot, bones_in(bag.fcurves)) for slot, bag in bags if bag]


def _fitting_slots(action: bpy.types.Action, armature: bpy.types.Object) -> list[Any]:
    own = set(armature.data.bones.keys())
    return [slot for slot, bones in _keyed_bones(action) if 2 * len(bones & own) > len(bones)]


def fits(action: bpy.types.Action, armature: bpy.types.Object) -> bool:
    """Whether most of the bones that it moves are the armature's."""
    return bool(_fitting_slots(action, armature))


def playing(thing: bpy.types.Object) -> bpy.types.Action | None:
    return thing.animation_data.action if thing.animation_data else None


def _held_by(thing: bpy.types.Object) -> set[bpy.types.Action]:
    tracks = thing.animation_data.nla_tracks if thing.animation_data else []
    return {playing(thing), *(strip.action for track in tracks for strip in track.strips)}


def actions_of(armature: bpy.types.Object) -> list[bpy.types.Action]:
    """Those that fit, unless they belong to another armature with the same bone names."""
    own = _held_by(armature)
    taken = {action for thing in bpy.data.objects for action in _held_by(thing)}
    return [
        action
        for action in bpy.data.actions
        if action in own
        or (action not in taken and action.get(MADE_FOR, armature.name) == armature.name)
        if fits(action, armature)
    ]


def assign(action: bpy.types.Action, armature: bpy.types.Object) -> None:
    animation = armature.animation_data or armature.animation_data_create()
    animation.action = action
    if HAS_SLOTS and (slots := _fitting_slots(action, armature)):
        if animation.action_slot not in slots:
            animation.action_slot = slots[0]


def make_action(
    name: str, armature: bpy.types.Object, channels: list[Channel], start: float
) -> bpy.types.Action:
    action = holder = bpy.data.actions.new(name)
    action[MADE_FOR] = armature.name
    if HAS_SLOTS:
        slot = action.slots.new(id_type="OBJECT", name=armature.name)
        strip = action.layers.new("Layer").strips.new(type="KEYFRAME")
        holder = strip.channelbag(slot, ensure=True)
    else:
        action.id_root = "OBJECT"
    linear = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["LINEAR"].value
    for channel in channels:
        group = holder.groups.get(channel.bone) or holder.groups.new(channel.bone)
        path = armature.pose.bones[channel.bone].path_from_id() + channel.property
        values = channel.values if np.ptp(channel.values, 0).max() > STILL else channel.values[:1]
        points = np.empty((len(values), 2), np.float32)
        points[:, 0] = start + np.arange(len(values))
        for index in range(values.shape[1]):
            points[:, 1] = values[:, index]
            curve = holder.fcurves.new(path, index=index)
            curve.group = group
            curve.keyframe_points.add(len(points))
            curve.keyframe_points.foreach_set("co", points.ravel())
            curve.keyframe_points.foreach_set("interpolation", [linear] * len(points))
            curve.update()
    return action
