//! What each settings file should become.

use super::{Desired, Diff, Draft, Mode, backups};
use crate::App;
use crate::disk::{Content, Hash, real_path};
use crate::generation::Manifest;
use crate::receipt::SettingsRecord;
use crate::registration::{self, Host, Registration, Scope};
use crate::settings::displaced::{Displaced, Restored};
use crate::settings::merge::{Wanted, displace, merge};
use crate::settings::{Document, handler, view};
use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// One settings file, and why we are looking at it.
struct Job {
    host: &'static Host,
    path: PathBuf,
    record: Option<SettingsRecord>,
    /// `None` where we register nothing.
    scope: Option<Scope>,
    imports: Vec<Displaced>,
}

/// Returns the displaced handlers that are back in their files.
pub fn reconcile(draft: &mut Draft, desired: &Desired) -> Result<Vec<Displaced>> {
    let places = &draft.app.places;
    let last = draft
        .old
        .generation
        .as_ref()
        .filter(|&id| Some(id) != draft.plan.receipt.generation.as_ref());
    let last = last
        .and_then(|id| Manifest::load(places, id, draft.disk).ok())
        .map(|(manifest, _)| manifest);
    draft.plan.receipt.settings.clear();
    let mut restored = Vec::new();
    for job in jobs(draft, desired)? {
        let wanted = match desired.generation.as_ref().filter(|_| job.scope.is_some()) {
            Some(generation) => {
                wanted(draft.app, job.host, &generation.manifest, last.as_ref(), &draft.plan.hooks)?
            }
            None => Vec::new(),
        };
        let was_target = draft.old.targets.iter().any(|target| target.settings == job.path);
        let is_leaving = desired.generation.is_none() || job.scope.is_none() && was_target;
        if is_leaving {
            restored.extend(leave(draft, job)?);
        } else {
            register(draft, job, &wanted)?;
        }
    }
    Ok(restored)
}

fn jobs(draft: &Draft, desired: &Desired) -> Result<Vec<Job>> {
    let mut jobs: Vec<Job> = Vec::new();
    let mut job_for = |host: &'static Host, path: &Path, update: &dyn Fn(&mut Job)| {
        let at = jobs
            .iter()
            .position(|job| real_path(&job.path) == real_path(path))
            .unwrap_or(jobs.len());
        if at == jobs.len() {
            jobs.push(Job {
                host,
                path: path.to_owned(),
                record: None,
                scope: None,
                imports: Vec::new(),
            });
        }
        let (first, second) = (jobs[at].host.title(), host.title());
        ensure!(
            first == second,
            "{first} and {second} both read {}; give each a file of its own",
            draft.show(path)
        );
        update(&mut jobs[at]);
        Ok(())
    };
    for target in &desired.targets {
        job_for(target.host()?, &target.settings, &|job| job.scope = Some(target.scope))?;
    }
    for record in &draft.old.settings {
        job_for(registration::find(&record.host)?, &record.path, &|job| {
            job.record = Some(record.clone())
        })?;
    }
    if let Some((import, (host, path))) =
        desired.import.as_ref().and_then(|i| Some((i, i.from.as_ref()?)))
    {
        job_for(host, path, &|job| job.imports.clone_from(&import.handlers))?;
    }
    if desired.generation.is_none() && draft.old.generation.is_none() {
        // With no receipt to go by, our handlers can still be known by what they run.
        for host in registration::HOSTS {
            let path = (host.user_file)(draft.app);
            let bytes = draft.disk.bytes(&path).ok().flatten().unwrap_or_default();
            if ccg_hooks::text::decode(&bytes).contains("ccg-hook") {
                job_for(host, &path, &|_| {})?;
            }
        }
    }
    Ok(jobs)
}

/// The handlers that `hooks` need in `host`. `last` is the generation being left, if one is.
pub fn wanted(
    app: &App,
    host: &Host,
    manifest: &Manifest,
    last: Option<&Manifest>,
    hooks: &[String],
) -> Result<Vec<Wanted>> {
    let want = |registration: &Registration| {
        let Registration { hook, event, matcher, options } = registration.clone();
        let mut handler = host.command(&app.places, &hook)?;
        handler.extend(options);
        let mut earlier =
            last.and_then(|last| last.registrations.get(host.name())).into_iter().flatten();
        let earlier =
            earlier.find(|old| old.hook == hook && old.event == event).unwrap_or(registration);
        let last_timeout = earlier.options.get("timeout").cloned().unwrap_or_default();
        Ok(Wanted { hook, event, matcher, handler, last_timeout })
    };
    let all = manifest.registrations.get(host.name()).into_iter().flatten();
    all.filter(|registration| hooks.contains(&registration.hook)).map(want).collect()
}

pub fn parse(app: &App, host: &Host, path: &Path, bytes: &[u8]) -> Result<Document> {
    Document::parse(bytes, host.allows_comments)
        .map_err(|cause| unreadable(app, host, path, &cause))
}

fn unreadable(app: &App, host: &Host, path: &Path, cause: &anyhow::Error) -> anyhow::Error {
    anyhow::anyhow!(
        "{}, {cause}. {} cannot use the file as it is: mend that first",
        app.places.show(path),
        host.title()
    )
}

fn register(draft: &mut Draft, job: Job, wanted: &[Wanted]) -> Result<()> {
    let Job { host, path, .. } = &job;
    let bytes = draft.disk.bytes(path)?;
    let before = parse(draft.app, host, path, bytes.as_deref().unwrap_or_default())?;
    let mut record = job.record.clone().unwrap_or_else(|| SettingsRecord {
        path: path.clone(),
        host: host.name().into(),
        made_file: bytes.is_none(),
        written: None,
        original: None,
        footprint: Default::default(),
    });
    let mut after = before.clone();
    displace(&mut after, &mut record.footprint, |handler| {
        job.imports.iter().find(|import| import.is(handler)).cloned()
    })?;
    if job.scope.is_some() {
        merge(&mut after, wanted, &mut record.footprint)
            .map_err(|cause| unreadable(draft.app, host, path, &cause))?;
        refuse_flaws(draft, &job, &before, &after)?;
    }
    if after.value() != before.value() {
        if let Some(bytes) =
            bytes.as_deref().filter(|bytes| record.written != Some(Hash::of(bytes)))
        {
            let backup = backups::save(draft, path, bytes)?;
            let is_untouched = record.written.is_none()
                && handler::all(&before).iter().all(|h| h.our_hook().is_none());
            record.original = is_untouched.then_some(backup);
        } else if bytes.is_none() {
            (record.made_file, record.original) = (true, None);
        }
        record.written = Some(Hash::of(&after.to_bytes()));
        explain(draft, &job, &before, &after);
        write(draft, &job, &before, &after, after.to_bytes(), by_hand(wanted))?;
    }
    draft.plan.receipt.settings.push(record);
    Ok(())
}

fn leave(draft: &mut Draft, job: Job) -> Result<Vec<Displaced>> {
    let Job { host, path, record, .. } = &job;
    let Some(bytes) = draft.disk.bytes(path)? else { return Ok(Vec::new()) };
    let before = parse(draft.app, host, path, &bytes)?;
    let (mut after, shown) = (before.clone(), draft.show(path));
    let mut footprint = record.as_ref().map(|record| record.footprint.clone()).unwrap_or_default();
    let (mut restored, mut is_exact) = (Vec::new(), true);
    for displaced in std::mem::take(&mut footprint.displaced) {
        let how = displaced.restore(&mut after, host)?;
        is_exact &= matches!(how, Restored::AsItWas);
        match how {
            Restored::AsItWas => {}
            Restored::Nested => draft.note(format!(
                "Flat handlers come back nested in {shown}: flat ones never run, and can make {} discard the whole file.",
                host.title()
            )),
            Restored::No => {
                draft.note(format!("An imported rule stays in its rules file: in {shown} it would void the whole file."));
                continue;
            }
        }
        restored.push(displaced);
    }
    if record.is_none()
        || draft.old.targets.iter().any(|target| real_path(&target.settings) == real_path(path))
    {
        merge(&mut after, &[], &mut footprint)?;
    }
    let is_ours_alone = record.as_ref().filter(|record| record.written == Some(Hash::of(&bytes)));
    let original = is_ours_alone
        .filter(|_| is_exact)
        .and_then(|record| draft.disk.bytes(record.original.as_ref()?).ok()?);
    let is_void = after.value() == &json!({})
        && after.to_bytes().iter().all(|byte| b"{} \t\r\n".contains(byte));
    if record.as_ref().is_some_and(|record| record.made_file) && is_void && !path.is_symlink() {
        diff(draft, &job, &before, &after);
        draft.remove(path)?;
    } else if after.value() != before.value() || original.is_some() {
        warn_of_shifts(draft, &job, &before, &after);
        let by_hand = "remove the handlers that run ccg-hook by hand".into();
        write(draft, &job, &before, &after, original.unwrap_or_else(|| after.to_bytes()), by_hand)?;
    }
    Ok(restored)
}

fn write(
    draft: &mut Draft,
    job: &Job,
    before: &Document,
    after: &Document,
    bytes: Vec<u8>,
    by_hand: String,
) -> Result<()> {
    let by_hand =
        format!("Make {} writable, or {by_hand}\nThen run this again.", draft.show(&job.path));
    let is_read_only = job.path.metadata().is_ok_and(|file| file.permissions().readonly());
    ensure!(
        !is_read_only,
        "{} is read-only, so nothing was changed.\n{by_hand}",
        real_path(&job.path).display()
    );
    diff(draft, job, before, after);
    let mode = if job.scope == Some(Scope::Project) { Mode::Plain } else { Mode::Private };
    if let Some(write) = draft.write(&job.path, Content::of(bytes), mode)? {
        write.by_hand = Some(by_hand);
    }
    Ok(())
}

fn diff(draft: &mut Draft, job: &Job, before: &Document, after: &Document) {
    let usual = |hook: &str| job.host.command(&draft.app.places, hook).ok()?.remove("command");
    let (before, after) = (view::outline(before, usual), view::outline(after, usual));
    let form =
        usual("NAME").and_then(|command| command.as_str().map(str::to_owned)).unwrap_or_default();
    draft.plan.diffs.push(Diff { path: job.path.clone(), before, after, form });
}

fn by_hand(wanted: &[Wanted]) -> String {
    let mut hooks = serde_json::Map::new();
    for want in wanted {
        if let Value::Array(entries) = hooks.entry(&want.event).or_insert(json!([])) {
            entries.push(want.entry());
        }
    }
    format!(
        "make these its only entries that run ccg-hook, by hand:\n{:#}",
        json!({ "hooks": hooks })
    )
}

/// Success would be a lie: the host would drop our hooks along with the user's deny rules.
fn refuse_flaws(draft: &Draft, job: &Job, before: &Document, after: &Document) -> Result<()> {
    let lasting = (job.host.flaws)(after);
    let flaws = (job.host.flaws)(before)
        .into_iter()
        .filter(|flaw| lasting.iter().any(|other| other.entry == flaw.entry));
    let causes: Vec<_> = flaws.map(|flaw| format!("  {}: {}", flaw.place, flaw.cause)).collect();
    if !causes.is_empty() {
        let (title, path) = (job.host.title(), draft.show(&job.path));
        bail!(
            "{title} discards all of {path}, permission rules included, because of\n{}\nMend that first. A hook of such a shape can move to your rules: ccg-install hooks import {path}",
            causes.join("\n")
        );
    }
    Ok(())
}

fn explain(draft: &mut Draft, job: &Job, before: &Document, after: &Document) {
    let path = draft.show(&job.path);
    if before.was_utf16 {
        draft
            .note(format!("{path} is UTF-16 and will be written as UTF-8; uninstall restores it."));
    }
    let count = |document, is_counted: fn(&handler::Owner) -> bool| {
        handler::all(document).iter().filter(|h| is_counted(&h.owner)).count()
    };
    let is_javascript =
        |owner: &handler::Owner| matches!(owner, handler::Owner::JavaScriptCcg { .. });
    if count(before, is_javascript) > count(after, is_javascript) {
        draft.note(format!(
            "Ours replace the JavaScript CCG's handlers in {path}; uninstall puts those back."
        ));
    }
    if cfg!(windows) && job.scope == Some(Scope::Project) {
        draft.note(format!(
            "On Windows {path} names your own folder, so it will not serve teammates."
        ));
    }
    warn_of_shifts(draft, job, before, after);
    draft.plan.next_steps.extend(job.host.approval.map(str::to_owned));
}

fn warn_of_shifts(draft: &mut Draft, job: &Job, before: &Document, after: &Document) {
    let now = handler::all(after);
    for was in handler::all(before)
        .iter()
        .filter(|was| job.host.approval.is_some() && was.our_hook().is_none())
    {
        let mut same =
            now.iter().filter(|is| is.event == was.event && is.value == was.value).peekable();
        if same.peek().is_some()
            && same.all(|is| (is.group_index, is.index) != (was.group_index, was.index))
        {
            let (program, title) = (view::program(&was.value), job.host.title());
            draft.note(format!("Your {} hook {program} moves up, so {title} will skip it until you trust it again.", was.event));
        }
    }
}
