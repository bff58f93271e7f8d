//! Commands that must be stopped, beside look-alikes that must not.

use super::Repository;
use crate::support::{data, read};
use serde_json::Value;

/// The cases in `losses.jsonl` are model-written and model-labelled.
fn labelled(state: &str) -> Vec<String> {
    let all = read(data("guards/losses.jsonl"));
    let cases = all.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let line =
        |case: Value| [&case["expect"], &case["command"]].map(|it| it.as_str().unwrap()).join(" ");
    cases.filter(|case| case["state"] == state).map(line).collect()
}

#[test]
fn the_labelled_cases_hold_in_a_clean_tree() {
    Repository::clean().assert_verdicts(labelled("clean"));
}

#[test]
fn the_labelled_cases_hold_in_a_dirty_tree() {
    Repository::dirty().assert_verdicts(labelled("dirty"));
}

#[test]
fn what_the_line_saves_first_is_not_lost() {
    Repository::dirty().assert_verdicts(
        "pass git add -u && git checkout .
        stop git add -A && git reset --hard
        stop git add src && git commit -m x && git reset --hard
        pass git commit -am x && git reset --hard
        stop git stash && git stash pop && git restore .
        stop git stash push src && git reset --hard
        pass git stash -a && git clean -fdx
        pass git diff > /tmp/a.patch && git checkout .
        pass [ -f .env ] || cp .env.example .env
        pass if [[ ! -e \"./.env\" ]]; then cp .env.example .env; fi
        stop test -f .env && cp .env.example .env
        stop [ -f other ] || cp .env.example .env
        pass cp .env .env.old && cp .env.example .env
        pass tar czf ../src.tgz src && rm -rf src
        stop mv scratch /tmp/gone && rm -rf /tmp/gone
        stop mkdir old && mv notes.txt old && rm -r old
        pass sort notes.txt > sorted && mv sorted notes.txt
        stop sort notes.txt > notes.txt
        pass git stash apply && git stash drop
        stop git stash drop
        pass git merge experiment && git branch -D experiment
        stop git branch | grep -v main | xargs git branch -D
        pass git branch --merged | grep -v main | xargs git branch -D
        stop git checkout main && git push --force-with-lease"
            .lines(),
    );
}

#[test]
fn only_what_a_command_reaches_counts() {
    Repository::dirty().assert_verdicts(
        "stop git checkout -- '*.py'
        pass git restore . ':!src' ':!docs' ':!README.md'
        pass cd docs && git clean -fd
        pass git clean -fd -e scratch -e '*.txt' -e '*.py'
        stop git clean -fdX
        pass git clean -fdX -e '!.env'
        stop git checkout -B experiment
        pass git push origin :feature
        pass git rm src/app.py
        pass rm scratch
        stop rm scratch/idea.md
        stop mv src/util.py src/app.py
        pass rm -rf ~/.cache/pip ../other-project/node_modules
        pass rm -f .git/index.lock
        stop rm -rf .git/objects
        stop grep -rl work src | xargs rm"
            .lines(),
    );
}

#[test]
fn databases_volumes_disks_and_clouds_are_known() {
    Repository::clean().assert_verdicts(
        "stop docker exec -i db psql -U app -c 'TRUNCATE users'
        stop docker compose exec redis redis-cli FLUSHALL
        stop echo 'delete from users;' | sqlite3 app.db
        pass sqlite3 app.db 'DELETE FROM users WHERE id = 4'
        pass psql -c \"SELECT 'DROP TABLE users'\"
        pass psql -c 'BEGIN; DELETE FROM users; ROLLBACK'
        pass dropdb app_test
        stop mongosh app --eval 'db.users.drop()'
        stop python manage.py flush --noinput
        stop bundle exec rails db:drop
        pass RAILS_ENV=test bin/rails db:drop
        stop docker volume prune -f
        pass docker system prune -af
        stop terraform -chdir=infra destroy -auto-approve
        pass terraform plan -destroy
        pass terraform destroy -help
        stop aws s3 rm s3://bucket --recursive
        pass aws s3 rm s3://bucket --recursive --dryrun
        stop kubectl delete namespace shop
        pass kubectl delete pod web-1
        stop ssh host 'rm -rf /srv/app'
        pass ssh host 'rm -rf /tmp/upload'
        stop sudo mkfs.ext4 /dev/sdb1
        pass mkfs.ext4 disk.img
        pass chmod -R u+w src"
            .lines(),
    );
}

#[test]
fn a_step_that_only_looks_like_saving_saves_nothing() {
    let it = Repository::clean();
    it.add("src/app.py", "work");
    it.git("add src/app.py");
    it.add("docs/guide.md", "work");
    it.assert_verdicts(
        "stop git diff > /tmp/a.patch && git reset --hard
        pass git diff HEAD > /tmp/a.patch && git reset --hard
        stop git commit -m x docs/guide.md && git reset --hard
        pass git commit -m x -i docs/guide.md && git reset --hard
        stop git branch --list experiment && git branch -D experiment
        stop tar czf /tmp/a.tgz --exclude src . && rm -rf src
        stop zip -r /tmp/a.zip docs -x src && rm -rf src"
            .lines(),
    );
}

#[test]
fn a_name_that_only_looks_disposable_is_not() {
    let it = Repository::clean();
    it.add("k8s/pods/api.yaml", "work");
    it.add("ios/Pods/a.m", "fetched");
    it.assert_verdicts(
        "stop rm -rf k8s/pods
        pass rm -rf ios/Pods
        stop pg_restore --clean -d prod /tmp/prod.dump
        stop psql -c 'DROP TABLE users' -o /tmp/out.txt
        pass psql -c 'DROP TABLE temp_import'
        stop psql -c 'DROP TABLE temp_import; DROP TABLE users'
        stop mysql -e 'DROP TABLE users; BEGIN; SELECT 1; ROLLBACK'
        stop psql -c 'BEGIN; SELECT 1; ROLLBACK; DROP TABLE users'
        stop kubectl delete pvc data -n jobs
        stop kubectl delete namespace pods
        pass kubectl delete job nightly -n jobs"
            .lines(),
    );
}

#[test]
fn ranges_lists_and_searches_are_read_as_their_programs_read_them() {
    let it = Repository::clean();
    ["run02/a.md", "part_b/a.md", "src/a1.py"].iter().for_each(|path| it.add(path, "work"));
    it.add("first.txt", "build/out");
    it.add("second.txt", "src/a1.py");
    it.assert_verdicts(
        r#"stop rm -rf run{01..03}
        stop rm -rf run0{3..1}
        pass rm -rf run{1..3}
        stop rm -rf part_{a..c}
        stop cat first.txt second.txt | xargs rm
        stop find src -type f | grep '\.\(py\|js\)$' | xargs rm
        stop find src -type f | grep -E 'a[[:digit:]]' | xargs rm
        stop find src -type f ! \( -name x -o -regex '.*keep' \) -delete
        stop find src -regex '.*/keep' -prune -o -type f -exec rm {} +
        stop find src -type f ! -name "$(date)" -delete
        pass find . -maxdepth 2 -name src -prune -o -name 'a1.py' -exec rm {} +
        pass find src -name '*.py' -print -o -name '*.tmp' -delete"#
            .lines(),
    );
}
