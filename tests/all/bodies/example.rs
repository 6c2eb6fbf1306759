//! The example's solver gets on with the contacts.

use crate::program::run_example;

tests![a_thousand_bodies_come_to_rest_above_the_ground];

fn a_thousand_bodies_come_to_rest_above_the_ground() {
    let report = run_example("bodies", &["--backend", "cpu"]);
    let figure = |name: &str| -> f32 {
        report.lines().find_map(|line| line.strip_prefix(name)).unwrap().parse().unwrap()
    };
    assert!(figure("bodies: ") >= 1000.0 && figure("simulated seconds: ") > 2.0, "{report}");
    assert_eq!([figure("still moving: "), figure("under the ground: ")], [0.0; 2], "{report}");
    assert!(figure("deepest overlap: ") < 0.5, "{report}");
    assert!(figure("drift of the stack's top: ") < 0.5, "{report}");
}
