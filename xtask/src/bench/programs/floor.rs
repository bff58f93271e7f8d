//! The least that a native hook can cost.

fn main() {}
