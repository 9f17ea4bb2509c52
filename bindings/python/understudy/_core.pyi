# Paths are bytes. An array of transforms has ten floats for each: translation, x y z w, scale.
from ._arrays import Floats
from ._skeleton import Nodes

VERSION: str

class _Pybind11Type(type): ...

class Motion(metaclass=_Pybind11Type):
    def __init__(
        self,
        name: str,
        fps: float,
        frames: Floats,
        rest: Floats,
        curves: dict[str, Floats],
        timecode: float,
        /,
    ) -> None: ...
    @property
    def name(self) -> str: ...
    def own_name(self) -> str: ...
    def frame_count(self) -> int: ...
    def fps(self) -> float: ...
    def timecode(self) -> float: ...
    def renamed(self, name: str, /) -> Motion: ...
    def curves(self) -> dict[str, list[float]]: ...

class Body(metaclass=_Pybind11Type):
    def __init__(self, *args: object, **kwargs: object) -> None: ...
    def path(self) -> bytes: ...
    def digest(self) -> str: ...
    def prepared(self, engine: str, add_root: bool, extension: str, /) -> Body: ...
    def notes(self) -> list[str]: ...
    def mapping(self) -> str: ...
    def actors(self) -> list[str]: ...
    def motions(self) -> list[tuple[Motion, bool]]: ...
    def nodes(self) -> Nodes: ...
    def fill_frames(self, motion: Motion, in_world: bool, array: Floats, /) -> None: ...

def load(
    name: bytes, skeleton_file: bytes, rig_path: bytes, rig_text: str, actor: str, up: str, /
) -> Body: ...
def assemble(
    names: list[str],
    parents: list[int],
    rest: Floats,
    motion: Motion | None,
    rig_path: bytes,
    rig_text: str,
    /,
) -> Body: ...
def join_face(
    body: Body, motion: Motion, file: bytes, offset: float | None, /
) -> tuple[Motion, list[str]]: ...
def retarget(
    source: Body,
    motion: Motion,
    target: Body,
    settings_file: bytes,
    settings_text: str,
    contacts: str,
    threads: int,
    /,
) -> tuple[
    Motion,
    Motion | None,
    list[tuple[str, str, int, int, float, str, float]],
    list[str],
    float,
    float,
    bool,
]: ...
def fit_positions(array: bytes, fps: float, up: str, /) -> tuple[Nodes, Motion]: ...
def check(
    body: Body,
    motion: Motion,
    source: Body | None,
    source_motion: Motion | None,
    limits: list[str],
    /,
) -> str: ...
def save(
    path: bytes,
    body: Body,
    motions: list[Motion],
    inputs: list[bytes],
    keep_clips: bool,
    meshes: bool,
    force: bool,
    /,
) -> list[str]: ...
def suggest(unknown: str, known: list[str], /) -> str: ...
