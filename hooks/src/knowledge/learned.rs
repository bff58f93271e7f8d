//! Finds the topic of a prompt that has no trigger, by weights learned from labelled prompts.
//!
//! This is a logistic regression for each topic, over words scaled by their rarity (TF-IDF).
//! `examples/learn.rs` writes the table.

use super::evidence::{Clue, ENOUGH, Evidence, Weight};
use super::words::Words;
use memchr::{memchr, memrchr};
use std::cmp::{Ordering, Reverse};

/// The first line has each topic as `NAME:BIAS`. Each other line has a key, a tab, its rarity and
/// its weights as `TOPIC:WEIGHT`, where a topic is its place in the first line. The keys are
/// sorted, and numbers are in tenths.
const TABLE: &str = include_str!("learned.txt");
/// The log-odds that a topic needs, in tenths: a chance of 73%.
const MIN_LOG_ODDS: f64 = 10.0;
/// Each prompt is scaled as if it had one more word of this rarity, or "test" alone would be
/// the surest of requests.
pub const ADDED_RARITY: f32 = 20.0;
/// How many words are shown as the reason.
const MAX_CLUES: usize = 3;

/// Returns the likeliest topic for `words`, if it is likely enough.
pub(super) fn topic(words: &Words) -> Option<(&'static str, Evidence)> {
    let (topics, rows) = TABLE.split_once('\n')?;
    let topics = Vec::from_iter(numbers(topics));
    let (mut sums, mut squares, mut contributions) = (vec![0; topics.len()], 0, Vec::new());
    for (key, written) in words {
        let Some((rarity, weights)) = row(rows, key).and_then(|row| row.split_once(' ')) else {
            continue;
        };
        let rarity: i32 = rarity.parse().ok()?;
        squares += rarity * rarity;
        for (topic, weight) in numbers(weights) {
            let topic: usize = topic.parse().ok()?;
            *sums.get_mut(topic)? += rarity * weight;
            contributions.push((topic, rarity * weight, &**written));
        }
    }
    let length = f64::from(squares).sqrt().hypot(f64::from(ADDED_RARITY) * 10.0);
    let log_odds = |topic: usize| f64::from(topics[topic].1) + f64::from(sums[topic]) / length;
    let best = (0..topics.len()).max_by(|&a, &b| log_odds(a).total_cmp(&log_odds(b)))?;
    if log_odds(best) <= MIN_LOG_ODDS {
        return None;
    }
    contributions.retain(|&(topic, amount, _)| topic == best && amount > 0);
    contributions.sort_by_key(|&(_, amount, words)| (Reverse(amount), words));
    let clues = clues(contributions.into_iter().map(|(.., words)| words));
    Some((topics[best].0, Evidence { score: ENOUGH, clues }))
}

/// Takes the first few of the `strongest` words, but none that repeats part of another.
fn clues<'a>(strongest: impl Iterator<Item = &'a str>) -> Vec<Clue> {
    let mut clues: Vec<Clue> = Vec::new();
    for words in strongest {
        let overlaps = |clue: &Clue| clue.words.contains(words) || words.contains(&clue.words);
        if clues.len() < MAX_CLUES && !clues.iter().any(overlaps) {
            clues.push(Clue { words: words.into(), weight: Weight::Learned });
        }
    }
    clues
}

/// Reads a list of `NAME:NUMBER`.
fn numbers(list: &str) -> impl Iterator<Item = (&str, i32)> {
    let pairs = list.split(' ').filter_map(|pair| pair.split_once(':'));
    pairs.filter_map(|(name, number)| Some((name, number.parse().ok()?)))
}

/// Finds the rest of the line for `key` by binary search, since parsing the table takes milliseconds.
fn row<'a>(mut rows: &'a str, key: &str) -> Option<&'a str> {
    loop {
        let bytes = rows.as_bytes();
        let start = memrchr(b'\n', &bytes[..bytes.len() / 2]).map_or(0, |at| at + 1);
        let end = start + memchr(b'\n', &bytes[start..])?;
        let (found, rest) = rows[start..end].split_once('\t')?;
        match key.cmp(found) {
            Ordering::Equal => return Some(rest),
            Ordering::Less => rows = &rows[..start],
            Ordering::Greater => rows = &rows[end + 1..],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_is_found_and_well_formed() {
        let (topics, rows) = TABLE.split_once('\n').unwrap();
        let count = numbers(topics).count();
        for (key, rest) in rows.lines().map(|line| line.split_once('\t').unwrap()) {
            assert_eq!(row(rows, key), Some(rest));
            assert_eq!(row(rows, &format!("{key}?")), None);
            let (rarity, weights) = rest.split_once(' ').unwrap();
            assert!(rarity.parse::<u8>().is_ok(), "{key}");
            let known =
                numbers(weights).filter(|(topic, _)| topic.parse::<usize>().unwrap() < count);
            assert_eq!(known.count(), weights.split(' ').count(), "{key}");
        }
    }
}
