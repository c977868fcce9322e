//! The report on a loop: what was done, parked and asked, what to review, and what it cost. `facts` gathers it once,
//! and each format only lays it out.

mod chart;
mod facts;
mod html;
mod markdown;
mod review;
mod text;

pub use facts::Facts;

pub type Format = fn(&Facts) -> String;

pub const FORMATS: [(&str, Format); 3] =
    [("text", text::lay_out), ("markdown", markdown::lay_out), ("html", html::lay_out)];
pub const TEXT: Format = text::lay_out;
