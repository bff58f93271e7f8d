//! Searching for bytes. `memchr` first asks the processor what it can do, and a virtual machine
//! takes 4% of a hook call to answer, so that is left for long texts.
#![expect(clippy::disallowed_methods, reason = "this is the one place for them")]

use memchr::arch::all::memchr::{One, Three};

const LONG: usize = 32 << 10;

pub fn find(wanted: u8, bytes: &[u8]) -> Option<usize> {
    if bytes.len() < LONG { One::new(wanted).find(bytes) } else { memchr::memchr(wanted, bytes) }
}

pub fn find_any([a, b, c]: [u8; 3], bytes: &[u8]) -> Option<usize> {
    if bytes.len() < LONG {
        Three::new(a, b, c).find(bytes)
    } else {
        memchr::memchr3(a, b, c, bytes)
    }
}

pub fn positions(wanted: u8, bytes: &[u8]) -> impl Iterator<Item = usize> {
    each(bytes, move |rest| find(wanted, rest))
}

pub fn positions_of_any(wanted: [u8; 3], bytes: &[u8]) -> impl Iterator<Item = usize> {
    each(bytes, move |rest| find_any(wanted, rest))
}

fn each(bytes: &[u8], first: impl Fn(&[u8]) -> Option<usize>) -> impl Iterator<Item = usize> {
    let mut next = 0;
    std::iter::from_fn(move || {
        next += first(&bytes[next..])? + 1;
        Some(next - 1)
    })
}
