//! Prompts that have no trigger, and whose topic the learned weights find.

use super::*;
use crate::support::{assert_has, read};

const UI: &str = "frontend-design/ui-aesthetics";
const DULL: &str = "the colours on the dashboard feel flat and lifeless, and the cards look dull";

#[test]
fn a_request_in_other_words_finds_its_topic_and_route_says_by_which() {
    let sandbox = stocked();
    let prompt = "how do I get rid of all the commits on this branch and start over?";
    assert_brings(&sandbox, prompt, &["devops/git-workflow"]);
    assert_has(&sandbox.cli(&["route", prompt]).ok(), "commits (learned)");
}

#[test]
fn a_word_or_two_or_a_routine_order_brings_nothing() {
    let sandbox = stocked();
    for prompt in ["test", "测试", "prompt", "git push", "commit on a new branch", "open App.tsx"]
    {
        assert_brings(&sandbox, prompt, &[]);
    }
}

#[test]
fn only_a_file_that_asks_for_it_is_found_this_way() {
    let sandbox = Sandbox::new();
    write_topic(&sandbox, UI, "strong: zebra", "Stripes.");
    assert_brings(&sandbox, DULL, &[]);
    for line in ["Learned: True", "learned: \"true\" # on\r"] {
        write_topic(&sandbox, UI, &format!("strong: zebra\n{line}"), "Stripes.");
        assert_brings(&sandbox, DULL, &[UI]);
    }

    let teams = sandbox.project.join(format!(".ccg/domains/{UI}.md"));
    write(&teams, "---\nstrong: okapi\n---\nThe team's.\n");
    assert_brings(&sandbox, DULL, &[]);
    write(&teams, read(&teams).replace("okapi", "okapi\nlearned: true"));
    assert_has(ask_in(&sandbox, "other", DULL).context(), "The team's.");
}

#[test]
fn a_trigger_a_refusal_another_sense_and_off_all_come_first() {
    let sandbox = Sandbox::new();
    write_topic(&sandbox, UI, "learned: true", "Stripes.");
    write_topic(&sandbox, "zoo", "strong: zebra", "Hay.");
    assert_brings(&sandbox, DULL, &[UI]);
    assert_brings(&sandbox, &format!("{DULL}, like a zebra"), &["zoo"]);
    assert_brings(&sandbox, "never mind that the colours feel flat and the cards look dull", &[]);

    let pasted = format!("well\n```\n{DULL}\n```");
    assert_brings(&sandbox, &pasted, &[UI]);

    write(sandbox.config_dir().join("config.toml"), "[knowledge]\noff = ['frontend-design']");
    assert_brings(&sandbox, DULL, &[]);
    write(sandbox.config_dir().join("config.toml"), "");
    write_topic(&sandbox, UI, "learned: true\nunless: colours, feel flat, cards look dull", "A.");
    assert_brings(&sandbox, DULL, &[]);
    assert_brings(&sandbox, &pasted, &[]);
}

#[test]
fn the_shipped_notes_that_ask_for_it_are_those_that_have_weights() {
    let table = include_str!("../../../../hooks/src/knowledge/learned.txt");
    let topics = table.lines().next().unwrap().split(' ');
    let known = Vec::from_iter(topics.map(|it| format!("{}.md", it.split(':').next().unwrap())));
    let asking = ccg_domains::FILES.iter().filter(|(_, text)| text.contains("\nlearned: true\n"));
    assert_eq!(Vec::from_iter(asking.map(|(path, _)| *path)), known);
}
