//! Text that knows how tightly it binds, so that it gets just the brackets that it needs.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Sum,
    Product,
    Signed,
    Power,
    Atom,
}

/// An expression in the language.
#[derive(Clone, Debug)]
pub struct Code {
    pub text: String,
    binding: Binding,
}

impl Code {
    pub fn atom(text: impl Into<String>) -> Self {
        Self { text: text.into(), binding: Binding::Atom }
    }

    pub fn is_whole_numeral(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    fn at_least(&self, binding: Binding) -> String {
        if self.binding >= binding { self.text.clone() } else { format!("({})", self.text) }
    }

    pub fn negated(&self) -> Self {
        Self { text: format!("-{}", self.at_least(Binding::Power)), binding: Binding::Signed }
    }

    pub fn join(&self, operator: &str, right: &Self) -> Self {
        let (binding, left_needs, right_needs) = match operator {
            "+" | "-" => (Binding::Sum, Binding::Sum, Binding::Product),
            "**" => (Binding::Power, Binding::Atom, Binding::Atom),
            _ => (Binding::Product, Binding::Product, Binding::Power),
        };
        let gap = if operator == "**" { "" } else { " " };
        let parts = [&self.at_least(left_needs), gap, operator, gap, &right.at_least(right_needs)];
        Self { text: parts.concat(), binding }
    }
}
