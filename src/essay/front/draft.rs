//! Whether an essay is a draft. Other tools have other spellings, and a doubt counts as a yes.

use serde_json::Value;

const HOLDING_BACK: [&str; 7] =
    ["draft", "drafts", "isdraft", "wip", "private", "unpublished", "nopublish"];
const RELEASING: [&str; 4] = ["published", "publish", "ispublished", "public"];
const STATES: [&str; 3] = ["status", "state", "visibility"];

/// Whether this entry of the front matter keeps the essay out of the site.
pub fn is_declared(key: &str, value: &Value) -> bool {
    let key = letters(key);
    let text = value.as_str().map_or_else(|| value.to_string(), String::from);
    let answer = answer(&text);
    let is_slip_for = |word| strsim::osa_distance(&key, word) == 1;
    match key.as_str() {
        key if HOLDING_BACK.contains(&key) => answer != Some(false),
        // Some tools keep a date here.
        key if RELEASING.contains(&key) => {
            !answer.unwrap_or_else(|| text.contains(|c: char| c.is_ascii_digit()))
        }
        key if STATES.contains(&key) => HOLDING_BACK.contains(&letters(&text).as_str()),
        _ if is_slip_for("draft") => answer == Some(true) && !value.is_number(),
        _ if is_slip_for("published") => answer == Some(false),
        // In TOML, a line added at the end falls into the last table.
        _ => value.get("draft") == Some(&Value::Bool(true)),
    }
}

/// Whether a line such as `draft: true` stands above all code, in front matter that is misplaced or
/// has the wrong fences.
pub fn is_declared_astray(body: &str) -> bool {
    let is_json = body.starts_with("{\n");
    let opens_code = |line: &str| ["```", "~~~", "<pre"].iter().any(|code| line.contains(code));
    let lines = body.lines().take_while(|line| !opens_code(line));
    lines.filter(|line| is_json || !line.starts_with("    ") && !line.starts_with('\t')).any(
        |line| {
            let line = line.trim_matches(|c: char| c.is_whitespace() || "<!->%{},".contains(c));
            let Some((key, value)) = line.split_once([':', '=']) else { return false };
            let key = key.trim().trim_matches(['"', '\'']);
            let value = value.trim().trim_matches(['"', '\'']);
            ["draft", "drafts", "published", "publish"].contains(&key.to_lowercase().as_str())
                && answer(value).is_some()
                && is_declared(key, &value.into())
        },
    )
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn answer(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "y" | "on" | "1" => Some(true),
        "false" | "no" | "n" | "off" | "0" => Some(false),
        _ => None,
    }
}
