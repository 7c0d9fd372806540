//! Lets threads write their chunks' answers in the order of the input.

use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::error::{Result, write_failed};

/// Writes all and flushes. A boxed `Write` would link all its other methods into `hopq`.
type Sender = Box<dyn FnMut(&[u8]) -> io::Result<()> + Send>;

fn sender(mut out: impl Write + Send + 'static) -> Sender {
    Box::new(move |bytes| out.write_all(bytes).and_then(|()| out.flush()))
}

/// Where answers and complaints go, and how far the input has been answered.
pub struct Output {
    answers: Sender,
    messages: Sender,
    /// The lines above the chunk whose turn it is.
    pub lines: u64,
    pub queries: u64,
    pub bad_lines: u64,
}

impl Output {
    pub fn new(
        answers: impl Write + Send + 'static,
        messages: impl Write + Send + 'static,
    ) -> Self {
        Self {
            answers: sender(answers),
            messages: sender(messages),
            lines: 0,
            queries: 0,
            bad_lines: 0,
        }
    }

    /// Sends `answers` and then `messages` on their way, and empties both.
    pub(super) fn write(&mut self, answers: &mut Vec<u8>, messages: &mut Vec<u8>) -> Result<()> {
        (self.answers)(answers).map_err(write_failed)?;
        // If even messages cannot be written, the exit status still tells.
        let _ = (self.messages)(messages);
        answers.clear();
        messages.clear();
        Ok(())
    }
}

pub(super) struct State {
    pub output: Output,
    turn: u64,
    ended: bool,
    outcome: Option<Result<()>>,
}

pub(super) struct Turns {
    state: Mutex<State>,
    turn_passed: Condvar,
    has_ended: Condvar,
}

impl Turns {
    pub(super) fn new(output: Output) -> Self {
        let state = Mutex::new(State { output, turn: 0, ended: false, outcome: None });
        Self { state, turn_passed: Condvar::new(), has_ended: Condvar::new() }
    }

    /// Waits for the turn of chunk number `ticket`. Gives `None` if the run ends first.
    pub(super) fn wait(&self, ticket: u64) -> Option<MutexGuard<'_, State>> {
        let waiting = |state: &mut State| state.turn != ticket && !state.ended;
        let state = self.turn_passed.wait_while(self.lock(), waiting);
        Some(state.unwrap_or_else(PoisonError::into_inner)).filter(|state| !state.ended)
    }

    pub(super) fn pass(&self, mut state: MutexGuard<'_, State>) {
        state.turn += 1;
        drop(state);
        self.turn_passed.notify_all();
    }

    pub(super) fn end(&self, mut state: MutexGuard<'_, State>, outcome: Result<()>) {
        (state.ended, state.outcome) = (true, Some(outcome));
        drop(state);
        self.turn_passed.notify_all();
        self.has_ended.notify_all();
    }

    /// Waits for the run to end.
    pub(super) fn outcome(&self) -> Result<()> {
        let state = self.has_ended.wait_while(self.lock(), |state| !state.ended);
        state.unwrap_or_else(PoisonError::into_inner).outcome.take().unwrap_or(Ok(()))
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
