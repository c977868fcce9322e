//! A thrown error as node and the test runners print it: an optional excerpt, the message, and then the stack.
//!
//! ```text
//! TypeError: Cannot read properties of undefined (reading 'city')
//!     at city (/app/src/user.js:2:23)
//!     at Array.map (<anonymous>)
//! ```

mod compile;
mod error;
pub mod excerpt;
pub mod frame;

pub use compile::box_place;
pub use error::Thrown;
