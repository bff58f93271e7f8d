//! What is not held to the scan: files that git ignores or a config lists, and the random values
//! that belong in tests and lock files.

use super::detect::Finding;
use super::ignored::is_ignored;
use crate::base::glob::below;
use crate::base::text::is_in;
use crate::builtin::guards::allowed_paths;
use crate::config::Config;
use crate::hook::Call;
use crate::state::trust::TrustRequest;
use crate::sys::files::real_path;
use std::path::Path;

const TEST_WORDS: &str = "test tests spec specs testdata fixture fixtures mock mocks snapshots \
    examples samples";

/// Whether the file at `path` may hold credentials.
pub fn covers(call: &Call, path: &Path) -> bool {
    // A link's name says nothing about the file that is written.
    let path = real_path(path);
    call.or_logged(is_ignored(call, &path)) || is_listed(call, &path)
}

/// Whether the user's `allow-paths`, or the project's trusted ones, cover `path`.
pub fn is_listed(call: &Call, path: &Path) -> bool {
    let path = real_path(path);
    let lists = |config: &Config| {
        config
            .secret_scan
            .allow_paths
            .iter()
            .any(|pattern| allowed_paths::covers(call, pattern, &path))
    };
    if lists(call.config()) {
        return true;
    }
    let project = call.project_config();
    // Braces can make matching outlast the host's timeout, so they are not tried before trust.
    let has_braces = project.secret_scan.allow_paths.iter().any(|pattern| pattern.contains('{'));
    (has_braces || lists(project))
        && trust_requests(project).iter().all(|request| call.trusts(request))
        && lists(project)
}

/// Lists what a project's config asks of this hook.
pub fn trust_requests(project_config: &Config) -> Vec<TrustRequest> {
    let patterns = &project_config.secret_scan.allow_paths;
    let request = || TrustRequest::new("exempt paths from secret-scan".into(), patterns.join("\n"));
    (!patterns.is_empty()).then(request).into_iter().collect()
}

/// Whether `finding` in `text` is only a guess, and of a kind that a file with this `name`, given
/// from the project's root, is full of.
pub fn is_expected_in(name: &str, text: &str, finding: &Finding) -> bool {
    if finding.is_certain {
        return false;
    }
    let start = text.floor_char_boundary(finding.at.saturating_sub(60));
    let before = text[start..finding.at].to_ascii_lowercase();
    // A hash follows a package's name; a token is in a URL's query.
    let is_hash = is_lock_file(name) && !before.ends_with('=');
    // Tests and examples make up their passwords and tokens, but one that calls a service has a real API key.
    let names_api_key = before.replace(['_', '-'], "").contains("apikey");
    is_hash || is_test_file(name) && !names_api_key
}

/// Gives the part of `path` that says what kind of file it is: not the folders above the project.
pub fn name_in_project(call: &Call, path: &Path) -> String {
    let own_name = || path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    below(&call.project().root, path).unwrap_or_else(own_name)
}

fn is_lock_file(name: &str) -> bool {
    let endings = [".lock", ".lockfile", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl"];
    endings.iter().any(|ending| name.ends_with(ending))
}

fn is_test_file(name: &str) -> bool {
    let mut words = name.split(['/', '.', '_', '-']);
    // `.env.test` holds the real credentials of a test system.
    !name.contains(".env")
        && words.any(|word| {
            word.ends_with("Test") || word.ends_with("Tests") || is_in(TEST_WORDS, word)
        })
}
