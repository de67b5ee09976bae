//! Ctrl-C runs no destructor, and is how `--watch` always ends. This keeps it from leaving files behind.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// What a shell reports for a command that was interrupted.
const INTERRUPTED: i32 = 130;

/// The temporary folders to remove.
static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Makes Ctrl-C wait until the guard is dropped.
pub fn postpone() -> MutexGuard<'static, Vec<PathBuf>> {
    static HANDLER: Once = Once::new();
    // Without the handler, all that is lost is some room for temporary files.
    HANDLER.call_once(|| _ = ctrlc::set_handler(end));
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn remove_on_interrupt(folder: PathBuf) {
    postpone().push(folder);
}

fn end() {
    let folders = postpone();
    // A file that is still being copied can make one try fail.
    folders.iter().for_each(|folder| _ = (0..3).any(|_| std::fs::remove_dir_all(folder).is_ok()));
    std::process::exit(INTERRUPTED);
}
