import pytest

pytest.register_assert_rewrite("readers")
from readers import ours  # noqa: E402


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """A folder with runner.glb, which walks, gardener.glb, and both as FBX."""
    folder = tmp_path_factory.mktemp("samples")
    ours("understudy-samples", folder)
    for name in ("runner", "gardener"):
        ours("understudy", "convert", folder / f"{name}.glb", "-o", folder / f"{name}.fbx")
    return folder


@pytest.fixture(scope="session", autouse=True)
def empty_library(tmp_path_factory):
    """The developer's own saved characters must not be recognised."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UNDERSTUDY_HOME", str(tmp_path_factory.mktemp("home")))
        yield
