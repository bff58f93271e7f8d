//! Weighs one file's triggers against a passage.

use super::front_matter::{self, Document, List};
use super::passage::Passage;
use super::phrase::{self, Span};
use serde::Serialize;
use std::cell::OnceCell;

/// The score at which a topic is chosen: one strong term, or two weak ones.
const ENOUGH: u32 = 4;
/// How many characters apart two words may be and still belong together.
const NEAR: usize = 240;
/// Of one part of a term, later places are not looked at.
const MAX_PLACES: usize = 32;

/// Requests about words, in which a technical term is more likely quoted than meant.
const WORDING: &str = include_str!("wording.txt");

#[derive(Serialize)]
pub struct Evidence {
    pub score: u32,
    pub clues: Vec<Clue>,
}

#[derive(Serialize)]
pub struct Clue {
    /// The words that matched a term, with ` + ` between its parts.
    pub words: String,
    pub weight: Weight,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Weight {
    Strong,
    Weak,
}

impl Evidence {
    pub(super) fn is_strong(&self) -> bool {
        self.clues.iter().any(|clue| clue.weight == Weight::Strong)
    }
}

pub(super) fn can_be_chosen(document: &Document) -> bool {
    let is_usable = |term: &&str| parts(term).all(|part| part.split('|').any(phrase::is_usable));
    let count = |list| document.terms(list).filter(is_usable).count();
    count(List::Strong) > 0 || count(List::Weak) > 1
}

pub(super) struct Reader {
    passage: Passage,
    wording: OnceCell<Vec<Span>>,
}

impl Reader {
    pub fn new(text: &str) -> Self {
        Self { passage: Passage::new(text), wording: OnceCell::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.passage.chars.is_empty()
    }

    pub fn is_about_wording(&self) -> bool {
        !self.wording().is_empty()
    }

    /// The evidence for `document`, if there is enough.
    pub fn weigh(&self, document: &Document) -> Option<Evidence> {
        let present = |list| document.terms(list).filter(|term| self.find(term, &[]).is_some());
        let strong = present(List::Strong).map(|term| (term, Weight::Strong));
        let terms: Vec<_> =
            strong.chain(present(List::Weak).map(|term| (term, Weight::Weak))).collect();
        if matches!(terms[..], [] | [(_, Weight::Weak)]) || document.body.is_empty() {
            return None;
        }
        // Words count once, and not at all where `unless` gives them another sense.
        let mut spent = self.all_places(document.terms(List::Unless));
        let mut found = Vec::new();
        for (term, weight) in terms {
            if let Some(spans) = self.find(term, &spent) {
                spent.extend(self.all_places([term].into_iter()));
                found.push((spans, weight));
            }
        }
        let mut evidence = Evidence { score: 0, clues: Vec::new() };
        for (spans, weight) in &found {
            let company = found.iter().filter(|(other, _)| is_near(&other[0], &spans[0])).count();
            let points = match weight {
                Weight::Strong => ENOUGH,
                Weight::Weak if company > 1 => ENOUGH / 2,
                Weight::Weak => continue,
            };
            let is_quoted = self.wording().iter().any(|cue| is_near(cue, &spans[0]));
            evidence.score += if is_quoted { points / 2 } else { points };
            evidence.clues.push(Clue { words: self.words(spans), weight: *weight });
        }
        (evidence.score >= ENOUGH).then_some(evidence)
    }

    /// The first match of `term` that keeps clear of `spent`: a span for each of its parts.
    fn find(&self, term: &str, spent: &[Span]) -> Option<Vec<Span>> {
        self.matches(term, spent).into_iter().next()
    }

    fn all_places<'t>(&self, terms: impl Iterator<Item = &'t str>) -> Vec<Span> {
        terms.flat_map(|term| self.matches(term, &[])).flatten().collect()
    }

    fn matches(&self, term: &str, spent: &[Span]) -> Vec<Vec<Span>> {
        let mut parts = parts(term);
        let first = self.places(parts.next().unwrap_or_default(), spent);
        let mut matches: Vec<_> = first.into_iter().map(|span| vec![span]).collect();
        while !matches.is_empty()
            && let Some(part) = parts.next()
        {
            let places = self.places(part, spent);
            matches.retain_mut(|spans| {
                let fits = |place: &&Span| is_near(place, &spans[0]) && is_clear(place, spans);
                places.iter().find(fits).map(|place| spans.push(place.clone())).is_some()
            });
        }
        matches
    }

    fn places(&self, part: &str, spent: &[Span]) -> Vec<Span> {
        let places = part.split('|').flat_map(|phrase| phrase::find(&self.passage, phrase));
        places.take(MAX_PLACES).filter(|place| is_clear(place, spent)).collect()
    }

    fn wording(&self) -> &[Span] {
        self.wording.get_or_init(|| self.all_places(WORDING.lines().flat_map(front_matter::terms)))
    }

    fn words(&self, spans: &[Span]) -> String {
        let words = |span: &Span| String::from_iter(&self.passage.chars[span.clone()]);
        spans.iter().map(words).collect::<Vec<_>>().join(" + ")
    }
}

fn parts(term: &str) -> impl Iterator<Item = &str> {
    term.split(" + ")
}

fn is_near(a: &Span, b: &Span) -> bool {
    a.start.abs_diff(b.start) <= NEAR
}

fn is_clear(span: &Span, others: &[Span]) -> bool {
    others.iter().all(|other| other.end <= span.start || span.end <= other.start)
}
