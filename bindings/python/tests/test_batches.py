"""Each kind of batch, with each of its keywords, in metres."""

import pickle

import numpy as np
import pytest
from hullcast import Event, Filter, Mesh, Shape, Snapshot, World

CRATE = [[-0.5, -0.5, 0], [0.5, 0.5, 1]]


def assert_near(actual, expected):
    np.testing.assert_allclose(actual, expected, atol=0.005)


def test_rays_hit_the_level_and_entities_or_nothing(world):
    (crate,) = world.add([-3, 0, 0], hull=CRATE)
    (pond,) = world.add([2, 0, 0], hull=CRATE, passable=True)
    rays = world.trace([0, 0, 0.5], [[9, 0, 0.5], [-9, 0, 0.5], [0, 0, 9]])
    assert rays.hit.tolist() == [True, True, False]
    assert rays.entity.tolist() == [-1, crate, -1]
    assert rays.content.tolist() == [pond, -1, -1]
    assert rays.triangle[0] in range(12, 24)
    assert_near(rays.distance, [5, 2.5, np.inf])
    assert_near(rays.point, [[5, 0, 0.5], [-2.5, 0, 0.5], [0, 0, 0]])
    assert_near(rays.normal, [[-1, 0, 0], [1, 0, 0], [0, 0, 0]])


def test_filters_leave_things_out(world):
    (crate,) = world.add([2, 0, 0], hull=CRATE, group=3)
    world.add([1, 0, 0], hull=CRATE, passable=True)

    def ray(**keywords):
        return world.trace([0, 0, 0.5], [9, 0, 0.5], filter=Filter(**keywords))

    for keywords in [{"ignore": crate}, {"ignore_groups": [3]}, {"ignore_kinds": ["model"]}]:
        assert_near(ray(**keywords).distance, [5])
    assert not ray(ignore=crate, ignore_level=True).hit
    assert ray().content != -1
    assert ray(ignore_content=True).content == ray(ignore_passable_models=True).content == -1


@pytest.mark.parametrize("sweep", ["ellipsoid", "obb", "shape"])
def test_a_sweep_stops_a_radius_before_the_wall(world, sweep):
    ball = world.add([0, 0, 1], shape=Shape.sphere(0.5))
    sweeps = world.trace([[0, 0, 1], [4.6, 0, 1]], [9, 0, 1], me=ball, sweep=sweep)
    assert_near(sweeps.distance, [4.5, 0])
    assert_near(sweeps.depth, [0, 0.1])


def test_moves_stop_or_glide(world):
    people = world.add_people([[4, 0, 1], [4, 9, 1]], angles=[90, 0, 0])
    start = world.save()
    stopped = world.move(people, [1.6, 1.6, 0])
    assert_near(stopped.position, [[4.8, 0.8, 1], [4.8, 9.8, 1]])
    assert_near(stopped.bounce[0], np.sqrt(0.5) * np.array([-1, 1, 0]))
    assert stopped.contacts.row.tolist() == [0, 1]
    world.restore(start)
    glided = world.move(people, relative=[1.6, -1.6, 0], glide=True, friction=[0, 0.5])
    assert_near(glided.position, [[4.8, 1.6, 1], [4.8, 10.2, 1]])


def test_walkers_climb_steps_and_fall(level):
    world = World(level + Mesh.cuboid([1, -9, 0], [5, 9, 0.2]))
    people = world.add_people([[0, 0, 0], [0, 2, 0], [0, 4, 5]], events=Event.BLOCK)
    for _ in range(20):
        walks = world.walk(people, [0.1, 0, 0], fall=0.1, step_height=[0.3, 0.1, 0.3])
    assert_near(walks.position[[0, 2]], [[2, 0, 0.2], [2, 4, 3]])
    assert walks.position[1, 0] < 1
    assert walks.grounded.tolist() == [True, True, False]
    assert_near(walks.ground_normal[0], [0, 0, 1])
    assert set(walks.events.kind) == {Event.BLOCK}
    assert set(walks.events.receiver) == set(people[:2])


def test_each_event_has_its_flag(world):
    runner = world.add([0, 0, 0], hull=CRATE, events=Event.ENTITY)
    world.add([3, 0, 0], hull=CRATE, events=Event.IMPACT)
    world.add([1.4, 0, 0], hull=CRATE, push=-1, trigger_range=1, events=Event.PUSH | Event.TRIGGER)
    events = world.move(runner, [9, 0, 0], filter=Filter(activate_triggers=True)).events
    assert events.kind.tolist() == [Event.ENTITY, Event.IMPACT, Event.PUSH, Event.TRIGGER]
    assert (events.receiver.tolist(), events.sender.tolist()) == ([0, 1, 2, 2], [1, 0, 0, 0])


def test_a_plank_turns_where_it_has_room(world):
    planks = world.add([[0, 0, 1], [4.5, 9, 1]], hull=[[-0.1, -1, -0.1], [0.1, 1, 0.1]])
    rotations = world.rotate(planks, [90, 0, 0])
    assert rotations.turned.tolist() == [True, False]
    assert rotations.contacts.row.tolist() == [1]
    assert world.rotate(planks[1], [90, 0, 0], glide=True).turned


def test_a_lift_carries_its_rider_and_does_not_crush_them():
    world = World(Mesh.cuboid([-9, -9, 5], [9, 9, 6]))
    deck = world.add_mesh(Mesh.cuboid([-1, -1, -0.2], [1, 1, 0]))
    lift, rider = world.add([0, 0, 0], mesh=deck, scale=[2, 2, 1]), world.add_people([1.5, 0, 0])
    assert world.drive(lift, [0, 0, 1], angles=[90, 0, 0]).blocked_by == -1
    assert_near(world.entities(rider).position, [[0, 1.5, 1]])
    drives = world.drive(lift, [0, 0, 9])
    assert drives.blocked_by == rider
    assert_near(drives.position, [[0, 0, 3.25]])
    world.remove(lift)
    world.remove_mesh(deck)
    with pytest.raises(ValueError, match="mesh 1 is not in this world"):
        world.add([0, 0, 0], mesh=deck)


def test_scans_agree_with_brute_force(world):
    at = np.random.default_rng(1).uniform([-9, -9, 0], [4, 9, 0], (200, 3))
    people = world.add_people(at)
    found = world.scan(1.5, me=people)
    distances = np.linalg.norm(at[:, None] - at, axis=2) + 99 * np.eye(200)
    pairs = np.stack([found.row, found.entity], axis=1)
    assert sorted(pairs.tolist()) == np.argwhere(distances < 1.5).tolist()
    assert_near(found.distance, distances[found.row, found.entity])
    assert (world.scan(99, me=people, at_most=1).entity == distances.argmin(axis=1)).all()


def test_a_scan_keeps_to_its_cone_and_its_sight(world):
    ahead, hidden, _ = world.add_people([[3, 0, 1], [7, 0, 1], [-1, 0, 1]])
    cone = {"position": [0, 0, 1], "toward": [1, 0, 0], "angle": 90}
    assert world.scan(9, **cone).entity.tolist() == [ahead, hidden]
    assert world.scan(9, **cone, in_sight=True).entity.tolist() == [ahead]


@pytest.mark.parametrize(("up", "place"), [("z", [0, 1, 2]), ("y", [0, 2, 1])])
def test_people_find_their_own_goals(up, place):
    corners = np.array([[[-6, -6, -1], [0, -6, 0]], [[6, 6, 0], [0.3, 3, 3]]])[..., place]
    world = World(Mesh.cuboid(*corners), up=up)
    starts = np.array([[-4, -4, 0], [4, -4, 0]])[:, place]
    people = world.add_people(starts)
    goals = [world.add_goal(point, people[0]) for point in starts[::-1]]
    first = world.steer(people, goals, speed=1.3, seconds=0.05)
    assert (first.way > 16).all()
    for _ in range(400):
        last = world.steer(people, goals, speed=1.3, seconds=0.05)
    np.testing.assert_allclose(last.position, starts[::-1], atol=0.3)
    world.remove_goal(goals[0])
    with pytest.raises(ValueError, match="goal 0 is not in this world"):
        world.steer(people, goals, speed=1.3, seconds=0.05)


def test_a_stale_id_names_no_newcomer(world):
    gone = world.add_people([0, 0, 0])
    old_goal = world.add_goal([1, 0, 0], gone)
    world.remove(gone)
    world.remove_goal(old_goal)
    newcomer = world.add_people([0, 0, 0])
    goal = world.add_goal([1, 0, 0], newcomer)
    assert world.trace([-2, 0, 1], [2, 0, 1]).entity == newcomer != gone
    assert world.steer(newcomer, goal, speed=1.3, seconds=0.05).way < 1.5
    with pytest.raises(ValueError, match="entity 0 is not in this world"):
        world.walk(gone)
    with pytest.raises(ValueError, match="goal 0 is not in this world"):
        world.steer(newcomer, old_goal, speed=1.3, seconds=0.05)


def test_a_person_with_no_way_stands_or_takes_a_direction(world):
    person = world.add_people([0, 0, 0])
    steps = world.steer(person, world.add_goal([9, 0, 0], person), speed=1, seconds=0.1)
    assert_near(steps.way, [np.inf])
    assert_near(steps.position, [[0, 0, 0]])
    assert_near(world.steer(person, toward=[0, 1, 0], speed=1, seconds=0.1).position, [[0, 0.1, 0]])


def test_bodies_have_contacts(world):
    corners = Mesh.cuboid([-0.5] * 3, [0.5] * 3).triangles.reshape(-1, 3)
    shapes = [Shape.sphere(0.5), Shape.capsule(0.25, 0.25), Shape.cuboid([0.5] * 3)]
    for n, shape in enumerate([*shapes, world.add_convex(corners)]):
        world.add([0, 2 * n, 0.4], shape=shape, events=Event.FRICTION)
    world.add([0, -2, 0.6], shape=shapes[0])
    found = world.contacts()
    assert (found.a.tolist(), found.b.tolist()) == ([0, 1, 2, 3], [-1] * 4)
    assert np.bincount(found.points.row).tolist() == [1, 1, 4, 4]
    assert_near(found.points.depth, 0.1)
    assert found.events.kind.tolist() == [Event.FRICTION] * 4
    assert_near(world.contacts(margin=0.2).points.depth[-1], -0.1)


@pytest.mark.parametrize("up", ["y", "z"])
def test_angles_and_quaternions_agree(level, up):
    world = World(level, up=up)
    person = world.add_people([0, 0, 0], angles=[30, 20, 10])
    world.set(person, position=[1, 2, 3], quaternion=world.entities().quaternion)
    assert_near(world.entities().angles, [[30, 20, 10]])
    assert_near(world.entities().position, [[1, 2, 3]])


def test_a_snapshot_brings_back_entities_and_their_future(level, world):
    people = world.add_people([[0, 0, 0], [1, 0, 0]], user_data=[-7, 2**40])
    snapshot = world.save()
    future = world.walk(people, [0.3, 0.1, 0], fall=0.1).position
    world.remove(people)
    for target, saved in [
        (world, snapshot),
        (World(level), Snapshot(bytes(snapshot))),
        (World(level, threads=1), pickle.loads(pickle.dumps(snapshot))),
    ]:
        target.restore(saved)
        assert target.checksum() == snapshot.checksum()
        assert target.entities().user_data.tolist() == [-7, 2**40]
        assert (target.walk(people, [0.3, 0.1, 0], fall=0.1).position == future).all()
