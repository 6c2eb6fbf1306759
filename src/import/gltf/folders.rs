//! Finds the files that a model names, but only in folders that the caller trusts it with. A model
//! from elsewhere could otherwise turn any file into triangles, or make Windows log in to a server.

use std::path::{Path, PathBuf};

use path_clean::PathClean;
use percent_encoding::percent_decode_str;

use crate::import::file;

pub struct Folders<'a> {
    /// The model's folder, from which its names start. A model in memory has none.
    own: Option<&'a Path>,
    wider: Option<&'a Path>,
}

impl<'a> Folders<'a> {
    pub const NONE: Self = Self { own: None, wider: None };

    pub fn new(model: &'a Path, wider: Option<&'a Path>) -> Self {
        Self { own: Some(model.parent().unwrap_or(Path::new(""))), wider }
    }

    pub fn read(&self, uri: &str) -> Result<Vec<u8>, String> {
        let path = self.find(uri)?;
        file::read(&path).map_err(|cause| {
            format!("{path:?}: {cause}; keep it with the model, or export one GLB file")
        })
    }

    fn find(&self, uri: &str) -> Result<PathBuf, String> {
        let own = (self.own)
            .ok_or_else(|| format!("it needs the file {uri:?} beside it; export one GLB file"))?;
        // Some exporters escape nothing, or part folders as Windows does.
        let name = percent_decode_str(uri).decode_utf8_lossy();
        let spellings = [&name, uri, &name.replace('\\', "/")].map(|name| own.join(name));
        // Each is judged by its text before the file system hears of it, and then by its links.
        let inside: Vec<&PathBuf> =
            spellings.iter().filter(|path| self.holds(path, as_written)).collect();
        match inside.iter().find(|path| path.exists()) {
            Some(&path) if self.holds(path, as_linked) => Ok(path.clone()),
            None if inside.len() == spellings.len() => Ok(inside[0].clone()),
            _ => Err(format!(
                "{uri:?} leads out of the model's folder{}; if you trust the model, name a folder \
                 that holds the file with --buffers-within or `import::load_within`",
                self.wider.map(|wider| format!(" and of {wider:?}")).unwrap_or_default()
            )),
        }
    }

    fn holds(&self, path: &Path, resolve: fn(&Path) -> Option<PathBuf>) -> bool {
        // The dot stands in for an empty path.
        let resolve = |path: &Path| resolve(&Path::new(".").join(path));
        let mut folders = self.own.into_iter().chain(self.wider).filter_map(resolve);
        resolve(path).is_some_and(|path| folders.any(|folder| path.starts_with(folder)))
    }
}

fn as_written(path: &Path) -> Option<PathBuf> {
    Some(std::path::absolute(path).ok()?.clean())
}

fn as_linked(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}
