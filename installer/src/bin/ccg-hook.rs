//! The program that hosts run.

fn main() {
    ccg_hooks::entry::main();
}
