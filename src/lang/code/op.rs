//! The instructions.

use crate::base::source::Span;
use crate::lang::syntax::{
    ArgumentKind, BinaryOp, CompareOp, Conversion, Local, Member, Name, UnaryOp,
};

/// The bytes of a value, which is how far apart registers lie.
pub const REGISTER_SIZE: u32 = 16;

/// A place in a frame, as an offset in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register(u32);

impl Register {
    pub const fn at(index: usize) -> Self {
        Self(index as u32 * REGISTER_SIZE)
    }

    pub fn index(self) -> usize {
        (self.0 / REGISTER_SIZE) as usize
    }

    #[inline(always)]
    pub fn offset(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub fn plus(self, count: u32) -> Self {
        Self(self.0 + count * REGISTER_SIZE)
    }
}

/// A register or a literal, as an offset in bytes. The lowest bit is set for a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand(u32);

impl Operand {
    pub fn literal(index: usize) -> Self {
        Self(index as u32 * REGISTER_SIZE + 1)
    }

    #[inline(always)]
    pub fn is_literal(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline(always)]
    pub fn tagged_offset(self) -> usize {
        self.0 as usize
    }

    /// For an operand that the compiler has made from a register.
    #[inline(always)]
    pub fn register(self) -> Register {
        Register(self.0)
    }

    pub fn as_register(self) -> Option<Register> {
        (!self.is_literal()).then_some(Register(self.0))
    }
}

impl From<Register> for Operand {
    #[inline(always)]
    fn from(register: Register) -> Self {
        Self(register.0)
    }
}

/// The index of an op.
pub type Label = u32;

/// Where some operands start in `Code::operands`. The op says how many there are.
pub type Operands = u32;

/// Where a variable that outlives a call is found.
#[derive(Clone, Copy, Debug)]
pub enum Home {
    /// The register holds the variable.
    Cell(Register),
    Captured(u32),
    Global(u32),
}

/// What a test makes of a function or an iterator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lazy {
    Refused,
    /// It stands where `None` might, so it counts as true.
    Allowed,
}

/// How far an iterator has got.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Progress {
    Fresh,
    Begun,
    Finished,
}

/// Whether an operator is `+` or `+=`, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    Fresh,
    InPlace,
}

/// A loop keeps its place in this many registers.
pub const LOOP_STATE: usize = 3;

#[derive(Clone, Copy, Debug)]
pub enum Op {
    Move {
        to: Register,
        from: Operand,
    },
    Clear {
        register: Register,
    },
    /// Fails if the register has no value. `name` is an index into `Code::locals`.
    Check {
        register: Register,
        name: u32,
    },
    LoadGlobal {
        to: Register,
        global: u32,
    },
    Load {
        to: Register,
        home: Home,
    },
    Store {
        home: Home,
        from: Operand,
    },
    /// Puts a variable in the register, with the value that was there.
    Share {
        register: Register,
        name: u32,
    },

    Add {
        update: Update,
        to: Register,
        a: Operand,
        b: Operand,
    },
    Sub {
        update: Update,
        to: Register,
        a: Operand,
        b: Operand,
    },
    Mul {
        update: Update,
        to: Register,
        a: Operand,
        b: Operand,
    },
    FloorDiv {
        update: Update,
        to: Register,
        a: Operand,
        b: Operand,
    },
    Mod {
        update: Update,
        to: Register,
        a: Operand,
        b: Operand,
    },
    And {
        update: Update,
        to: Register,
        a: Operand,
        b: Operand,
    },
    Or {
        update: Update,
        to: Register,
        a: Operand,
        b: Operand,
    },
    Xor {
        update: Update,
        to: Register,
        a: Operand,
        b: Operand,
    },
    Binary {
        op: BinaryOp,
        update: Update,
        to: Register,
        a: Operand,
        b: Operand,
    },
    Unary {
        op: UnaryOp,
        to: Register,
        a: Operand,
    },
    Not {
        lazy: Lazy,
        to: Register,
        a: Operand,
    },
    Compare {
        op: CompareOp,
        to: Register,
        a: Operand,
        b: Operand,
    },

    Jump {
        target: Label,
    },
    /// A jump back, which pays for the round.
    Repeat {
        cost: u32,
        target: Label,
    },
    Spend {
        cost: u32,
    },
    JumpIf {
        when: bool,
        lazy: Lazy,
        test: Operand,
        target: Label,
    },
    /// `orders` has a bit each for whether less, equal and greater make it jump.
    JumpOrder {
        op: CompareOp,
        when: bool,
        orders: u8,
        a: Operand,
        b: Operand,
        target: Label,
    },
    JumpEqual {
        op: CompareOp,
        if_equal: bool,
        a: Operand,
        b: Operand,
        target: Label,
    },
    JumpIn {
        when: bool,
        item: Operand,
        among: Operand,
        target: Label,
    },
    JumpNone {
        when: bool,
        test: Operand,
        target: Label,
    },
    /// Jumps if the left side of `and` or `or` settles it.
    ShortCircuit {
        is_or: bool,
        lazy: Lazy,
        left: Register,
        target: Label,
    },
    Connect {
        is_or: bool,
        left: Register,
        right: Operand,
    },
    /// Runs a `finally` block, which ends by going back to the next op.
    Cleanup {
        back: Register,
        target: Label,
    },
    Resume {
        back: Register,
    },

    Pair {
        to: Register,
        a: Operand,
        b: Operand,
    },
    Tuple {
        to: Register,
        items: Operands,
        count: u32,
    },
    List {
        to: Register,
        items: Operands,
        count: u32,
    },
    /// Adds to the list or set that a comprehension is making.
    Gather {
        into: Register,
        item: Operand,
    },
    Item {
        to: Register,
        owner: Operand,
        index: Operand,
    },
    SetItem {
        owner: Operand,
        index: Operand,
        from: Operand,
    },
    /// The operands are the owner, the start, the stop and the step.
    Slice {
        to: Register,
        parts: Operands,
    },
    /// The operands are the registers to fill.
    Unpack {
        from: Operand,
        into: Operands,
        count: u32,
    },
    Attribute {
        to: Register,
        owner: Operand,
        site: u32,
    },
    SetAttribute {
        owner: Operand,
        site: u32,
        from: Operand,
    },

    Call {
        is_outcome: bool,
        count: u16,
        to: Register,
        callee: Operand,
        arguments: Operands,
    },
    CallGlobal {
        is_outcome: bool,
        count: u16,
        to: Register,
        global: u32,
        arguments: Operands,
    },
    /// The first argument is the owner.
    CallMethod {
        count: u16,
        to: Register,
        site: u32,
        arguments: Operands,
    },
    /// Appends and skips the next op, if `owner` is a plain list.
    TryAppend {
        to: Register,
        owner: Operand,
        item: Operand,
    },
    /// Starts a loop and skips the next two ops, if `global` is `range` and its bounds are small.
    TryRange {
        count: u16,
        state: Register,
        global: u32,
        arguments: Operands,
    },
    Return {
        from: Operand,
    },
    /// `to` gets what the next `send` passes.
    Yield {
        to: Register,
        from: Operand,
    },

    BeginLoop {
        state: Register,
        source: Operand,
    },
    /// Goes back to `body` with the next item, if there is one.
    NextRound {
        cost: u16,
        to: Register,
        state: Register,
        body: Label,
    },

    /// `total` and the register after it gather items for the `sum`, `min` and so on in the second.
    BeginFold {
        total: Register,
    },
    Fold {
        total: Register,
        item: Operand,
    },
    EndFold {
        to: Register,
        total: Register,
    },
    /// `tally` and the register after it gather cases for the `all` or `any` in the second.
    BeginQuantifier {
        tally: Register,
        site: u32,
    },
    /// Jumps, unless this is the first case to end the search.
    Case {
        is_any: bool,
        tally: Register,
        case: Operand,
        undecided: Label,
    },
    /// Notes a slip if `source` is an iterator that has got this far.
    MindSpent {
        progress: Progress,
        source: Operand,
    },
    /// Skips the next op, unless the tally keeps details.
    IfDetailed {
        tally: Register,
    },
    /// Skips the next op, unless the loop that has begun is over all of a long selection.
    IfLong {
        state: Register,
    },
    EndQuantifier {
        to: Register,
        tally: Register,
        site: u32,
    },

    /// `what` is an index into `Code::rare`.
    Rare {
        count: u16,
        to: Register,
        what: u32,
        operands: Operands,
    },
}

const _: () = assert!(size_of::<Op>() == 16);

/// What an op does that is not worth a place in the machine's loop. The comments give its operands.
pub enum Rare {
    /// The callee, and the arguments.
    Call {
        kinds: Vec<ArgumentKind>,
        is_outcome: bool,
    },
    /// The defaults that it has or, for a generator expression, the state of its first loop.
    Function {
        child: usize,
        captures: Vec<Home>,
    },
    /// The base or `None`, and a value for each name.
    Class {
        name: Name,
        members: Vec<Name>,
        annotations: Vec<(Name, Name)>,
    },
    /// Lets go of the value that a `def` is about to replace.
    Retire(Home),
    Delete(Home),
    Import(Name, Member),
    /// A list or set, and the items to add.
    Extend,
    /// A dict, and the dict to add.
    Merge,
    /// A list.
    IntoTuple,
    NewSet,
    NewDict,
    /// A value, and its format spec.
    Format(Conversion),
    /// Strings.
    Join,
    /// The items. Gives a tuple with a list at `star`.
    UnpackAround {
        star: usize,
        count: usize,
    },
    /// The owner, the start, the stop, the step and the new items.
    SetSlice,
    /// The owner, and an index or the three bounds of a slice.
    DeleteItem,
    /// The owner.
    DeleteAttribute(Name),
    /// The message, if there is one.
    FailAssertion,
    /// The exception or its class, or what a handler caught. With none, there is nothing to raise.
    Raise,
    /// What a handler caught, and a class or a tuple of them.
    IsCaught,
    /// What a handler caught.
    Exception,
    /// The source of a `yield from`, and a value that was sent to it.
    Send,
    /// What `yield from` went through.
    Delegated,
    /// The subject. Gives its items as `UnpackAround` does, or `None`.
    MatchSequence {
        star: Option<usize>,
        count: usize,
    },
    /// The subject, and the keys. Gives their values and a dict of the rest, or `None`.
    MatchMapping,
    /// The subject, and the class. Gives the parts, or `None`.
    MatchInstance(Vec<Option<Name>>),
    /// A value that a `check` must not throw away.
    RefuseDiscarded,
    /// The two sides of the comparison that ends a claim.
    Conclude(CompareOp),
    /// The tally, and items that are not a generator written in place. Gives the new tally.
    TallyItems {
        site: usize,
    },
    /// The author's own meaning of a name such as `naturals`, or else the domain.
    Domain(u32),
    /// The tally, and the source of a clause. Gives the items, or `None` if they have no end.
    OpenDomain {
        site: usize,
        clause: usize,
    },
    /// The tally, and the state of the first clause's loop.
    Describe {
        site: usize,
    },
    /// The tally. Gives the prover's answer for this clause and the later ones, or `None` for no
    /// case.
    Prove {
        site: usize,
        clause: usize,
        locals: Vec<(Local, Option<Home>)>,
    },
    /// The tally, a long selection, and the same variables. Gives the items that the clause is to try.
    Pace {
        site: usize,
        clause: usize,
        locals: Vec<(Local, Option<Home>)>,
    },
    /// The tally, the case, and a value for each name.
    Example {
        names: Vec<Name>,
        is_proved: bool,
    },
    Fail(&'static str, Span),
}
