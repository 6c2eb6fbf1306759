//! Reads whole files, within a limit.

use std::path::Path;

/// The most that a GLB file can have, and more than 50 million triangles take in any format.
pub const MAX_SIZE: u64 = 4 << 30;

pub fn read(path: &Path) -> Result<Vec<u8>, String> {
    let unreadable = |error: std::io::Error| error.to_string();
    let metadata = std::fs::metadata(path).map_err(unreadable)?;
    // A device or a pipe may never end.
    if !metadata.is_file() {
        return Err("it is no regular file".to_owned());
    }
    check_size(metadata.len())?;
    let bytes = std::fs::read(path).map_err(unreadable)?;
    if bytes.starts_with(b"version https://git-lfs") {
        return Err("it is only a Git LFS pointer; run `git lfs pull`".to_owned());
    }
    Ok(bytes)
}

pub fn check_size(size: u64) -> Result<(), String> {
    if size > MAX_SIZE {
        let limit = MAX_SIZE >> 30;
        return Err(format!("its data pass the limit of {limit} GiB; split or simplify the model"));
    }
    Ok(())
}

/// The little-endian number at this offset, if the bytes go that far.
pub fn word_at(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}
