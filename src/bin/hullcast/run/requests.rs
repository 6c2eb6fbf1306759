//! Turns a scene's requests into the library's.

use anyhow::{bail, ensure};
use hullcast::{ContactQuery, Drive, Filter, Kind, Move, Rotate, Trace, Walk};

use super::names::Names;
use super::scene::{
    ContactsRequest, DriveRequest, Mode, MoveRequest, RotateRequest, TraceRequest, WalkRequest,
};
use super::shorthand::Whole;

pub fn trace_of(request: &TraceRequest, names: &Names) -> anyhow::Result<Trace> {
    let &TraceRequest { from, to, ref me, ref you, ref mode, ref ignore_groups } = request;
    let me = me.as_deref().map(|name| names.id(name)).transpose()?;
    let swept =
        [Mode::UseShape, Mode::UseObb, Mode::UseBox].into_iter().find(|one| mode.contains(one));
    let trace = match (me, swept) {
        (None, None) => Trace::ray(from, to),
        (None, Some(_)) => {
            bail!("use_box, use_obb and use_shape need `me`, the entity that is swept")
        }
        (Some(me), None) => Trace::ray(from, to).me(me),
        (Some(me), Some(Mode::UseShape)) => Trace::shape(me, from, to),
        (Some(me), Some(Mode::UseObb)) => Trace::obb(me, from, to),
        (Some(me), Some(_)) => Trace::ellipsoid(me, from, to),
    };
    Ok(trace.filter(filter_of(you.as_deref(), mode, ignore_groups, names)?))
}

pub fn move_of(request: &MoveRequest, names: &Names) -> anyhow::Result<Move> {
    let MoveRequest { you, mode, ignore_groups, .. } = request;
    let mut made = Move::new(names.id(&request.entity)?)
        .relative(request.relative)
        .absolute(request.absolute)
        .friction(request.friction)
        .filter(filter_of(you.as_deref(), mode, ignore_groups, names)?);
    made = request.min_z.map_or(made, |min_z| made.min_up(min_z));
    if request.z_glide == Some(false) {
        made = made.keep_height();
    }
    Ok(if mode.contains(&Mode::Glide) { made.glide() } else { made })
}

pub fn walk_of(request: &WalkRequest, names: &Names) -> anyhow::Result<Walk> {
    let WalkRequest { you, mode, ignore_groups, .. } = request;
    let mut made = Walk::new(names.id(&request.entity)?)
        .relative(request.relative)
        .absolute(request.absolute)
        .fall(request.fall)
        .filter(filter_of(you.as_deref(), mode, ignore_groups, names)?);
    made = request.min_z.map_or(made, |min_z| made.min_up(min_z));
    Ok(request.step_height.map_or(made, |height| made.step_height(height)))
}

pub fn rotation_of(request: &RotateRequest, names: &Names) -> anyhow::Result<Rotate> {
    let RotateRequest { entity, by, you, mode, ignore_groups } = request;
    let id = names.id(entity)?;
    let made = match (mode.contains(&Mode::UseAxis), mode.contains(&Mode::UseAxisr)) {
        (false, false) => Rotate::by(id, *by),
        (true, false) => Rotate::about_world(id, *by),
        (false, true) => Rotate::about_self(id, *by),
        (true, true) => bail!("use_axis and use_axisr exclude each other"),
    }
    .filter(filter_of(you.as_deref(), mode, ignore_groups, names)?);
    Ok(if mode.contains(&Mode::Glide) { made.glide() } else { made })
}

pub fn drive_of(request: &DriveRequest, names: &Names) -> anyhow::Result<Drive> {
    let DriveRequest { entity, position, angles, you, mode, ignore_groups } = request;
    ensure!(position.is_some() || angles.is_some(), "a drive needs a position, angles or both");
    let made = Drive::new(names.id(entity)?).filter(filter_of(
        you.as_deref(),
        mode,
        ignore_groups,
        names,
    )?);
    let made = position.map_or(made, |position| made.to(position));
    Ok(angles.map_or(made, |angles| made.facing(angles)))
}

pub fn query_of(request: &ContactsRequest, names: &Names) -> anyhow::Result<ContactQuery> {
    let ContactsRequest { margin, you, mode, ignore_groups } = request;
    Ok(ContactQuery::new().margin(*margin).filter(filter_of(
        you.as_deref(),
        mode,
        ignore_groups,
        names,
    )?))
}

pub fn filter_of(
    you: Option<&str>,
    modes: &[Mode],
    groups: &[Whole<u32>],
    names: &Names,
) -> anyhow::Result<Filter> {
    let mut filter: Filter = modes.iter().fold(Filter::new(), with_mode);
    if let Some(you) = you {
        filter = filter.ignore(names.id(you)?);
    }
    for &Whole(group) in groups {
        ensure!(group < u32::BITS, "ignore_groups has {group}, but groups go from 0 to 31");
        filter = filter.ignore_groups(1 << group);
    }
    Ok(filter)
}

fn with_mode(filter: Filter, mode: &Mode) -> Filter {
    match mode {
        Mode::Glide
        | Mode::AllHits
        | Mode::InSight
        | Mode::UseBox
        | Mode::UseObb
        | Mode::UseShape
        | Mode::UseAxis
        | Mode::UseAxisr => filter,
        Mode::UsePolygon => filter.use_polygons(),
        Mode::ActivateTrigger => filter.activate_triggers(),
        Mode::IgnoreModels => filter.ignore_kind(Kind::Model),
        Mode::IgnoreSprites => filter.ignore_kind(Kind::Sprite),
        Mode::IgnoreTerrain => filter.ignore_kind(Kind::Terrain),
        Mode::IgnoreMap => filter.ignore_kind(Kind::Map).ignore_level(),
        Mode::IgnoreLevel => filter.ignore_level(),
        Mode::IgnoreContent => filter.ignore_content(),
        Mode::IgnorePassents => filter.ignore_passable_models(),
    }
}
