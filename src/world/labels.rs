//! The names that a file gave to a mesh's triangles.

use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub object: Option<Arc<str>>,
    pub material: Option<Arc<str>>,
}

/// Runs of triangles with one label, each by its first triangle, in rising order.
#[derive(Clone, Debug, Default)]
pub struct Labels(Vec<(usize, Label)>);

impl Labels {
    /// Labels the triangles from `first` on. No run may have begun after that.
    pub fn begin(&mut self, first: usize, label: Label) {
        self.0.pop_if(|(start, _)| *start == first);
        if self.0.last().map_or(&Label::default(), |(_, latest)| latest) != &label {
            self.0.push((first, label));
        }
    }

    pub fn append(&mut self, first: usize, other: &Self) {
        self.begin(first, Label::default());
        other.0.iter().for_each(|(start, label)| self.begin(first + start, label.clone()));
    }

    pub fn at(&self, triangle: usize) -> Option<&Label> {
        let runs_begun = self.0.partition_point(|&(start, _)| start <= triangle);
        Some(&self.0[runs_begun.checked_sub(1)?].1)
    }
}
