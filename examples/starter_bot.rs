//! A bot in Rust. It reads an observation from each line of input, and answers each with a line.
//! It makes the same choices as starter_bot.py. Use `eprintln!` to see your own messages.
//!
//!     rustup target add wasm32-wasip1
//!     rustc --edition 2021 --target wasm32-wasip1 -O -C strip=debuginfo starter_bot.rs
//!
//! It needs no crates. In a Cargo project, `serde_json::Value` can replace `Json`.

use std::cmp::Reverse;
use std::io::{self, BufRead, Write};

const RANKS: &str = "23456789TJQKA";

/// Your bot goes here. This one plays its highest card, and parts with its lowest.
fn choose<'a>(observation: &Json<'a>) -> Vec<&'a str> {
    let decision = observation.get("decision");
    let mut options = decision.get("options").texts();
    let trump = observation.get("trump").text();
    let strength = |card: &&str| (&card[1..] == trump, RANKS.find(&card[..1]));
    match decision.get("type").text() {
        "bid" => vec!["5"],
        "meez" => vec!["pass"],
        "trump" => {
            let hand = observation.get("hand").texts();
            options.sort_by_key(|suit| Reverse(hand.iter().filter(|card| card.ends_with(suit)).count()));
            vec![options[0]]
        }
        "play" => options.into_iter().max_by_key(strength).into_iter().collect(),
        _ => {
            options.sort_by_key(strength);
            options.truncate(decision.get("min").text().parse().unwrap());
            options
        }
    }
}

fn main() -> io::Result<()> {
    // Load any weights here. Until the first read, the time does not come off your clock.
    for line in io::stdin().lock().lines() {
        let line = line?;
        let choice = choose(&Json::read(&mut line.as_str()));
        io::stdout().write_all(format!("{{\"choice\": {choice:?}}}\n").as_bytes())?;
    }
    Ok(())
}

/// Just enough JSON for an observation. Strings, numbers and the like are kept as they were written.
enum Json<'a> {
    Text(&'a str),
    List(Vec<Json<'a>>),
    Object(Vec<(&'a str, Json<'a>)>),
}

impl<'a> Json<'a> {
    /// Reads one value from the start of `rest`, and moves `rest` past it.
    fn read(rest: &mut &'a str) -> Self {
        *rest = rest.trim_start_matches([' ', ',', ':']);
        let first = rest.as_bytes()[0];
        if !b"[{\"".contains(&first) {
            let (text, after) = rest.split_at(rest.find([',', ']', '}']).unwrap());
            *rest = after;
            return Json::Text(text);
        }
        *rest = &rest[1..];
        let (mut items, mut fields, mut end) = (Vec::new(), Vec::new(), 0);
        let value = match first {
            b'[' => {
                while !rest.starts_with(']') {
                    items.push(Json::read(rest));
                }
                Json::List(items)
            }
            b'{' => {
                while !rest.starts_with('}') {
                    fields.push((Json::read(rest).text(), Json::read(rest)));
                }
                Json::Object(fields)
            }
            _ => {
                while rest.as_bytes()[end] != b'"' {
                    end += if rest.as_bytes()[end] == b'\\' { 2 } else { 1 };
                }
                Json::Text(&rest[..end])
            }
        };
        *rest = &rest[end + 1..];
        value
    }

    fn get(&self, key: &str) -> &Self {
        match self {
            Json::Object(fields) => &fields.iter().find(|(name, _)| *name == key).expect(key).1,
            _ => panic!("{key} is not in an object"),
        }
    }

    fn text(&self) -> &'a str {
        match self {
            Json::Text(text) => text,
            _ => panic!("expected a string or a number"),
        }
    }

    fn texts(&self) -> Vec<&'a str> {
        match self {
            Json::List(items) => items.iter().map(Json::text).collect(),
            _ => panic!("expected a list"),
        }
    }
}
