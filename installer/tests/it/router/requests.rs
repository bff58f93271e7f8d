//! Prompts of the kinds that people really type, with the shipped files.

use super::*;

const LOGGING: &str = "devops/observability";

#[test]
fn a_plain_request_for_work_brings_its_topic() {
    let sandbox = stocked();
    for (prompt, topic) in [
        ("add these endpoints", "architecture/api-design"),
        ("add logging", LOGGING),
        ("给下单流程加上日志", LOGGING),
        ("why does pytest hang?", "devops/testing"),
        ("can you write a test for that?", "devops/testing"),
        ("text overflows the card", "frontend-design/ui-aesthetics"),
        ("make the pricing page look more modern", "frontend-design/ui-aesthetics"),
        ("merge main and resolve the conflicts", "devops/git-workflow"),
        ("CREATE TABLE pets (\n  id serial primary key,\n  name text\n);", "devops/database"),
        (
            "what now?\nUncaught Error: Hydration failed because the HTML differs\n    at x (a.js:1)",
            "frontend-design/engineering",
        ),
    ] {
        assert_brings(&sandbox, prompt, &[topic]);
    }
}

#[test]
fn a_kind_of_request_brings_its_topic_and_a_near_miss_does_not() {
    let sandbox = stocked();
    for (topic, request, near_miss) in [
        ("devops/devsecops", "ci went red overnight", "ci passed, ship it"),
        ("devops/database", "what tables would we need?", "sort the table by price"),
        ("devops/testing", "get those tests green", "create a test account"),
        ("devops/performance", "the import got slower", "my wifi is slow"),
        ("development/typescript", "tsc keeps complaining", "fix the TypeError"),
        ("architecture/security-arch", "only admins should get in", "I logged in"),
        ("frontend-design/ui-aesthetics", "这个首页有点丑", "这段代码有点丑"),
        ("frontend-design/ui-aesthetics", "make the page look better", "the page looks great now"),
        ("devops/performance", "where is the bottleneck?", "steer it past the bottleneck"),
        ("devops/performance", "查询的性能很差", "员工页加一个性能标签"),
        ("devops/database", "run gh-ost on that table", "the ghost should fade in"),
        ("devops/devsecops", "scan the image with Anchore", "try anchoring it to the left"),
        ("devops/testing", "给购物车编写测试案例", "把测试账号删掉"),
        ("devops/git-workflow", "I can't push to the remote", "push the button down a bit"),
        ("development/python", "how do we publish this to PyPI?", "publish the post"),
        (
            "frontend-design/component-patterns",
            "turn the banner into a component",
            "rename the component",
        ),
    ] {
        assert_brings(&sandbox, request, &[topic]);
        assert_brings(&sandbox, near_miss, &[]);
    }
}

#[test]
fn a_compilers_line_is_a_paste_whatever_its_file_is_called() {
    let prompt = "add logging\nhandler.go:12: cannot find the Redis value in this scope anywhere";
    assert_brings(&stocked(), prompt, &[LOGGING]);
}

#[test]
fn a_complaint_is_no_refusal() {
    let topic = "frontend-design/ui-aesthetics";
    assert_brings(&stocked(), "the cards don't fit on small screens", &[topic]);
}

#[test]
fn a_late_mention_counts_in_a_few_sentences_or_where_something_is_asked() {
    let sandbox = stocked();
    let story = |times| "The shop opened in spring and has grown since then. ".repeat(times);
    assert_brings(&sandbox, &format!("{}It sits behind a CDN.", story(5)), &[CACHING]);
    assert_brings(&sandbox, &format!("{}It sits behind a CDN.", story(9)), &[]);
    for ending in ["Now put it behind a CDN.", "这样用 CDN 合适吗？"] {
        assert_brings(&sandbox, &format!("{}{ending}", story(9)), &[CACHING]);
    }
}

#[test]
fn everyday_words_and_passing_names_bring_nothing() {
    let sandbox = stocked();
    for prompt in [
        "explain the plan",
        "read through it and run each step at least once",
        "for each row, count the empty cells",
        "let a chef save a recipe to their cookbook",
        "rename foo in src/app.py",
        "this is a Python project, bump the version",
        "open src/redis/client.ts and rename the export",
        "rename cache_dir in kafka.go",
        "check out feature/redis-cache",
        "push the kafka-retry branch",
        "切到 redis-cache 分支",
        "项目是 Vue+Redis+Kafka，把标题放大",
        "I added logging, here it is",
        "run the unit tests",
        "clear the cache and restart",
        "connect to postgresql://localhost/redis",
    ] {
        assert_brings(&sandbox, prompt, &[]);
    }
    assert_brings(&sandbox, "Redis/Memcached, which one?", &[CACHING]);
}

#[test]
fn what_is_ruled_out_does_not_count() {
    let sandbox = stocked();
    for prompt in [
        "do not add Playwright",
        "fix the button, don't write tests",
        "Don’t use Redis, Kafka or Terraform here",
        "no need for caching",
        "unit tests are not needed",
        "改一下按钮，不要加缓存",
        "单元测试就不用了",
    ] {
        assert_brings(&sandbox, prompt, &[]);
    }
    for prompt in [
        "don't add Kafka, use Redis",
        "don't touch Kafka but add caching",
        "I don't understand cache invalidation",
        "don't forget the Redis cache",
        "why are we not using Redis?",
        "要不要加缓存",
    ] {
        assert_brings(&sandbox, prompt, &[CACHING]);
    }
}

#[test]
fn a_paste_is_one_block_whose_subjects_are_not_the_request() {
    let sandbox = stocked();
    let console = "main.js:12 Redis cache warmed\nInstall the profiler for better performance\n\
                   [vite] connected\nService worker registered for the Kafka feed\n\
                   app.js:40 socket closed\nOpenTelemetry exporter is ready";
    let spec = "# Billing\n\nWe add caching and write unit tests.\n\n## Later\nMove to Kubernetes.";
    let comment = "<!-- add logging,\nand write unit tests -->";
    let prose = "The team should add caching, as the notes say. ".repeat(30);
    for paste in [console, spec, comment, &prose] {
        assert_brings(&sandbox, &format!("count the words in this:\n{paste}"), &[]);
        assert_brings(&sandbox, &format!("see this:\n{paste}\n\nplease add logging"), &[LOGGING]);
    }
}

#[test]
fn a_long_prompt_brings_one_topic_from_where_it_asks() {
    let sandbox = stocked();
    let story = "The shop opened in spring and has grown since then. ".repeat(15);
    let aside = format!("{story}It sits behind a CDN. {story}");
    assert_brings(&sandbox, &aside, &[]);
    assert_brings(&sandbox, &format!("Add logging. {aside}"), &[LOGGING]);
    assert_brings(
        &sandbox,
        &format!("{story}Please look at our observability. {aside}"),
        &[LOGGING],
    );
    let three = format!("Add logging, add caching and write unit tests. {aside}");
    assert_eq!(topics(&ask_in(&sandbox, "long", &three)).len(), 1);
}
