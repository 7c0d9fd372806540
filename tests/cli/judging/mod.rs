//! `check`, `validate` and `cases`.

mod answers;
mod bounds;
mod cases;
mod conventions;
mod draws;
mod graphs;
mod scrambles;
mod validate;
