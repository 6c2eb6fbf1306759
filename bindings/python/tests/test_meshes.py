import numpy as np
import pytest
from hullcast import Mesh, World
from PIL import Image


def test_a_file_is_scaled_and_turned_upright(tmp_path):
    path = tmp_path / "wall.obj"
    path.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert Mesh.load(path, scale=2).triangles.tolist() == [[[0, 0, 0], [2, 0, 0], [0, 0, 2]]]
    as_written = Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]]).triangles
    assert (Mesh.load(str(path), file_up="z").triangles == as_written).all()
    assert (Mesh.load(path, up="y").triangles == as_written).all()


def test_a_bad_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="missing.obj"):
        Mesh.load(tmp_path / "missing.obj")
    (tmp_path / "cut.obj").write_text("v 0 0 0\nf 1 2 3\n")
    with pytest.raises(ValueError, match="cut.obj.*line 2"):
        Mesh.load(tmp_path / "cut.obj")


def test_heights_come_from_a_grid_or_a_picture(tmp_path):
    heights = np.array([[0, 0, 0], [0, 0, 3]])
    Image.fromarray(np.uint8(85 * heights[::-1])).save(tmp_path / "hill.png")
    for mesh in [Mesh.from_heights(heights, 2), Mesh.load_heights(tmp_path / "hill.png", 2, 3)]:
        assert World(mesh).trace([4, 2, 9], [4, 2, -9]).distance == pytest.approx(6)
