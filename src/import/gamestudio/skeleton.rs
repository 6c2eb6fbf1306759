//! The bones of an MDL7 model.

use glam::{DAffine3, DMat4};

use super::cursor::{Array, DAMAGED, Record};

/// The least sizes of the records: a parent; and 16 floats with a bone.
pub const BONE_SIZE: usize = 2;
pub const MATRIX_SIZE: usize = 66;

const NO_PARENT: usize = 0xffff;

pub struct Skeleton {
    bones: usize,
    /// Each bone that has a parent, with that parent. A parent's own link comes first.
    links: Vec<(usize, usize)>,
}

impl Skeleton {
    pub fn new(bones: Array) -> Result<Self, String> {
        let no_tree = || format!("its bones form no tree; {DAMAGED}");
        let mut children: Vec<Vec<usize>> = vec![Vec::new(); bones.len()];
        let mut pending: Vec<usize> = Vec::new();
        for (bone, record) in bones.iter().enumerate() {
            match record.u16(0) {
                NO_PARENT => pending.push(bone),
                parent => children.get_mut(parent).ok_or_else(no_tree)?.push(bone),
            }
        }
        let (roots, mut links): (usize, Vec<(usize, usize)>) = (pending.len(), Vec::new());
        while let Some(parent) = pending.pop() {
            links.extend(children[parent].iter().map(|&child| (child, parent)));
            pending.extend(&children[parent]);
        }
        if roots + links.len() < bones.len() {
            return Err(no_tree());
        }
        Ok(Self { bones: bones.len(), links })
    }

    /// How each bone carries its vertices from the rest pose. A matrix works in the model's space,
    /// before those of the bone's ancestors. A bone without one only follows them.
    pub fn pose<'a>(
        &self,
        matrices: impl Iterator<Item = Record<'a>>,
    ) -> Result<Vec<DAffine3>, String> {
        let mut pose = vec![DAffine3::IDENTITY; self.bones];
        for matrix in matrices {
            let columns: [f64; 16] = std::array::from_fn(|part| matrix.f32(4 * part).into());
            let bone = matrix.u16(64);
            let own = pose
                .get_mut(bone)
                .ok_or_else(|| format!("bone {bone} does not exist; {DAMAGED}"))?;
            *own = DAffine3::from_mat4(DMat4::from_cols_array(&columns));
        }
        for &(bone, parent) in &self.links {
            pose[bone] = pose[parent] * pose[bone];
        }
        Ok(pose)
    }
}
