//! Tells which of the user's files a prompt could call for, so that only those are read.
//!
//! Reading and weighing the shipped files takes over a millisecond, more than starting the process.
//! The index decides nothing: it is checked against each file's status on every prompt, and a file
//! that it names is read afresh.

use super::evidence::{self, ENOUGH};
use super::folder::Listing;
use super::front_matter::Document;
use super::library::{Entry, Library};
use super::passage::{self, Key, Passage};
use super::term;
use crate::sys::files;
use crate::sys::places::Places;
use crate::sys::status::{self, Status};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

const MAX_BYTES: usize = 32 << 20;
/// A prime, so that keys spread evenly.
const BUCKETS: usize = 4093;
/// Where the header and each bucket end, from the end of this table.
const TABLE_BYTES: usize = 4 * (1 + BUCKETS);

/// The triggers of all the user's files, sorted by the first letters of their words.
///
/// On disk: the table, the header, then for each bucket the terms that can begin with a word of
/// that bucket, each on a line after its file's number and its points.
pub struct Index {
    file: File,
    table: Vec<u8>,
    /// The stamp of `paths`, then those.
    header: String,
    domains: PathBuf,
}

const STAMP_BYTES: usize = 16;

impl Index {
    /// Opens the index. `None` if there is none, or if anything has changed since it was made.
    pub fn open(places: &Places) -> Option<Self> {
        let mut index = Self {
            file: files::open(&path(places)).ok()?,
            table: vec![0; TABLE_BYTES],
            header: String::new(),
            domains: places.domains(),
        };
        index.file.read_exact(&mut index.table).ok()?;
        index.header = index.read(0..index.end(0), &mut Vec::new()).ok()?.to_owned();
        let is_whole =
            index.file.metadata().ok()?.len() == (TABLE_BYTES + index.end(BUCKETS)) as u64;
        let is_current = index.header.starts_with(&stamp(statuses(&index.domains, index.paths())?));
        (is_whole && is_current).then_some(index)
    }

    /// From the domains folder: the files by number, then the folders and links that lead to them.
    fn paths(&self) -> impl Iterator<Item = &str> {
        self.header.get(STAMP_BYTES..).unwrap_or_default().split('\0')
    }

    /// Returns every file that has enough of its terms in one of `passages`.
    pub fn shortlist<'a>(&self, passages: impl Iterator<Item = &'a Passage>) -> Result<Vec<Entry>> {
        let (mut present, mut buffer) = (Vec::new(), Vec::new());
        for passage in passages {
            for range in self.ranges(passage) {
                for line in self.read(range, &mut buffer)?.split_terminator('\n') {
                    let (label, term) =
                        line.split_at_checked(LABEL_BYTES).context("the index is damaged")?;
                    if term::present(passage, term).next().is_some() {
                        present.push((usize::from_str_radix(label, 16)?, xxh3_64(term.as_bytes())));
                    }
                }
            }
        }
        // A term stands in the bucket of each of its phrases.
        present.sort_unstable();
        present.dedup();
        let by_file = present.chunk_by(|(a, _), (b, _)| a >> 4 == b >> 4);
        let has_enough = |terms: &&[(usize, u64)]| {
            terms.iter().map(|&(label, _)| label as u32 & 0xF).sum::<u32>() >= ENOUGH
        };
        let entry = |terms: &[(usize, u64)]| {
            let path = self.paths().nth(terms[0].0 >> 4)?;
            // Only Unix has an index, so the path is spelled as its topic is.
            Some(Entry::from_user(path.rsplit_once('.')?.0.to_owned(), self.domains.join(path)))
        };
        by_file
            .filter(has_enough)
            .map(|terms| entry(terms).context("the index is damaged"))
            .collect()
    }

    /// The buckets that `passage` uses, with neighbours joined so that they take one read.
    fn ranges(&self, passage: &Passage) -> Vec<Range<usize>> {
        let mut ranges: Vec<Range<usize>> = Vec::new();
        let buckets = BTreeSet::from_iter(passage.keys().map(bucket));
        for range in buckets.into_iter().map(|bucket| self.end(bucket)..self.end(bucket + 1)) {
            match ranges.last_mut() {
                _ if range.is_empty() => {}
                Some(last) if last.end == range.start => last.end = range.end,
                _ => ranges.push(range),
            }
        }
        ranges
    }

    fn end(&self, part: usize) -> usize {
        self.table[4 * part..].first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes) as usize)
    }

    fn read<'a>(&self, range: Range<usize>, buffer: &'a mut Vec<u8>) -> Result<&'a str> {
        ensure!(range.len() <= MAX_BYTES, "the index is damaged");
        buffer.resize(range.len(), 0);
        let start = (TABLE_BYTES + range.start) as u64;
        #[cfg(unix)]
        std::os::unix::fs::FileExt::read_exact_at(&self.file, buffer, start)?;
        #[cfg(windows)]
        std::os::windows::fs::FileExt::seek_read(&self.file, buffer, start)?;
        Ok(str::from_utf8(buffer)?)
    }

    /// Makes the index, unless a file is unreadable or too fresh for its status to vouch for it.
    pub fn build(library: &Library) -> Result<()> {
        let start = status::now();
        let domains = library.places.domains();
        let listing = Listing::new(domains.clone(), None);
        if listing.files.is_empty() || !listing.failures.is_empty() {
            return Ok(());
        }
        let entries = listing.files.into_iter().map(|file| Entry::from_user(file.name, file.path));
        let entries = Vec::from_iter(entries);
        let paths = entries.iter().map(|entry| &entry.path).chain(&listing.folders_and_links);
        let paths = paths.map(|path| path.strip_prefix(&domains).ok()?.to_str());
        // A path that is not UTF-8 cannot be stored, and then every file is read.
        let Some(paths) = paths.collect::<Option<Vec<_>>>() else { return Ok(()) };
        // The stamp comes first: whatever changes after it makes the index invalid.
        let Some(statuses) = statuses(&domains, paths.iter().copied()) else { return Ok(()) };
        let statuses = Vec::from_iter(statuses);
        if statuses.iter().flatten().any(|file| file.has_changed(start)) {
            return Ok(());
        }
        let header = stamp(statuses.into_iter()) + &paths.join("\0");
        let mut buckets = vec![String::new(); BUCKETS];
        for (number, entry) in entries.iter().enumerate() {
            let Ok(text) = library.read(entry) else { return Ok(()) };
            add_terms(&Document::parse(&text.unwrap_or_default()), number, &mut buckets);
        }
        let (mut table, mut parts) = (Vec::new(), Vec::new());
        for part in [header].iter().chain(&buckets) {
            parts.extend(part.as_bytes());
            table.extend((parts.len() as u32).to_le_bytes());
        }
        if parts.len() > MAX_BYTES {
            return Ok(());
        }
        files::write_private(&path(library.places), &[table, parts].concat())
    }
}

/// Three hex digits for the file, and one for the points.
const LABEL_BYTES: usize = 4;

fn bucket(key: Key) -> usize {
    (key % BUCKETS as Key) as usize
}

fn add_terms(document: &Document, number: usize, buckets: &mut [String]) {
    for (term, points) in evidence::scored_terms(document) {
        let homes = BTreeSet::from_iter(term::anchors(term).map(passage::key_of).map(bucket));
        let line = format!("{number:03x}{points:x}{term}\n");
        homes.into_iter().for_each(|bucket| buckets[bucket] += &line);
    }
}

/// The folder's name holds the format's version.
fn path(places: &Places) -> PathBuf {
    let profile = xxh3_64(places.domains().as_os_str().as_encoded_bytes());
    places.state().join("triggers-v1").join(format!("{profile:016x}"))
}

/// The status of each of `paths`, then of this program, which decides how a term is read.
fn statuses<'a>(
    domains: &Path,
    paths: impl Iterator<Item = &'a str>,
) -> Option<impl Iterator<Item = Option<Status>>> {
    let program = Status::for_program()?;
    Some(
        paths
            .map(move |path| domains.join(path).metadata().ok().map(Status::from))
            .chain([Some(program)]),
    )
}

fn stamp(statuses: impl Iterator<Item = Option<Status>>) -> String {
    let add = |stamp: u64, file: Option<Status>| {
        file.map_or(stamp.wrapping_add(1), |file| file.stamp(stamp))
    };
    format!("{:0STAMP_BYTES$x}", statuses.fold(0, add))
}
