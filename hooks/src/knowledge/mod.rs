//! Chooses the knowledge files that a prompt calls for, and the specs and notes that a file does.

mod asides;
mod by_path;
mod chinese;
mod cues;
mod evidence;
mod folder;
mod front_matter;
mod host_text;
mod index;
mod injection;
mod learned;
mod library;
mod lines;
mod message;
mod names;
mod passage;
mod phrase;
mod query;
mod term;
mod words;

pub use by_path::{PathMatch, Specs};
pub use evidence::{Clue, Evidence, Weight};
pub use injection::{Block, Injection};
pub use learned::ADDED_RARITY;
pub use library::Library;
pub use query::Query;

use crate::base::budget::Budget;
use crate::sys::status;
use anyhow::{Error, Result, ensure};
use front_matter::Document;
use index::Index;
use library::Entry;
use query::{Basis, Candidate};

/// A knowledge file that a prompt calls for.
pub struct Topic {
    pub block: Block,
    pub evidence: Evidence,
}

/// Whether some prompt could bring the knowledge file with this text.
pub fn has_triggers(text: &str) -> bool {
    evidence::can_be_chosen(&Document::parse(text))
}

impl Library<'_> {
    /// Returns the topics for `query`, best first. A file that cannot be read costs only itself.
    pub fn route(&self, query: &Query, on_error: impl FnMut(Error)) -> Vec<Topic> {
        self.route_among(None, query, on_error)
    }

    /// Returns the same as [`Self::route`], by an index that this keeps in the state folder.
    pub fn route_by_index(&self, query: &Query, mut on_error: impl FnMut(Error)) -> Vec<Topic> {
        let index = Index::open(self.places);
        let shortlist = index.and_then(|index| index.shortlist(query.passages()).ok());
        if shortlist.is_none() && status::VOUCHES_FOR_TEXT {
            Index::build(self).unwrap_or_else(&mut on_error);
        }
        self.route_among(shortlist, query, on_error)
    }

    fn route_among(
        &self,
        shortlist: Option<Vec<Entry>>,
        query: &Query,
        mut on_error: impl FnMut(Error),
    ) -> Vec<Topic> {
        let mut candidates: Vec<Candidate<Block>> = Vec::new();
        self.visit(shortlist, &mut |file| match file {
            Ok((entry, text)) => {
                let document = Document::parse(text);
                let may_guess = candidates.iter().all(|known| known.basis != Basis::Named);
                if let Some((basis, evidence)) = query.weigh(&document, may_guess)
                    && let Some(file) = self.block(entry, &document)
                {
                    candidates.push(Candidate { basis, evidence, file });
                }
            }
            Err(error) => on_error(error),
        });
        if candidates.is_empty() {
            return Vec::from_iter(self.learned_topic(query));
        }
        candidates.sort_by(|a, b| a.file.name.cmp(&b.file.name));
        query.choose(&mut candidates);
        candidates.into_iter().map(|it| Topic { block: it.file, evidence: it.evidence }).collect()
    }

    /// Returns the topic that the learned weights find, if its file asks to be found by them.
    fn learned_topic(&self, query: &Query) -> Option<Topic> {
        let ((name, _), mut topic) = (learned::topic(&query.words())?, None);
        self.visit(Some(vec![self.users_entry(name)]), &mut |file| {
            // Once the file is read, it is known which words have another sense for it.
            if let Ok((entry, text)) = file
                && entry.name == name
                && let document = Document::parse(text)
                && document.is_learned()
                && let Some((still, evidence)) = learned::topic(&query.words_for(&document))
                && still == name
            {
                topic = self.block(entry, &document).map(|block| Topic { block, evidence });
            }
        });
        topic
    }

    /// Returns what would be sent for a file; `None` if it is empty or switched off.
    fn block(&self, entry: &Entry, document: &Document) -> Option<Block> {
        let is_wanted = !document.body.is_empty() && !self.is_off(&entry.name);
        is_wanted.then(|| Block::note(&entry.name, self.show(entry), document.body))
    }

    /// Returns a sentence for each knowledge file or spec that cannot work as it is written.
    pub fn problems(&self, budget: Budget) -> Vec<String> {
        let mut problems = Specs::new(self.project).problems(budget);
        self.visit(None, &mut |file| {
            let checked = file.and_then(|(entry, text)| self.check(entry, text, budget));
            problems.extend(checked.err().map(|error| format!("{error:#}")));
        });
        problems.sort();
        problems
    }

    fn check(&self, entry: &Entry, text: &str, budget: Budget) -> Result<()> {
        let (document, file) = (Document::parse(text), self.show(entry));
        let has_paths = document.paths().next().is_some();
        ensure!(
            !has_paths || by_path::reads_paths_of(entry),
            "{file} has `paths`, which work only in a project: move it to .ccg/spec"
        );
        ensure!(
            has_paths || evidence::can_be_chosen(&document),
            "{file} has no usable triggers: begin it with a line `---`, a line such as \
             `strong: one term, another`, and a line `---`"
        );
        ensure!(!document.body.is_empty(), "{file} has no text below its front matter");
        let size = budget.size(&Block::note(&entry.name, String::new(), document.body).text);
        let room = injection::room(budget).limit;
        ensure!(size <= room, "{file} can never fit: its size is {size}, over {room}. Split it");
        Ok(())
    }
}
