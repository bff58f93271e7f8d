//! What is kept of a program's output.

use std::collections::VecDeque;

/// Of a longer stream, the first and the last half of this are kept.
pub const MAX_OUTPUT_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct Capture {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    has_gap: bool,
}

impl Capture {
    pub fn push(&mut self, bytes: &[u8]) {
        let half = MAX_OUTPUT_BYTES / 2;
        let (head, tail) = bytes.split_at(bytes.len().min(half - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(half);
        self.tail.drain(..excess);
        self.has_gap |= excess > 0;
    }

    pub fn into_text(self) -> String {
        let Self { mut head, tail, has_gap } = self;
        if has_gap {
            head.extend(b"\n[Some output was left out.]\n");
        }
        head.extend(tail);
        crate::text::decode(&head).into_owned()
    }
}
