//! Crowds move as people do, and never jam. `cargo bench --bench crowds` has the figures.

use hullcast::demo::drills::{Crowd, Drill};
use hullcast::{Backend, Settings};

tests![
    a_room_empties_at_the_rate_of_real_doors,
    so_it_does_at_other_frame_rates,
    opposing_streams_pass_in_under_70_seconds,
    crossing_and_merging_streams_clear,
    a_door_is_passed_both_ways,
    speed_falls_with_density_as_that_of_real_people,
    boxes_get_through_a_door_too,
];

/// Two seeds, or with `HULLCAST_ROUNDS` as many times that.
fn crowds(drill: &Drill) -> impl Iterator<Item = Crowd> {
    let factor: u64 = std::env::var("HULLCAST_ROUNDS").map_or(1, |text| text.parse().unwrap());
    (0..2 * factor).map(|seed| drill.start(seed, Settings::on(Backend::Cpu)).unwrap())
}

fn assert_flows(drill: &Drill, width: f32) {
    for mut crowd in crowds(drill) {
        assert!(crowd.clear().unwrap().is_some(), "{width} m jams");
        assert!(
            (1.3..=2.2).contains(&(crowd.flow() / width)),
            "{width} m: {}",
            crowd.flow() / width
        );
    }
}

fn a_room_empties_at_the_rate_of_real_doors() {
    for width in [0.8, 1.0, 1.5, 2.5] {
        assert_flows(&Drill::door(width), width);
    }
}

fn so_it_does_at_other_frame_rates() {
    for seconds in [0.1, 1.0 / 60.0] {
        let mut drill = Drill::door(1.5);
        drill.seconds = seconds;
        assert_flows(&drill, 1.5);
    }
}

fn assert_clears(drill: &Drill, limit: f32) {
    for mut crowd in crowds(drill) {
        let time = crowd.clear().unwrap();
        assert!(time.is_some_and(|time| time < limit), "{time:?}");
    }
}

fn opposing_streams_pass_in_under_70_seconds() {
    assert_clears(&Drill::opposing_streams(), 70.0);
}

fn crossing_and_merging_streams_clear() {
    assert_clears(&Drill::crossing_streams(), 90.0);
    assert_clears(&Drill::t_junction(), 90.0);
}

fn a_door_is_passed_both_ways() {
    assert_clears(&Drill::two_way_door(0.8), 150.0);
}

fn speed_falls_with_density_as_that_of_real_people() {
    for (density, real) in [(0.5, 1.31), (1.6, 0.97), (2.4, 0.40)] {
        for mut crowd in crowds(&Drill::corridor(density)) {
            let [measured, speed] = crowd.density_and_speed().unwrap();
            assert!(
                (measured - density).abs() < 0.3 && (speed - real).abs() <= 0.25,
                "{measured}: {speed}"
            );
        }
    }
}

fn boxes_get_through_a_door_too() {
    for mut crowd in crowds(&Drill::door(1.0)) {
        for (id, mut entity) in crowd.world.entities().collect::<Vec<_>>() {
            entity.round = false;
            crowd.world.set(id, entity).unwrap();
        }
        assert!(crowd.clear().unwrap().is_some(), "{} are left", crowd.steers.len());
    }
}
