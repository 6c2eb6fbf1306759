"""Collision and steering for crowds, with the same bits on the GPU and the CPU.

Make a `World` of a `Mesh`, add entities, and hand it batches as arrays. An argument has one row
for each request, or one value for all. Lengths are in a unit of your choice, z is up unless the
world says otherwise, and angles are pan, tilt and roll in degrees.
"""

from . import results
from ._hullcast import Filter, Mesh, MeshId, Shape, Snapshot, World, __version__
from .properties import Event, Properties

__all__ = [
    "Event",
    "Filter",
    "Mesh",
    "MeshId",
    "Properties",
    "Shape",
    "Snapshot",
    "World",
    "__version__",
    "results",
]
