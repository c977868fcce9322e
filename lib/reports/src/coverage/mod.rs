//! Coverage reports, which are read whole.

mod cobertura;
mod json;
mod lcov;
mod share;

use serde::{Deserialize, Serialize};

pub use share::{Scope, Share};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CoverageFormat {
    Lcov,
    Json,
    Cobertura,
}

/// Without a format, the first character tells.
pub fn measure(text: &str, format: Option<CoverageFormat>, scope: Scope) -> Result<Share, String> {
    let format = format.unwrap_or(match text.trim_start().as_bytes().first() {
        Some(b'{') => CoverageFormat::Json,
        Some(b'<') => CoverageFormat::Cobertura,
        _ => CoverageFormat::Lcov,
    });
    let share = match format {
        CoverageFormat::Lcov => lcov::share(text, scope),
        CoverageFormat::Json => json::share(text, scope),
        CoverageFormat::Cobertura => cobertura::share(text, scope),
    }?;
    let Share { covered, total } = share;
    let is_sound = total.is_finite() && (0.0..=total).contains(&covered);
    is_sound.then_some(share).ok_or_else(|| format!("it claims that {covered} of {total} are covered"))
}
