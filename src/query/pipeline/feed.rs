//! Hands out the input's chunks, and tells a pause from its end.

use std::io::{self, ErrorKind};
use std::path::Path;

use crate::error::Result;
use crate::text::chunks::{Chunk, Chunker, read_failed};

pub(super) struct Feed<'a, 'i> {
    chunker: Chunker<'i>,
    name: &'a Path,
    /// Read and not yet taken, unless it is empty.
    waiting: Chunk,
    /// Why `take` has stopped: a pause, a failure, or `Ok` at the end.
    stop: Option<io::Result<()>>,
    total: usize,
}

impl<'a, 'i> Feed<'a, 'i> {
    pub(super) fn new(first: Chunk, chunker: Chunker<'i>, name: &'a Path) -> Self {
        Self { chunker, name, total: first.bytes().len(), waiting: first, stop: None }
    }

    /// The bytes read so far.
    pub(super) fn total(&self) -> usize {
        self.total
    }

    /// Waits for a chunk, which `take` gives next. Gives its size, or `None` at the end.
    pub(super) fn wait(&mut self) -> Result<Option<usize>> {
        while self.waiting.bytes().is_empty() {
            match self.stop.take() {
                Some(Ok(())) => return Ok(None),
                Some(Err(error)) if error.kind() != ErrorKind::WouldBlock => {
                    return Err(read_failed(self.name)(error));
                }
                _ => {}
            }
            let mut chunk = std::mem::take(&mut self.waiting);
            if self.read(&mut chunk) {
                self.waiting = chunk;
            }
        }
        Ok(Some(self.waiting.bytes().len()))
    }

    /// The chunk that `take` gives next, after `wait`.
    pub(super) fn waiting(&self) -> &[u8] {
        self.waiting.bytes()
    }

    /// Fills `chunk`, unless the input has paused, ended or failed.
    pub(super) fn take(&mut self, chunk: &mut Chunk) -> bool {
        if self.waiting.bytes().is_empty() {
            return self.stop.is_none() && self.read(chunk);
        }
        std::mem::swap(chunk, &mut self.waiting);
        self.waiting.clear();
        true
    }

    fn read(&mut self, chunk: &mut Chunk) -> bool {
        let outcome = self.chunker.next(chunk);
        self.stop = (outcome.is_err() || chunk.bytes().is_empty()).then_some(outcome);
        self.total =
            self.total.saturating_add(if self.stop.is_none() { chunk.bytes().len() } else { 0 });
        self.stop.is_none()
    }
}
