//! What a setting does to how much is checked. Keys are in lower case, without `-` and `_`.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    /// Each item is left unchecked.
    Excludes,
    /// Only the items are checked.
    Includes,
    /// Each item is one more rule, or set of rules.
    Enables,
    /// A switch that checks more when on.
    Strict,
    /// A switch that checks less when on.
    Lax,
    /// `error`, `warn` or `off`.
    Level,
    /// A number that checks more when higher.
    Floor,
    /// A number that checks more when lower.
    Ceiling,
    /// Flags for the tool's command line.
    Flags,
}

const EXCLUDES: &str = "exclude excludes extendexclude ignore ignores extendignore perfileignores extendperfileignores ignorepatterns ignorepaths \
    disable disableerrorcode excludepaths excludesanalyse norecursedirs testpathignorepatterns modulepathignorepatterns testignore skipdirs \
    skipfiles excluderules excludedirs excludefiles exclusions excludepattern ignorefiles omit grep fgrep testnamepattern grepinvert requiredfeatures";
const INCLUDES: &str = "include files paths testpaths testmatch testregex roots spec pythonfiles pythonfunctions pythonclasses directory file \
    members defaultmembers projects packages suffix";
const ENABLES: &str = "select extendselect enable extends enableerrorcode";
const STRICT_STARTS: &str = "strict noimplicit nounused nounchecked nofallthrough noproperty exactoptional useunknown alwaysstrict disallow warn checkjs \
    checkuntyped failon bestrict xfailstrict forbidonly enableall";
const LAX: &str = "ignoreerrors ignoremissingimports nocheck passwithnotests disableall exitzero dangerouslyignoreunhandlederrors allowunreachablecode \
    allowunusedlabels allowredefinition allowuntypeddefs allowuntypedcalls allowuntypedglobals implicitoptional suppressimplicitanyindexerrors \
    suppressexcesspropertyerrors dryrun invert passonfailingtestsuite onlychanged";
const FLOORS: &str = "failunder level coveragethreshold thresholds";
const CEILINGS: &str =
    "errorlevel maxwarnings maxcomplexity maxlinelength maxargs maxbranches maxstatements mincomplexity";

/// `keys` lead from the tool's own section to the value. `is_first` tells the first item of a list.
pub fn of(tool: &str, keys: &[String], value: &str, is_first: bool) -> Option<Meaning> {
    let key = keys.last().map_or("", String::as_str);
    let is = |list: &str| list.split_whitespace().any(|word| word == key);
    let is_under = |list: &str| list.split_whitespace().any(|word| keys.iter().any(|key| key == word));
    let is_switch = matches!(value, "true" | "false");
    let is_number = value.parse::<f64>().is_ok() || value == "max";
    let parent = keys.iter().rev().nth(1).map_or("", String::as_str);
    // What coverage leaves out is no concern here, but its threshold is.
    let is_coverage = tool == "coverage" || is_under("coverage source whitelist filter logging php");
    Some(match tool {
        "cargo" if is_switch && is("test doctest harness autotests debugassertions overflowchecks") => Meaning::Strict,
        "cargo" if is("members defaultmembers") => Meaning::Includes,
        "cargo" if is("requiredfeatures") && parent == "test" => Meaning::Excludes,
        "cargo" if is("rustflags") => Meaning::Flags,
        "cargo" if is("runner") => Meaning::Excludes,
        "cargo" => return None,
        "backpressure" if is("allow") => Meaning::Excludes,
        "backpressure" if is("type") => Meaning::Enables,
        "backpressure" if is("baseline") && is_switch => Meaning::Lax,
        "backpressure" => return None,
        "clippy" if is_switch && key.starts_with("allow") => Meaning::Lax,
        "clippy" if is_number && key.ends_with("threshold") => Meaning::Ceiling,
        "clippy" if key.starts_with("disallowed") => Meaning::Enables,
        "golangci" if is("tests") && is_switch => Meaning::Strict,
        "golangci" if is("issuesexitcode") => Meaning::Floor,
        "eslint" | "biome" if is_under("rules") => {
            return (is_first && level(value).is_some() && (parent == "rules" || tool == "biome"))
                .then_some(Meaning::Level);
        }
        "eslint" if is("files") => return None,
        "lints" => return (!is_number && level(value).is_some()).then_some(Meaning::Level),
        _ if is("addopts") => Meaning::Flags,
        _ if (key.starts_with("report") || is("typecheckingmode followimports errorlevel"))
            && !is_number
            && level(value).is_some()
            && tool != "phpstan" =>
        {
            Meaning::Level
        }
        _ if is_switch && is(LAX) => Meaning::Lax,
        _ if is_switch && STRICT_STARTS.split_whitespace().any(|start| key.starts_with(start)) => Meaning::Strict,
        _ if is_switch => return None,
        _ if is_number && is_under(FLOORS) => Meaning::Floor,
        _ if is_number && is(CEILINGS) => Meaning::Ceiling,
        _ if is_number || is_coverage => return None,
        _ if is_under(EXCLUDES) || (tool == "phpstan" && is_under("ignoreerrors")) => Meaning::Excludes,
        "tsconfig" if is_under("compileroptions") => return None,
        "pytest" if is("filterwarnings") && value == "error" => Meaning::Enables,
        "phpcs" if is("ref") => Meaning::Enables,
        _ if is(ENABLES) => Meaning::Enables,
        _ if is(INCLUDES) => Meaning::Includes,
        _ => return None,
    })
}

/// 0 for off, 1 for a warning, 2 for an error.
pub fn level(value: &str) -> Option<u8> {
    match value {
        "off" | "0" | "allow" | "none" | "false" | "skip" | "suppress" => Some(0),
        "warn" | "1" | "warning" | "information" | "info" | "basic" | "standard" => Some(1),
        "error" | "2" | "deny" | "forbid" | "true" | "strict" => Some(2),
        _ => None,
    }
}
