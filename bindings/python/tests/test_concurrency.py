import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hullcast import World

GRID = np.mgrid[-19:4:0.5, -19:19:0.5, 0:1].reshape(3, -1).T


@pytest.mark.parametrize("batch", [World.contacts, lambda world: world.walk(range(100))])
def test_python_runs_while_a_batch_does(world, batch):
    world.add_people(GRID)
    go, has_run = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: go.wait() and has_run.set())
    other.start()
    # With so long an interval, the other thread runs only if this one gives up the GIL.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        go.set()
        assert any(batch(world) and has_run.is_set() for _ in range(100_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_share_a_world(world):
    people = world.add_people(GRID)

    def rise(ids):
        for _ in range(8):
            world.move(ids, [0, 0, 1])
            assert world.trace([0, 0, 99], [0, 0, -1]).hit

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(rise, np.array_split(people, 4)))
    assert (world.entities().position[:, 2] == 8).all()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks as a rule")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_does_not_wait_for_its_parents_threads(level, world):
    people = world.add_people(GRID)
    start = world.save()
    world.walk(people, [0.1, 0, 0])
    end = world.checksum()

    def child():
        with pytest.raises(RuntimeError, match="before the process forked"):
            world.walk(people)
        own = World(level)
        own.restore(start)
        own.walk(people, [0.1, 0, 0])
        assert own.checksum() == end

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(60)
    assert process.exitcode == 0
