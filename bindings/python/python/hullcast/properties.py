"""What an entity can be given when it is added or changed."""

from enum import IntFlag
from typing import TypedDict

from numpy.typing import ArrayLike


class Event(IntFlag):
    """What happened to the receiver of an event."""

    BLOCK = 1 << 8
    """It hit the level."""
    ENTITY = 1 << 9
    """It hit the sender."""
    IMPACT = 1 << 10
    """The sender hit it, or a drive pushed it."""
    PUSH = 1 << 11
    """The sender, whose push is higher, went through it."""
    TRIGGER = 1 << 12
    """The sender came within the sum of their trigger ranges."""
    FRICTION = 1 << 13
    """It is a body, and touches the sender or the level."""


class Properties(TypedDict, total=False):
    """The keywords of `World.add`, `World.add_people` and `World.set`."""

    hull: ArrayLike
    """The lowest and the highest corner of its box, around its origin."""
    angles: ArrayLike
    """Pan, tilt and roll in degrees."""
    quaternion: ArrayLike
    """In place of angles: x, y, z and w."""
    scale: ArrayLike
    """Stretches its mesh along each of its axes."""
    push: ArrayLike
    """It does not block a mover whose push is higher."""
    group: ArrayLike
    """From 0 to 31, for filters."""
    trigger_range: ArrayLike
    """How near a path must come to trigger it."""
    events: ArrayLike
    """The `Event`s that it receives: by default none."""
    user_data: ArrayLike
    """An integer of your own, which snapshots keep."""
    passable: bool
    """It never blocks and is never blocked, like water."""
    polygon: bool
    """Movers meet its mesh, even if it is a model."""
    round: bool
    """It meets other round entities as an upright cylinder."""
