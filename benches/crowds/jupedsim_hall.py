"""Times JuPedSim's default model in the halls of `cost.rs`. Needs `pip install jupedsim`."""

import time

import jupedsim
import shapely

COUNT = 10_000
SIDE = COUNT**0.5
WARM_UP = 20
STEPS = 200


def hall(has_door: bool) -> jupedsim.Simulation:
    """One person a square metre, who all head for the middle of one side."""
    floor = shapely.box(-SIDE - 1, -SIDE / 2 - 1, 10, SIDE / 2 + 1)
    if has_door:
        floor -= shapely.box(0, -SIDE, 1, -1.25) | shapely.box(0, 1.25, 1, SIDE)
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=floor)
    way_out = simulation.add_exit_stage(shapely.box(7, -2, 10, 2))
    journey = simulation.add_journey(jupedsim.JourneyDescription([way_out]))
    spots = jupedsim.distribute_by_number(
        polygon=shapely.box(-SIDE, -SIDE / 2, 0, SIDE / 2),
        number_of_agents=COUNT,
        distance_to_agents=0.41,
        distance_to_polygon=0.205,
        seed=0,
    )
    for spot in spots:
        simulation.add_agent(
            jupedsim.CollisionFreeSpeedModelAgentParameters(
                position=spot, journey_id=journey, stage_id=way_out, desired_speed=1.3, radius=0.2
            )
        )
    return simulation


def main() -> None:
    for name, has_door in [("open hall", False), ("one door", True)]:
        simulation = hall(has_door)
        simulation.iterate(WARM_UP)
        start = time.perf_counter()
        simulation.iterate(STEPS)
        each = (time.perf_counter() - start) * 1e6 / (STEPS * COUNT)
        print(f"JuPedSim {jupedsim.__version__}, {name}, {COUNT} people: {each:.2f} µs a step each")


if __name__ == "__main__":
    main()
