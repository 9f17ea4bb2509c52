"""From a bone's wanted matrices to the values of its location, rotation and scale."""

import bpy
import numpy as np
from mathutils import Euler, Quaternion

from .actions import Channel
from .transforms import Array, steady_signs, to_quaternions, unit


def to_basis(bone: bpy.types.Bone, pose: Array, carrier: Array) -> Array:
    """What poses `bone` so, in the armature, once `carrier` has moved its parent from rest."""
    rest = np.array(bone.matrix_local)
    relative = np.linalg.inv(carrier) @ pose
    basis = np.asarray(np.linalg.inv(rest) @ relative)
    if not bone.use_inherit_rotation:
        basis[:, :3, :3] = rest[:3, :3].T @ pose[:, :3, :3]
    if not bone.use_local_location:
        axes = np.array(bone.parent.matrix_local) if bone.parent else np.eye(4)
        basis[:, :3, 3] = (relative[:, :3, 3] - rest[:3, 3]) @ axes[:3, :3]
    return basis


def shift_of(basis: Array) -> float:
    """How far a bone leaves its place at most."""
    return float(np.linalg.norm(basis[:, :3, 3], axis=1).max())


def channels_of(
    bone: bpy.types.PoseBone, basis: Array, moves: bool, scales: Array
) -> list[Channel]:
    """`scales` is a column, with a row for each frame or one for all."""
    quaternions = to_quaternions(basis)
    quaternions *= steady_signs(quaternions)
    if bone.rotation_mode == "QUATERNION":
        rotation = ".rotation_quaternion", quaternions
    elif bone.rotation_mode == "AXIS_ANGLE":
        rotation = ".rotation_axis_angle", _axis_angles(quaternions)
    else:
        rotation = ".rotation_euler", _eulers(quaternions, bone.rotation_mode)
    return [
        Channel(bone.name, ".location", basis[:, :3, 3] if moves else np.zeros((1, 3))),
        Channel(bone.name, *rotation),
        Channel(bone.name, ".scale", np.tile(scales, 3)),
    ]


def _eulers(quaternions: Array, order: str) -> Array:
    angles = [Euler((0, 0, 0), order)]
    for quaternion in quaternions.tolist():
        angles.append(Quaternion(quaternion).to_euler(order, angles[-1]))
    return np.array([euler[:] for euler in angles[1:]])


def _axis_angles(quaternions: Array) -> Array:
    sines = np.linalg.norm(quaternions[:, 1:], axis=1, keepdims=True)
    axes = np.where(sines > 1e-7, unit(quaternions[:, 1:]), (0.0, 1.0, 0.0))
    signs = steady_signs(axes)
    halves = np.unwrap(np.arctan2(signs * sines, quaternions[:, :1]), axis=0)
    return np.hstack([2 * halves, signs * axes])
