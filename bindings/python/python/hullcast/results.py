"""What batches return: columns with a row for each request, and vectors of the shape (n, 3).

Where there is no entity or triangle a column has -1, and where there is no vector it has zeros.
The level's id is -1 too. What a request can have many of is listed flat, and the column `row`
names the request.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Floats = NDArray[np.float32]
Integers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Entities:
    """Where entities are."""

    id: Integers
    position: Floats
    angles: Floats
    quaternion: Floats
    """The same orientation as x, y, z and w."""
    user_data: Integers


@dataclass(frozen=True, eq=False)
class Events:
    """What a batch did to the entities that receive such events."""

    kind: Integers
    """One `Event` each."""
    receiver: Integers
    sender: Integers
    point: Floats
    normal: Floats


@dataclass(frozen=True, eq=False)
class Contacts:
    """What movers ran into, in the order that they did."""

    row: Integers
    point: Floats
    normal: Floats
    """Toward the mover."""
    entity: Integers
    triangle: Integers


@dataclass(frozen=True, eq=False)
class Traces:
    """The nearest hit of each trace."""

    hit: Flags
    distance: Floats
    """Along the line, and infinite for a miss."""
    depth: Floats
    """Of the overlap that a sweep starts in."""
    point: Floats
    normal: Floats
    entity: Integers
    triangle: Integers
    content: Integers
    """The passable entity that it started in or entered."""
    events: Events


@dataclass(frozen=True, eq=False)
class Moves:
    """Where each move ended."""

    position: Floats
    distance: Floats
    """Straight from where it was."""
    bounce: Floats
    """Its direction, mirrored at its first contact."""
    at_boundary: Flags
    """It stopped at the edge of the coordinate range."""
    content: Integers
    """The passable entity that it started in or entered."""
    contacts: Contacts
    events: Events


@dataclass(frozen=True, eq=False)
class Walks:
    """Where each walk ended, and on what."""

    position: Floats
    grounded: Flags
    """False in the air, and on a slope that is too steep."""
    ground_normal: Floats
    ground_entity: Integers
    at_boundary: Flags
    """It stopped at the edge of the coordinate range."""
    content: Integers
    """The passable entity that it started in or entered."""
    contacts: Contacts
    """The walls that stopped it, and then what it fell against."""
    events: Events


@dataclass(frozen=True, eq=False)
class Steps(Walks):
    """The walk of each steered actor, and its way."""

    way: Floats
    """The length that was left before this step. Infinite with no way, and high in the air."""
    barred: Flags
    """Every way led through an entity, such as a shut door, when the goal was added."""
    pan: Floats


@dataclass(frozen=True, eq=False)
class Rotations:
    """The pose of each entity that was to turn."""

    turned: Flags
    position: Floats
    angles: Floats
    contacts: Contacts
    """What was in the way at first."""
    events: Events


@dataclass(frozen=True, eq=False)
class Drives:
    """Where each drive ended. `World.entities` has the poses of those who were carried."""

    position: Floats
    angles: Floats
    blocked_by: Integers
    """The actor that could not give way."""
    events: Events


@dataclass(frozen=True, eq=False)
class Neighbours:
    """What scans found, and for each the nearest first."""

    row: Integers
    entity: Integers
    position: Floats
    distance: Floats


@dataclass(frozen=True, eq=False)
class ManifoldPoints:
    """One to four points for each manifold, which `row` names."""

    row: Integers
    position: Floats
    depth: Floats
    """Negative where the two are apart."""
    id: Integers
    """Stays the same while the same corners or edges meet."""


@dataclass(frozen=True, eq=False)
class Manifolds:
    """Where the body `a` meets `b`. A pair may have several."""

    a: Integers
    b: Integers
    normal: Floats
    """Along which `a` leaves `b`."""
    points: ManifoldPoints
    events: Events
