//! Runs a game's rules on all cores.
//!
//! Each worker has an engine and a copy of the rules of its own, and exchanges packed positions.
//! What is handed out depends only on the queue, and answers are taken in order, so nothing depends
//! on how many workers there are. Whatever a worker cannot do is left to the page's own thread,
//! which then meets any error itself.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use super::packing::Packed;
use super::written::{Blueprint, Written};
use crate::base::fault::{Fault, Result};
use crate::base::limits::Cancel;
use crate::base::meter;
use crate::kernel::graph::{Bytes, Ending, Expansion, View};
use crate::lang::library::memo_steps;
use crate::lang::machine::{Engine, Session};

/// Positions in one job.
const BATCH: usize = 128;
/// Jobs handed out at once.
const MOST_AHEAD: usize = 64;
const OUTCOMES: [Option<Ending>; 4] =
    [None, Some(Ending::Win), Some(Ending::Loss), Some(Ending::Draw)];

struct Job {
    view: View,
    positions: Vec<u8>,
    answers: SyncSender<Vec<u8>>,
}

pub struct Crew {
    jobs: Option<Sender<Job>>,
    workers: Vec<JoinHandle<()>>,
    dismissal: Cancel,
    cancel: Cancel,
    ahead: VecDeque<Receiver<Vec<u8>>>,
    /// The answers to the job in hand, how far they have been read, and how many are to come.
    answers: Vec<u8>,
    read: usize,
    left: usize,
}

impl Crew {
    pub fn hire(session: &Session, blueprint: Arc<Blueprint>) -> Self {
        let (jobs, queue) = channel();
        let queue = Arc::new(Mutex::new(queue));
        let dismissal = Cancel::default();
        let start = |_| {
            let (mut session, blueprint, queue) =
                (session.clone(), blueprint.clone(), queue.clone());
            session.context.cancel = dismissal.clone();
            let thread =
                std::thread::Builder::new().stack_size(meter::stack_size(&session.context.limits));
            thread.spawn(move || work(&session, &blueprint, &queue)).ok()
        };
        let workers = (0..rayon::current_num_threads()).filter_map(start).collect();
        let cancel = session.context.cancel.clone();
        Self {
            jobs: Some(jobs),
            workers,
            dismissal,
            cancel,
            ahead: VecDeque::new(),
            answers: Vec::new(),
            read: 0,
            left: 0,
        }
    }

    /// Whether a queue is long enough to be worth a crew.
    pub fn is_worthwhile(queue: &[Packed]) -> bool {
        queue.len() >= BATCH
    }

    /// Says whether a worker has expanded the queue's first position. With `may_hand_out`, the
    /// workers are given more of it.
    #[inline]
    pub fn take(
        &mut self,
        queue: &[Packed],
        view: View,
        may_hand_out: bool,
        into: &mut Expansion<Packed>,
    ) -> Result<bool> {
        if self.left == 0 {
            if may_hand_out {
                self.hand_out(queue, view);
            }
            let Some(job) = self.ahead.pop_front() else { return Ok(false) };
            self.answers = self.wait_for(&job)?;
            meter::adopt(self.answers.capacity() as isize);
            (self.read, self.left) = (0, BATCH);
        }
        self.left -= 1;
        let bytes = &mut &self.answers[self.read..];
        let steps = read_expansion(bytes, into);
        self.read = self.answers.len() - bytes.len();
        steps.map_or(Ok(false), |steps| meter::spend(steps).map(|()| true))
    }

    fn hand_out(&mut self, queue: &[Packed], view: View) {
        for batch in queue.chunks_exact(BATCH).take(MOST_AHEAD).skip(self.ahead.len()) {
            let mut positions = Vec::new();
            batch.iter().for_each(|position| position.write(&mut positions));
            meter::adopt(-(positions.capacity() as isize));
            let (answers, awaited) = sync_channel(1);
            self.jobs.iter().for_each(|jobs| {
                _ = jobs.send(Job {
                    view,
                    positions: std::mem::take(&mut positions),
                    answers: answers.clone(),
                })
            });
            self.ahead.push_back(awaited);
        }
    }

    fn wait_for(&self, job: &Receiver<Vec<u8>>) -> Result<Vec<u8>> {
        loop {
            match job.recv_timeout(Duration::from_millis(20)) {
                Err(RecvTimeoutError::Timeout) if self.cancel.is_requested() => {
                    return Err(Fault::unknown("stopped, because a file changed"));
                }
                Err(RecvTimeoutError::Timeout) => {}
                answers => return Ok(answers.unwrap_or_default()),
            }
        }
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.dismissal.request();
        self.jobs = None;
        self.workers.drain(..).for_each(|worker| _ = worker.join());
    }
}

fn work(session: &Session, blueprint: &Blueprint, queue: &Mutex<Receiver<Job>>) {
    let engine = Engine::open(session, None);
    let (rules, variables) = blueprint.build(&engine);
    while let Some(job) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
        meter::adopt(job.positions.capacity() as isize);
        let mut answers = Vec::new();
        let positions = &mut &job.positions[..];
        let mut expansion = Expansion::default();
        while let (Some(rules), Some(position)) = (&rules, Packed::read(positions))
            && !session.context.cancel.is_requested()
            && let Some(steps) = expand(&engine, rules, &position, job.view, &mut expansion)
        {
            write_expansion(steps, &expansion, &mut answers);
        }
        meter::adopt(-(answers.capacity() as isize));
        _ = job.answers.send(answers);
    }
    variables.iter().for_each(|variable| variable.clear());
    engine.close();
}

/// Gives the steps that it took, apart from those that filled this worker's own memos.
fn expand(
    engine: &Engine,
    rules: &Written,
    position: &Packed,
    view: View,
    into: &mut Expansion<Packed>,
) -> Option<usize> {
    let counted = || meter::steps_left() + memo_steps(engine);
    meter::refill();
    let before = counted();
    engine.remembering(|| rules.expand_plainly(position, view, into)).ok()?.then_some(())?;
    usize::try_from(before - counted()).ok()
}

fn write_expansion(steps: usize, expansion: &Expansion<Packed>, out: &mut Vec<u8>) {
    steps.write(out);
    (OUTCOMES.iter().position(|outcome| *outcome == expansion.outcome).unwrap_or(0) as u8)
        .write(out);
    (expansion.next.len() as u32).write(out);
    for next in &expansion.next {
        u8::from(next.is_some()).write(out);
        next.iter().for_each(|next| next.write(out));
    }
}

#[inline]
fn read_expansion(bytes: &mut &[u8], into: &mut Expansion<Packed>) -> Option<usize> {
    let steps = usize::read(bytes)?;
    into.outcome = OUTCOMES[usize::from(u8::read(bytes)?)];
    into.next.clear();
    for _ in 0..u32::read(bytes)? {
        into.next.push(if u8::read(bytes)? == 1 { Some(Packed::read(bytes)?) } else { None });
    }
    Some(steps)
}
