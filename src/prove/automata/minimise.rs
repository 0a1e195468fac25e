//! Hopcroft's minimisation. Equal languages come out as equal tables.

use super::draft::Draft;
use crate::logic::automatic::{ACCEPT, Automaton, REJECT, State};

impl Draft {
    pub fn minimise(self) -> Automaton {
        let automaton = &self.automaton;
        let sources = Sources::new(automaton);
        let can_accept = sources.reaching(automaton.accepting.clone());
        let rejects = |state: usize| {
            self.tracks[state] == 0 && !automaton.accepting[state]
                || automaton.row(state as State).contains(&REJECT)
        };
        let can_reject = sources.reaching((0..automaton.states()).map(rejects).collect());
        let class = |state: usize| match () {
            _ if !can_accept[state] => REJECT,
            _ if !can_reject[state] => ACCEPT,
            _ if automaton.accepting[state] => 2,
            _ => 3 + State::from(self.tracks[state]),
        };
        let mut blocks = Partition::new((0..automaton.states()).map(class).collect());

        // One block may go without a turn as the splitter. The rejecting one has the most sources.
        let (mut turn, mut members) = (1, Vec::new());
        while turn < blocks.spans.len() {
            members.clear();
            members.extend_from_slice(blocks.members(turn));
            for digit in 0..automaton.radix {
                for &member in &members {
                    sources.of(member, digit).iter().for_each(|&source| blocks.mark(source));
                }
                blocks.split();
            }
            turn += 1;
        }
        quotient(automaton, &blocks)
    }
}

/// One state for each block, numbered breadth first.
fn quotient(automaton: &Automaton, blocks: &Partition) -> Automaton {
    let mut numbers = vec![State::MAX; blocks.spans.len()];
    numbers[..2].copy_from_slice(&[REJECT, ACCEPT]);
    let mut number = |state: State, order: &mut Vec<State>| {
        let number = &mut numbers[blocks.block[state as usize] as usize];
        if *number == State::MAX {
            order.push(state);
            *number = order.len() as State + 1;
        }
        *number
    };
    let (mut result, mut order, mut done) = (Automaton::empty(automaton.radix), Vec::new(), 0);
    result.start = number(automaton.start, &mut order);
    while let Some(&state) = order.get(done) {
        done += 1;
        result.accepting.push(automaton.accepts(state));
        result.table.extend(automaton.row(state).iter().map(|&next| number(next, &mut order)));
    }
    result
}

/// The table reversed, leaving out the moves into [`REJECT`].
struct Sources {
    radix: usize,
    /// Where the list for `state * radix + digit` starts.
    starts: Vec<u32>,
    states: Vec<State>,
}

impl Sources {
    fn new(automaton: &Automaton) -> Self {
        let radix = automaton.radix;
        let each_move = |visit: &mut dyn FnMut(State, usize)| {
            for (source, row) in automaton.table.chunks_exact(radix).enumerate() {
                for (digit, &target) in row.iter().enumerate().filter(|(_, t)| **t != REJECT) {
                    visit(source as State, target as usize * radix + digit);
                }
            }
        };
        let (mut starts, mut total) = (vec![0; automaton.table.len() + 1], 0);
        each_move(&mut |_, slot| starts[slot] += 1);
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut states = vec![0; total as usize];
        each_move(&mut |source, slot| {
            starts[slot] -= 1;
            states[starts[slot] as usize] = source;
        });
        Self { radix, starts, states }
    }

    fn between(&self, first: usize, end: usize) -> &[State] {
        &self.states[self.starts[first] as usize..self.starts[end] as usize]
    }

    fn of(&self, state: State, digit: usize) -> &[State] {
        let slot = state as usize * self.radix + digit;
        self.between(slot, slot + 1)
    }

    /// Adds the states from which a marked one can be reached.
    fn reaching(&self, mut marked: Vec<bool>) -> Vec<bool> {
        let mut pending: Vec<_> = (0..marked.len()).filter(|&state| marked[state]).collect();
        while let Some(state) = pending.pop() {
            for &source in self.between(state * self.radix, (state + 1) * self.radix) {
                if !std::mem::replace(&mut marked[source as usize], true) {
                    pending.push(source as usize);
                }
            }
        }
        marked
    }
}

/// A block's stretch of `Partition::states`, with its marked states first.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    unmarked: u32,
    end: u32,
}

struct Partition {
    states: Vec<State>,
    /// Where each state is in `states`.
    place: Vec<u32>,
    block: Vec<u32>,
    spans: Vec<Span>,
    touched: Vec<u32>,
}

impl Partition {
    fn new(block: Vec<u32>) -> Self {
        let mut sizes = vec![0; block.iter().max().map_or(0, |&last| last as usize + 1)];
        block.iter().for_each(|&block| sizes[block as usize] += 1);
        let (mut spans, mut start) = (Vec::new(), 0);
        for size in sizes {
            spans.push(Span { start, unmarked: start, end: start });
            start += size;
        }
        let (mut states, mut place) = (vec![0; block.len()], Vec::with_capacity(block.len()));
        for (state, &block) in block.iter().enumerate() {
            let span = &mut spans[block as usize];
            states[span.end as usize] = state as State;
            place.push(span.end);
            span.end += 1;
        }
        Self { states, place, block, spans, touched: Vec::new() }
    }

    fn members(&self, block: usize) -> &[State] {
        &self.states[self.spans[block].start as usize..self.spans[block].end as usize]
    }

    /// A state has one move for each digit, so it is marked at most once between splits.
    #[inline]
    fn mark(&mut self, state: State) {
        let block = self.block[state as usize];
        let span = &mut self.spans[block as usize];
        if span.end - span.start == 1 {
            return;
        }
        if span.unmarked == span.start {
            self.touched.push(block);
        }
        let (from, to) = (self.place[state as usize], span.unmarked);
        span.unmarked += 1;
        self.states.swap(from as usize, to as usize);
        self.place[self.states[from as usize] as usize] = from;
        self.place[state as usize] = to;
    }

    /// The smaller half of each touched block becomes a new one, whose turn is still to come.
    fn split(&mut self) {
        while let Some(block) = self.touched.pop() {
            let Span { start, unmarked, end } = self.spans[block as usize];
            let span = |start, end| Span { start, unmarked: start, end };
            let (mut smaller, mut larger) = (span(start, unmarked), span(unmarked, end));
            if unmarked - start > end - unmarked {
                std::mem::swap(&mut smaller, &mut larger);
            }
            self.spans[block as usize] = larger;
            if smaller.start < smaller.end {
                for &state in &self.states[smaller.start as usize..smaller.end as usize] {
                    self.block[state as usize] = self.spans.len() as u32;
                }
                self.spans.push(smaller);
            }
        }
    }
}
