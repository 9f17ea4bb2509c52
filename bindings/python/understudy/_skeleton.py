from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._arrays import Floats
from ._error import Error

# As the core gives them: names, parents and the floats of the rest pose.
Nodes = tuple[list[str], list[int], list[float]]


class Skeleton:
    """Joints at rest, each relative to its parent: in metres, Y up and right-handed.

    A parent comes before its children, and -1 stands for none. `offsets` and `scales` have the
    shape (joints, 3), and `rotations` (joints, 4), as x, y, z, w. By default nothing is turned or
    scaled. A file's skeleton also lists the objects above its joints.
    """

    def __init__(
        self,
        names: Iterable[str],
        parents: ArrayLike,
        offsets: ArrayLike,
        rotations: ArrayLike | None = None,
        scales: ArrayLike | None = None,
    ) -> None:
        self._names = tuple(str(name) for name in names)
        count = len(self._names)
        indices = _arrays.numbers("parents", parents, (count,))
        if count == 0:
            raise Error("a skeleton needs joints")
        _arrays.refuse_any(
            "parents",
            (indices != np.round(indices)) | (indices < -1) | (indices >= np.arange(count)),
            "must be the index of an earlier joint, or -1 for none",
        )
        self._parents = tuple(int(index) for index in indices)
        turns = np.tile([0.0, 0.0, 0.0, 1.0], (count, 1)) if rotations is None else rotations
        self._rest = _arrays.transforms(
            _arrays.numbers("offsets", offsets, (count, 3)),
            _arrays.unit("rotations", _arrays.numbers("rotations", turns, (count, 4))),
            1.0 if scales is None else _arrays.numbers("scales", scales, (count, 3)),
        )

    @staticmethod
    def _of(nodes: Nodes) -> Skeleton:
        names, parents, floats = nodes
        rest = np.reshape(floats, (len(names), _arrays.TRANSFORM_FLOATS))
        parts = (_arrays.TRANSLATION, _arrays.ROTATION, _arrays.SCALE)
        return Skeleton(names, parents, *(rest[:, part] for part in parts))

    @property
    def names(self) -> tuple[str, ...]:
        return self._names

    @property
    def parents(self) -> tuple[int, ...]:
        return self._parents

    @property
    def offsets(self) -> Floats:
        return _arrays.frozen(self._rest[:, _arrays.TRANSLATION])

    @property
    def rotations(self) -> Floats:
        return _arrays.frozen(self._rest[:, _arrays.ROTATION])

    @property
    def scales(self) -> Floats:
        return _arrays.frozen(self._rest[:, _arrays.SCALE])

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<Skeleton of {len(self)} joints>"
