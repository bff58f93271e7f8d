//! The index of triggers is never stale, whatever is done to the files or to it.

use super::*;
use std::path::Path;

#[test]
fn every_kind_of_change_shows_at_the_next_prompt() {
    let sandbox = Sandbox::new();
    let file = domains(&sandbox).join("a/one.md");
    write_topic(&sandbox, "a/one", "strong: alpha", "text");
    std::os::unix::fs::symlink(sandbox.root.join("later.md"), domains(&sandbox).join("link.md"))
        .unwrap();
    let edit_with_old_time = |_: &Path| {
        let time = file.metadata().unwrap().modified().unwrap();
        write_topic(&sandbox, "a/one", "strong: gamma", "text");
        std::fs::File::open(&file).unwrap().set_modified(time).unwrap();
    };
    type Change<'a> = (&'a dyn Fn(&Path), &'a [&'a str]);
    let changes: [Change; 7] = [
        (&edit_with_old_time, &["a/one"]),
        (&|_| write_topic(&sandbox, "b/c/two", "strong: gamma", "text"), &["a/one", "b/c/two"]),
        (
            &|_| std::fs::rename(&file, file.with_file_name("uno.md")).unwrap(),
            &["a/uno", "b/c/two"],
        ),
        (&|_| std::fs::remove_dir_all(domains(&sandbox).join("b")).unwrap(), &["a/uno"]),
        (
            &|_| write(sandbox.root.join("later.md"), "---\nstrong: gamma\n---\ntext"),
            &["a/uno", "link"],
        ),
        (&|index| write(index, &std::fs::read(index).unwrap()[..16_440]), &["a/uno", "link"]),
        (&|index| write(index, [0xFF; 20_000]), &["a/uno", "link"]),
    ];
    for (change, expected) in changes {
        change(&sandbox.index("triggers-v1", || drop(ask_in(&sandbox, "other", "gamma"))));
        assert_brings(&sandbox, "gamma", expected);
    }
    assert_eq!(sandbox.log(), "");
}
