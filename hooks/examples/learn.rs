//! Learns the router's word weights from labelled prompts, and prints `src/knowledge/learned.txt`.
//!
//! Each line of stdin is a JSON object with `prompt`, the topics that it is about as `must`, those
//! that would be acceptable as `may`, and its `owner` unless we wrote it.

use anyhow::Result;
use ccg_hooks::knowledge::{ADDED_RARITY, Query};
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

/// A word of fewer owners is one project's own, and must neither count nor be published.
const MIN_OWNERS: usize = 4;
/// A topic with fewer prompts about it is left to its triggers.
const MIN_PROMPTS: usize = 40;
/// How much a prompt teaches about a topic that is only acceptable.
const ACCEPTABLE: f32 = 0.4;
const PASSES: usize = 8;
const LEARNING_RATE: f32 = 2.0;
/// The log-odds that learning starts from, since few prompts are about any one topic.
const FIRST_BIAS: f32 = -5.0;
/// Keeps a rare word from earning a large weight from one or two prompts.
const DAMPING: f32 = 1.0;
/// Smaller weights make the table several times as large, and decide next to nothing.
const MIN_WEIGHT: f32 = 0.6;

#[derive(serde::Deserialize)]
struct Labelled {
    prompt: String,
    must: Vec<String>,
    may: Vec<String>,
    owner: Option<String>,
}

/// One prompt's known words, each as its place among all known words and its TF-IDF value.
type Shares = Vec<(usize, f32)>;

fn main() -> Result<()> {
    let rows = std::io::stdin().lines().map(|line| Ok(serde_json::from_str(&line?)?));
    let mut rows: Vec<Labelled> = rows.collect::<Result<_>>()?;
    // Shuffled, and the same way each time.
    rows.sort_by_key(|row| xxhash_rust::xxh3::xxh3_64(row.prompt.as_bytes()));
    let words = Vec::from_iter(rows.iter().map(|row| Query::new(&row.prompt).words()));

    let mut uses = BTreeMap::<&str, (usize, BTreeSet<&str>)>::new();
    for (row, words) in rows.iter().zip(&words) {
        for key in words.keys() {
            let (count, owners) = uses.entry(key).or_default();
            *count += 1;
            owners.insert(row.owner.as_ref().unwrap_or(&row.prompt));
        }
    }
    let shared = uses.iter().filter(|(_, (_, owners))| owners.len() >= MIN_OWNERS);
    let rarity = |count: usize| (rows.len() as f32 / count as f32).ln() + 1.0;
    let mut known = Vec::from_iter(shared.map(|(&key, &(count, _))| (key, rarity(count))));

    let mut topics = BTreeSet::from_iter(rows.iter().flat_map(|row| &row.must));
    topics.retain(|it| rows.iter().filter(|row| row.must.contains(it)).count() >= MIN_PROMPTS);
    let learn = |known: &[(&str, f32)]| {
        let shares = Vec::from_iter(words.iter().map(|words| shares(words.keys(), known)));
        Vec::from_iter(topics.iter().map(|topic| fit(topic, &rows, &shares, known.len())))
    };
    // The words that earn no weight are dropped, which changes the shares of the others.
    let (first, mut numbers) = (learn(&known), 0..);
    known.retain(|_| numbers.next().is_some_and(|at| kept_weights(&first, at).next().is_some()));
    let fitted = learn(&known);

    let mut out = std::io::stdout().lock();
    let biases = topics.iter().zip(&fitted).map(|(name, it)| format!("{name}:{:.0}", it.0 * 10.0));
    writeln!(out, "{}", Vec::from_iter(biases).join(" "))?;
    for (at, (key, rarity)) in known.iter().enumerate() {
        let weights = Vec::from_iter(kept_weights(&fitted, at)).join(" ");
        if !weights.is_empty() {
            writeln!(out, "{key}\t{:.0} {weights}", rarity * 10.0)?;
        }
    }
    Ok(())
}

/// Scales the rarities of a prompt's known words as the hook does.
fn shares<'a>(keys: impl Iterator<Item = &'a String>, known: &[(&str, f32)]) -> Shares {
    let numbers = keys.filter_map(|key| known.binary_search_by_key(&&**key, |it| it.0).ok());
    let rarities = Vec::from_iter(numbers.map(|at| (at, known[at].1)));
    let length =
        rarities.iter().map(|(_, rarity)| rarity * rarity).sum::<f32>().sqrt().hypot(ADDED_RARITY);
    rarities.into_iter().map(|(at, rarity)| (at, rarity / length)).collect()
}

/// Fits one topic's bias and weights by AdaGrad. The bias is a word that every prompt has.
fn fit(topic: &String, rows: &[Labelled], shares: &[Shares], words: usize) -> (f32, Vec<f32>) {
    let (mut weights, mut squares) = (vec![0.0_f32; words + 1], vec![DAMPING; words + 1]);
    weights[words] = FIRST_BIAS;
    for (row, shares) in rows.iter().zip(shares).cycle().take(PASSES * rows.len()) {
        let shares = || shares.iter().copied().chain([(words, 1.0)]);
        let log_odds: f32 = shares().map(|(at, share)| weights[at] * share).sum();
        let chance = 1.0 / (1.0 + (-log_odds).exp());
        let error = match (row.must.contains(topic), row.may.contains(topic)) {
            (true, _) => chance - 1.0,
            (_, true) => (chance - 1.0) * ACCEPTABLE,
            _ => chance,
        };
        for (at, share) in shares() {
            squares[at] += (error * share).powi(2);
            weights[at] -= LEARNING_RATE * error * share / squares[at].sqrt();
        }
    }
    (weights[words], weights)
}

/// Writes a word's weights that are large enough, as `TOPIC:TENTHS`.
fn kept_weights(fitted: &[(f32, Vec<f32>)], at: usize) -> impl Iterator<Item = String> {
    let weights = fitted.iter().map(move |(_, weights)| weights[at]).enumerate();
    let kept = weights.filter(|(_, weight)| weight.abs() >= MIN_WEIGHT);
    kept.map(|(topic, weight)| format!("{topic}:{:.0}", weight * 10.0))
}
