//! The lines and numbers of text files.

use std::borrow::Cow;

use glam::Vec3;

/// UTF-8, or what a byte-order mark says. Names in other encodings come out garbled, but
/// no number does.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.trim_end_matches('\0').contains('\0') {
        return Err("it is neither UTF-8 nor marked as UTF-16; save it as UTF-8 text".to_owned());
    }
    Ok(text)
}

/// The lines with their numbers, whichever system ended them.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

pub fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_gap).filter(|word| !word.is_empty())
}

/// All but the first word, with the spaces within it.
pub fn after_keyword(line: &str) -> &str {
    line.trim_start_matches(is_gap).split_once(is_gap).unwrap_or_default().1.trim_matches(is_gap)
}

/// Files that were joined have byte-order marks within, and old ones end in a control character.
fn is_gap(letter: char) -> bool {
    letter <= ' ' || letter.is_whitespace() || letter == '\u{feff}'
}

pub fn at_line(line: usize) -> impl Fn(String) -> String {
    move |cause: String| format!("line {line}: {cause}")
}

/// The first three numbers. More may follow, such as a weight or a colour.
pub fn point<'a>(words: impl Iterator<Item = &'a str>) -> Result<Vec3, String> {
    let mut point = Vec3::ZERO;
    let mut count: usize = 0;
    for word in words {
        let value: f32 = word.parse().map_err(|_| no_number(word))?;
        if count < 3 {
            point[count] = if value.is_finite() { value } else { return Err(no_number(word)) };
        }
        count += 1;
    }
    if count < 3 {
        return Err(format!("a vertex needs three numbers, but has {count}"));
    }
    Ok(point)
}

fn no_number(word: &str) -> String {
    if word.contains(',') {
        format!(
            "{} has a comma, which may mark decimals or part numbers; write numbers as 1.5 with \
             spaces between them, or export again in an English locale",
            quoted(word)
        )
    } else {
        format!("{} is no finite number", quoted(word))
    }
}

/// A word in quotes, cut short enough for a message.
pub fn quoted(word: &str) -> String {
    format!("{:?}", format!("{word:.40}"))
}
