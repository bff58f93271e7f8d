//! Source to syntax tree. The grammar is shown each heredoc and here-string as a plain `<`
//! redirect at the same offset, and no heredoc's body.

use super::Unreadable;
use super::heredoc::Candidate;
use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};
use std::time::Instant;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Point, Tree};

pub struct Syntax {
    pub tree: Tree,
    /// In source order.
    pub heredocs: Vec<Candidate>,
}

pub fn parse(source: &str, deadline: Instant) -> Result<Syntax, Unreadable> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).map_err(|_| Unreadable::Syntax)?;
    // Only the tree tells whether a `<<` is an operator. One that is not costs another parse.
    let mut mentions = BTreeSet::new();
    loop {
        let (masked, heredocs) = mask(source, &mentions, deadline)?;
        let tree = parse_around(&mut parser, &masked, &heredocs, deadline)?;
        let root = tree.root_node();
        let kind_at = |at| root.descendant_for_byte_range(at, at + 1).map(|node| node.kind());
        if let Some(mention) = heredocs.iter().find(|doc| !is_redirect(root, doc.operator.start)) {
            mentions.insert(mention.operator.start);
            continue;
        }
        let starts_in_string = |doc: &Candidate| {
            kind_at(doc.lines.start - 1).is_some_and(|kind| kind.contains("string"))
        };
        if root.has_error() || heredocs.iter().any(starts_in_string) {
            return Err(Unreadable::Syntax);
        }
        return Ok(Syntax { tree, heredocs });
    }
}

fn mask(
    source: &str,
    mentions: &BTreeSet<usize>,
    deadline: Instant,
) -> Result<(Vec<u8>, Vec<Candidate>), Unreadable> {
    let mut masked = source.as_bytes().to_vec();
    let mut heredocs: Vec<Candidate> = Vec::new();
    for at in memchr::memmem::find_iter(source.as_bytes(), "<<") {
        if Instant::now() > deadline {
            return Err(Unreadable::TooSlow);
        }
        let next = heredocs.partition_point(|doc| doc.lines.end <= at);
        if heredocs.get(next).is_some_and(|doc| doc.lines.contains(&at)) || mentions.contains(&at) {
            continue;
        }
        if source[at..].starts_with("<<<") {
            masked[at + 1..at + 3].fill(b' ');
        } else if let Some(heredoc) = Candidate::at(source, at, heredocs.last()) {
            masked[at + 1..heredoc.operator.end].fill(b'_');
            heredocs.push(heredoc);
        }
    }
    Ok((masked, heredocs))
}

fn parse_around(
    parser: &mut Parser,
    masked: &[u8],
    heredocs: &[Candidate],
    deadline: Instant,
) -> Result<Tree, Unreadable> {
    let starts = [0].into_iter().chain(heredocs.iter().map(|doc| doc.lines.end));
    let ends = heredocs.iter().map(|doc| doc.lines.start).chain([masked.len()]);
    let ranges: Vec<_> = starts.zip(ends).map(|(start, end)| included(start..end)).collect();
    parser.set_included_ranges(&ranges).map_err(|_| Unreadable::Syntax)?;
    let mut in_time = |_: &ParseState| {
        if Instant::now() > deadline { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut in_time);
    let mut read = |at: usize, _| masked.get(at..).unwrap_or_default();
    parser.parse_with_options(&mut read, None, Some(options)).ok_or(Unreadable::TooSlow)
}

/// Nothing here reads rows or columns.
fn included(bytes: Range<usize>) -> tree_sitter::Range {
    tree_sitter::Range {
        start_byte: bytes.start,
        end_byte: bytes.end,
        start_point: Point::new(bytes.start, 0),
        end_point: Point::new(bytes.end, 0),
    }
}

fn is_redirect(root: Node, at: usize) -> bool {
    let operator = root.descendant_for_byte_range(at, at + 1).filter(|node| node.kind() == "<");
    operator.and_then(|node| node.parent()).is_some_and(|node| node.kind() == "file_redirect")
}
