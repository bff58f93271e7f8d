//! How much text a host takes from one hook, and cutting text down to that.

/// What a host counts: UTF-16 code units or UTF-8 bytes.
#[derive(Clone, Copy, Debug)]
pub enum Unit {
    Utf16,
    Utf8,
}

impl Unit {
    /// What users call it, in the plural.
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf16 => "characters",
            Self::Utf8 => "bytes",
        }
    }
}

/// A limit on the size of a text.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub limit: usize,
    pub unit: Unit,
}

impl Budget {
    /// Makes a budget of `limit` units.
    pub const fn new(limit: usize, unit: Unit) -> Self {
        Self { limit, unit }
    }

    /// Measures `text` in this budget's unit.
    pub fn size(self, text: &str) -> usize {
        match self.unit {
            Unit::Utf16 if !text.is_ascii() => text.chars().map(char::len_utf16).sum(),
            _ => text.len(),
        }
    }

    /// Whether `text` is within the limit.
    pub fn fits(self, text: &str) -> bool {
        text.len() <= self.limit || self.size(text) <= self.limit
    }

    /// What is left once `text` is spent.
    pub fn less(self, text: &str) -> Self {
        Self { limit: self.limit.saturating_sub(self.size(text)), ..self }
    }

    /// Lowers the limit to `limit`, if it is higher.
    pub(crate) fn at_most(self, limit: usize) -> Self {
        Self { limit: self.limit.min(limit), ..self }
    }

    /// The longest start of `text` that fits, in whole characters.
    pub fn head(self, text: &str) -> &str {
        if text.len() <= self.limit {
            return text;
        }
        let mut used = 0;
        let is_over = |c: char| {
            used += match self.unit {
                Unit::Utf16 => c.len_utf16(),
                Unit::Utf8 => c.len_utf8(),
            };
            used > self.limit
        };
        &text[..text.find(is_over).unwrap_or(text.len())]
    }

    /// `text` if it fits; otherwise its first lines, then `note` on a line of its own.
    pub fn cut(self, text: &str, note: &str) -> String {
        if self.fits(text) {
            return text.to_owned();
        }
        let head = self.less(note).less("\n").head(text);
        // Give up a partial line, unless that line is most of what there is.
        let end = head.rfind('\n').filter(|&end| end >= head.len() / 2).unwrap_or(head.len());
        self.head(&format!("{}\n{note}", &head[..end])).to_owned()
    }

    /// Divides the budget evenly among the sizes in `wants`. What a small one does not need goes to
    /// the others.
    pub fn shares(mut self, wants: &[usize]) -> Vec<Self> {
        let mut smallest_first: Vec<_> = (0..wants.len()).collect();
        smallest_first.sort_by_key(|&index| wants[index]);
        let mut shares = vec![self; wants.len()];
        for (served, index) in smallest_first.into_iter().enumerate() {
            shares[index].limit = wants[index].min(self.limit / (wants.len() - served));
            self.limit -= shares[index].limit;
        }
        shares
    }

    /// `texts` as paragraphs, each [cut](Self::cut) to its share.
    pub fn join(self, texts: &[impl AsRef<str>], note: &str) -> String {
        const GAP: &str = "\n\n";
        let room = self.less(&GAP.repeat(texts.len().saturating_sub(1)));
        let wants: Vec<_> = texts.iter().map(|text| self.size(text.as_ref())).collect();
        let parts = texts.iter().zip(room.shares(&wants));
        parts.map(|(text, share)| share.cut(text.as_ref(), note)).collect::<Vec<_>>().join(GAP)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn shares_use_all_the_room_and_starve_nobody(
            limit in 0..400usize, wants in prop::collection::vec(0..150usize, 1..8)
        ) {
            let shares = Budget::new(limit, Unit::Utf8).shares(&wants);
            let shares: Vec<_> = shares.iter().map(|share| share.limit).collect();
            prop_assert_eq!(shares.iter().sum::<usize>(), limit.min(wants.iter().sum()));
            for (&share, &want) in shares.iter().zip(&wants) {
                prop_assert!(share <= want && share >= want.min(limit / wants.len()));
            }
        }

        #[test]
        fn a_cut_fits_and_says_so(text in "[a\n缓😀]{0,80}", limit in 6..90usize, utf8: bool) {
            let budget = Budget::new(limit, if utf8 { Unit::Utf8 } else { Unit::Utf16 });
            let cut = budget.cut(&text, "[cut]");
            let size = if utf8 { cut.len() } else { cut.encode_utf16().count() };
            prop_assert!(size <= limit);
            prop_assert!(cut == text || text.starts_with(cut.strip_suffix("\n[cut]").unwrap()));
        }
    }
}
