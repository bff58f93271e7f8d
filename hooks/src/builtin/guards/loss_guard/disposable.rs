//! Tells from its name whether a file can be made again.

use crate::base::text::is_in;
use std::path::Path;

/// Folders that only tools fill, wherever they are.
const CACHES: &str = "node_modules bower_components __pycache__ .pytest_cache .mypy_cache \
    .ruff_cache .hypothesis .tox .nox .venv venv .eggs .ipynb_checkpoints htmlcov .nyc_output \
    .next .nuxt .output .svelte-kit .astro .angular .docusaurus .expo .parcel-cache .turbo .vite \
    .cache .sass-cache .pnpm-store .dart_tool .build .cxx .terraform .stack-work .zig-cache \
    zig-out _build dist-newstyle cmakefiles deriveddata playwright-report test-results \
    storybook-static .history-cache";
/// Folders that hold build output in a project, unless git tracks them.
const OUTPUT: &str = "build dist target out obj coverage tmp temp .tmp logs _site .gradle";
const GENERATED_FILES: &str = ".ds_store thumbs.db .coverage coverage.xml coverage.out lcov.info \
    .eslintcache cmakecache.txt nohup.out a.out package-lock.json pnpm-lock.yaml bun.lockb go.sum";
const GENERATED_ENDINGS: &str = "pyc pyo o obj a so dylib dll exe class log tmp temp pid sock lock \
    swp orig rej bak tsbuildinfo egg-info whl map gcda gcno profraw";

/// Caches in the home folder that are not named as such.
const HOME_CACHES: &str = ".npm .yarn/berry/cache .bun/install/cache .cargo/registry .cargo/git \
    .m2/repository .gradle/caches .gradle/daemon .nuget/packages .pub-cache go/pkg \
    .local/share/pnpm/store Library/Caches Library/pnpm/store";
const SYSTEM_CACHES: &str = "/var/cache /var/lib/apt/lists";

/// What git is told to ignore because it is private or large, not because it can be made again.
const PRIVATE_ENDINGS: &str = "env envrc pem key p12 pfx p8 jks keystore tfstate tfvars db sqlite \
    sqlite3 duckdb rdb local vars";
const PRIVATE_FOLDERS: &str = "secrets .secrets private data .data db pgdata uploads media \
    backup backups notes .ssh";

fn names(path: &Path) -> impl DoubleEndedIterator<Item = String> {
    path.iter().map(|name| name.to_string_lossy().to_ascii_lowercase())
}

fn ending(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, ending)| ending)
}

/// Whether `path` is, or is in, a folder that a tool can fill again.
pub fn is_cache(path: &Path) -> bool {
    // CocoaPods writes it with a capital; `pods` is where people keep Kubernetes files.
    path.iter().any(|name| name == "Pods")
        || names(path).any(|name| is_in(CACHES, &name) || ending(&name) == "egg-info")
}

/// Whether a path from a project's top is build output, a cache, a log or the like.
pub fn is_generated(path: &Path) -> bool {
    let is_output = |name: String| {
        is_in(OUTPUT, &name) || name.starts_with("cmake-build-") || name.starts_with("bazel-")
    };
    is_cache(path) || names(path).any(is_output) || is_generated_file(path)
}

/// Whether the last name alone says that a tool made the file.
pub fn is_generated_file(path: &Path) -> bool {
    let name = names(path).next_back().unwrap_or_default();
    is_in(GENERATED_FILES, &name) || is_in(GENERATED_ENDINGS, ending(&name)) || name.ends_with('~')
}

/// Whether a path outside any project is a package manager's cache.
pub fn is_shared_cache(path: &Path, home: &Path) -> bool {
    let mut folders = HOME_CACHES.split_whitespace().chain(SYSTEM_CACHES.split(' '));
    is_cache(path.strip_prefix(home).unwrap_or(path))
        || folders.any(|it| path.starts_with(home.join(it)))
}

/// Whether an ignored file holds settings, keys or data that nothing makes again.
pub fn is_private(path: &Path) -> bool {
    let name = names(path).next_back().unwrap_or_default();
    let is_named = is_in(PRIVATE_ENDINGS, ending(&name))
        || [".env", "secret", "credential", "id_rsa", "id_ed25519"]
            .iter()
            .any(|it| name.starts_with(it))
        || [".local.", ".tfstate", "local_settings", "local.settings"]
            .iter()
            .any(|it| name.contains(it));
    (is_named || names(path).any(|name| is_in(PRIVATE_FOLDERS, &name))) && !is_for_tests(&name)
}

/// Whether `text` names something that is made for a test run, such as `app_test`.
pub fn is_for_tests(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_alphabetic());
    words.any(|word| {
        is_in("test tests testdb testing e2e tmp temp scratch", &word.to_ascii_lowercase())
    })
}
