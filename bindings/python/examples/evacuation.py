"""150 people leave a room by a door 1 m wide. Plots their paths to evacuation.png."""

import hullcast
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pedpy

FPS = 20
floor = hullcast.Mesh.cuboid([-12, -6, -1], [5, 6, 0])
wall = hullcast.Mesh.cuboid([[0.0, -6, 0], [0.0, 0.5, 0]], [[0.3, -0.5, 2.5], [0.3, 6, 2.5]])
world = hullcast.World(floor + wall)
people = world.add_people([(x, y, 0) for x in np.linspace(-11, -3, 15) for y in np.arange(-4.5, 5)])
speed = np.random.default_rng(1).normal(1.3, 0.15, len(people))
goal = world.add_goal([4, 0, 0], walker=people[0])

frames: list[pd.DataFrame] = []
while len(people) and len(frames) < 600 * FPS:
    step = world.steer(people, goal, speed=speed[people], seconds=1 / FPS)
    x, y, _ = step.position.T
    frames.append(pd.DataFrame({"id": people, "frame": len(frames), "x": x, "y": y}))
    world.remove(people[step.way < 1])
    people = people[step.way >= 1]
print(f"{len(speed) - len(people)} of {len(speed)} are out after {len(frames) / FPS:.1f} s.")

paths = pedpy.TrajectoryData(pd.concat(frames, ignore_index=True), frame_rate=FPS)
door = pedpy.MeasurementLine([(0.15, -0.5), (0.15, 0.5)])
walls = [[(0, y), (0.3, y), (0.3, 11.9 * y), (0, 11.9 * y)] for y in (-0.5, 0.5)]
room = pedpy.WalkableArea([(-12, -6), (5, -6), (5, 6), (-12, 6)], obstacles=walls)
_, (left, right) = plt.subplots(1, 2, figsize=(12, 4.5), layout="constrained")
pedpy.plot_trajectories(traj=paths, walkable_area=room, axes=left, traj_width=0.3).set_aspect(1)
pedpy.plot_nt(nt=pedpy.compute_n_t(traj_data=paths, measurement_line=door)[0], axes=right)
plt.savefig("evacuation.png")
