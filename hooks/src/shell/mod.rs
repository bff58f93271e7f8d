//! The one reader of shell commands. It runs nothing, and says what cannot be known.

mod heredoc;
mod output;
mod prefix;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod walk;

pub use heredoc::Heredoc;
pub use text::Text;

use std::ops::Range;
use std::time::{Duration, Instant};

const MAX_BYTES: usize = 1 << 20;
/// Each `&&` of a chain is one level too.
const MAX_DEPTH: usize = 200;
/// The grammar needs quadratic time and memory for a pipeline, in a step that no deadline stops.
const MAX_PIPES: usize = 1000;
const MAX_TIME: Duration = Duration::from_secs(2);

/// Every simple command in `source`, in the order in which they start. This costs a parser, so
/// check for a substring first.
pub fn commands(source: &str) -> Result<Vec<Command>, Unreadable> {
    if source.len() > MAX_BYTES {
        return Err(Unreadable::TooLong);
    }
    walk::script(source, None, 0, Instant::now() + MAX_TIME)
}

#[derive(Clone, Debug)]
pub struct Command {
    /// The name without its folder, `.exe` or capitals; empty when it cannot be known.
    pub program: String,
    /// The program as written, then its arguments. Prefixes such as `env A=1` are left out.
    pub words: Vec<Word>,
    pub stdin: Stream,
    pub stdout: Option<OutputFile>,
    /// It is in the script of a `bash -c` or `eval`, and all its ranges are that whole script's.
    pub is_nested: bool,
}

#[derive(Clone, Debug)]
pub struct Word {
    pub text: Text,
    /// Bytes of the source, quotes included.
    pub range: Range<usize>,
}

/// What a command reads or prints. A pipe from a bare `cat` passes on what `cat` reads.
#[derive(Clone, Debug)]
pub enum Stream {
    /// Nothing is redirected.
    Inherited,
    Heredoc(Heredoc),
    HereString(Word),
    /// From `echo` or `printf`.
    Printed(Text),
    File(Text),
    Unknown,
}

#[derive(Clone, Debug)]
pub struct OutputFile {
    pub path: Text,
    pub appends: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Syntax,
    TooLong,
    TooDeep,
    TooManyPipes,
    TooSlow,
}

impl Command {
    pub fn arguments(&self) -> &[Word] {
        &self.words[1..]
    }
}

impl Stream {
    /// The content, where the command line itself holds it.
    pub fn text(&self) -> Option<&Text> {
        match self {
            Self::Heredoc(Heredoc { text, .. })
            | Self::HereString(Word { text, .. })
            | Self::Printed(text) => Some(text),
            Self::Inherited | Self::File(_) | Self::Unknown => None,
        }
    }
}

impl std::fmt::Display for Unreadable {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Syntax => write!(f, "the command does not parse as Bash"),
            Self::TooLong => write!(f, "the command is over {} MiB", MAX_BYTES >> 20),
            Self::TooDeep => write!(f, "the command nests over {MAX_DEPTH} levels"),
            Self::TooManyPipes => write!(f, "the command has over {MAX_PIPES} `|` signs"),
            Self::TooSlow => write!(f, "the command took over {} s to parse", MAX_TIME.as_secs()),
        }
    }
}

impl std::error::Error for Unreadable {}
