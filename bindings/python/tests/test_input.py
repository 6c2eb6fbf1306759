"""Arguments as people pass them, and as they get them wrong."""

import numpy as np
import pandas as pd
import pytest
from hullcast import Filter, Mesh, Snapshot, World

STRIDES = np.array([[1, 0, 0], [0, 2, 0]])


@pytest.fixture
def people(world):
    return world.add_people([[0, 0, 0], [0, 3, 0]])


@pytest.mark.parametrize(
    "strides",
    [
        STRIDES.tolist(),
        tuple(map(tuple, STRIDES)),
        STRIDES.astype(np.float16),
        STRIDES.astype(">f8"),
        STRIDES.astype(np.uint8),
        np.asfortranarray(STRIDES, np.float32),
        np.float32(STRIDES[::-1, ::-1])[::-1, ::-1],
        np.repeat(np.float32(STRIDES), 2, axis=1)[:, ::2],
        np.frombuffer(b"\0" + np.float32(STRIDES).tobytes(), np.float32, offset=1).reshape(2, 3),
        pd.DataFrame(STRIDES),
    ],
)
def test_any_array_will_do(world, people, strides):
    for ids in [people, people.tolist(), range(2), np.uint8(people), pd.Series(people)]:
        world.set(ids, position=[[0, 0, 1], [0, 3, 1]])
        assert world.move(ids, strides).position.tolist() == [[1, 0, 1], [0, 5, 1]]


def test_one_value_serves_all_rows_or_none(world, people):
    assert world.move(people, [0, 0, 1]).position[:, 2].tolist() == [1, 1]
    assert world.move(people[1], [[0, 0, 1]]).position.tolist() == [[0, 3, 2]]
    assert world.walk([], [1, 0, 0], fall=1).position.shape == (0, 3)
    assert world.steer([], [], speed=[], seconds=0.1).way.shape == (0,)
    assert world.trace([], [0, 0, 0]).point.shape == (0, 3)
    assert world.add_people(np.empty((0, 3))).shape == (0,)
    world.remove([])
    assert len(world) == 2


NAN = [np.nan, 0, 0]
MISTAKES = [
    (lambda w: w.walk([0, 1], [[1, 0, 0], NAN]), ValueError, "walk 1: absolute has the value NaN"),
    (lambda w: w.walk([0, 1], [1, 0]), ValueError, r"shape \(3,\) or \(n, 3\), but has \(2,\)"),
    (lambda w: w.walk([0, 1], fall=[1, 2, 3]), ValueError, "fall has 3 rows, but ids has 2"),
    (lambda w: w.walk([0, 1], [[1, 0, 0], [1]]), ValueError, "absolute is no array"),
    (lambda w: w.walk([0, 0], [1, 0, 0]), ValueError, "already moved by request 0"),
    (lambda w: w.walk([0, -1]), ValueError, "entity -1 is not in this world"),
    (lambda w: w.walk([0.0, 1.0]), TypeError, "ids must hold integers"),
    (lambda w: w.walk([True, False]), TypeError, "ids must hold integers"),
    (lambda w: w.walk(0, "north"), TypeError, "absolute must hold numbers"),
    (lambda w: w.walk(None), TypeError, "ids must hold integers"),
    (lambda w: w.walk(0, filter=Filter(ignore=9)), ValueError, "entity 9"),
    (lambda w: w.add([0, 0, 0]), TypeError, "needs a hull, a mesh or a shape"),
    (lambda w: w.add_people([[1, 1, 0], NAN]), ValueError, "row 1: .*position has the value NaN"),
    (lambda w: w.add_people([1, 1, 0], radius=-1), ValueError, "radius is -1"),
    (lambda w: w.add_people([1, 1, 0], colour=1), TypeError, "'colour'"),
    (lambda w: w.set([0, 1], position=[[1, 1, 0], NAN]), ValueError, "row 1"),
    (lambda w: w.set(0, push=[1, 2]), ValueError, "entity 0 is named twice"),
    (lambda w: w.set(0, group=32), ValueError, "from 0 to 31"),
    (lambda w: w.set(0, events=1), ValueError, "Event's flags"),
    (lambda w: w.remove([0, 2]), ValueError, "entity 2 is not in this world"),
    (lambda w: w.remove([0, 0]), ValueError, "named twice"),
    (lambda w: w.trace([0, 0, 1], [1, 0, 1], sweep="obb"), TypeError, "needs me"),
    (lambda w: w.scan(1), TypeError, "needs me or a position"),
    (lambda w: w.scan(1, me=0, at_most=0), ValueError, "at least 1"),
    (lambda w: w.add_goal([99, 0, 0], 0), ValueError, "no ground"),
    (lambda w: w.add_goal([0, 0, 0], [0, 1]), ValueError, "walker must be one id, but has 2"),
    (lambda w: w.add_goal([], 0), ValueError, "at least one point"),
    (lambda w: w.steer(0, speed=1, seconds=1), TypeError, "either a goal or toward"),
    (lambda w: w.restore(World(Mesh([], [])).save()), ValueError, "another level"),
    (lambda w: Snapshot(bytes(w.save())[:-1]), ValueError, "damaged"),
    (lambda _: World(Mesh([], []), backend="cuda"), ValueError, "one of 'auto', 'cpu'"),
    (lambda _: World(Mesh([], []), backend="gpu", adapter=99), RuntimeError, "not available"),
    (lambda _: Mesh([[0, 0, 0]], [[0, 0, -1]]), ValueError, "index -1 is out of range"),
    (lambda _: Mesh.from_heights([1, 2, 3], 1), ValueError, "must be a grid"),
]


@pytest.mark.parametrize(("call", "error", "words"), MISTAKES)
def test_a_mistake_is_named_and_changes_nothing(world, people, call, error, words):
    world.walk(people, fall=0.1)
    before = world.checksum()
    with pytest.raises(error, match=words):
        call(world)
    assert world.checksum() == before
    assert world.entities(people).id.tolist() == [0, 1]
