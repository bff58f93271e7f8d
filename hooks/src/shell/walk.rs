//! Syntax tree to simple commands.

use super::heredoc::Candidate;
use super::text::{self, Text};
use super::{Command, MAX_DEPTH, OutputFile, Stream, Unreadable, Word, prefix, syntax};
use std::ops::Range;
use std::time::Instant;
use tree_sitter::Node;

type Result<T> = std::result::Result<T, Unreadable>;

/// `origin` is where a nested script stands in the outermost one.
pub fn script(
    source: &str,
    origin: Option<Range<usize>>,
    depth: usize,
    deadline: Instant,
) -> Result<Vec<Command>> {
    let syntax = syntax::parse(source, deadline)?;
    let heredocs = &syntax.heredocs;
    let mut walk = Walk { source, heredocs, origin, depth, deadline, commands: Vec::new() };
    walk.statement(syntax.tree.root_node(), &Stream::Inherited, &[])?;
    Ok(walk.commands)
}

struct Walk<'a> {
    source: &'a str,
    heredocs: &'a [Candidate],
    origin: Option<Range<usize>>,
    depth: usize,
    deadline: Instant,
    commands: Vec<Command>,
}

/// What a statement's redirects come to.
struct Redirected<'tree> {
    stdin: Stream,
    stdout: Option<OutputFile>,
    /// The grammar takes the words after a redirect for more targets.
    arguments: Vec<Node<'tree>>,
}

impl Walk<'_> {
    /// Collects the commands under `node`, and returns what it prints.
    fn statement(&mut self, node: Node, stdin: &Stream, redirects: &[Node]) -> Result<Stream> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Unreadable::TooDeep);
        }
        if Instant::now() > self.deadline {
            return Err(Unreadable::TooSlow);
        }
        let parts = parts(node);
        let printed = match (node.kind(), &parts[..]) {
            // Those that are closed were masked.
            ("heredoc_redirect", _) => return Err(Unreadable::Syntax),
            ("command", _) => self.command(&parts, stdin, redirects)?,
            ("redirected_statement", [body, own @ ..]) if body.kind() != "file_redirect" => {
                self.statement(*body, stdin, &[own, redirects].concat())?
            }
            // The grammar hangs a redirect on the whole chain; the shell, on its last command.
            ("pipeline" | "list" | "negated_command", [before @ .., last]) => {
                let mut stdin = stdin.clone();
                for &part in before {
                    let printed = self.statement(part, &stdin, &[])?;
                    if node.kind() == "pipeline" {
                        stdin = printed;
                    }
                }
                self.statement(*last, &stdin, redirects)?
            }
            _ => self.group(&parts, stdin, redirects)?,
        };
        self.depth -= 1;
        Ok(printed)
    }

    fn group(&mut self, parts: &[Node], stdin: &Stream, redirects: &[Node]) -> Result<Stream> {
        let Redirected { stdin, stdout, .. } = self.redirected(redirects, stdin)?;
        let mut printed = Stream::Unknown;
        for &part in parts {
            printed = self.statement(part, &stdin, &[])?;
        }
        let is_alone = matches!(parts, [only] if !has_list(*only));
        Ok(if is_alone && stdout.is_none() { printed } else { Stream::Unknown })
    }

    fn command(&mut self, parts: &[Node], stdin: &Stream, outer: &[Node]) -> Result<Stream> {
        let (mut redirects, mut nodes) = (Vec::new(), Vec::new());
        for &part in parts {
            match part.kind() {
                "file_redirect" => redirects.push(part),
                "variable_assignment" => drop(self.statement(part, &Stream::Inherited, &[])?),
                _ => nodes.push(part),
            }
        }
        redirects.extend(outer);
        let Redirected { stdin, stdout, arguments } = self.redirected(&redirects, stdin)?;
        nodes.extend(arguments);
        let mut words = self.words(&nodes)?;
        words.drain(..prefix::length(&words));
        let Some(program) = words.first().map(prefix::program) else { return Ok(Stream::Unknown) };
        let command = Command { program, words, stdin, stdout, is_nested: self.origin.is_some() };
        let printed = if command.stdout.is_none() { command.prints() } else { Stream::Unknown };
        let nested = prefix::script(&command);
        self.commands.push(command);
        if let Some(Word { text, range }) = nested {
            self.commands.extend(script(text.with_gaps(), Some(range), self.depth, self.deadline)?);
        }
        Ok(printed)
    }

    fn redirected<'t>(&mut self, redirects: &[Node<'t>], stdin: &Stream) -> Result<Redirected<'t>> {
        let mut all = Redirected { stdin: stdin.clone(), stdout: None, arguments: Vec::new() };
        for &redirect in redirects {
            let descriptor = redirect.child_by_field_name("descriptor");
            let mut targets = parts(redirect).into_iter().skip(descriptor.iter().count());
            let Some(target) = targets.next() else { continue };
            all.arguments.extend(targets);
            let at = descriptor.map_or(redirect.start_byte(), |node| node.end_byte());
            let operator = self.source[at..target.start_byte()].trim();
            let target = self.word(target)?;
            let heredoc = self.heredocs.binary_search_by_key(&at, |doc| doc.operator.start);
            match (descriptor.map(|node| &self.source[node.byte_range()]), operator, heredoc) {
                (None | Some("0"), _, Ok(index)) => {
                    let mut heredoc = self.heredocs[index].read(self.source);
                    heredoc.body = self.origin.clone().unwrap_or(heredoc.body);
                    all.stdin = Stream::Heredoc(heredoc);
                }
                (None | Some("0"), "<<<", _) => all.stdin = Stream::HereString(target),
                (None | Some("0"), "<", _) => all.stdin = Stream::File(target.text),
                (None | Some("0"), "<&", _) => all.stdin = Stream::Unknown,
                (None | Some("1"), ">" | ">|" | "&>" | ">>" | "&>>", _) => {
                    let appends = operator.ends_with(">>");
                    all.stdout = Some(OutputFile { path: target.text, appends });
                }
                _ => {}
            }
        }
        Ok(all)
    }

    fn words(&mut self, nodes: &[Node]) -> Result<Vec<Word>> {
        nodes.iter().map(|&node| self.word(node)).collect()
    }

    fn word(&mut self, node: Node) -> Result<Word> {
        let mut value = String::new();
        self.push_value(&mut value, node)?;
        Ok(Word { text: value.into(), range: self.origin.clone().unwrap_or(node.byte_range()) })
    }

    fn push_value(&mut self, value: &mut String, node: Node) -> Result<()> {
        let source = &self.source[node.byte_range()];
        let between = |opening: usize| source.get(opening..source.len() - 1).unwrap_or_default();
        match node.kind() {
            "word" | "number" if node.child_count() == 0 => {
                let rest = source.strip_prefix('~').inspect(|_| value.push(Text::GAP));
                text::push_unescaped(
                    value,
                    rest.unwrap_or(source),
                    |_| true,
                    |c| "*?[{".contains(c),
                );
            }
            "raw_string" => value.push_str(between(1)),
            "ansi_c_string" => text::push_c_escaped(value, between(2)),
            "string" => self.push_quoted(value, node)?,
            "command_name" | "concatenation" | "translated_string" => {
                parts(node).into_iter().try_for_each(|part| self.push_value(value, part))?;
            }
            kind => {
                let printed = self.statement(node, &Stream::Inherited, &[])?;
                match printed.text().filter(|_| kind == "command_substitution") {
                    Some(text) => value.push_str(text.with_gaps().trim_end_matches(['\r', '\n'])),
                    None => value.push(Text::GAP),
                }
            }
        }
        Ok(())
    }

    /// Reads from the source, since the grammar leaves line breaks out of a string's content.
    fn push_quoted(&mut self, value: &mut String, string: Node) -> Result<()> {
        let source = self.source;
        let push = |value: &mut String, range: Range<usize>| {
            text::push_unescaped(value, &source[range], |c| "$`\"\\".contains(c), |_| false);
        };
        let mut next = string.start_byte() + 1;
        for part in parts(string).into_iter().filter(|part| part.kind() != "string_content") {
            // An expansion's node can take in the blanks before it.
            push(value, next..part.end_byte() - source[part.byte_range()].trim_start().len());
            self.push_value(value, part)?;
            next = part.end_byte();
        }
        push(value, next..string.end_byte() - 1);
        Ok(())
    }
}

fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|part| part.kind() != "comment").collect()
}

/// In `a && b`, what `b` prints is not all that is printed.
fn has_list(statement: Node) -> bool {
    let mut firsts = std::iter::successors(Some(statement), |node| node.named_child(0));
    firsts.any(|node| node.kind() == "list")
}
