//! Snapshots and `restore`, on real repositories.
