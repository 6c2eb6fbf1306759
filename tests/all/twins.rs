//! The rules have the same functions and constants in Rust and in WGSL, but for the differences that
//! are listed here. `gpu_twins` compares what the functions return.

use std::collections::BTreeSet;

use hullcast::internals::shaders::parse;

use crate::sources::{Source, modules, sources_in};

tests![each_name_has_its_partner, each_number_has_its_partners_value, a_changed_number_is_found];

const TWIN_LAYERS: [&str; 8] =
    ["math", "records", "shapes", "motion", "bodies", "drives", "surveys", "steering"];

/// Why, and then names or whole files.
const DELIBERATE: [(&str, &str); 7] = [
    (
        "one language has these built in, and the other must spell them out",
        "min max float3 power_of_two EPSILON divide divide3 square_root exponent_of mantissa_of assemble
        estimate_quotient estimate_root estimate_correction",
    ),
    (
        "Rust has closures, Option, enums and growing lists, and WGSL needs functions in their place",
        "turned_by grid_point obb_corner add_contact is_obstacle impact_on is_step add_shared own_height
        is_inside_edge leading_plane first_joined clear_outline EVERYTHING BYSTANDERS FIXED",
    ),
    (
        "a search calls a visitor in Rust, and is pulled one obstacle at a time in WGSL",
        "along each_touch sweep_each search_for_impact begin_candidates next_candidate begin_touches next_touch",
    ),
    (
        "the CPU keeps results and uses SIMD where a shader saves registers",
        "stored_solid candidate_of SHORTLIST_LENGTH MAX_CONTACTS MAX_COLLISIONS KEPT_CORNERS KEPT_TOUCHES
        top_face side_of axes_across next_axis_first axis_of convex_rows rows_from row_vector row_word
        COMPASS COMPASS_X COMPASS_Y advance sweep_askew entry_into keep_earliest_from search_for_earlier gather_once WAITING known_separation may_reach
        at measure src/math/wide.rs src/shapes/wide_boxes.rs src/shapes/wide_triangles.rs
        src/bodies/wide_features.rs src/shapes/volume.rs",
    ),
    (
        "only the CPU prepares input and searches in groups, and WGSL has zero values without a name",
        "src/math/quaternion.rs NO_FIELD SENSOR interest_union NO_INTEREST mark_of UNTURNED NO_POSE NO_OUTLINE",
    ),
    (
        "a kernel can afford one call that glides, so these calls are the stages of a state machine",
        "carry try_pan shove outset_of sweep_actor sweep_slide look_around glide_from
        shaders/drives/actor_task.wgsl aim_pan end_pan begin_shove end_rigid_look begin_approach
        is_at_outset end_approach hold plan_sweep end_sweep",
    ),
    (
        "drives go one by one on the CPU, and side by side in shared buffers on a GPU",
        "reset find of view aabb_of shaders/drives/participants.wgsl put claim aabb_at next_found next_actor
        look_as with_drift",
    ),
];

/// A function or a constant.
struct Item<'a> {
    file: &'a Source,
    name: &'a str,
    /// The type and the value of a constant.
    number: Option<(&'a str, &'a str)>,
}

/// Leaves out traits, whose counterparts are the `Requires` lines, and the methods of plain data.
fn items_of(file: &Source) -> Vec<Item<'_>> {
    let (mut items, mut has_methods) = (Vec::new(), false);
    for line in file.text.lines() {
        if line.starts_with(|c: char| c.is_alphabetic()) {
            let is_data = ["math", "records"].contains(&file.layer());
            has_methods = line.starts_with("impl") && !line.contains(" for ") && !is_data;
        }
        let line = if has_methods { line.strip_prefix("    ").unwrap_or(line) } else { line };
        let line = line.trim_start_matches("pub ");
        if let Some(rest) = line.trim_start_matches("const ").strip_prefix("fn ") {
            items.push(Item { file, name: rest.split(['(', '<']).next().unwrap(), number: None });
        } else if let Some((name, rest)) =
            line.strip_prefix("const ").and_then(|it| it.split_once(": "))
        {
            let (kind, value) = rest.split_once(" =").unwrap();
            let is_number = ["f32", "u32", "usize"].contains(&kind);
            let number = is_number.then(|| (kind, value.strip_suffix(';').unwrap()));
            items.push(Item { file, name, number });
        }
    }
    items
}

fn is_rule(item: &Item) -> bool {
    TWIN_LAYERS.contains(&item.file.layer())
}

/// The constants that a host sees have a second name in WGSL, or only that one.
fn names_in_wgsl(&Item { file, name, .. }: &Item) -> Vec<String> {
    let bare = ["IS_", "HAS_", "TAKES_"].iter().find_map(|prefix| name.strip_prefix(prefix));
    let hosted = format!("HULLCAST_{}", bare.unwrap_or(name));
    match file.layer() {
        _ if file.path.ends_with("hosted.rs") => vec![hosted],
        "records" if !file.path.ends_with("outcomes.rs") => vec![name.to_owned(), hosted],
        _ => vec![name.to_owned()],
    }
}

fn deliberate() -> BTreeSet<&'static str> {
    DELIBERATE.iter().flat_map(|(_, names)| names.split_whitespace()).collect()
}

fn each_name_has_its_partner() {
    let (rust, wgsl) = (sources_in("src"), sources_in("shaders"));
    let rust = rust.iter().filter(|file| TWIN_LAYERS.contains(&file.layer()));
    let rust: Vec<_> = rust.flat_map(items_of).collect();
    let wgsl: Vec<_> = wgsl.iter().flat_map(items_of).collect();
    assert!(rust.len() > 400, "{}", rust.len());

    let in_wgsl =
        |item: &&Item| names_in_wgsl(item).iter().any(|name| wgsl.iter().any(|it| it.name == name));
    let in_rust = |item: &&Item| rust.iter().any(|it| it.name == item.name);
    let single = (rust.iter().filter(|item| !in_wgsl(item)))
        .chain(wgsl.iter().filter(|item| is_rule(item) && !in_rust(item)));
    let (listed, mut needed) = (deliberate(), BTreeSet::from(["SHORTLIST_LENGTH"]));
    let mut unlisted = Vec::new();
    for Item { file, name, .. } in single {
        match listed.get(name).or(listed.get(file.path.as_str())) {
            Some(entry) => _ = needed.insert(entry),
            None => unlisted.push(format!("{name} in {}", file.path)),
        }
    }
    assert!(unlisted.is_empty(), "these have no partner: {unlisted:#?}");
    assert_eq!(&listed - &needed, BTreeSet::new(), "these no longer differ");
}

/// A constant's value, written in WGSL.
fn translated(value: &str) -> String {
    let mut value = value.replace(" as usize", "").replace("u32::MAX", "0xffffffff");
    while let Some((before, rest)) = value.split_once("power_of_two(") {
        let (exponent, after) = rest.split_once(')').unwrap();
        value = format!("{before}0x1p{exponent}f{after}");
    }
    let is_literal = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let plain = |word: &str| if is_literal(word) { word.replace('_', "") } else { word.to_owned() };
    value.split(' ').map(plain).collect::<Vec<_>>().join(" ")
}

/// Has naga compare the numbers of `rust` with those of each module, and returns how many there were.
fn compare_numbers(rust: &[Source]) -> Result<usize, String> {
    let rust = rust.iter().filter(|file| TWIN_LAYERS.contains(&file.layer()));
    let (items, listed): (Vec<_>, _) = (rust.flat_map(items_of).collect(), deliberate());
    let mut compared = BTreeSet::new();
    for mut module in modules() {
        for item in items.iter().filter(|item| !listed.contains(item.name)) {
            let Some((kind, value)) = item.number else { continue };
            let (kind, value) = (kind.replace("usize", "u32"), translated(value));
            for name in names_in_wgsl(item) {
                if module.contains(&format!("const {name}:")) {
                    module += &format!("const_assert {name} == {kind}({value});\n");
                    compared.insert(item.name);
                }
            }
        }
        parse(&module)?;
    }
    Ok(compared.len())
}

fn each_number_has_its_partners_value() {
    let count = compare_numbers(&sources_in("src")).unwrap_or_else(|error| panic!("{error}"));
    assert!(count > 150, "{count}");
}

fn a_changed_number_is_found() {
    let mut rust = sources_in("src");
    for file in &mut rust {
        file.text = file.text.replace("GRAZE: f32 = 2.75;", "GRAZE: f32 = 2.7500002;");
    }
    let error = compare_numbers(&rust).unwrap_err();
    assert!(error.contains("GRAZE == f32( 2.7500002)"), "{error}");
}
