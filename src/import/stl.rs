//! STL, binary and ASCII.

use glam::{DVec3, Vec3};

use super::file::word_at;
use super::polygon;
use super::text::{self, at_line, quoted};
use super::triangles::{Triangles, check_count, name};

const COUNT_OFFSET: usize = 80;
const HEADER_SIZE: usize = 84;

/// A normal, three corners, and two bytes for colour.
const FACET_SIZE: usize = 50;

/// Binary files may start with "solid" too, but their count has a zero byte or matches their size.
pub fn read(bytes: &[u8], triangles: &mut Triangles) -> Result<(), String> {
    let claimed = word_at(bytes, COUNT_OFFSET);
    let facets = bytes.get(HEADER_SIZE..).unwrap_or_default().as_chunks().0;
    if claimed == Some(facets.len()) {
        return read_binary(facets, triangles);
    }
    match (text::decode(bytes), claimed) {
        (Err(_), Some(claimed)) => Err(format!(
            "it claims {claimed} triangles, but holds {}; copy or export it again",
            facets.len()
        )),
        (text, _) => read_ascii(&text?, triangles),
    }
}

fn read_binary(facets: &[[u8; FACET_SIZE]], triangles: &mut Triangles) -> Result<(), String> {
    check_count(facets.len())?;
    for (number, facet) in facets.iter().enumerate() {
        let floats = facet.as_chunks().0;
        let corner = |first: usize| -> DVec3 {
            Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(floats[first + axis]))).into()
        };
        let at_facet = |cause: String| format!("triangle {number}: {cause}");
        triangles.add([3, 6, 9].map(corner)).map_err(at_facet)?;
    }
    Ok(())
}

fn read_ascii(text: &str, triangles: &mut Triangles) -> Result<(), String> {
    let mut corners: Vec<DVec3> = Vec::new();
    let mut is_complete = true;
    for (line, statement) in text::lines(text) {
        let mut words = text::words(statement);
        let Some(keyword) = words.next() else { continue };
        let keyword = keyword.to_ascii_lowercase();
        is_complete = keyword == "endsolid";
        if keyword == "solid" {
            triangles.label(name(text::after_keyword(statement)), None);
        }
        match (keyword.as_str(), corners.len()) {
            ("vertex", _) => text::point(words).map(|corner| corners.push(corner.into())),
            ("endloop", 3..) => polygon::add(&std::mem::take(&mut corners), triangles)
                .and(check_alone(&keyword, words)),
            ("endloop", _) => Err("a facet needs three vertices".to_owned()),
            ("solid" | "color" | "facet" | "outer" | "endfacet" | "endsolid", 0) => {
                check_alone(&keyword, words)
            }
            _ => Err(format!("{} does not belong here in an STL file", quoted(&keyword))),
        }
        .map_err(at_line(line))?;
    }
    if !is_complete {
        return Err("it ends before `endsolid`; copy or export it again".to_owned());
    }
    Ok(())
}

/// Vertices that share a line with another statement would be lost.
fn check_alone<'a>(keyword: &str, mut rest: impl Iterator<Item = &'a str>) -> Result<(), String> {
    if !keyword.ends_with("solid") && rest.any(|word| word.eq_ignore_ascii_case("vertex")) {
        return Err("each vertex needs a line of its own".to_owned());
    }
    Ok(())
}
