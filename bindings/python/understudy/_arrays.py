"""From the user's arrays, in whatever form, to the core's ten floats for a transform."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._error import Error

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]

TRANSFORM_FLOATS = 10
TRANSLATION = slice(0, 3)
ROTATION = slice(3, 7)
SCALE = slice(7, 10)


def frozen(values: ArrayLike) -> Floats:
    """A copy that cannot be written to, so that a change is never silently without effect."""
    array = np.array(values, np.float32, order="C")
    array.flags.writeable = False
    return array


def numbers(what: str, values: ArrayLike, shape: tuple[int, ...] | None = None) -> Doubles:
    try:
        array = np.asarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise Error(f"{what} must be an array of numbers ({error})") from None
    if shape is not None and array.shape != shape:
        raise Error(f"{what} must have the shape {shape}, not {array.shape}")
    refuse_any(what, ~(np.abs(array) < 1e15), "is not finite, or is far too large")
    return array


def refuse_any(what: str, faults: NDArray[np.bool_], why: str) -> None:
    if faults.any():
        raise Error(f"{what}{np.argwhere(faults)[0].tolist()} {why}")


def from_axis_angles(vectors: Doubles) -> Doubles:
    half = np.linalg.norm(vectors, axis=-1, keepdims=True) / 2
    return np.concatenate([vectors * np.sinc(half / np.pi) / 2, np.cos(half)], axis=-1)


def from_matrices(what: str, m: Doubles) -> Doubles:
    refuse_any(what, ~(np.abs(np.linalg.det(m) - 1) < 0.5), "is not a rotation matrix")
    # This is 4 q qᵀ, so each row is a multiple of q. The longest is the most exact.
    outer = np.empty((*m.shape[:-2], 4, 4))
    trace = np.trace(m, axis1=-2, axis2=-1)
    outer[..., :3, :3] = m + m.swapaxes(-1, -2) + (1 - trace)[..., None, None] * np.eye(3)
    outer[..., 3, :3] = m[..., [2, 0, 1], [1, 2, 0]] - m[..., [1, 2, 0], [2, 0, 1]]
    outer[..., :3, 3] = outer[..., 3, :3]
    outer[..., 3, 3] = 1 + trace
    longest = outer.diagonal(axis1=-2, axis2=-1).argmax(axis=-1)
    return np.take_along_axis(outer, longest[..., None, None], axis=-2)[..., 0, :]


def unit(what: str, quaternions: Doubles) -> Doubles:
    """Those that are of length 1 already keep their very bits."""
    length = np.linalg.norm(quaternions, axis=-1, keepdims=True)
    refuse_any(what, length[..., 0] < 1e-3, "is a quaternion of length 0")
    result: Doubles = quaternions / np.where(np.abs(length - 1) < 1e-6, 1, length)
    return result


def quaternion_frames(rotations: ArrayLike, joints: int) -> Doubles:
    """From quaternions, axis-angle vectors or matrices, with no change of sign between frames."""
    array = numbers("rotations", rotations)
    form = array.shape[2:]
    if array.shape[1:2] != (joints,) or form not in ((4,), (3,), (3, 3)) or len(array) == 0:
        raise Error(
            f"rotations have the shape {array.shape}, but must be (frames, {joints}, 4) for "
            f"quaternions, (frames, {joints}, 3) for axis-angle or (frames, {joints}, 3, 3) for "
            "matrices, with at least one frame"
        )
    if form == (3,):
        array = from_axis_angles(array)
    elif form == (3, 3):
        array = from_matrices("rotations", array)
    array = unit("rotations", array)
    flips = np.sum(array[1:] * array[:-1], axis=-1, keepdims=True) < 0
    array[1:] *= np.cumprod(np.where(flips, -1, 1), axis=0)
    return array


def transforms(translations: ArrayLike, rotations: ArrayLike, scales: ArrayLike) -> Floats:
    """The other two are repeated for each frame of `rotations` where they have none."""
    array = np.empty((*np.shape(rotations)[:-1], TRANSFORM_FLOATS), np.float32)
    array[..., TRANSLATION] = translations
    array[..., ROTATION] = rotations
    array[..., SCALE] = scales
    return array
