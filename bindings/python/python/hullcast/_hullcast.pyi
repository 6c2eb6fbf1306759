from collections.abc import Sequence
from os import PathLike
from typing import Literal, SupportsIndex, TypeAlias, final

from numpy.typing import ArrayLike
from typing_extensions import Self, Unpack

from . import results
from .properties import Properties

__all__ = ["Filter", "Mesh", "MeshId", "Shape", "Snapshot", "World", "__version__"]
__version__: str

_Kind: TypeAlias = Literal["model", "sprite", "map", "terrain"]
_Path: TypeAlias = str | PathLike[str]
_Up: TypeAlias = Literal["y", "z"]

@final
class Filter:
    def __new__(
        cls,
        *,
        ignore: ArrayLike | None = None,
        ignore_kinds: Sequence[_Kind] = ...,
        ignore_groups: ArrayLike | None = None,
        ignore_level: bool = False,
        ignore_content: bool = False,
        ignore_passable_models: bool = False,
        use_polygons: bool = False,
        activate_triggers: bool = False,
    ) -> Self: ...

@final
class Mesh:
    def __new__(cls, vertices: ArrayLike, faces: ArrayLike) -> Self: ...
    @staticmethod
    def from_triangles(triangles: ArrayLike) -> Mesh: ...
    @staticmethod
    def cuboid(low: ArrayLike, high: ArrayLike) -> Mesh: ...
    @staticmethod
    def from_heights(heights: ArrayLike, cell: float, *, up: _Up = "z") -> Mesh: ...
    @staticmethod
    def load(
        path: _Path,
        *,
        scale: float = 1.0,
        file_up: _Up | None = None,
        up: _Up = "z",
        buffers_within: _Path | None = None,
    ) -> Mesh: ...
    @staticmethod
    def load_heights(path: _Path, cell: float, height: float, *, up: _Up = "z") -> Mesh: ...
    @property
    def triangles(self) -> results.Floats: ...
    def __add__(self, other: Mesh, /) -> Mesh: ...
    def __radd__(self, other: Mesh, /) -> Mesh: ...

@final
class MeshId: ...

@final
class Shape:
    @staticmethod
    def sphere(radius: float) -> Shape: ...
    @staticmethod
    def capsule(radius: float, half_length: float) -> Shape: ...
    @staticmethod
    def cuboid(half_sizes: Sequence[float]) -> Shape: ...

@final
class Snapshot:
    def __new__(cls, data: bytes) -> Self: ...
    def checksum(self) -> int: ...
    def __bytes__(self) -> bytes: ...
    def __getnewargs__(self) -> tuple[bytes]: ...

@final
class World:
    def __new__(
        cls,
        level: Mesh,
        *,
        up: _Up = "z",
        backend: Literal["auto", "cpu", "gpu", "rt"] = "auto",
        adapter: int = 0,
        threads: int = 0,
        push_out: float = 1.0,
        max_collisions: int = 3,
    ) -> Self: ...
    def backend_for(self, batch_size: int) -> Literal["cpu", "gpu", "rt"]: ...
    def set_seed(self, seed: SupportsIndex) -> None: ...
    def save(self) -> Snapshot: ...
    def restore(self, snapshot: Snapshot) -> None: ...
    def checksum(self) -> int: ...
    def add(
        self,
        position: ArrayLike,
        *,
        kind: _Kind | None = None,
        mesh: MeshId | None = None,
        shape: Shape | None = None,
        **properties: Unpack[Properties],
    ) -> results.Integers: ...
    def add_people(
        self,
        position: ArrayLike,
        *,
        radius: ArrayLike = 0.2,
        height: ArrayLike = 1.75,
        **properties: Unpack[Properties],
    ) -> results.Integers: ...
    def set(
        self, ids: ArrayLike, *, position: ArrayLike | None = None, **properties: Unpack[Properties]
    ) -> None: ...
    def remove(self, ids: ArrayLike) -> None: ...
    def entities(self, ids: ArrayLike | None = None) -> results.Entities: ...
    def __len__(self) -> int: ...
    def add_mesh(self, mesh: Mesh) -> MeshId: ...
    def remove_mesh(self, mesh: MeshId) -> None: ...
    def add_convex(self, points: ArrayLike) -> Shape: ...
    def move(
        self,
        ids: ArrayLike,
        absolute: ArrayLike | None = None,
        *,
        relative: ArrayLike | None = None,
        glide: bool = False,
        friction: ArrayLike | None = None,
        keep_height: bool = False,
        min_up: ArrayLike | None = None,
        filter: Filter | None = None,
    ) -> results.Moves: ...
    def walk(
        self,
        ids: ArrayLike,
        absolute: ArrayLike | None = None,
        *,
        relative: ArrayLike | None = None,
        fall: ArrayLike | None = None,
        step_height: ArrayLike | None = None,
        min_up: ArrayLike | None = None,
        filter: Filter | None = None,
    ) -> results.Walks: ...
    def rotate(
        self,
        ids: ArrayLike,
        angles: ArrayLike,
        *,
        glide: bool = False,
        filter: Filter | None = None,
    ) -> results.Rotations: ...
    def drive(
        self,
        ids: ArrayLike,
        position: ArrayLike | None = None,
        *,
        angles: ArrayLike | None = None,
        filter: Filter | None = None,
    ) -> results.Drives: ...
    def trace(
        self,
        start: ArrayLike,
        end: ArrayLike,
        *,
        me: ArrayLike | None = None,
        sweep: Literal["ellipsoid", "obb", "shape"] | None = None,
        filter: Filter | None = None,
    ) -> results.Traces: ...
    def scan(
        self,
        range: ArrayLike,
        *,
        me: ArrayLike | None = None,
        position: ArrayLike | None = None,
        at_most: ArrayLike | None = None,
        in_sight: bool = False,
        toward: ArrayLike | None = None,
        angle: ArrayLike | None = None,
        filter: Filter | None = None,
    ) -> results.Neighbours: ...
    def contacts(
        self, *, margin: float = 0.0, filter: Filter | None = None
    ) -> results.Manifolds: ...
    def add_goal(
        self,
        points: ArrayLike,
        walker: ArrayLike,
        *,
        step_height: float | None = None,
        min_up: float | None = None,
        range: float | None = None,
        filter: Filter | None = None,
    ) -> int: ...
    def remove_goal(self, goal: SupportsIndex) -> None: ...
    def steer(
        self,
        ids: ArrayLike,
        goal: ArrayLike | None = None,
        *,
        speed: ArrayLike,
        seconds: float,
        toward: ArrayLike | None = None,
        time_gap: ArrayLike | None = None,
        fall: ArrayLike | None = None,
        heedless: bool = False,
        filter: Filter | None = None,
    ) -> results.Steps: ...
