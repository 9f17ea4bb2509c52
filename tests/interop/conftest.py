import pytest

pytest.register_assert_rewrite("readers")
from readers import ours  # noqa: E402


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """A folder with runner.glb, which walks, and gardener.glb."""
    folder = tmp_path_factory.mktemp("samples")
    ours("understudy-samples", folder)
    return folder
