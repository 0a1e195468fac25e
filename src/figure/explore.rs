//! A figure that is drawn at each setting of some sliders and menus.

use super::Figure;

#[derive(Clone, Debug, PartialEq)]
pub struct Explore {
    pub controls: Vec<Control>,
    /// A table, a picture or panels for each setting, with the last control changing fastest.
    /// Each has the caption that goes with its setting, if any.
    pub frames: Vec<Figure>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    /// May hold maths, as may each of the `choices`.
    pub label: String,
    pub choices: Vec<String>,
    /// The place in `choices` at which the figure opens.
    pub start: usize,
    pub widget: Widget,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Widget {
    Slider { has_play: bool },
    Menu,
}

impl Explore {
    /// What is shown until the reader moves a control, and wherever there are no scripts.
    pub fn opening(&self) -> &Figure {
        let place = |place, control: &Control| place * control.choices.len() + control.start;
        &self.frames[self.controls.iter().fold(0, place)]
    }

    pub fn is_captioned(&self) -> bool {
        self.frames.iter().any(|frame| frame.caption.is_some())
    }

    /// The setting of [`Self::opening`] as a label, such as `n = 5, rule = Nim`.
    pub fn opening_setting(&self) -> String {
        let each =
            |control: &Control| format!("{} = {}", control.label, control.choices[control.start]);
        self.controls.iter().map(each).collect::<Vec<_>>().join(", ")
    }
}
