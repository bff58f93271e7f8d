//! The index of a project with many tasks is never stale, whatever is done to them or to it.

use super::*;

fn crowded() -> Sandbox {
    let sandbox = Sandbox::new();
    (0..40).for_each(|n| add_task(&sandbox, &format!("t{n}"), 9, json!({ "status": "finished" })));
    add_task(&sandbox, "old", 5, json!({ "status": "building", "branch": "side" }));
    sandbox
}

fn indexed(sandbox: &Sandbox) -> PathBuf {
    sandbox.index("tasks-v1", || drop(breadcrumb(sandbox)))
}

#[test]
fn every_kind_of_change_shows_at_the_next_prompt() {
    let sandbox = crowded();
    let path = |name: &str| folder(&sandbox, name);
    let reopen_with_old_time_and_size = |_: &Path| {
        let time = path("t1/task.json").metadata().unwrap().modified().unwrap();
        write(path("t1/task.json"), r#"{"status":"building"}"#);
        std::fs::File::open(path("t1/task.json")).unwrap().set_modified(time).unwrap();
    };
    let link_out = |_: &Path| {
        std::fs::rename(path("t2"), sandbox.root.join("outside")).unwrap();
        std::os::unix::fs::symlink(sandbox.root.join("outside"), path("t2")).unwrap();
    };
    type Change<'a> = (&'a dyn Fn(&Path), &'a str);
    let changes: [Change; 9] = [
        (&|_| {}, "Task: old (building)\n</"),
        (&reopen_with_old_time_and_size, "Task: old (building)\nAlso open: t1."),
        (&|_| write(path("t1/plan.md"), "- [ ] a"), "Task: t1 (building)\nAlso open: old."),
        (&|_| std::fs::rename(path("t1"), path("one")).unwrap(), "Task: one (building)\nAlso"),
        (
            &|_| write(sandbox.project.join(".git/HEAD"), "ref: refs/heads/side"),
            "Task: old (building)\n</",
        ),
        (&|_| std::fs::remove_dir_all(path("old")).unwrap(), "Task: one (building)\n</"),
        (&|index| write(index, &std::fs::read(index).unwrap()[7..]), "Task: one (building)\n</"),
        (&|_| write(path("t3/task.json"), "{"), "Unreadable: .ccg/tasks/t3/task.json"),
        (&link_out, "t2/task.json: it is outside the project"),
    ];
    for (change, expected) in changes {
        change(&indexed(&sandbox));
        assert_has(&breadcrumb(&sandbox), expected);
        // By now the change is too old to be read afresh for that reason alone.
        std::thread::sleep(Duration::from_millis(30));
        assert_has(&breadcrumb(&sandbox), expected);
    }
    assert_eq!(sandbox.log(), "");
}

#[test]
fn a_few_changes_write_no_index() {
    let sandbox = crowded();
    std::thread::sleep(Duration::from_millis(30));
    let index = indexed(&sandbox);
    let before = std::fs::read(&index).unwrap();
    add_task(&sandbox, "new", 0, json!({}));
    std::thread::sleep(Duration::from_millis(30));
    assert_has(&breadcrumb(&sandbox), "Task: new");
    assert!(std::fs::read(&index).unwrap() == before);
}
