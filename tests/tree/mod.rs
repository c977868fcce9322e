//! Snapshots and `restore`, on real repositories.

mod generated;
mod ignored;
mod large;
mod property;
mod refreshing;
mod released;
mod restore;
mod seeing;
mod shell;
