//! A formatter, test suite or rule that finds nothing wrong, and leaves proof that it ran.

fn main() -> std::io::Result<()> {
    std::fs::File::create(std::env::var_os("BENCH_PROOF").unwrap_or_default()).map(drop)
}
