//! End-to-end tests of the real binaries: one module a tool, and one for each thing that spans tools.
#![allow(clippy::unwrap_used)]

mod support;

mod backoff;
mod brief;
mod cases;
mod delta;
mod gate_git;
mod gate_md;
mod gate_plan;
mod gate_tests;
mod hook;
mod install;
mod layout;
mod manual;
mod mcp;
mod night;
mod outcomes;
mod pipe;
mod properties;
mod rebank;
mod rebank_js;
mod rebank_php;
mod rebank_py;
mod rebank_ts;
mod recipes;
mod reply;
mod robustness;
mod runner;
mod scratch;
mod steps;
mod tree;
