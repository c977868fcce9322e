//! Turns the output of tsc and the JavaScript tools into records.
