//! The shaders' text. WGSL has no imports, so files are joined into one module for each
//! operation, and `tests/all/layers.rs` checks what each file uses.

use naga::Module;
use naga::front::wgsl::parse_str;

use super::buffers::{BLOCK, HEAVY, LIGHT, MAX_ROUNDS};
use crate::limits::{LARGE_ANGLE, MAX_DISPLACEMENT, MAX_ENTITIES};
use crate::operation::RequestKind;
use crate::records::{CORNER, ContactRecord, Course, Finding, MAX_COLLISIONS, TraceOutcome};

macro_rules! join_shaders {
    ($($path:literal),* $(,)?) => {
        concat!($(include_str!(concat!("../../shaders/", $path, ".wgsl"))),*)
    };
}

macro_rules! query {
    ($($path:literal),*) => {
        join_shaders![$($path,)* "operations/unturned", "passes/queries"]
    };
}

macro_rules! survey {
    ($($path:literal),*) => {
        join_shaders![$($path,)* "surveys/reach", "scene/findings", "operations/unturned", "passes/surveys"]
    };
}

const MATH: &str =
    join_shaders!["math/rotation", "math/scalar", "math/trigonometry", "math/vector"];

const COMMON: &str = join_shaders![
    "records/bodies",
    "records/entity",
    "records/geometry",
    "records/outcomes",
    "records/requests",
    "records/steering",
    "records/surveys",
    "shapes/body",
    "shapes/aabb",
    "shapes/box_box",
    "shapes/box_contact",
    "shapes/cylinder",
    "shapes/entity_aabb",
    "shapes/ellipsoid",
    "shapes/ellipsoid_triangle",
    "shapes/heights",
    "shapes/mesh",
    "shapes/obb",
    "shapes/ray_body",
    "shapes/ray_triangle",
    "shapes/separation",
    "motion/conflict",
    "motion/depenetration",
    "motion/filter",
    "motion/footing",
    "motion/walk_settings",
    "motion/glide",
    "motion/ground",
    "motion/move_state",
    "motion/mover",
    "motion/obstacle",
    "motion/overlap",
    "motion/passage",
    "motion/planes",
    "motion/swept_aabb",
    "motion/rotate",
    "motion/sensors",
    "motion/penetration",
    "motion/stride",
    "motion/summary",
    "motion/sweep",
    "motion/touchdown",
    "motion/trace",
    "motion/tread",
    "motion/walk",
    "motion/walker",
    "scene/buffers",
    "scene/entities",
    "scene/pool",
    "search/parts",
    "search/traversal",
    "search/view",
    "passes/fit",
    "passes/order",
    "passes/serials",
    "passes/sort",
];

const BODIES: &str = join_shaders![
    "bodies/clip",
    "bodies/contacts",
    "bodies/core",
    "bodies/features",
    "bodies/internal_edges",
    "bodies/manifolds",
    "bodies/nearness",
    "bodies/outline",
    "bodies/shape_sweep",
    "scene/manifolds",
];

const DRIVES: &str = join_shaders![
    "drives/participants",
    "drives/context",
    "drives/drive",
    "drives/actor_task",
    "drives/riders",
    "drives/route",
    "drives/scope",
    "drives/shove",
    "operations/drives",
    "operations/unturned",
];

const STEERING: &str = join_shaders![
    "steering/bearing",
    "steering/course",
    "steering/flow",
    "steering/giving_way",
    "scene/bearings",
    "operations/steering",
    "operations/unturned",
];

/// What a host includes in its own shaders.
pub const DECLARATIONS: &str = join_shaders!["embed/hullcast"];

const EMBEDDED: &str = join_shaders![
    "embed/hullcast",
    "embed/admit",
    "embed/buffers",
    "embed/events",
    "embed/sums",
    "embed/sync"
];

const ENABLE_RAYS: &str = "enable wgpu_ray_query;\n";

/// What a device adds to WebGPU.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dialect {
    pub casts_rays: bool,
    pub has_subgroups: bool,
}

impl Dialect {
    /// The oldest SPIR-V version with these features, so that any driver that has them takes it.
    pub fn spirv_version(self) -> (u8, u8) {
        match self {
            Self { casts_rays: true, .. } => (1, 4),
            Self { has_subgroups: true, .. } => (1, 3),
            _ => (1, 0),
        }
    }
}

/// The most that any request of a batch needs. A kernel leaves out the rest, and its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Needs {
    /// The level, and entities that are met as boxes.
    Boxes,
    /// Also the polygons of entities, and the level's height field.
    Polygons,
    /// Also a mover's trail, for push events.
    Trails,
    /// For queries: also the shapes of bodies, and the kernels that sweep them and find their
    /// contacts.
    Shapes,
}

/// What a module is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub kind: RequestKind,
    pub contact_room: usize,
    pub needs: Needs,
    /// The module also has the kernels that read and write a host's records.
    pub is_embedded: bool,
}

impl Program {
    /// The kernels that are the same for all operations are taken from this program too.
    pub const TRACES: Self = Self::new(RequestKind::Trace, CORNER as usize, Needs::Polygons);

    pub const BODIES: Self = Self { needs: Needs::Shapes, ..Self::TRACES };

    pub const DRIVES: Self =
        Self::new(RequestKind::Drive, MAX_COLLISIONS as usize, Needs::Polygons);

    pub const STEERING: Self = Self { kind: RequestKind::Steer, ..Self::TRACES };

    pub const fn new(kind: RequestKind, contact_room: usize, needs: Needs) -> Self {
        Self { kind, contact_room, needs, is_embedded: false }
    }

    /// The program with the embedding kernels, which are the same for all needs of movers.
    pub const fn embedded(self) -> Self {
        let needs =
            if matches!(self.needs, Needs::Shapes) { Needs::Shapes } else { Needs::Polygons };
        Self { needs, is_embedded: true, ..self }
    }

    pub fn source(self, dialect: Dialect) -> String {
        let Self { kind, needs, is_embedded, .. } = self;
        let own = match kind {
            RequestKind::Trace if needs == Needs::Shapes => {
                query!["operations/traces", "operations/shape_traces", "operations/contacts"]
            }
            RequestKind::Trace => query!["operations/traces", "operations/hull_traces"],
            RequestKind::Scan => survey!["surveys/scan", "operations/scans"],
            RequestKind::Probe if needs == Needs::Shapes => {
                survey!["surveys/probe", "surveys/shape_probes", "operations/probes"]
            }
            RequestKind::Probe => {
                survey![
                    "surveys/nearest",
                    "surveys/probe",
                    "surveys/hull_probes",
                    "operations/probes"
                ]
            }
            RequestKind::Move => {
                join_shaders!["operations/moves", "operations/unturned", "passes/rounds"]
            }
            RequestKind::Walk => {
                join_shaders!["operations/walks", "operations/unturned", "passes/rounds"]
            }
            RequestKind::Rotate => join_shaders!["operations/rotations", "passes/rounds"],
            RequestKind::Drive => DRIVES,
            RequestKind::Steer => STEERING,
        };
        let scope = if kind == RequestKind::Drive { "" } else { join_shaders!["search/unscoped"] };
        let (enable, leaves): (&str, &str) = match dialect.casts_rays {
            true => (ENABLE_RAYS, join_shaders!["search/leaves_by_ray"]),
            false => ("", join_shaders!["search/leaves_by_bvh"]),
        };
        let claim = match dialect.has_subgroups {
            true => join_shaders!["passes/claim_by_subgroup"],
            false => join_shaders!["passes/claim_by_thread"],
        };
        let hosted = match kind {
            RequestKind::Trace if needs == Needs::Shapes => {
                join_shaders!["embed/traces", "embed/manifolds"]
            }
            RequestKind::Trace => join_shaders!["embed/traces"],
            RequestKind::Scan => join_shaders!["embed/scans", "embed/surveys"],
            RequestKind::Probe => join_shaders!["embed/probes", "embed/surveys"],
            RequestKind::Move => join_shaders!["embed/moves", "embed/claims", "embed/movers"],
            RequestKind::Walk => join_shaders!["embed/walks", "embed/claims", "embed/movers"],
            RequestKind::Rotate => join_shaders!["embed/rotations", "embed/claims", "embed/movers"],
            RequestKind::Drive => join_shaders!["embed/drives", "embed/claims", "embed/movers"],
            RequestKind::Steer => join_shaders!["embed/steering", "embed/claims"],
        };
        let bodies = if needs == Needs::Shapes { BODIES } else { "" };
        let embedding: &[&str] = if is_embedded { &[EMBEDDED, hosted] } else { &[] };
        [&[enable, &self.constants(), MATH, COMMON, leaves, claim, own, scope, bodies], embedding]
            .concat()
            .concat()
    }

    /// Declares what sets this program apart, and the limits that the shaders share with the CPU.
    fn constants(self) -> String {
        let Self { kind, contact_room, needs, .. } = self;
        let switches = [
            ("MEETS_POLYGONS", needs >= Needs::Polygons),
            ("KEEPS_TRAIL", needs == Needs::Trails),
            ("MEETS_SHAPES", kind.is_query()),
            ("SWEEPS_SHAPES", needs == Needs::Shapes),
            ("PROBES", kind == RequestKind::Probe),
            ("DRIVES", kind == RequestKind::Drive),
        ]
        .map(|(name, value)| format!("const {name}: bool = {value};\n"));
        let counts = [
            ("MAX_CONTACTS", contact_room),
            ("MAX_ENTITIES", MAX_ENTITIES),
            ("HEAVY", HEAVY),
            ("LIGHT", LIGHT),
            ("BLOCK", BLOCK),
            ("MAX_ROUNDS", MAX_ROUNDS),
        ]
        .map(|(name, value)| format!("const {name}: u32 = {value}u;\n"));
        let ranges = [("MAX_DISPLACEMENT", MAX_DISPLACEMENT), ("LARGE_ANGLE", LARGE_ANGLE)]
            .map(|(name, value)| format!("const {name}: f32 = {value:e};\n"));
        switches.concat() + &counts.concat() + &ranges.concat()
    }

    /// The bytes of one request's answer, without a survey's findings.
    pub fn answer_size(self) -> usize {
        match self.kind {
            RequestKind::Trace => size_of::<TraceOutcome>(),
            RequestKind::Scan | RequestKind::Probe => size_of::<Finding>(),
            RequestKind::Steer => size_of::<Course>(),
            _ => self.answer_rows() * size_of::<ContactRecord>(),
        }
    }

    /// The size of an answer to any request but a query, counted in contacts.
    pub fn answer_rows(self) -> usize {
        const POSE_ROWS: usize = 3;
        const DRIVE_ROWS: usize = 8;
        match self.kind {
            RequestKind::Drive => DRIVE_ROWS,
            RequestKind::Rotate => 1 + self.contact_room + POSE_ROWS,
            _ => 1 + self.contact_room,
        }
    }
}

pub fn parse(source: &str) -> Result<Module, String> {
    parse_str(source).map_err(|error| error.emit_to_string(source))
}

pub fn arithmetic_test() -> String {
    [MATH, join_shaders!["self_test/arithmetic"]].concat()
}

pub fn language_test() -> String {
    [MATH, join_shaders!["self_test/language"]].concat()
}

pub fn ray_test() -> String {
    [ENABLE_RAYS, MATH, join_shaders!["self_test/rays"]].concat()
}
