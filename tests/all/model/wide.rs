//! The tests that the CPU makes eight at a time give the bits of the plain ones, at each SIMD level.
//! `gpu_twins` compares those of bodies, whose plain loops only the shader has.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use hullcast::glam::{Quat, Vec3};
use hullcast::internals::ellipsoid::ellipsoid_in;
use hullcast::internals::separation::{Separation, TOUCHING};
use hullcast::internals::wide_boxes::{SeparatingAxes, are_askew};
use hullcast::internals::wide_triangles::{WideTriangle, ellipsoid_triangles};
use hullcast::internals::{
    EntityRecord, Float3, box_box, ellipsoid_triangle, flush3, obb, scene_of, triangle_record,
};
use hullcast::{Entity, Mesh};

use crate::batches::simd_levels;
use crate::scenes::{at_each_site, cpu_world};

tests![eight_triangles_are_measured_as_each_alone, askew_boxes_are_separated_as_axis_by_axis];

fn records_of<const N: usize>(entities: [Entity; N]) -> [EntityRecord; N] {
    let mut world = cpu_world(&Mesh::new());
    let ids = entities.map(|entity| world.add(entity).unwrap());
    ids.map(|id| scene_of(&world).entities.records[id.index()])
}

fn plain(vector: Vec3) -> Float3 {
    vector.to_array().into()
}

fn bits(Separation { normal, gap, nearest, thickness, on_face, .. }: Separation) -> String {
    format!("{:?}", (flush3(normal), gap + 0.0, flush3(nearest), thickness, on_face))
}

fn eight_triangles_are_measured_as_each_alone() {
    at_each_site(300, |dice| {
        let corners = [(); 8].map(|()| dice.triangle(40.0));
        // Some centres lie on a corner or an edge, where the distance has no direction.
        let [a, b, _] = corners[0];
        let position =
            [a, a.midpoint(b), dice.point(40.0), dice.point(40.0)][dice.random.usize(..4)];
        let [own] = records_of([dice.entity(position)]);
        let (hull, ulp) = (ellipsoid_in(&own.obb), obb::obb_ulp(&own.obb, own.position));
        let triangles = corners.map(|corners| triangle_record(corners.map(plain)));
        let want = triangles.map(|one| {
            let ulp = one.ulp.max(ulp);
            bits(ellipsoid_triangle::ellipsoid_triangle(
                &hull,
                &one,
                own.position,
                own.obb.offset,
                ulp,
            ))
        });
        for level in simd_levels() {
            let got: [String; 8] = dispatch!(level, simd => {
                let wide = WideTriangle::load(simd, &triangles);
                let apart = ellipsoid_triangles(simd, &hull, &wide, own.position, wide.ulp.max(ulp));
                std::array::from_fn(|lane| bits(Separation {
                    normal: apart.normal.to_lanes().lane(lane),
                    gap: apart.gap[lane],
                    nearest: apart.nearest.to_lanes().lane(lane),
                    thickness: apart.thickness[lane],
                    lead: 0.0,
                    on_face: apart.on_face.to_bitmask() >> lane & 1 != 0,
                }))
            });
            assert_eq!(got, want, "{level:?}");
        }
    });
}

fn askew_boxes_are_separated_as_axis_by_axis() {
    at_each_site(300, |dice| {
        let (centre, turn) = (dice.site.centre, dice.rotation());
        // Edges that are all but parallel have no usable product.
        let slant =
            Quat::from_axis_angle(dice.direction(), [1e-7, 1e-3, 2.0][dice.random.usize(..3)]);
        let turns = [turn, (slant * turn).normalize()];
        let [ours, theirs] = records_of(turns.map(|turn| dice.entity(centre).orientation(turn)));
        if !are_askew(&ours.obb, &theirs.obb) {
            return;
        }
        let (mut apart, ulp) = (plain(dice.displacement(1.0, 90.0)), dice.step());
        for _ in 0..2 {
            let mut want = box_box::box_box(&ours.obb, &theirs.obb, apart, ulp);
            want.on_face |= want.gap > TOUCHING * ulp;
            for level in simd_levels() {
                let got = dispatch!(level, simd => {
                    SeparatingAxes::of(simd, &ours.obb, &theirs.obb).separation(simd, apart, ulp)
                });
                assert_eq!(bits(got), bits(want), "{level:?}");
            }
            apart = apart - want.normal * want.gap;
        }
    });
}
