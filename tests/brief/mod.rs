mod envelope;
mod formats;
mod text;

use crate::support::Project;

const RECORDS: &str = r#"{"file":"src/a b.py","line":2,"column":9,"message":"unused name 'x'","code":"W0612","severity":"WARNING"}
{"file":"src/a b.py","line":2,"column":15,"message":"Name \"cost\" is not defined","code":"name-defined","severity":"ERROR"}
{"file":"src/c,d:e.py","line":7,"column":null,"message":"Name \"cost\" is not defined","code":"name-defined","severity":"ERROR"}
{"file":null,"line":null,"column":null,"message":"make failed at 100%:\n  ld: no such library\r\nstop","code":null,"severity":"ERROR"}
{"file":"./src/f.py","line":1,"column":7,"message":"invalid syntax","code":"PY_SYNTAX","severity":"FATAL_SYNTAX"}
"#;

/// The project that `RECORDS` speaks of.
fn project() -> Project {
    Project::with(&[("src/a b.py", "def f():\r\n    é = x = 1+cost\r\n"), ("src/f.py", "def g(:\n")])
}
