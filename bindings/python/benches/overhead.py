"""Times batches of 10,000 from Python and from Rust, and fails if Python takes over 1.3 times.

Both sides start from one snapshot and take turns. Each keeps its best time, and their checksums
must agree at the end.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import hullcast
import numpy as np
from hullcast.results import Floats, Integers
from numpy.typing import ArrayLike

SIDE = 100
LIMIT = 1.3
MANIFEST = Path(__file__).resolve().parents[1] / "Cargo.toml"


@dataclass
class Scene:
    """One entity a square metre, on rolling ground."""

    level: hullcast.Mesh
    world: hullcast.World
    ids: Integers
    starts: Floats
    strides: Floats


def hills(x: ArrayLike, y: ArrayLike) -> Floats:
    return np.asarray(np.sin(np.divide(x, 5)) * np.cos(np.divide(y, 7)), np.float32)


def make_scene(batch: str, threads: int) -> Scene:
    random = np.random.default_rng(1)
    y, x = np.mgrid[: SIDE + 41, : SIDE + 41]
    level = hullcast.Mesh.from_heights(hills(x, y), 1)
    x, y = np.mgrid[:SIDE, :SIDE].reshape(2, -1) + random.uniform(20.25, 20.75, (2, SIDE**2))
    starts = np.stack([x, y, hills(x, y) + 0.1], axis=-1).astype(np.float32)
    headings = random.uniform(0, 2 * np.pi, len(starts))
    strides = 0.065 * np.stack([np.cos(headings), np.sin(headings), 0 * headings], axis=-1)

    world = hullcast.World(level, backend="cpu", threads=threads)
    if batch == "contacts":
        ids = world.add(starts, shape=hullcast.Shape.cuboid([0.2, 0.2, 0.15]))
    else:
        ids = world.add_people(starts)
        world.add_goal([1, 1, 2], ids[0])
    return Scene(level, world, ids, starts, strides.astype(np.float32))


def batches(scene: Scene) -> dict[str, Callable[[], object]]:
    """These are the requests of `serve_batch` in time_batches.rs."""
    world, ids, starts, strides = scene.world, scene.ids, scene.starts, scene.strides
    up = np.array([0, 0, 1], np.float32)
    eyes, below, far, near = starts + up, starts - up, starts + 256 * strides, starts + 16 * strides
    ways = [starts, starts + strides]

    def drive() -> object:
        ways.reverse()
        return world.drive(ids, ways[0])

    return {
        "heights": lambda: world.trace(starts, below),
        "rays": lambda: world.trace(eyes, far, me=ids),
        "sweeps": lambda: world.trace(starts, near, me=ids, sweep="obb"),
        "moves": lambda: world.move(ids, strides, glide=True),
        "walks": lambda: world.walk(ids, strides, fall=0.1),
        "rotations": lambda: world.rotate(ids, [5, 0, 0]),
        "drives": drive,
        "scans": lambda: world.scan(2, me=ids),
        "steering": lambda: world.steer(ids, 0, speed=1.3, seconds=0.05),
        "contacts": lambda: world.contacts(margin=0.1),
    }


def race(name: str, threads: int, rounds: int, folder: Path) -> tuple[float, float]:
    """The best seconds of Rust and of Python."""
    scene = make_scene(name, threads)
    batch, snapshot = batches(scene)[name], scene.world.save()
    scene.level.triangles.tofile(folder / "level")
    scene.strides.tofile(folder / "strides")
    (folder / "snapshot").write_bytes(bytes(snapshot))
    if name == "heights":
        # Short rays at a bare level are the cheapest requests, so they show the overhead most.
        scene.world.remove(scene.ids)

    command = ["cargo", "run", "--quiet", "--release", "--locked", f"--manifest-path={MANIFEST}"]
    command += ["--example=time_batches", "--", str(folder), name, str(threads)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as rust:

        def ask(question: str) -> str:
            assert rust.stdin
            assert rust.stdout
            print(question, file=rust.stdin, flush=True)
            return rust.stdout.readline() or sys.exit("time_batches has failed")

        theirs, ours = [], []
        for _ in range(rounds):
            theirs.append(float(ask("run")))
            start = time.perf_counter()
            batch()
            ours.append(time.perf_counter() - start)
        if int(ask("checksum")) != scene.world.checksum():
            sys.exit(f"{name}: the two worlds have parted")
    return min(theirs), min(ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=1, help="0 for all cores (default: 1)")
    parser.add_argument("--rounds", type=int, default=100, help="(default: 100)")
    options = parser.parse_args()

    print(f"{'batch':10} {'Rust, ms':>9} {'Python, ms':>11} {'ratio':>6}")
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for name in batches(make_scene("contacts", 1)):
            rust, python = race(name, options.threads, options.rounds, Path(folder))
            print(f"{name:10} {rust * 1e3:9.2f} {python * 1e3:11.2f} {python / rust:6.2f}")
            worst = max(worst, python / rust)
    if worst > LIMIT:
        sys.exit(f"Python takes {worst:.2f} times as long, which is over {LIMIT}.")


if __name__ == "__main__":
    main()
