//! Guesses which word was meant.

/// A guess at a longer word would take long, and nobody typed it.
const LONGEST: usize = 100;

/// The known word that is nearest to `typed`, if one is a likely slip or a shortening away.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > LONGEST {
        return None;
    }
    let typed = typed.trim().to_lowercase();
    let most_slips = typed.chars().count().div_ceil(3).min(3);
    let rate = |word: &'a str| {
        let lower = word.to_lowercase();
        let slips = strsim::osa_distance(&typed, &lower);
        let is_shortened = typed.len() >= 3 && lower.starts_with(&typed);
        (is_shortened || (slips <= most_slips && slips < typed.len())).then_some((slips, word))
    };
    let rated = known.into_iter().filter(|word| word.len() <= LONGEST).filter_map(rate);
    rated.min_by_key(|&(slips, _)| slips).map(|(_, word)| word)
}

/// Names the word that was probably meant, or else all that there are.
pub fn unknown(what: &str, typed: &str, known: &[&str]) -> String {
    match nearest(typed, known.iter().copied()) {
        Some(meant) => format!("unknown {what} {typed:?} (did you mean {meant:?}?)"),
        None => format!("unknown {what} {typed:?} (choose from {})", known.join(", ")),
    }
}
