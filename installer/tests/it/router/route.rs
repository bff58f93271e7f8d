//! `ccg-install route`.

use super::*;
use crate::support::{INSTALLER, assert_has, assert_lacks, run};
use serde_json::Value;

#[test]
fn it_shows_topics_terms_and_sizes() {
    let sandbox = Sandbox::new();
    write_topic(&sandbox, "zoo", "strong: zebra\nweak: hay", "Stripes.");
    assert_eq!(
        sandbox.cli(&["route", "Zebras", "eat hay"]).ok(),
        "Topic  Size  Decided by\nzoo    53    zebras, hay (weak)\n\n\
         Size in all: 53 of the 10000 characters allowed.\n"
    );
    assert_has(&sandbox.cli(&["route", "hay"]).ok(), "nothing would be injected");
}

#[test]
fn it_gives_what_the_hook_sends_and_marks_nothing_as_sent() {
    let sandbox = Sandbox::new();
    for number in 0..5 {
        write_topic(&sandbox, &format!("t{number}"), "strong: zebra", &"x".repeat(4000));
    }
    let prompt = "zebra";
    let shown = run(sandbox.command(INSTALLER).args(["route", "--json", "-"]), prompt).ok();
    let shown: Value = serde_json::from_str(&shown).unwrap();
    let topics = shown["topics"].as_array().unwrap();
    let injected: Vec<_> = topics.iter().map(|topic| topic["injected"] == true).collect();
    assert_eq!(injected, [true, true, false]);
    assert_eq!(shown["text"], ask_in(&sandbox, "s", prompt).context());
    assert_eq!(shown["problems"], json!([]));
}

#[test]
fn it_names_each_file_that_can_never_be_injected() {
    let sandbox = Sandbox::new();
    write(domains(&sandbox).join("plain.md"), "# No front matter");
    write(domains(&sandbox).join("unclosed.md"), "---\nstrong: zebra\nText.");
    write_topic(&sandbox, "lonely", "strong: []\nweak: hay", "Text.");
    write_topic(&sandbox, "empty", "strong: zebra", "");
    write_topic(&sandbox, "long", "strong: zebra", &"x".repeat(9600));
    write_topic(&sandbox, "fine", "strong: okapi", "Text.");
    let shown = sandbox.cli(&["route", "zebra"]).ok();
    for problem in [
        "plain.md has no usable triggers",
        "unclosed.md has no usable triggers",
        "lonely.md has no usable triggers",
        "empty.md has no text",
        "long.md can never fit",
        "does not fit",
    ] {
        assert_has(&shown, problem);
    }
    assert_lacks(&shown, "fine.md");
}

#[test]
fn it_says_when_nothing_is_installed() {
    assert_has(&Sandbox::new().cli(&["route", "redis"]).ok(), "run `ccg-install install`");
}
