import pytest
from hullcast import Mesh, World


@pytest.fixture
def level():
    """In metres: a floor, and a wall whose face is at x = 5."""
    return Mesh.cuboid([[-20, -20, -1], [5, -20, 0]], [[20, 20, 0], [6, 20, 3]])


@pytest.fixture
def world(level):
    return World(level)
