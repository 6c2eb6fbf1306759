//! Wavefront OBJ: its vertices, its faces, and the names of their objects and materials.

use std::borrow::Cow;
use std::iter::Peekable;

use glam::{DVec3, Vec3};

use super::polygon;
use super::text::{self, at_line, quoted};
use super::triangles::{Name, Triangles, check_count, name};

struct Face {
    line: usize,
    corners: usize,
}

/// The names that hold from a face on.
#[derive(Clone, Default)]
struct Heading {
    first_face: usize,
    object: Name,
    material: Name,
}

/// Faces wait for the end of the file, since they may name vertices that come later.
#[derive(Default)]
struct Model {
    vertices: Vec<Vec3>,
    faces: Vec<Face>,
    headings: Vec<Heading>,
    /// The corners of all faces, counted from zero.
    indices: Vec<u32>,
}

pub fn read(bytes: &[u8], triangles: &mut Triangles) -> Result<(), String> {
    let text = text::decode(bytes)?;
    let mut model = Model::default();
    let mut lines = text::lines(&text).peekable();
    while let Some((line, start)) = lines.next() {
        let statement = statement(start, &mut lines);
        let is_cut_off = lines.peek().is_none() && !text.ends_with(['\n', '\r']);
        model.take(&statement, (line, start), is_cut_off).map_err(at_line(line))?;
    }
    model.triangulate(triangles)
}

/// Joins the lines that end in a backslash, and leaves comments out.
fn statement<'a>(
    start: &'a str,
    lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
) -> Cow<'a, str> {
    // A name or a path may end in a backslash too, and must not swallow the next statement.
    let continues = |&(_, line): &(usize, &str)| !text::words(line).next().is_some_and(is_keyword);
    let mut statement = Cow::Borrowed(without_comment(start));
    while statement.ends_with('\\') {
        let next = lines.next_if(continues).unwrap_or_default().1;
        let joined = statement.to_mut();
        joined.pop();
        joined.extend([" ", without_comment(next)]);
    }
    statement
}

fn without_comment(line: &str) -> &str {
    match line.split_once('#') {
        // Old Windows programs write NaN as 1.#QNAN and infinity as 1.#INF, which are not 1.
        Some((code, rest)) if !(code.ends_with("1.") && rest.starts_with(['I', 'Q', 'S'])) => code,
        _ => line,
    }
    .trim_end()
}

/// Names such as `Material #25` are common, so here only a `#` between spaces starts a comment.
fn name_in(line: &str) -> Name {
    name(text::after_keyword(line.split_once(" # ").map_or(line, |(code, _)| code)))
}

fn is_keyword(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
        && word.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

impl Model {
    /// `start` is the first line of the statement, with its comment.
    fn take(
        &mut self,
        statement: &str,
        (line, start): (usize, &str),
        is_cut_off: bool,
    ) -> Result<(), String> {
        let mut words = text::words(statement);
        let Some(keyword) = words.next() else { return Ok(()) };
        match keyword {
            "v" | "V" => self.vertices.push(text::point(words)?),
            "f" | "F" | "fo" => self.take_face(words, line, is_cut_off)?,
            "o" | "O" | "g" | "G" => self.heading().object = name_in(start),
            "usemtl" | "USEMTL" => self.heading().material = name_in(start),
            "surf" => {
                return Err("a free-form surface cannot be read; export it as polygons".into());
            }
            "call" => return Err("`call` cannot be read; export the model as one file".into()),
            // A lost space must not lose a vertex or a face.
            _ if matches!(keyword.as_bytes(), [b'v' | b'f', b'0'..=b'9', ..])
                || !is_keyword(keyword) =>
            {
                return Err(format!(
                    "{} starts no OBJ statement; mend or remove the line",
                    quoted(keyword)
                ));
            }
            // Normals, lines, points, and what exporters add of their own.
            _ => {}
        }
        Ok(())
    }

    /// The heading of the faces to come.
    fn heading(&mut self) -> &mut Heading {
        let first_face = self.faces.len();
        let unused = self.headings.pop_if(|heading| heading.first_face == first_face);
        let latest = unused.or_else(|| self.headings.last().cloned()).unwrap_or_default();
        let place = self.headings.len();
        self.headings.push(Heading { first_face, ..latest });
        &mut self.headings[place]
    }

    fn take_face<'a>(
        &mut self,
        words: impl Iterator<Item = &'a str>,
        line: usize,
        is_cut_off: bool,
    ) -> Result<(), String> {
        let first = self.indices.len();
        for word in words {
            self.indices.push(self.index(word)?);
        }
        match self.indices.len() - first {
            0..3 if is_cut_off => {
                return Err("the file ends within a face; copy or export it again".into());
            }
            // Some exporters write loose edges as faces.
            0..3 => self.indices.truncate(first),
            corners => self.faces.push(Face { line, corners }),
        }
        check_count(self.indices.len() - 2 * self.faces.len())
    }

    /// The vertex of a corner such as `7/2/3`, or `-1` for the latest vertex.
    fn index(&self, corner: &str) -> Result<u32, String> {
        let count = self.vertices.len();
        let index: i64 = match corner.split('/').next().unwrap_or_default().parse::<i64>() {
            Ok(number @ 1..) => number - 1,
            Ok(number @ ..=-1) => count as i64 + number,
            _ => return Err(format!("{} is no vertex index; they count from 1", quoted(corner))),
        };
        u32::try_from(index).map_err(|_| missing(&quoted(corner), count))
    }

    fn triangulate(&self, triangles: &mut Triangles) -> Result<(), String> {
        let mut indices = self.indices.iter();
        let mut points: Vec<DVec3> = Vec::new();
        let mut headings = self.headings.iter().peekable();
        for (face, &Face { line, corners }) in self.faces.iter().enumerate() {
            if let Some(heading) = headings.next_if(|heading| heading.first_face == face) {
                triangles.label(heading.object.clone(), heading.material.clone());
            }
            points.clear();
            for &index in indices.by_ref().take(corners) {
                let missing =
                    || at_line(line)(missing(&(u64::from(index) + 1), self.vertices.len()));
                points.push(self.vertices.get(index as usize).ok_or_else(missing)?.as_dvec3());
            }
            polygon::add(&points, triangles).map_err(at_line(line))?;
        }
        Ok(())
    }
}

fn missing(index: &impl std::fmt::Display, count: usize) -> String {
    format!("vertex index {index} is out of range for {count} vertices")
}
