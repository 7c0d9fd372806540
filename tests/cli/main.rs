//! The two binaries and the library, used as their users use them.

#![cfg(all(feature = "cli", unix))]

mod answers;
mod columns;
mod damage;
mod export;
mod faults;
mod formats;
mod forms;
mod imports;
mod judging;
mod large;
mod oracle;
mod outputs;
mod permutations;
mod pipes;
mod puzzles;
mod readme;
mod roads;
mod support;
mod surveys;
