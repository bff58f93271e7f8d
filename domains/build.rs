//! Lists every `<group>/<topic>.md`, so that adding a topic is adding a file.

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut rows = Vec::new();
    for group in root.read_dir()? {
        let group = group?;
        for file in group.path().read_dir().into_iter().flatten() {
            let file = file?;
            let name = format!("{}/{}", group.file_name().display(), file.file_name().display());
            if name.ends_with(".md") {
                rows.push(format!("({name:?}, include_str!({:?})),\n", file.path()));
            }
        }
    }
    rows.sort();
    let code = format!(
        "/// Each file's path below the domains folder, and its text.\n\
         pub const FILES: &[(&str, &str)] = &[\n{}];\n",
        rows.concat()
    );
    #[expect(clippy::disallowed_methods, reason = "cargo speaks to build scripts this way")]
    let out = std::env::var("OUT_DIR")?;
    Ok(std::fs::write(Path::new(&out).join("files.rs"), code)?)
}
