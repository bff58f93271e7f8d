//! Weighs a prompt against knowledge files, and picks the best of them.

use super::evidence::{Evidence, Reader};
use super::front_matter::Document;
use super::message::Message;
use super::passage::Passage;
use super::words::Words;
use std::cmp::Reverse;

/// A short request that names more topics than this is a list of technologies.
const MAX_TOPICS: usize = 3;
/// The learned weights see this many characters at each end of a paste.
const PASTE_END: usize = 200;

/// A prompt, made ready to be weighed against any number of files.
pub struct Query {
    asked: Reader,
    paste: Option<Reader>,
    is_long: bool,
}

/// Where a topic's evidence comes from, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Basis {
    Named,
    Pasted,
    Hinted,
}

/// A file that has enough evidence to be chosen.
pub(super) struct Candidate<T> {
    pub basis: Basis,
    pub evidence: Evidence,
    pub file: T,
}

impl Query {
    /// Finds the request in `prompt`, and what was pasted beside it.
    pub fn new(prompt: &str) -> Self {
        let Message { asked, pasted, is_shortened, is_long } = Message::new(prompt);
        let asked = Reader::for_request(&asked, !is_shortened);
        let has_paste = !pasted.is_empty() && !asked.is_about_wording();
        Self { asked, paste: has_paste.then(|| Reader::for_paste(&pasted)), is_long }
    }

    /// Whether the user typed nothing, so that no file need be read.
    pub fn is_empty(&self) -> bool {
        self.asked.is_empty() && self.paste.is_none()
    }

    /// Returns the evidence for `document`. Once a topic is named, none is guessed.
    pub(super) fn weigh(&self, document: &Document, may_guess: bool) -> Option<(Basis, Evidence)> {
        let pasted = || Some((Basis::Pasted, self.paste.as_ref()?.weigh_paste(document)?));
        match self.asked.weigh_request(document, may_guess) {
            Some(evidence) if !evidence.is_guess() => Some((Basis::Named, evidence)),
            _ if !may_guess => None,
            hinted => pasted().or(hinted.map(|evidence| (Basis::Hinted, evidence))),
        }
    }

    /// Cuts `candidates` down to those that the prompt brings, best first. Ties keep their order.
    pub(super) fn choose<T>(&self, candidates: &mut Vec<Candidate<T>>) {
        candidates.sort_by_key(|it| (it.basis, Reverse(it.evidence.score)));
        let named = candidates.iter().filter(|it| it.basis == Basis::Named).count();
        candidates.truncate(if self.is_long { 1 } else { named.clamp(1, MAX_TOPICS) });
    }

    /// Returns what the learned weights go by. A request about wording has nothing for them.
    pub fn words(&self) -> Words {
        self.words_for(&Document::default())
    }

    /// Like [`Self::words`], without those that `document` has under `unless`.
    pub(super) fn words_for(&self, document: &Document) -> Words {
        let mut words = Words::new();
        if !self.asked.is_about_wording() {
            self.asked.add_words(document, 0..0, &mut words);
        }
        if let Some(paste) = &self.paste {
            let middle = PASTE_END..paste.passage.chars.len().saturating_sub(PASTE_END);
            paste.add_words(document, middle, &mut words);
        }
        words
    }

    /// Returns the texts in which triggers are looked for.
    pub(super) fn passages(&self) -> impl Iterator<Item = &Passage> {
        [&self.asked].into_iter().chain(&self.paste).map(|reader| &reader.passage)
    }
}
