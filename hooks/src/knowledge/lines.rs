//! Says what kind of text one line of a prompt is.

/// What a line looks like by itself.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Prose,
    Blank,
    /// A Markdown heading or rule.
    Heading,
    /// Inside a code fence, whose ends are known.
    Fenced,
    /// Code or a program's output, with no fence around it.
    Output,
}

/// Returns each line of `text` with its kind. A prompt of one line is a request, however it looks.
pub fn classify(text: &str) -> Vec<(Kind, &str)> {
    let text = text.trim();
    let is_one_line = !text.contains('\n');
    let mut in_fence = false;
    let classify = |line| {
        let is_fence = is_fence(line);
        in_fence ^= is_fence;
        let kind = match line.trim() {
            _ if is_one_line => Kind::Prose,
            _ if in_fence || is_fence => Kind::Fenced,
            "" => Kind::Blank,
            "---" => Kind::Heading,
            _ if line.starts_with('#') && line.trim_start_matches('#').starts_with(' ') => {
                Kind::Heading
            }
            _ if is_code(line) || is_log(line) || is_console(line) => Kind::Output,
            _ => Kind::Prose,
        };
        (kind, line)
    };
    text.lines().map(classify).collect()
}

/// Whether `line` is from a log and reports no trouble.
pub fn is_routine_log(line: &str) -> bool {
    is_log(line) && !has_any(line, &["error", "fatal", "panic", "exception", "fail"])
}

/// Whether `line` speaks to the agent: a question, a polite request or an order.
pub fn asks(line: &str) -> bool {
    let verbs = ["add ", "fix ", "write ", "make ", "also ", "now ", "then ", "why ", "how "];
    line.trim_end().ends_with(['?', '？'])
        || asks_politely(line)
        || starts_with_any(line, &verbs)
        || has_any(line, &["please", "帮我", "怎么", "如何", "为什么", "修复", "分析"])
}

/// Whether `sentence` begins as only a request does.
pub fn asks_politely(sentence: &str) -> bool {
    #[rustfmt::skip]
    let openings = [
        "please ", "can you ", "could you ", "can we ", "i want ", "i need ", "i'd like ",
        "i would like ", "we need to ", "help me ", "let's ", "lets ", "your task ", "task:", "goal:",
        "请你", "请帮", "帮我", "我想", "我需要", "我希望", "麻烦",
    ];
    starts_with_any(sentence, &openings)
}

/// Whether the opening `line` orders the work that the text below it describes.
pub fn orders_work(line: &str) -> bool {
    #[rustfmt::skip]
    let orders = [
        "implement", "build ", "execute", "carry out", "do the following", "do these", "changes",
        "requirements", "实现", "执行", "修改", "需求", "开发", "完成",
    ];
    has_any(line, &orders)
}

/// Whether the opening `line` is short and points at the text below it.
pub fn announces_paste(line: &str) -> bool {
    line.len() <= 160
        && (line.trim_end().ends_with([':', '：'])
            || has_any(
                line,
                &["this", "below", "following", "以下", "下面", "这段", "这份", "这篇"],
            ))
}

fn has_any(line: &str, words: &[&str]) -> bool {
    let line = line.to_ascii_lowercase();
    words.iter().any(|word| line.contains(word))
}

fn starts_with_any(line: &str, starts: &[&str]) -> bool {
    let line = line.trim_start();
    starts
        .iter()
        .any(|start| line.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start)))
}

fn is_fence(line: &str) -> bool {
    line.contains('`') && line.matches("```").count() % 2 == 1
        || line.trim_start().starts_with("~~~")
}

/// Whether `line` starts with a time of day or a level.
fn is_log(line: &str) -> bool {
    let start = &line[..line.floor_char_boundary(48)];
    let is_time = |six: &[u8]| {
        matches!(six, [b'0'..=b'9', b':', b'0'..=b'9', b'0'..=b'9', b':', b'0'..=b'9'])
    };
    let is_level = |word: &str| {
        matches!(word, "TRACE" | "DEBUG" | "INFO" | "NOTICE" | "WARN" | "WARNING" | "ERROR")
    };
    start.as_bytes().windows(6).any(is_time)
        || start.split(|c: char| !c.is_ascii_alphabetic()).take(16).any(is_level)
        || ["level=", "\"level\"", "[info]", "[debug]"].iter().any(|mark| start.contains(mark))
}

/// Whether `line` is as a terminal or a browser's console prints it: `app.js:12 …`, `[vite] …`,
/// `TypeError: …` or a stack frame.
fn is_console(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    let last = line.split_whitespace().next_back().unwrap_or_default();
    let is_place = |word: &str| {
        let place = word.trim_end_matches([')', ':']).rsplit_once(':');
        place.is_some_and(|(file, number)| !file.is_empty() && number.parse::<u32>().is_ok())
            && !word.starts_with('@')
            && !word.contains("://")
    };
    is_place(first)
        || is_place(last) && (first == "at" || line.contains(" @ "))
        || first.starts_with('[') && first.ends_with(']')
        || ["Error:", "error:", "Exception:", "Warning:", "warning:"]
            .iter()
            .any(|it| first.ends_with(it))
        || matches!(first, "$" | "❯" | "Uncaught" | "Traceback")
}

/// Whether `line` is indented, or denser in digits and symbols than a sentence is.
fn is_code(line: &str) -> bool {
    let text = line.trim();
    let is_list_item = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if ["- ", "* ", ". ", ") ", "@"].iter().any(|mark| is_list_item.starts_with(mark)) {
        return false;
    }
    let marks = text.bytes().filter(|b| b.is_ascii_digit() || b"=:;[]{}()<>/\\|_\"$@".contains(b));
    line.starts_with("  ")
        || line.starts_with(['\t', '>', '<'])
        || text.ends_with([';', '{', '}', '('])
        || marks.count() * 5 > text.len()
}
