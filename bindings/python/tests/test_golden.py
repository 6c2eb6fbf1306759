"""Replays the requests of `hullcast crowd`, which the library's own crowd code records."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
from hullcast import Filter, Mesh, World

ROOT = Path(__file__).resolve().parents[3]


def fnv_1a(data):
    result = 0xCBF29CE484222325
    for byte in data:
        result = (result ^ byte) * 0x100000001B3 % 2**64
    return f"{result:016x}"


def test_the_crowd_has_its_golden_checksum():
    command = "cargo run --quiet --locked -p hullcast-python --features demo --example record_crowd"
    crowd = json.loads(subprocess.check_output(command.split(), cwd=ROOT))

    world = World(Mesh.from_triangles(np.reshape(crowd["level"], (-1, 3, 3))))
    cube = world.add_mesh(Mesh.from_triangles(np.reshape(crowd["cube"], (-1, 3, 3))))
    fixtures = np.concatenate([world.add(mesh=cube, **fixture) for fixture in crowd["fixtures"]])
    actors = world.add(crowd["spots"], hull=[[-16] * 3, [16] * 3])
    world.walk(actors)
    for step in crowd["steps"]:
        tops = np.array(step["tops"])
        moving = (tops != world.entities(fixtures).position).any(axis=1)
        world.drive(fixtures[moving], tops[moving])
        world.set_seed(step["seed"])
        world.rotate(actors, np.outer(step["turns"], [1, 0, 0]))
        walks = world.walk(
            actors, step["strides"], fall=step["falls"], filter=Filter(activate_triggers=True)
        )

    source = (ROOT / "tests/all/command_line.rs").read_text()
    golden = re.search(r'const GOLDEN: &str = "(\w+)"', source)[1]
    assert fnv_1a(walks.position.astype("<f4").tobytes()) == golden
