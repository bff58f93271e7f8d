//! The one reader of shell commands. It runs nothing, and says what cannot be known.

mod arguments;
mod bash;
mod output;
mod powershell;
mod prefix;
mod reader;
mod repeat;
mod scope;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod word;

pub use arguments::Arguments;
pub use bash::Heredoc;
pub use scope::locate;
pub use text::Text;
pub use word::Word;

use crate::base::language::Language;
use crate::sys::env::Env;
use reader::Reader;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

/// What stands for the name that `mktemp` will choose.
pub const TEMPORARY_NAME: &str = "tmp.XXXXXXXXXX";

const MAX_BYTES: usize = 1 << 20;
/// Each `&&` of a chain is one level too.
const MAX_DEPTH: usize = 200;
/// The grammar needs quadratic time and memory for a pipeline, in a step that no deadline stops.
const MAX_PIPES: usize = 1000;
const MAX_TIME: Duration = Duration::from_secs(2);

/// Lists every simple command in `source` as it is written, in the order in which they start.
/// This costs a parser, so check for a substring first.
pub fn commands(source: &str, language: Language) -> Result<Vec<Command>, Unreadable> {
    read(source, language, None)
}

/// Lists the commands that `source` would run from `start`. Unlike [`commands`], this follows
/// `cd`, variables and loops, and looks through `xargs`, `find -exec` and runners such as `npx`.
pub fn follow(source: &str, language: Language, start: Start) -> Result<Vec<Command>, Unreadable> {
    read(source, language, Some(start))
}

fn read(
    source: &str,
    language: Language,
    start: Option<Start>,
) -> Result<Vec<Command>, Unreadable> {
    match Reader::new(start).read(source, language) {
        // On Windows some hosts run whichever shell the user has set, and do not say which.
        Err(Unreadable::Syntax) if language == Language::PowerShell && !source.contains(" @") => {
            Reader::new(start).read(source, Language::Bash)
        }
        commands => commands,
    }
}

/// Where a command line starts.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub folder: &'a Path,
    pub home: &'a Path,
    pub env: &'a Env,
}

/// One run of one program.
#[derive(Clone, Debug)]
pub struct Command {
    /// The name without its folder, `.exe` or capitals; empty when it cannot be known.
    pub program: String,
    /// The program as written, then its arguments. Prefixes such as `env A=1` are left out.
    pub words: Vec<Word>,
    /// Each `NAME=value` in front of the program.
    pub variables: Vec<Text>,
    /// Where it runs, if [`follow`] can tell.
    pub folder: Option<Rc<Path>>,
    pub stdin: Stream,
    /// The command whose output is this one's input.
    pub piped_from: Option<Rc<Command>>,
    pub stdout: Option<OutputFile>,
    /// The files that its other redirects open for writing, such as `2>`.
    pub other_outputs: Vec<OutputFile>,
    /// It is in the script of a `bash -c` or `eval`, and all its ranges are that whole script's.
    pub is_nested: bool,
}

/// What a command reads or prints. A pipe from a bare `cat` passes on what `cat` reads.
#[derive(Clone, Debug, Default)]
pub enum Stream {
    /// Nothing is redirected.
    #[default]
    Inherited,
    Heredoc(Heredoc),
    HereString(Word),
    /// From `echo` or `printf`.
    Printed(Text),
    File(Text),
    Unknown,
}

/// A file that output is redirected to.
#[derive(Clone, Debug)]
pub struct OutputFile {
    pub path: Word,
    pub appends: bool,
}

/// Why a command line cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Syntax,
    TooLong,
    TooDeep,
    TooManyPipes,
    TooSlow,
}

impl Command {
    /// The words after the program.
    pub fn arguments(&self) -> &[Word] {
        &self.words[1..]
    }

    /// Sorts the arguments into options and operands; see [`Arguments::new`].
    pub fn options(&self, valued: &str) -> Arguments<'_> {
        Arguments::new(self.arguments(), valued)
    }

    /// The absolute path that `name` means to this command.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        locate(self.folder.as_deref(), name)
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
            Self::Syntax => write!(f, "the command does not parse"),
            Self::TooLong => {
                write!(f, "the command is over {} MiB, or expands too far", MAX_BYTES >> 20)
            }
            Self::TooDeep => write!(f, "the command nests over {MAX_DEPTH} levels"),
            Self::TooManyPipes => write!(f, "the command has over {MAX_PIPES} `|` signs"),
            Self::TooSlow => write!(f, "the command took over {} s to parse", MAX_TIME.as_secs()),
        }
    }
}

impl std::error::Error for Unreadable {}
