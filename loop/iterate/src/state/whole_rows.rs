//! Stores rows with what `log --json` leaves out.

use serde::{Deserialize, Deserializer, Serializer};

use super::row::Row;

pub fn serialize<S: Serializer>(rows: &[Row], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(rows.iter().map(|row| (row, row.rank, row.backlog, row.attempt)))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Row>, D::Error> {
    let rows = Vec::deserialize(deserializer)?.into_iter();
    Ok(rows.map(|(row, rank, backlog, attempt)| Row { rank, backlog, attempt, ..row }).collect())
}
