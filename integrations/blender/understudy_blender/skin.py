"""The meshes that an armature moves. The executable takes soles and body shape from them."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np
from mathutils import Matrix

from .glb import Mesh
from .stand_in import stand_in_for
from .transforms import Array, moved

MOST_WEIGHTS = 8
NO_JOINT = -1


def meshes_of(armature: bpy.types.Object, joints: dict[str, int], stage: Array) -> Iterator[Mesh]:
    """`joints` has the joint that stands for each bone; `stage` is the armature's matrix."""
    bones = armature.data.bones
    for thing in bpy.context.scene.objects:
        if thing.type != "MESH":
            continue
        matrix, carrier = _place_at_rest(thing, armature)
        skinned = _is_skinned(thing, armature)
        if not skinned and carrier not in joints:
            continue
        with _whole_mesh(thing) as mesh:
            positions, triangles = _surface(mesh)
            if len(triangles) == 0:
                continue
            positions = moved(positions, stage @ matrix)
            if not skinned:
                yield Mesh(positions, triangles, joints[carrier])
                continue
            names = thing.vertex_groups.keys()
            groups = [joints[n] if n in joints and bones[n].use_deform else NO_JOINT for n in names]
            if weights := _weights(mesh, groups):
                yield Mesh(positions, triangles, *weights)


def _is_skinned(thing: bpy.types.Object, armature: bpy.types.Object) -> bool:
    return (thing.parent == armature and thing.parent_type == "ARMATURE") or any(
        modifier.type == "ARMATURE" and modifier.object == armature for modifier in thing.modifiers
    )


def _place_at_rest(thing: bpy.types.Object, armature: bpy.types.Object) -> tuple[Array, str]:
    """Its matrix in the armature, and the bone that it hangs from, if any."""
    # By its parents, since a disabled object's world matrix is not kept up to date.
    matrix, link = Matrix(), thing
    while link.parent:
        matrix = link.matrix_parent_inverse @ link.matrix_basis @ matrix
        if link.parent == armature:
            bone = armature.data.bones.get(link.parent_bone) if link.parent_type == "BONE" else None
            if bone is None:
                return np.array(matrix), ""
            tail = Matrix.Translation((0, bone.length, 0))
            above = Matrix() if bone.use_relative_parent else bone.matrix_local @ tail
            return np.array(above @ matrix), bone.name
        link = link.parent
    return np.linalg.inv(armature.matrix_world) @ np.array(thing.matrix_world), ""


@contextmanager
def _whole_mesh(thing: bpy.types.Object) -> Iterator[bpy.types.Mesh]:
    """The mesh as modelled, with the half that a Mirror modifier adds."""
    if all(modifier.type != "MIRROR" for modifier in thing.modifiers):
        yield thing.data
        return
    with stand_in_for(thing) as stand_in:
        for modifier in stand_in.copy.modifiers:
            modifier.show_viewport = modifier.type == "MIRROR" and modifier.show_render
        yield stand_in.at(bpy.context.scene.frame_current).data


def _surface(mesh: bpy.types.Mesh) -> tuple[Array, Array]:
    mesh.calc_loop_triangles()
    positions = np.empty((len(mesh.vertices), 3), np.float32)
    triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
    mesh.vertices.foreach_get("co", positions.ravel())
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    return positions, triangles


def _weights(mesh: bpy.types.Mesh, joint_of_group: list[int]) -> tuple[Array, Array] | None:
    """The heaviest joints of each vertex, and their weights."""
    # Weights have no bulk access. Flat lists fill fastest, as they give the collector no work.
    groups, values, ends = [], [], [0]
    for point in mesh.vertices:
        for member in point.groups:
            groups.append(member.group)
            values.append(member.weight)
        ends.append(len(groups))
    vertex = np.repeat(np.arange(len(mesh.vertices)), np.diff(ends))
    joint = np.take([*joint_of_group, NO_JOINT], np.array(groups, int), mode="clip")
    weight = np.array(values)
    order = np.lexsort((-weight, vertex))
    order = order[(joint[order] != NO_JOINT) & (weight[order] > 0)]
    if len(order) == 0:
        return None
    rank = np.arange(len(order)) - np.searchsorted(vertex[order], vertex[order])
    order, rank = order[rank < MOST_WEIGHTS], rank[rank < MOST_WEIGHTS]
    joints, weights = np.zeros((2, len(mesh.vertices), 4 * (rank.max() // 4 + 1)))
    joints[vertex[order], rank] = joint[order]
    weights[vertex[order], rank] = weight[order]
    return joints, weights / np.maximum(weights.sum(1, keepdims=True), 1e-12)
