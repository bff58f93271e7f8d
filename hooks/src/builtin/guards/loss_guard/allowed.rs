//! The paths and commands that a config exempts.

use super::loss::Loss;
use crate::base::glob::matches_command;
use crate::builtin::guards::allowed_paths::covers;
use crate::config::{Config, LossGuardConfig};
use crate::hook::Call;
use crate::shell::Command;
use crate::state::trust::TrustRequest;

/// What a project's config asks of this hook.
pub fn trust_requests(project_config: &Config) -> Vec<TrustRequest> {
    let LossGuardConfig { allow_paths, allow_commands } = &project_config.loss_guard;
    let lists = [("paths", allow_paths), ("commands", allow_commands)];
    let request = |(what, list): (_, &Vec<String>)| {
        (!list.is_empty())
            .then(|| TrustRequest::new(format!("exempt {what} from loss-guard"), list.join("\n")))
    };
    lists.into_iter().filter_map(request).collect()
}

/// Takes out of `losses` those that the user, or a trusted project, allows `command` to cause.
pub fn remove(call: &Call, command: &Command, losses: &mut Vec<Loss>) {
    let words =
        command.arguments().iter().map(|it| it.pattern().unwrap_or_else(|| it.as_str().into()));
    let line = [command.program.clone()].into_iter().chain(words).collect::<Vec<_>>().join(" ");
    let mut remove_for = |config: &Config, is_trusted: &dyn Fn() -> bool| {
        let LossGuardConfig { allow_paths, allow_commands } = &config.loss_guard;
        if losses.is_empty() || allow_paths.is_empty() && allow_commands.is_empty() || !is_trusted()
        {
            return;
        }
        let is_allowed = allow_commands.iter().any(|it| matches_command(it.trim(), &line));
        losses.retain(|loss| match loss {
            _ if is_allowed => false,
            Loss::File(_, path) => !allow_paths.iter().any(|pattern| covers(call, pattern, path)),
            _ => true,
        });
    };
    remove_for(call.config(), &|| true);
    let project = call.project_config();
    remove_for(project, &|| trust_requests(project).iter().all(|request| call.trusts(request)));
}
