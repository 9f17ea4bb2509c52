"""Arrays of 4x4 matrices, and of quaternions in Blender's order: w, x, y, z."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.sqrt(dot(vectors, vectors)), 1e-12))


def dot(first: Array, second: Array) -> Array:
    return np.asarray(np.einsum("...i,...i", first, second)[..., None])


def moved(points: Array, matrices: Array) -> Array:
    return np.asarray((matrices[..., :3, :3] @ points[..., None])[..., 0] + matrices[..., :3, 3])


def unscaled(matrices: Array) -> Array:
    result = np.array(matrices, dtype=float)
    result[..., :3, :3] = unit(result[..., :3, :3].swapaxes(-1, -2)).swapaxes(-1, -2)
    return result


def evenly_scaled(matrices: Array) -> Array:
    """The nearest matrices that neither squash nor mirror."""
    result = np.array(matrices, dtype=float)
    result[..., :3, 0] *= np.sign(np.linalg.det(result))[..., None]
    left, sizes, right = np.linalg.svd(result[..., :3, :3])
    result[..., :3, :3] = left @ right * np.cbrt(sizes.prod(-1))[..., None, None]
    return result


def squared_up(matrix: Array) -> Array:
    """`matrix` with each axis, the surest first, turned onto the nearest of the world's."""
    result = evenly_scaled(matrix)
    axes = result[:3, :3].copy()
    size = np.linalg.norm(axes[0])
    result[:3, :3] = 0
    for _ in range(3):
        row, column = np.unravel_index(np.abs(axes).argmax(), axes.shape)
        result[row, column] = np.copysign(size, axes[row, column])
        axes[row] = axes[:, column] = 0
    return result


def to_matrices(translations: Array, quaternions: Array) -> Array:
    w, x, y, z = np.moveaxis(unit(quaternions.astype(float)), -1, 0)
    zero = np.zeros_like(w)
    cross = np.stack([zero, -z, y, z, zero, -x, -y, x, zero], -1).reshape(*w.shape, 3, 3)
    result = np.tile(np.eye(4), (*w.shape, 1, 1))
    result[..., :3, :3] += 2 * (w[..., None, None] * cross + cross @ cross)
    result[..., :3, 3] = translations
    return result


def to_quaternions(matrices: Array) -> Array:
    """The rotations, with w of 0 or more."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(
        unscaled(matrices)[..., :3, :3], (-2, -1), (0, 1)
    )
    # Each row is the quaternion times one of its own parts; the largest is the most exact.
    rows = np.array(
        [
            [1 + xx + yy + zz, zy - yz, xz - zx, yx - xy],
            [zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx],
            [xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy],
            [yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz],
        ]
    )
    best = np.diagonal(rows).argmax(-1)
    found = unit(np.moveaxis(np.take_along_axis(rows, best[None, None], 0)[0], 0, -1))
    return np.where(found[..., :1] < 0, -found, found)


def steady_signs(vectors: Array) -> Array:
    """For each frame, the sign that keeps its vector on the side of the one before."""
    flips = np.where(dot(vectors[1:], vectors[:-1]) < 0, -1.0, 1.0)
    return np.concatenate([np.ones((1, *flips.shape[1:])), np.cumprod(flips, axis=0)])
