//! Losses that are not files: databases, volumes, disks, cloud resources and other machines.
//! Their state cannot be looked at, so the command alone decides.

mod sql;
mod table;

use super::disposable::{is_for_tests, is_generated};
use super::files::located;
use super::loss::Loss;
use super::review::Review;
use crate::base::glob::matches_stars;
use crate::base::language::Language;
use crate::base::text::is_in;
use crate::shell::{self, Arguments, Command, Text, Word};
use crate::sys::files::real_path;
use table::{RULES, Rule, What};

const CLIENTS: &str = "psql pgcli mysql mariadb sqlite3 duckdb mongo mongosh redis-cli valkey-cli \
    clickhouse-client clickhouse cockroach sqlcmd invoke-sqlcmd cqlsh snowsql turso wrangler prisma bq supabase";
/// Programs that run a tool which they are given by name, here or in a container.
const RUNNERS: &str = "docker podman docker-compose kubectl heroku railway sail ddev pnpm yarn bun \
    php python python3 ruby node doppler op infisical aws-vault su";
const SSH_VALUED: &str = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w";
/// The word after one of these is a name, even if it is `jobs` or `pods`.
const BEFORE_NAMESPACE: &str = "-n --namespace namespace ns";
const MAX_DEPTH: usize = 4;

impl Review<'_> {
    /// Judges `command`, which is `depth` containers or machines away.
    pub fn services(&mut self, command: &Command, depth: usize) {
        let words: Vec<_> =
            command.arguments().iter().map(|it| it.as_str().to_ascii_lowercase()).collect();
        let is_trial = |word: &String| {
            is_in("--help -help help --dryrun --preview-only -whatif", word)
                || word.starts_with("--dry-run") && word != "--dry-run=none"
        };
        if depth > MAX_DEPTH || words.iter().any(is_trial) {
            return;
        }
        let program = &command.program;
        let rules = RULES
            .iter()
            .filter(|rule| rule.programs.split(' ').any(|it| matches_stars(it, program)));
        let text = rules.filter_map(|rule| by_rule(rule, command, &words)).next();
        let text =
            text.or_else(|| self.by_statement(command)).or_else(|| self.by_permissions(command));
        self.losses.extend(text.map(Loss::Resource));
        for inner in inner_commands(command) {
            let removed = (command.program == "ssh").then(|| removed_folder(&inner)).flatten();
            self.losses.extend(
                removed.map(|it| Loss::Resource(format!("deletes {it} on another machine"))),
            );
            self.services(&inner, depth + 1);
        }
    }

    fn by_statement(&self, command: &Command) -> Option<String> {
        if !is_in(CLIENTS, &command.program) {
            return None;
        }
        let arguments = || command.arguments().iter().map(Word::as_str);
        let is_throwaway = |name: &str| {
            let is_file = is_in("sqlite3 duckdb", &command.program);
            !name.contains(' ') && names_test_data(name) && !name.ends_with(".sql")
                || is_file
                    && (name == ":memory:"
                        || command.path(name).is_some_and(|it| self.is_throwaway(&located(&it))))
        };
        let scripts = arguments().map(|it| {
            it.split_once('=').filter(|_| it.starts_with("--")).map_or(it, |(_, value)| value)
        });
        let mut scripts = scripts.chain(command.stdin.text().map(Text::with_gaps));
        let statement = scripts.find_map(sql::destructive)?;
        let is_real = !arguments().any(is_throwaway);
        is_real.then(|| format!("destroys data in a database: {statement}"))
    }

    /// Describes a `chmod -R` or `chown -R` of the home or a system folder. A recursive change of
    /// owner or mode cannot be undone, and can break the system or a login.
    fn by_permissions(&self, command: &Command) -> Option<String> {
        let options =
            Some(command).filter(|it| is_in("chmod chown chgrp", &it.program))?.options("");
        let words = options.operands.iter().filter(|_| options.has("-R --recursive"));
        let names = words.filter_map(|word| word.names(command.folder.as_deref())).flatten();
        let home = real_path(&self.call.places.home);
        let path =
            names.filter_map(|name| command.path(&name)).map(|it| real_path(&it)).find(|path| {
                let is_system = path.ancestors().count() <= 2
                    || ["/etc", "/usr/bin", "/usr/lib", "/var/lib"].iter().any(|&it| path == it);
                let is_own = self.is_in_project(path) || self.is_throwaway(path);
                home.starts_with(path)
                    || *path == home.join(".ssh") && options.operand(0).ends_with('7')
                    || is_system && !is_own
            })?;
        Some(format!("changes the owner or mode of everything in {}", self.call.places.show(&path)))
    }
}

/// Whether `word` names a database for tests. A dump that lies in `/tmp` says nothing of that.
fn names_test_data(word: &str) -> bool {
    is_for_tests(&word.replace("/tmp/", "/"))
}

fn by_rule(rule: &Rule, command: &Command, words: &[String]) -> Option<String> {
    let is_among = |choices: &str, word: &str| {
        let fits = |word: &str, choice: &str| {
            matches_stars(choice, word) || choice == "?:" && word.len() == 2 && word.ends_with(':')
        };
        choices.split('|').any(|choice| fits(word, choice))
    };
    let find = |choices| words.iter().position(|word| is_among(choices, word));
    let mut found = rule.needs.split_whitespace().map(find).collect::<Option<Vec<_>>>()?;
    let exempts = |(at, word): (usize, &String)| {
        let is_namespace = at > 0 && is_in(BEFORE_NAMESPACE, &words[at - 1]);
        !is_namespace && rule.unless.split_whitespace().any(|choices| is_among(choices, word))
    };
    let mut settings =
        command.variables.iter().map(Text::with_gaps).chain(words.iter().map(|it| &**it));
    let is_local = matches!(rule.what, What::Database | What::Volume);
    if words.iter().enumerate().any(exempts) || is_local && settings.any(names_test_data) {
        return None;
    }
    // Only the words that the rule knows are repeated, since others can hold a password.
    found.sort_unstable();
    let known = found
        .iter()
        .map(|&at| &*words[at])
        .filter(|word| !word.contains("://") && !word.contains(Text::GAP));
    let written = [&*command.program].into_iter().chain(known).collect::<Vec<_>>().join(" ");
    Some(match rule.what {
        What::Database => format!("destroys data in a database (`{written}`)"),
        What::Volume => format!("deletes volumes and the data in them (`{written}`)"),
        What::Cloud => format!("deletes a cloud resource (`{written}`)"),
        What::Disk => format!("erases a disk (`{written}`)"),
        What::Other(text) => text.into(),
    })
}

/// The commands that `command` has run by a tool, in a container or on another machine.
fn inner_commands(command: &Command) -> Vec<Command> {
    let script = |source: &str| {
        let mut commands = shell::commands(source, Language::Bash).unwrap_or_default();
        commands
            .iter_mut()
            .filter(|it| it.stdin.text().is_none())
            .for_each(|it| it.stdin = command.stdin.clone());
        commands
    };
    let arguments = command.arguments();
    if command.program == "ssh" {
        let options = Arguments::leading(arguments, SSH_VALUED);
        let words: Vec<_> = options.operands.iter().skip(1).map(|word| word.as_str()).collect();
        let piped =
            command.stdin.text().filter(|_| words.first().is_none_or(|it| it.ends_with("sh")));
        return script(piped.map_or(&words.join(" "), Text::with_gaps));
    }
    if !is_in(RUNNERS, &command.program)
        || arguments.first().is_some_and(|it| is_in("add remove install", it.as_str()))
    {
        return Vec::new();
    }
    let is_known =
        |name: &str| is_in(CLIENTS, name) || RULES.iter().any(|rule| is_in(rule.programs, name));
    let inner = arguments.iter().enumerate().filter_map(|(at, word)| {
        let program = word.as_str().rsplit('/').next()?;
        let is_script = word.as_str().ends_with('c')
            && word.as_str().starts_with('-')
            && at > 0
            && (arguments[at - 1].as_str().ends_with("sh") || command.program == "su");
        if is_script {
            return Some(script(arguments.get(at + 1)?.as_str()));
        }
        // A container is often named after the program that is then run in it.
        let is_container = arguments
            .get(at + 1)
            .is_some_and(|next| is_known(next.as_str()) && next.as_str() != "migrate");
        let inner = || {
            vec![Command {
                program: program.into(),
                words: arguments[at..].into(),
                ..command.clone()
            }]
        };
        (is_known(program) && !is_container).then(inner)
    });
    inner.take(2).flatten().collect()
}

/// The first folder that an `rm -r` names which is neither temporary nor build output.
fn removed_folder(command: &Command) -> Option<String> {
    let options = Some(command).filter(|it| it.program == "rm")?.options("");
    let names = options.operands.iter().filter(|_| options.has("-r -R --recursive"));
    names
        .map(|word| word.as_str().replace(Text::GAP, "…"))
        .find(|name| !is_generated(name.as_ref()))
}
