from tests.snippets import assert_marks

FILES = {}

FILES["Cargo.toml"] = """
[package]
name = "board"
[dependencies]
rocket = "0.5"
"""

FILES["src/main.rs"] = r"""
use std::collections::{BTreeMap, HashMap, HashSet};
use rocket::serde::json::Json;
use serde_json::Value;
use regex::Regex;
use itertools::{iproduct, Itertools};

const MAX_IDS: usize = 40;
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+").unwrap());

#[derive(Deserialize)]
struct Board {
    cards: Vec<Card>, hidden: Vec<u32>, pinned: Vec<u32>, step: u32, text: String,
    sizes: Vec<u8>, colours: Vec<u8>, fits: Vec<u8>,
}
#[derive(Deserialize, Clone)]
struct Card { id: u32, parent: Option<u32>, title: String, blocks: Vec<u32> }

#[post("/board", data = "<board>")]
fn save(board: Json<Board>) -> Result<String, Status> {
    let Board { mut cards, hidden, mut pinned, .. } = board.clone().into_inner();
    pinned.truncate(MAX_IDS);
    cards.retain(|card| !hidden.contains(&card.id)); // want CX-1
    let top = cards.iter().filter(|card| pinned.contains(&card.id)).count();
    let mut titles: Vec<String> = Vec::new();
    let mut index = BTreeMap::new();
    for (at, card) in cards.iter().enumerate() {
        if !titles.iter().any(|title| title == &card.title) { // want CX-1
            titles.push(card.title.clone());
        }
        index.entry(card.id).or_insert_with(Vec::new).push(at);
        let words = WORD.find_iter(&card.title).count();
        let same = card.parent.map(|parent| index.contains_key(&parent));
        let near = cards.get(at + 1).filter(|next| next.id == card.id);
    }
    for card in &cards {
        let mut sorted = hidden.clone();
        sorted.sort(); // want CX-4
        let rank = sorted.binary_search(&card.id);
    }
    let by_id: HashMap<u32, &Card> = cards.iter().map(|card| (card.id, card)).collect();
    let mut at = 0;
    while at < 100 { at += board.step; } // want RC-4
    let all: Vec<_> = iproduct!(&board.sizes, &board.colours, &board.fits).collect(); // want CX-6
    if all.len() > 500 { return Err(Status::BadRequest); }
    let few: Vec<_> = board.sizes.iter().permutations(4).take(100).collect();
    let mut parser = Parser { bytes: board.text.as_bytes(), at: 0 };
    parser.list();
    Ok(format!("{top} {} {}", depth(&by_id, 1), blocked(&by_id, 1, &mut HashSet::new())))
}

fn depth(cards: &HashMap<u32, &Card>, id: u32) -> usize {
    match cards.get(&id).and_then(|card| card.parent) {
        Some(parent) => 1 + depth(cards, parent), // want RC-2
        None => 0,
    }
}

fn blocked(cards: &HashMap<u32, &Card>, id: u32, seen: &mut HashSet<u32>) -> usize {
    let mut stack = vec![id];
    while let Some(id) = stack.pop() {
        if !seen.insert(id) { continue; }
        stack.extend(&cards[&id].blocks);
    }
    seen.len()
}

struct Parser<'a> { bytes: &'a [u8], at: usize }

impl Parser<'_> {
    fn list(&mut self) -> usize {
        let mut count = 0;
        while self.at < self.bytes.len() {
            self.at += 1;
            match self.bytes[self.at - 1] {
                b'[' => count += self.list(), // want RC-1
                b']' => break,
                _ => {}
            }
        }
        count
    }
}

#[post("/count", data = "<value>")]
fn count(value: Json<Value>) -> String { leaves(&value).to_string() }

fn leaves(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(leaves).sum(),
        _ => 1,
    }
}
"""


def test_rocket_and_iterators():
    assert_marks(FILES)
