//! Health checks.

use crate::App;
use crate::disk::Disk;
use crate::finding::Finding;
use crate::receipt::Target;

pub fn obstacles(app: &App, targets: &[Target]) -> Vec<Finding> {
    let views = crate::survey::views(app, targets, &Disk::default());
    views.iter().flat_map(|view| (view.host.obstacles)(app, &view.files)).collect()
}
