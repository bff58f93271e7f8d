//! A JSON file that is edited in place: every byte outside an edit stays as it was.

use super::splice::{self, Container};
use anyhow::{Context, Result, anyhow, bail};
use ccg_hooks::{json, text};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ParseResult, ast};
use serde_json::Value;
use std::ops::Range;

const BOM: &str = "\u{feff}";

/// One step of a path into a document.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

#[derive(Clone)]
pub struct Document {
    text: String,
    value: Value,
    allows_comments: bool,
    has_bom: bool,
    /// It will be written back as UTF-8.
    pub was_utf16: bool,
}

impl Document {
    /// Refuses whatever the host would refuse. An empty file is an empty object.
    pub fn parse(bytes: &[u8], allows_comments: bool) -> Result<Self> {
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let mut document = Self {
            text: text.into_owned(),
            value: Value::Null,
            allows_comments,
            has_bom: bytes.starts_with(BOM.as_bytes()),
            was_utf16: encoding != encoding_rs::UTF_8,
        };
        if is_malformed {
            let at = document.text.find('\u{fffd}').unwrap_or(0);
            bail!("{}: this is not UTF-8 text", document.place_at(at));
        }
        if document.with_tree(|tree| Ok(tree.value.is_none()))? {
            let gap =
                if document.text.is_empty() || document.text.ends_with('\n') { "" } else { "\n" };
            document.text.extend([gap, "{}\n"]);
        }
        document.reread()?;
        if !allows_comments {
            // The editing parser lets control characters and exotic spaces through.
            json::parse::<serde::de::IgnoredAny>(&document.text).map_err(|error| {
                let cause = error.to_string();
                let cause = cause.split(" at line").next().unwrap_or_default();
                anyhow!("line {}, column {}: {cause}", error.line(), error.column())
            })?;
        }
        if !document.value.is_object() {
            bail!("{}: the file must hold one JSON object", document.place(&[]));
        }
        Ok(document)
    }

    /// Of duplicate keys the last counts, here as in the hosts.
    pub fn value(&self) -> &Value {
        &self.value
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        [if self.has_bom { BOM } else { "" }, &self.text].concat().into_bytes()
    }

    /// "line 3, column 5"
    pub fn place(&self, path: &[Step]) -> String {
        self.place_at(self.with_node(path, |node, _| Ok(node.start())).unwrap_or(0))
    }

    /// Adds a last element to the array at `path`, or with a `key` a last member to the object.
    pub fn append(&mut self, path: &[Step], key: Option<&str>, value: &Value) -> Result<()> {
        let container = self.with_node(path, container)?;
        splice::append(&mut self.text, &container, key, value)?;
        self.reread()
    }

    pub fn remove(&mut self, path: &[Step]) -> Result<()> {
        let (last, parent) = path.split_last().context("cannot remove the root")?;
        let (container, index) = self.with_node(parent, |node, commas| {
            Ok((container(node, commas)?, child(node, *last)?.0))
        })?;
        splice::remove(&mut self.text, &container, index);
        self.reread()
    }

    /// Gives the object at `path` this member, replacing only its value if it is there.
    pub fn set(&mut self, path: &[Step], key: &str, value: &Value) -> Result<()> {
        let old = self.with_node(path, |node, _| {
            Ok(child(node, Step::Key(key)).ok().map(|(_, old)| span(old)))
        })?;
        let Some(old) = old else { return self.append(path, Some(key), value) };
        self.text.replace_range(old, &value.to_string());
        self.reread()
    }

    fn reread(&mut self) -> Result<()> {
        self.value = self.with_tree(|tree| Ok(tree.value.map(Value::from).unwrap_or_default()))?;
        Ok(())
    }

    fn with_node<T>(
        &self,
        path: &[Step],
        read: impl FnOnce(&ast::Value, &[usize]) -> Result<T>,
    ) -> Result<T> {
        self.with_tree(|tree| {
            let is_comma =
                |token: &&jsonc_parser::tokens::TokenAndRange| token.token.as_str() == ",";
            let commas: Vec<_> =
                tree.tokens.iter().flatten().filter(is_comma).map(|t| t.range.start).collect();
            let root = tree.value.as_ref().context("the document is empty")?;
            let node = path
                .iter()
                .try_fold(root, |node, &step| child(node, step).map(|(_, node)| node))?;
            read(node, &commas)
        })
    }

    fn with_tree<T>(&self, read: impl FnOnce(ParseResult) -> Result<T>) -> Result<T> {
        let strict = ParseOptions {
            allow_comments: self.allows_comments,
            allow_loose_object_property_names: false,
            allow_trailing_commas: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let collect = CollectOptions { tokens: true, ..Default::default() };
        let text = json::mend_surrogates(&self.text);
        match jsonc_parser::parse_to_ast(&text, &collect, &strict) {
            Ok(tree) => read(tree),
            Err(error) => bail!(
                "{}: {}",
                self.place_at(error.range().start),
                error.kind().to_string().to_lowercase()
            ),
        }
    }

    fn place_at(&self, offset: usize) -> String {
        let (line, column) = text::position(&self.text, offset);
        format!("line {line}, column {column}")
    }
}

fn child<'n, 't>(node: &'n ast::Value<'t>, step: Step) -> Result<(usize, &'n ast::Value<'t>)> {
    match (node, step) {
        (ast::Value::Object(object), Step::Key(key)) => {
            let mut members = object.properties.iter().enumerate();
            members
                .rfind(|(_, member)| member.name.as_str() == key)
                .map(|(at, member)| (at, &member.value))
        }
        (ast::Value::Array(array), Step::Index(at)) => {
            array.elements.get(at).map(|element| (at, element))
        }
        _ => None,
    }
    .context("no such entry")
}

fn container(node: &ast::Value, commas: &[usize]) -> Result<Container> {
    let items: Vec<_> = match node {
        ast::Value::Object(object) => object.properties.iter().map(span).collect(),
        ast::Value::Array(array) => array.elements.iter().map(span).collect(),
        _ => bail!("not a list or an object"),
    };
    let comma_after =
        |pair: &[Range<usize>]| commas[commas.partition_point(|&at| at < pair[0].end)];
    Ok(Container {
        inside: node.start() + 1..node.end() - 1,
        commas: items.windows(2).map(comma_after).collect(),
        items,
    })
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde_json::json;

    /// An array of small numbers with white space and comments in every gap.
    fn commented_array() -> impl Strategy<Value = String> {
        let gap = r"( |\n|\r\n\t|/\* , \*/|// \],\n){0,3}";
        (prop::collection::vec((gap, 0..9u8, gap), 0..4), gap).prop_map(|(items, last)| {
            let items: Vec<_> =
                items.iter().map(|(before, n, after)| format!("{before}{n}{after}")).collect();
            format!("{{\"a\":[{}{last}]}}", items.join(","))
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(1000)
        })]

        #[test]
        fn edits_change_one_element_and_keep_every_comment(text in commented_array(), pick: prop::sample::Index) {
            let comments = |document: &Document| document.text.matches(['*', '/']).count();
            let mut document = Document::parse(text.as_bytes(), true).unwrap();
            let (mut expected, count) = (document.value["a"].as_array().unwrap().clone(), comments(&document));
            expected.push(json!({ "new": [1] }));
            document.append(&[Step::Key("a")], None, expected.last().unwrap()).unwrap();
            prop_assert_eq!(&document.value["a"], &json!(expected));

            let index = pick.index(expected.len());
            expected.remove(index);
            document.remove(&[Step::Key("a"), Step::Index(index)]).unwrap();
            prop_assert_eq!(&document.value["a"], &json!(expected));
            prop_assert_eq!(comments(&document), count);
        }
    }
}
