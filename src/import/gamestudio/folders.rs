//! Finds a level's models in the folders that the caller names, and nowhere else. A name is only
//! compared with those that are there, so no level can make a path of its own.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use crate::import::is_of_gamestudio;

pub struct ModelFolders {
    /// The folders, with their links resolved.
    roots: Vec<PathBuf>,
    /// The files by their names in lower case, since Windows ignores case.
    files: HashMap<String, PathBuf>,
}

impl ModelFolders {
    /// Of two files with one name, that in the earlier folder counts.
    pub fn new(folders: &[&Path]) -> Result<Self, String> {
        let mut all = Self { roots: Vec::new(), files: HashMap::new() };
        for folder in folders {
            all.add(folder).map_err(|error| format!("the folder of models {folder:?}: {error}"))?;
        }
        Ok(all)
    }

    pub fn find(&self, name: &str) -> Result<Option<&Path>, String> {
        let Some(path) = self.files.get(&name.to_lowercase()) else { return Ok(None) };
        let target = path.canonicalize().map_err(|error| format!("{path:?}: {error}"))?;
        if !self.roots.iter().any(|root| target.starts_with(root)) {
            return Err(format!(
                "{path:?} is a link that leads out of the folders of models; if you trust it, name \
                 the folder that holds its file too"
            ));
        }
        Ok(Some(path))
    }

    fn add(&mut self, folder: &Path) -> io::Result<()> {
        // The dot stands in for an empty path, which is the parent of a bare file name.
        let folder = if folder == Path::new("") { Path::new(".") } else { folder };
        self.roots.push(folder.canonicalize()?);
        let entries = folder.read_dir()?.map(|entry| Ok(entry?.path()));
        let mut paths: Vec<PathBuf> = entries.collect::<io::Result<_>>()?;
        // Systems list a folder in any order.
        paths.sort();
        for path in paths.into_iter().filter(|path| is_of_gamestudio(path)) {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            self.files.entry(name).or_insert(path);
        }
        Ok(())
    }
}
