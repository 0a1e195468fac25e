//! Explorable figures: the opening frame and the controls, and the file of frames that
//! `static/explore.js` fetches.

use std::mem::{replace, take};

use serde::Serialize;

use super::writer::Writer;
use crate::base::asset::Asset;
use crate::base::diagnostic::Diagnostic;
use crate::essay::Node;
use crate::figure::{Body, Control, Explore, Figure, Table, Widget, label};
use crate::output::html::markup::{Escaped, put};

#[derive(Serialize)]
struct Frame {
    html: String,
    caption: String,
    /// The caption as plain text, for a screen reader.
    said: String,
}

impl Writer<'_> {
    pub fn explore(&mut self, explore: &Explore, block: &Node) {
        let tables: Vec<_> = explore.frames.iter().filter_map(table_in).collect();
        let widths = column_widths(&tables);
        let opening = self.setting(explore.opening(), &widths, block);
        let frames = explore.frames.iter().map(|frame| self.setting(frame, &widths, block));
        let frames = serde_json::to_vec(&frames.collect::<Vec<_>>()).unwrap_or_default();
        let asset = match Asset::compressed("explore", &frames) {
            Ok(asset) => asset,
            Err(fault) => return self.report(Diagnostic::error(block.span, fault.message())),
        };

        let root = self.root;
        put!(self.html, "<div class=\"explore\" data-frames=\"{root}{}\">", asset.path);
        self.draft.assets.push(asset);
        // In the page's own content, so that they come with any theme.
        if !replace(&mut self.has_explorable, true) {
            put!(self.html, "<link rel=\"stylesheet\" href=\"{root}explore.css\">");
            put!(self.html, "<script type=\"module\" src=\"{root}explore.js\"></script>");
        }
        let rows =
            tables.iter().map(|table| table.rows.len() + usize::from(!table.headings.is_empty()));
        let room = rows.max().map_or(String::new(), |rows| format!(" style=\"--rows:{rows}\""));
        let stage = format!("<div class=\"explore-stage\"{room}>{}</div>", opening.html);
        // A long table would push its controls off the screen.
        if tables.is_empty() {
            self.html += &stage;
            self.controls(explore, block);
        } else {
            self.controls(explore, block);
            self.html += &stage;
        }
        self.html += "</div>";
    }

    fn setting(&mut self, frame: &Figure, widths: &[usize], block: &Node) -> Frame {
        let page = take(&mut self.html);
        match table_in(frame) {
            Some(table) => self.table(table, widths, block),
            None => self.figure(frame, block),
        }
        let caption = frame.caption.as_deref().unwrap_or_default();
        Frame {
            html: replace(&mut self.html, page),
            caption: self.labeller(block).words(caption),
            said: self.outline.label(block, caption).plain(),
        }
    }

    /// They are disabled until the script runs.
    fn controls(&mut self, explore: &Explore, block: &Node) {
        self.html += "<fieldset class=\"explore-controls\" disabled>";
        for control in &explore.controls {
            self.control(control, block);
        }
        let failed = Escaped(&self.outline.labels["figure_failed"]);
        put!(
            self.html,
            "</fieldset><p class=\"explore-status\" role=\"status\" data-failed=\"{failed}\"></p>"
        );
    }

    fn control(&mut self, control: &Control, block: &Node) {
        let plain = |words: &String| self.outline.label(block, words).plain();
        let choices: Vec<_> = control.choices.iter().map(plain).collect();
        let name = plain(&control.label);
        let label = self.labeller(block).words(&control.label);
        let (name, start, value) =
            (Escaped(&name), control.start, Escaped(&choices[control.start]));
        let widest = choices.iter().map(|choice| choice.chars().count()).max().unwrap_or(0);
        put!(
            self.html,
            "<div class=\"explore-control\"><span class=\"explore-name\">{label}</span> \
             <span class=\"explore-value\" style=\"--widest:{widest}ch\">{value}</span>"
        );
        let labels = &self.outline.labels;
        let button = |action: &str, key: &str| {
            let verb = Escaped(&labels[key]);
            format!(
                "<button type=\"button\" data-action=\"{action}\" aria-label=\"{verb} {name}\"></button>"
            )
        };
        match control.widget {
            Widget::Slider { has_play } => {
                let all = serde_json::to_string(&choices).unwrap_or_default();
                put!(
                    self.html,
                    "<span class=\"explore-track\">{}<input type=\"range\" aria-label=\"{name}\" min=\"0\" \
                     max=\"{}\" value=\"{start}\" aria-valuetext=\"{value}\" autocomplete=\"off\" \
                     data-choices=\"{}\">{}{}</span>",
                    if has_play { button("play", "play_through") } else { String::new() },
                    choices.len() - 1,
                    Escaped(&all),
                    button("back", "step_back"),
                    button("on", "step_on"),
                );
            }
            Widget::Menu => {
                put!(self.html, "<select aria-label=\"{name}\" autocomplete=\"off\">");
                for (place, choice) in choices.iter().enumerate() {
                    let selected = if place == start { " selected" } else { "" };
                    put!(self.html, "<option{selected}>{}</option>", Escaped(choice));
                }
                self.html += "</select>";
            }
        }
        self.html += "</div>";
    }

    /// The part of a caption that follows the controls, after `lead`, which is plain text in bold.
    /// It keeps room for the longest that it can become.
    pub fn following_caption(&mut self, explore: &Explore, lead: &str, block: &Node) {
        let captions = explore.frames.iter().filter_map(|frame| frame.caption.as_deref());
        let plain = captions.map(|caption| self.outline.label(block, caption).plain());
        let longest = plain.max_by_key(|text| text.chars().count()).unwrap_or_default();
        let opening = explore.opening().caption.as_deref().unwrap_or_default();
        let opening = self.labeller(block).words(opening);
        put!(
            self.html,
            "<span class=\"explore-room\" data-longest=\"{lead} {}\"><span>",
            Escaped(&longest)
        );
        if !lead.is_empty() {
            put!(self.html, "<b>{lead}</b> ");
        }
        put!(self.html, "<span class=\"explore-caption\">{opening}</span></span></span>");
    }
}

fn table_in(frame: &Figure) -> Option<&Table> {
    if let Body::Table(table) = &frame.body { Some(table) } else { None }
}

/// The letters in the longest entry of each column.
fn column_widths(tables: &[&Table]) -> Vec<usize> {
    let mut widths = vec![0; tables.iter().map(|table| table.aligns.len()).max().unwrap_or(0)];
    for table in tables {
        let headings = table.headings.iter().map(|heading| label::plain(heading).chars().count());
        let cells = table
            .rows
            .iter()
            .flat_map(|row| row.iter().map(|cell| cell.text.chars().count()).enumerate());
        for (column, width) in headings.enumerate().chain(cells) {
            widths[column] = widths[column].max(width);
        }
    }
    widths
}
