//! Breaks a prompt into the words that the learned weights are for.

use super::passage::{BREAK, Span, is_han, is_letter};
use std::collections::BTreeMap;

/// A word is cut to this many letters, so that its forms share a weight.
const STEM: usize = 6;
/// A longer word also counts by this many letters, which survive most misspellings.
const START: usize = 4;

/// Each key that has a weight, with the user's words for it.
pub type Words = BTreeMap<String, String>;

/// Adds the words of a passage's `chars`, and each pair of neighbours within a clause. Those in
/// `asides` are left out. Those in `names` get keys of their own, since a file that is named in
/// passing says less than the same word in a sentence.
pub(super) fn add(words: &mut Words, chars: &[char], asides: &[Span], names: &[Span]) {
    let is_latin = |c: &char| is_letter(*c) && c.is_alphabetic();
    let (mut at, mut previous) = (0, None::<(String, String)>);
    for run in chars.chunk_by(|a, b| is_latin(a) && is_latin(b)) {
        let is_in = |spans: &[Span]| spans.iter().any(|span| span.contains(&at));
        if run[0] == BREAK || is_in(asides) {
            previous = None;
        } else if is_latin(&run[0]) || is_han(run[0]) {
            let mark = is_in(names).then_some(&'/');
            let cut = |length| String::from_iter(mark.into_iter().chain(run.iter().take(length)));
            let (stem, word) = (cut(STEM), String::from_iter(run));
            if run.len() > START {
                words.insert(cut(START) + "*", word.clone());
            }
            if let Some((first_stem, first)) = previous.replace((stem.clone(), word.clone())) {
                let space = if is_han(run[0]) { "" } else { " " };
                words.insert(format!("{first_stem} {stem}"), format!("{first}{space}{word}"));
            }
            words.insert(stem, word);
        }
        at += run.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_stay_within_a_clause_and_clear_of_asides() {
        let (mut words, chars) =
            (Words::new(), Vec::from_iter("fix styling\n好看 no a.ts".chars()));
        add(&mut words, &chars, &[15..17, 0..0], &[18..22, 0..0]);
        let keys = Vec::from_iter(words.keys().cloned()).join(",");
        assert_eq!(keys, "/a,/a /ts,/ts,fix,fix stylin,styl*,stylin,好,好 看,看");
        assert_eq!([&words["fix stylin"], &words["好 看"]], ["fix styling", "好看"]);
    }
}
