//! Finds the steps of a plan: its checkboxes or, as in most real plans, its numbered parts.

use std::ops::Range;

/// One step of a plan.
pub(super) struct Step<'a> {
    /// The numbers of its own line and of those that explain it, from 0. They hold for a plan
    /// whose lines end in LF alone.
    pub lines: Range<usize>,
    pub text: &'a str,
    pub is_done: bool,
    /// The bytes of the plan to replace, and with what, to tick it.
    pub tick: (Range<usize>, &'static str),
}

/// Words that start or end the heading of a list of steps.
const STEP_WORDS: &str = "step,steps,tasks,implementation,sequence,todo,changes,plan,\
    步骤,步驟,实施,實施,实现,执行,任务,顺序,计划,計劃";
/// Words that start or end the heading of any other list.
const ASIDE_WORDS: &str = "background,context,goal,goals,overview,summary,scope,risk,risks,\
    assumptions,constraints,requirements,acceptance,criteria,questions,notes,file,files,decision,\
    decisions,rollback,non-goals,references,verification,rules,conditions,背景,目标,目標,范围,範圍,\
    风险,風險,假设,约束,需求,验收,驗收,标准,问题,备注,注意,文件,决策,回滚,结论,参考,条件,现状,概述,原则";
const DONE_MARKS: [&str; 8] = ["✅", "✔", "✓", "~~", "(done)", "(Done)", "（已完成）", "(已完成)"];
/// Words that number a step, from the finest division to the coarsest.
const LABELS: [&[&str]; 3] =
    [&["step", "步骤", "步驟", "步"], &["task", "任务", "任務"], &["phase", "阶段", "階段"]];
/// The level of a line such as `**Steps**` or `Risks:`, which is a heading in all but name.
const LEAD_IN: usize = 7;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Steps,
    Aside,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
enum Number {
    /// `Step 1` or `第一步`, with the label's place in [`LABELS`].
    Labelled(usize),
    Bare,
}

struct Line<'a> {
    index: usize,
    /// Where `text` starts in the plan.
    start: usize,
    /// What follows the marks, the number and the checkbox.
    text: &'a str,
    indent: usize,
    /// 0 for a line that is no heading.
    level: usize,
    number: Option<Number>,
    /// Where the checkbox's mark is in the plan, and whether it is a tick.
    checkbox: Option<(Range<usize>, bool)>,
    /// A numbered item of a Markdown list, which can take a checkbox.
    is_item: bool,
    section: Section,
}

/// Lists a plan's steps in order.
pub(super) fn find(plan: &str) -> Vec<Step<'_>> {
    let lines = lines(plan);
    let mut chosen = numbered(&lines);
    // A tick in a numbered plan, or a checklist beside it, does not make it one of checkboxes.
    let leads = |line: &Line| match line.checkbox {
        Some((_, is_ticked)) if chosen.binary_search(&line.index).is_ok() => !is_ticked,
        Some(_) => chosen.is_empty() || line.section != Section::Aside,
        None => false,
    };
    if lines.iter().any(leads) {
        chosen = lines.iter().filter(|line| line.checkbox.is_some()).map(|it| it.index).collect();
    }
    let is_step = |line: &Line| chosen.binary_search(&line.index).is_ok();
    let total = plan.lines().count();
    let steps = lines.iter().enumerate().filter(|(_, line)| is_step(line));
    steps
        .map(|(at, line)| {
            let mut later = lines[at + 1..].iter();
            let end = later.find(|other| is_step(other) || line.is_ended_by(other));
            line.step(end.map_or(total, |other| other.index))
        })
        .collect()
}

/// Picks the numbered lines that are steps, and gives their indexes.
fn numbered(lines: &[Line]) -> Vec<usize> {
    let all = |test: &dyn Fn(&Line) -> bool| -> Vec<usize> {
        let wanted = |line: &&Line| line.indent < 2 && line.section != Section::Aside && test(line);
        lines.iter().filter(wanted).map(|line| line.index).collect()
    };
    let labelled = |rank| all(&|line| line.number == Some(Number::Labelled(rank)));
    let is_bare = |line: &Line| line.number == Some(Number::Bare);
    // Numbered headings are steps, unless they are a document's chapters.
    let headings: Vec<_> = lines.iter().filter(|line| is_bare(line) && line.level > 0).collect();
    let level = headings.iter().map(|line| line.level).min();
    let has_chapters = headings.first().is_some_and(|first| first.section == Section::Aside)
        || headings.iter().any(|line| section_of(line) == Some(Section::Steps));
    let is_step_heading = |line: &Line| match level {
        Some(level) if has_chapters => line.level == level + 1 && line.section == Section::Steps,
        _ => Some(line.level) == level,
    };
    let groups = [
        labelled(0),
        labelled(1),
        all(&|line| is_bare(line) && is_step_heading(line)),
        all(&|line| is_bare(line) && line.level == 0 && line.section == Section::Steps),
        all(&|line| is_bare(line) && line.level == 0),
        labelled(2),
    ];
    let several = groups.iter().find(|group| group.len() > 1);
    several.or(groups.iter().find(|group| !group.is_empty())).cloned().unwrap_or_default()
}

/// Reads the lines that are neither blank nor code.
fn lines(plan: &str) -> Vec<Line<'_>> {
    let (mut lines, mut fence, mut start) = (Vec::new(), None, 0);
    let mut open: Vec<(usize, Section)> = Vec::new();
    // Whether a numbered list has begun since the last heading or lead-in.
    let mut has_own_list = false;
    for (index, whole) in plan.split_inclusive(['\n', '\r']).enumerate() {
        let was_fenced = fence.is_some();
        fence = fence_after(whole.trim_start(), fence);
        if !was_fenced && fence.is_none() && !whole.trim().is_empty() {
            let mut line = Line::new(index, start, whole.trim_end());
            let level = if line.is_lead_in() { LEAD_IN } else { line.level };
            if level > 0 {
                open.retain(|&(outer, _)| outer < level);
                let outer = open.last().map_or(Section::Other, |&(_, section)| section);
                let is_step = outer == Section::Steps && line.number.is_some();
                open.push((level, section_of(&line).filter(|_| !is_step).unwrap_or(outer)));
            }
            let is_numbered = line.number == Some(Number::Bare) && line.level + line.indent == 0;
            let number = whole.split(|c: char| !c.is_ascii_digit()).find(|it| !it.is_empty());
            has_own_list = level == 0 && (has_own_list || is_numbered && number == Some("1"));
            // A lead-in inside one step does not reach the next.
            if matches!(line.number, Some(Number::Labelled(_))) || is_numbered && !has_own_list {
                open.retain(|&(outer, _)| outer < LEAD_IN);
            }
            line.section = open.last().map_or(Section::Other, |&(_, section)| section);
            lines.push(line);
        }
        start += whole.len();
    }
    lines
}

/// What a heading says of the lines below it. The document's own title says nothing.
fn section_of(heading: &Line) -> Option<Section> {
    let title = heading.text.split(['(', '（', ':', '：']).next()?.trim_matches([' ', '*']);
    let title = title.to_lowercase();
    let has = |words: &str| {
        words.split(',').any(|word| {
            let is_edge = |rest: &str| !word.is_ascii() || rest.is_empty();
            // A numbered heading such as `2. Update the files` names a step.
            let ends = title.strip_suffix(word).filter(|_| heading.number.is_none());
            title.strip_prefix(word).is_some_and(|rest| is_edge(rest) || rest.starts_with(' '))
                || ends.is_some_and(|rest| is_edge(rest) || rest.ends_with(' '))
        })
    };
    let is_short =
        title.split(' ').count() <= 2 && (title.is_ascii() || title.chars().count() <= 4);
    let is_pair = [" and ", " & ", "与", "和", "及"].iter().any(|word| title.contains(word));
    match heading.number {
        Some(Number::Labelled(_)) => None,
        _ if heading.level == 1 && heading.index == 0 => None,
        // `4. Risks and mitigations` is a chapter, and `2. File upload endpoint` a step.
        _ if has(ASIDE_WORDS) && (heading.number.is_none() || is_short || is_pair) => {
            Some(Section::Aside)
        }
        _ if has(STEP_WORDS) && (heading.number.is_none() || is_short && is_list_title(&title)) => {
            Some(Section::Steps)
        }
        _ => None,
    }
}

/// Tells the chapter `3. 实施步骤` from the step `3. 执行迁移`.
fn is_list_title(title: &str) -> bool {
    STEP_WORDS.split(',').any(|word| title.ends_with(word))
}

impl<'a> Line<'a> {
    fn new(index: usize, start: usize, whole: &'a str) -> Self {
        let offset = |rest: &str| start + whole.len() - rest.len();
        let content = whole.trim_start();
        let hashes = content.len() - content.trim_start_matches('#').len();
        let mut rest = content.trim_start_matches(['#', '>', ' ', '\t']);
        let is_bullet = rest.starts_with(['-', '+']) || rest.starts_with("* ");
        rest = rest[usize::from(is_bullet)..].trim_start();
        let (mut checkbox, mut number, mut is_item) = (None, None, false);
        // The checkbox may come before the number or after it.
        for _ in 0..2 {
            if let Some((length, is_ticked, after)) =
                checkbox_in(rest).filter(|_| checkbox.is_none())
            {
                checkbox = Some((offset(rest) + 1..offset(rest) + 1 + length, is_ticked));
                rest = after.trim_start();
            }
            let plain = rest.trim_start_matches(['*', '~', '✅', ' ']);
            if let Some((found, after)) = number_in(plain).filter(|_| number.is_none()) {
                is_item = found == Number::Bare && hashes == 0 && plain.len() == rest.len();
                let is_marked = rest.starts_with(['~', '✅']);
                checkbox = checkbox.or(is_marked.then_some((0..0, true)));
                (number, rest) = (Some(found), after.trim_start());
            }
        }
        let indent = whole.len() - content.len() + usize::from(whole.starts_with('\t'));
        let indent = if is_bullet && number.is_none() { indent + 2 } else { indent };
        let (start, text, level, section) = (offset(rest), rest, hashes, Section::Other);
        Self { index, start, text, indent, level, number, checkbox, is_item, section }
    }

    fn is_lead_in(&self) -> bool {
        let is_plain = self.level + self.indent == 0 && self.number.is_none();
        let is_bold = self.text.starts_with("**") && self.text.ends_with("**");
        is_plain && self.text.len() < 60 && (is_bold || self.text.ends_with([':', '：']))
    }

    /// Whether `other`, which comes later, is no longer part of this step.
    fn is_ended_by(&self, other: &Line) -> bool {
        match self.level {
            0 => other.level > 0 || other.indent == 0 && (self.is_item || self.checkbox.is_some()),
            level => (1..=level).contains(&other.level),
        }
    }

    fn step(&self, end: usize) -> Step<'a> {
        let text = self.text.trim_start_matches([':', '：', '.', '-', '—', '*', ' ']);
        let has =
            |mark: &&str| text.starts_with(mark) || text.trim_end_matches('*').ends_with(mark);
        let is_ticked = matches!(self.checkbox, Some((_, true)));
        let line_end = self.start + self.text.len();
        let tick = match &self.checkbox {
            Some((mark, _)) => (mark.clone(), "x"),
            None if self.is_item => (self.start..self.start, "[x] "),
            None => (line_end..line_end, " ✅"),
        };
        Step {
            lines: self.index..end,
            text,
            is_done: is_ticked || DONE_MARKS.iter().any(has),
            tick,
        }
    }
}

/// Reads a leading checkbox: the length of its mark, whether that is a tick, and what follows.
fn checkbox_in(text: &str) -> Option<(usize, bool, &str)> {
    let (mark, rest) = text.strip_prefix('[')?.split_once(']')?;
    let is_ticked = match mark.trim() {
        _ if rest.starts_with('(') => return None,
        "x" | "X" | "✓" | "✔" | "√" => true,
        "" | "~" | "-" | "/" | ">" => false,
        _ => return None,
    };
    Some((mark.len(), is_ticked, rest))
}

/// Reads a leading number such as `1.`, `（1）`, `Step 1` or `第一步`, and gives what follows.
fn number_in(text: &str) -> Option<(Number, &str)> {
    fn after_label(text: &str) -> Option<(usize, &str)> {
        LABELS.iter().enumerate().find_map(|(rank, words)| {
            let starts = |word: &&&str| {
                text.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word))
            };
            Some((rank, &text[words.iter().find(starts)?.len()..]))
        })
    }
    fn after_numeral(text: &str) -> Option<&str> {
        let is_numeral = |c: char| c.is_ascii_digit() || "一二三四五六七八九十".contains(c);
        let text = text.trim_start();
        let rest = text.trim_start_matches(is_numeral);
        (1..=3).contains(&text[..text.len() - rest.len()].chars().count()).then_some(rest)
    }
    if let Some(rest) = text.strip_prefix('第') {
        let (rank, rest) = after_label(after_numeral(rest)?.trim_start())?;
        return Some((Number::Labelled(rank), rest));
    }
    if let Some((rank, rest)) = after_label(text) {
        let is_subnumber = |c: char| c == '.' || c.is_ascii_digit();
        return Some((
            Number::Labelled(rank),
            after_numeral(rest)?.trim_start_matches(is_subnumber),
        ));
    }
    let rest = after_numeral(text.trim_start_matches(['(', '（']))?;
    let rest = rest.strip_prefix(['.', ')', '、', '）', '．'])?;
    (!rest.starts_with(|c: char| c.is_ascii_digit())).then_some((Number::Bare, rest))
}

/// The marks that opened the code block which is still open after this line.
fn fence_after<'a>(content: &'a str, open: Option<&'a str>) -> Option<&'a str> {
    let (marks, rest) =
        content.split_at(content.len() - content.trim_start_matches(['`', '~']).len());
    match open {
        Some(open) => (!marks.starts_with(open) || !rest.trim().is_empty()).then_some(open),
        None => (marks.len() >= 3 && !rest.contains('`')).then_some(marks),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn read(plan: &str) -> String {
        let show = |step: &Step| [if step.is_done { "+" } else { "" }, step.text].concat();
        find(plan).iter().map(show).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn steps_are_found_as_people_and_models_write_them() {
        for (plan, steps) in [
            (
                "1. [X] a\n  * [ ] b\n### [ ] c\n- [x](link)\n```\n- [ ] no\n```\n- [1] note",
                "+a|b|c",
            ),
            (
                "- [x] a\n```make``` it\n- [ ] b\n````md\n```\n- [ ] no\n~~~\n````\n- [ ] c",
                "+a|b|c",
            ),
            ("# Plan\r\n1. a\r\n   1. detail\r\n2) b\r\n3.5 is a version", "a|b"),
            (
                "1. [x] a\n2. ~~b~~\n3. c ✅\n4. Show ✅ to users",
                "+a|+~~b~~|+c ✅|Show ✅ to users",
            ),
            ("# 计划\n## 文件预算\n1. x\n2. y\n## 实施步骤\n1、甲\n2、乙\n## 风险\n1. z", "甲|乙"),
            (
                "# T\n## 1. 背景\n1. x\n## 2. 实施步骤（TDD）\n（1）甲\n（2）乙\n## 3. 其他\n1. z",
                "甲|乙",
            ),
            (
                "# T\n## Steps\n### 1. Files to move\n1. x\n2. y\n### 2. b\n## Risks\n1. z",
                "Files to move|b",
            ),
            ("# T\n## 1. 执行迁移\n1. x\n2. y\n## 2. 更新文件", "执行迁移|更新文件"),
            ("## Phase 1\n### Step 1: a\nFiles:\n1. x\n### Step 2 - b ✅", "a|+b ✅"),
            ("**第一步：甲**\n说明\n**第二步：乙**", "甲**|乙**"),
            ("Steps:\n1. a\n2. b\n\nRisks:\n1. z\n## Acceptance\n- [ ] works", "a|b"),
            ("## Steps\n1. a\n\nFiles:\n- x\n\n2. b\n3. c\n\nRisks:\n1. y\n2. z", "a|b|c"),
            (
                "# T\n## 1. File upload endpoint\n## 2. Ship it\n## 3. Risks and mitigations",
                "File upload endpoint|Ship it",
            ),
            ("### Task 1: x\n- [x] a\n- [ ] b\n### Task 2: y\n- [ ] c", "+a|b|c"),
            ("Nothing but prose.\n- and a bullet\n2024. A year", ""),
        ] {
            assert_eq!(read(plan), steps, "{plan}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_tick_finishes_one_step_and_keeps_the_others(
            form in "(- \\[ \\] |- \\[\\] |1\\. |1、|### 1\\. |## Step 1: |\\*\\*1\\. |第一步 )",
            texts in prop::collection::vec(("[a缓😀]{1,4}", "(\n|\r\n|\r|\n  more\n|\n\n)"), 1..6),
            index: prop::sample::Index,
        ) {
            let mut plan: String = texts.iter().map(|(text, end)| format!("{form}{text}{end}")).collect();
            let at = index.index(texts.len());
            let (range, tick) = find(&plan)[at].tick.clone();
            plan.replace_range(range, tick);
            let done: Vec<_> = find(&plan).iter().map(|step| step.is_done).collect();
            prop_assert_eq!(done, (0..texts.len()).map(|n| n == at).collect::<Vec<_>>());
        }

        #[test]
        fn any_text_has_steps_in_order(plan in "(#| |\n|-|\\*|\\[|\\]|x|1|\\.|、|第|步|Step|~|`|✅|：){0,40}") {
            let steps = find(&plan);
            prop_assert!(steps.windows(2).all(|pair| pair[0].lines.end <= pair[1].lines.start));
            prop_assert!(steps.iter().all(|step| plan.get(step.tick.0.clone()).is_some()));
        }
    }
}
