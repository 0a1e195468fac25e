//! The operators.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Minus,
    Plus,
    Invert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    FloorDiv,
    Mod,
    Pow,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    MatMul,
}

impl BinaryOp {
    pub(super) const TIGHTER_THAN_OR: u8 = 2;

    /// Each operator with its symbol and how tightly it binds.
    pub(super) const TABLE: [(Self, &'static str, u8); 13] = [
        (Self::Or, "|", 1),
        (Self::Xor, "^", 2),
        (Self::And, "&", 3),
        (Self::ShiftLeft, "<<", 4),
        (Self::ShiftRight, ">>", 4),
        (Self::Add, "+", 5),
        (Self::Sub, "-", 5),
        (Self::Mul, "*", 6),
        (Self::Div, "/", 6),
        (Self::FloorDiv, "//", 6),
        (Self::Mod, "%", 6),
        (Self::MatMul, "@", 6),
        (Self::Pow, "**", 7),
    ];

    pub fn symbol(self) -> &'static str {
        Self::TABLE.iter().find(|(op, ..)| *op == self).map_or("", |(_, symbol, _)| symbol)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompareOp {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    In,
    NotIn,
    Is,
    IsNot,
}
