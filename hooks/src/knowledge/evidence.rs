//! Weighs one file's triggers against a passage.

use super::front_matter::{Document, List};
use super::passage::{BREAK, Passage, Span, is_han};
use super::words::{self, Words};
use super::{asides, cues, lines, names, term};
use serde::Serialize;
use std::cell::OnceCell;

/// The score at which a topic is chosen: one strong term, or two weak ones.
pub(super) const ENOUGH: u32 = 4;
/// A prompt of this many characters has no room for context, so its words are taken as technical.
const TERSE: usize = 20;
/// In a request of more bytes, a product or a field may be named only in passing.
const BRIEF: usize = 400;
/// A request says what it is about in this many bytes at its start.
const OPENING: usize = 160;
/// In a longer request, a few hints meet by chance.
const MAX_HINTED: usize = 320;
/// Of one list, later matching terms are not counted.
const MAX_TERMS: usize = 64;

/// Each list that can bring a topic, with the most that one of its terms is worth.
const WEIGHTS: [(List, Weight); 6] = [
    (List::Strong, Weight::Strong),
    (List::Pasted, Weight::Strong),
    (List::Mentions, Weight::Strong),
    (List::Weak, Weight::Weak),
    (List::Symptoms, Weight::Symptom),
    (List::Hints, Weight::Hint),
];

/// Why a topic was chosen for a prompt.
pub struct Evidence {
    pub score: u32,
    pub clues: Vec<Clue>,
}

/// One term that counted.
#[derive(Serialize)]
pub struct Clue {
    /// The words that matched a term, with ` + ` between its parts.
    pub words: String,
    pub weight: Weight,
}

/// How much a term counts, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Weight {
    /// No trigger, but a word that the learned weights go by.
    Learned,
    Hint,
    Symptom,
    Weak,
    Strong,
}

impl Weight {
    fn points(self) -> u32 {
        match self {
            Self::Strong => ENOUGH,
            Self::Weak | Self::Symptom => ENOUGH / 2,
            Self::Hint => ENOUGH / 4,
            Self::Learned => 0,
        }
    }
}

impl Evidence {
    /// Whether the topic rests on symptoms or hints.
    pub(super) fn is_guess(&self) -> bool {
        self.has(|weight| weight < Weight::Weak)
    }

    fn has(&self, is_wanted: impl Fn(Weight) -> bool) -> bool {
        self.clues.iter().any(|clue| is_wanted(clue.weight))
    }
}

/// Whether `document` has enough usable terms for some prompt to bring it.
pub(super) fn can_be_chosen(document: &Document) -> bool {
    let usable = scored_terms(document).filter(|(term, _)| term::is_usable(term));
    usable.take(ENOUGH as usize).map(|(_, points)| points).sum::<u32>() >= ENOUGH
}

/// A term that is in the passage.
struct Term<'a> {
    text: &'a str,
    list: List,
    weight: Weight,
}

/// Returns each term that can count for `document`, with the most that it can be worth.
pub(super) fn scored_terms<'a>(document: &'a Document) -> impl Iterator<Item = (&'a str, u32)> {
    WEIGHTS.into_iter().flat_map(|(list, weight)| {
        document.lists(list).flat_map(term::split).map(move |term| (term, weight.points()))
    })
}

/// A passage, and what is known so far of the kind of request it is.
#[derive(Default)]
pub(super) struct Reader {
    pub passage: Passage,
    is_brief: bool,
    wording: OnceCell<Vec<Span>>,
    asides: OnceCell<Vec<Span>>,
    is_about_software: OnceCell<bool>,
    takes_hints: OnceCell<bool>,
}

impl Reader {
    /// Reads what the user asked. `is_whole` says that no part of the request was left out.
    pub fn for_request(text: &str, is_whole: bool) -> Self {
        let mut passage = Passage::new(text);
        passage.names = names::find(&passage.chars);
        Self { passage, is_brief: is_whole && text.len() <= BRIEF, ..Self::default() }
    }

    /// Reads what the user pasted, in which "do not" is a program's wording and no refusal.
    pub fn for_paste(text: &str) -> Self {
        Self { passage: Passage::new(text), asides: Vec::new().into(), ..Self::default() }
    }

    /// Whether there is no text to weigh.
    pub fn is_empty(&self) -> bool {
        self.passage.chars.is_empty()
    }

    /// Whether this is a request about words, such as a typo or a translation.
    pub fn is_about_wording(&self) -> bool {
        !self.wording().is_empty()
    }

    /// Adds the words outside `skipped` that can count for `document` to `words`.
    pub fn add_words(&self, document: &Document, skipped: Span, words: &mut Words) {
        let left_out = [self.left_out(document), vec![skipped]].concat();
        words::add(words, &self.passage.chars, &left_out, &self.passage.names);
    }

    /// Returns a paste's evidence for `document`, if there is enough.
    pub fn weigh_paste(&self, document: &Document) -> Option<Evidence> {
        let has_own_list = document.lists(List::Pasted).next().is_some();
        let list = if has_own_list { List::Pasted } else { List::Strong };
        let mut terms = Vec::new();
        self.add_present(document, (list, Weight::Strong), &mut terms);
        self.score(document, &terms)
    }

    /// Returns a request's evidence for `document`, if there is enough. Symptoms and hints are a
    /// last resort, used only if `may_guess`.
    pub fn weigh_request(&self, document: &Document, may_guess: bool) -> Option<Evidence> {
        let [strong, pasted, mentions, weak, symptoms, hints] = WEIGHTS;
        let mut terms = Vec::new();
        for list in [strong, pasted, mentions, weak] {
            self.add_present(document, list, &mut terms);
        }
        let evidence = self.score(document, &terms);
        let can_guess =
            document.lists(List::Symptoms).chain(document.lists(List::Hints)).count() > 0;
        if evidence.is_some() || !may_guess || !can_guess || !self.takes_hints() {
            return evidence;
        }
        self.add_present(document, symptoms, &mut terms);
        self.add_present(document, hints, &mut terms);
        // Symptoms say that there is trouble and hints say where; neither does without the other.
        self.score(document, &terms).filter(|evidence| {
            evidence.has(|weight| weight != Weight::Hint)
                && evidence.has(|weight| weight != Weight::Symptom)
        })
    }

    fn add_present<'a>(
        &self,
        document: &'a Document,
        (list, weight): (List, Weight),
        terms: &mut Vec<Term<'a>>,
    ) {
        let present = document.lists(list).flat_map(|run| term::present(&self.passage, run));
        terms.extend(present.take(MAX_TERMS).map(|text| Term { text, list, weight }));
    }

    fn score(&self, document: &Document, terms: &[Term]) -> Option<Evidence> {
        if terms.iter().map(|term| term.weight.points()).sum::<u32>() < ENOUGH {
            return None;
        }
        let found = self.count_once(document, terms);
        let mut evidence = Evidence { score: 0, clues: Vec::new() };
        for (spans, weight) in &found {
            let company = found.iter().filter(|(other, _)| term::is_near(&other[0], &spans[0]));
            if company.map(|&(_, weight)| weight.points()).sum::<u32>() >= ENOUGH {
                let is_quoted = self.wording().iter().any(|cue| term::is_near(cue, &spans[0]));
                evidence.score += weight.points() / if is_quoted { 2 } else { 1 };
                evidence.clues.push(Clue { words: self.words(spans), weight: *weight });
            }
        }
        (evidence.score >= ENOUGH).then_some(evidence)
    }

    /// Where each term counts: a word serves one term, and none in an aside or in `unless`.
    fn count_once(&self, document: &Document, terms: &[Term]) -> Vec<(Vec<Span>, Weight)> {
        let (mut spent, mut found) = (self.left_out(document), Vec::new());
        for &Term { text, list, weight } in terms {
            let matches = term::matches(&self.passage, text, &spent);
            if let Some(first) = matches.first() {
                let is_doubtful = term::is_everyday_word(text) && !self.is_technical(&first[0])
                    || list == List::Mentions && self.is_in_passing(&matches);
                let weight = if is_doubtful { weight.min(Weight::Weak) } else { weight };
                found.push((first.clone(), weight));
                spent.extend(matches.into_iter().flatten());
            }
        }
        found
    }

    /// Whether a longer request names a term only once, after its opening, and not in a clause
    /// that asks for something.
    fn is_in_passing(&self, matches: &[Vec<Span>]) -> bool {
        let ([spans], false) = (matches, self.is_brief) else { return false };
        let end = spans.iter().map(|span| span.end).max().unwrap_or(0);
        let (before, after) = self.passage.chars.split_at(end);
        let clause =
            before.rsplit(|&c| c == BREAK).take(1).chain(after.split(|&c| c == BREAK).take(1));
        let clause = String::from_iter(clause.flatten());
        before.iter().map(|c| c.len_utf8()).sum::<usize>() > OPENING
            && !lines::asks(&clause)
            // A Chinese question mark is not kept in a passage.
            && !clause.ends_with(['吗', '呢'])
    }

    /// The asides, and the words that `document` has under `unless`.
    fn left_out(&self, document: &Document) -> Vec<Span> {
        let asides = self.asides.get_or_init(|| asides::find(&self.passage));
        let unless = document.lists(List::Unless);
        unless.flat_map(|list| term::covered(&self.passage, list)).chain(asides.clone()).collect()
    }

    fn wording(&self) -> &[Span] {
        self.wording.get_or_init(|| term::covered(&self.passage, cues::WORDING))
    }

    fn is_technical(&self, word: &Span) -> bool {
        let chars = &self.passage.chars;
        // Someone who writes Chinese has other words for a rag or for rust.
        let is_borrowed = chars[word.start].is_ascii() && chars.iter().any(|&c| is_han(c));
        let talks_software = || !term::covered(&self.passage, cues::SOFTWARE).is_empty();
        chars.len() <= TERSE || is_borrowed || *self.is_about_software.get_or_init(talks_software)
    }

    fn takes_hints(&self) -> bool {
        *self.takes_hints.get_or_init(|| {
            let covered = |list| term::covered(&self.passage, list);
            self.passage.chars.len() <= MAX_HINTED
                && covered(cues::ORDER_START).iter().all(|span| span.start > 0)
                && covered(cues::ORDER).is_empty()
        })
    }

    fn words(&self, spans: &[Span]) -> String {
        let words = |span: &Span| String::from_iter(&self.passage.chars[span.clone()]);
        spans.iter().map(words).collect::<Vec<_>>().join(" + ")
    }
}
