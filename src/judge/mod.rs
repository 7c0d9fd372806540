//! For problem setters: checking contestants' answers, and choosing cases.

pub mod cases;
pub mod check;
mod replay;

/// What is wrong with an answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    /// It can be read, and is not a shortest answer.
    Wrong(String),
    /// It cannot be read as an answer, is missing, or is one too many.
    Presentation(String),
}

impl Fault {
    fn map(self, change: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Wrong(why) => Self::Wrong(change(why)),
            Self::Presentation(why) => Self::Presentation(change(why)),
        }
    }
}

#[cfg(test)]
mod tests;
