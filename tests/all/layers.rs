//! Each layer uses only those before it. The shaders are joined into one text, which would hide
//! that, so theirs is checked on naga's IR.

use std::collections::BTreeSet;

use hullcast::internals::shaders::parse;
use naga::{Block, Expression, Function, Module, Span, Statement};

use crate::sources::{Source, modules, sources_in};

tests![
    rust_layers_use_only_earlier_ones,
    shaders_declare_what_they_need_of_later_layers,
    a_rule_that_reads_a_binding_or_calls_an_operation_is_found,
];

/// Those in one entry do not use each other.
const RUST_LAYERS: [&[&str]; 15] = [
    &["limits", "backend", "math", "prefetch"],
    &["records"],
    &["shapes"],
    &["motion"],
    &["bodies", "drives"],
    &["surveys"],
    &["steering"],
    &["answers", "operation"],
    &["query", "survey", "scene"],
    &["cpu", "gpu", "no_gpu"],
    &["navigation"],
    // An error names handles, so these two are one layer.
    &["error"],
    &["world"],
    &["embed", "import", "lines"],
    &["demo"],
];

const SHADER_LAYERS: [&str; 13] = [
    "math",
    "records",
    "shapes",
    "motion",
    "bodies",
    "surveys",
    "steering",
    "scene",
    "search",
    "drives",
    "passes",
    "operations",
    "embed",
];

/// The rules end before this layer, and may require functions of it and the next.
const SCENE: usize = 7;

fn rust_layers_use_only_earlier_ones() {
    let height = |layer: &str| RUST_LAYERS.iter().position(|group| group.contains(&layer));
    let (world, mut checked) = (height("error").unwrap(), 0);
    for file in sources_in("src") {
        let Some(own) = height(file.layer()) else {
            assert!(["lib", "bin", "internals"].contains(&file.layer()), "{}", file.path);
            continue;
        };
        let code = file.text.lines().filter(|line| !line.trim_start().starts_with("//"));
        for rest in code.flat_map(|line| line.split("crate::").skip(1)) {
            let name = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            // What the root re-exports is the API.
            let is_allowed =
                height(name).map_or(own >= world, |it| it < own || name == file.layer());
            assert!(is_allowed, "{} uses crate::{rest}", file.path);
            checked += 1;
        }
    }
    assert!(checked > 300, "{checked}");
}

fn calls_in(block: &Block, module: &Module, found: &mut Vec<(String, Span)>) {
    for statement in block {
        match statement {
            Statement::Call { function, .. } => found.push((
                module.functions[*function].name.clone().unwrap(),
                module.functions.get_span(*function),
            )),
            Statement::Block(inner) => calls_in(inner, module, found),
            Statement::If { accept: one, reject: other, .. }
            | Statement::Loop { body: one, continuing: other, .. } => {
                [one, other].into_iter().for_each(|inner| calls_in(inner, module, found));
            }
            Statement::Switch { cases, .. } => {
                cases.iter().for_each(|case| calls_in(&case.body, module, found));
            }
            _ => {}
        }
    }
}

/// The functions, variables and constants that a function names, and where each is declared.
fn uses_of(function: &Function, module: &Module) -> Vec<(String, Span)> {
    let Module { global_variables: globals, constants, .. } = module;
    let named = |(_, expression): (_, &Expression)| match *expression {
        Expression::GlobalVariable(it) => Some((globals[it].name.clone()?, globals.get_span(it))),
        Expression::Constant(it) => Some((constants[it].name.clone()?, constants.get_span(it))),
        _ => None,
    };
    let mut found = function.expressions.iter().filter_map(named).collect();
    calls_in(&function.body, module, &mut found);
    found
}

/// Each file with each name that it takes from a later layer, or the first use that no file may make.
fn upward_uses(text: &str, files: &[Source]) -> Result<BTreeSet<(String, String)>, String> {
    let module = parse(text)?;
    let places: Vec<_> = (files.iter())
        .filter_map(|file| text.find(&file.text).map(|at| (at..at + file.text.len(), file)))
        .collect();
    let file_at = |at| places.iter().find(|(range, _)| range.contains(&at)).map(|place| place.1);
    let height = |file: &Source| SHADER_LAYERS.iter().position(|&it| it == file.layer()).unwrap();
    let is_function = |name: &str| text.contains(&format!("fn {name}("));

    let kernels = module.entry_points.iter().map(|kernel| &kernel.function);
    let mut upward = BTreeSet::new();
    for function in module.functions.iter().map(|(_, function)| function).chain(kernels) {
        let heading = format!("fn {}(", function.name.as_ref().unwrap());
        let user = file_at(text.find(&heading).unwrap()).unwrap();
        for (name, span) in uses_of(function, &module) {
            // The constants of a program are in no file.
            let Some(owner) = file_at(span.to_range().unwrap().start) else { continue };
            if height(owner) <= height(user) {
                continue;
            }
            if height(user) < SCENE && !(height(owner) <= SCENE + 1 && is_function(&name)) {
                return Err(format!("{} uses `{name}` of {}", user.path, owner.path));
            }
            upward.insert((user.path.clone(), name));
        }
    }
    Ok(upward)
}

fn shaders_declare_what_they_need_of_later_layers() {
    let (files, modules) = (sources_in("shaders"), modules());
    let mut declared = BTreeSet::new();
    for file in files.iter().filter(|file| file.layer() != "self_test") {
        assert!(modules.iter().any(|text| text.contains(&file.text)), "{} is unused", file.path);
        let lists = file.text.lines().filter_map(|line| line.strip_prefix("// Requires: "));
        let names = lists.flat_map(|list| list.split(", "));
        declared.extend(names.map(|name| (file.path.clone(), name.to_owned())));
    }
    let used: BTreeSet<_> =
        modules.iter().flat_map(|text| upward_uses(text, &files).unwrap()).collect();
    let (undeclared, unused) = (&used - &declared, &declared - &used);
    assert!(undeclared.is_empty(), "no `Requires` line has {undeclared:?}");
    assert!(unused.is_empty(), "a `Requires` line has the needless {unused:?}");
}

fn a_rule_that_reads_a_binding_or_calls_an_operation_is_found() {
    for (body, cause) in [
        ("_ = entities[0].push;", "`entities` of shaders/scene/buffers.wgsl"),
        ("keep_rotation(0u);", "`keep_rotation` of shaders/operations/unturned.wgsl"),
    ] {
        let (mut files, text) = (sources_in("shaders"), format!("fn stray_rule() {{ {body} }}"));
        let module = modules().pop().unwrap() + &text;
        files.push(Source { path: "shaders/motion/stray.wgsl".to_owned(), text });
        assert_eq!(
            upward_uses(&module, &files),
            Err(format!("shaders/motion/stray.wgsl uses {cause}"))
        );
    }
}
