//! The `gate-md` command: reads the rules and the documents, and prints a verdict for each.

use std::path::{Path, PathBuf};

use common::cli::{Args, Flag, Spec, Tool};
use common::gate::Verdict;
use common::output::{self, Output};
use common::{Exit, Record, input, paths};
use rebank_core::files::Checking;

use crate::rules::Rules;
use crate::verdict::Source;

pub const TOOL: Tool = Tool { spec: &SPEC, run };

const NAME: &str = "gate-md";
const TOOLCHAINS: [Flag; 3] =
    [rebank_py::LANGUAGE.toolchain.flag, rebank_js::LANGUAGE.toolchain.flag, rebank_php::LANGUAGE.toolchain.flag];

const SPEC: Spec = Spec {
    name: NAME,
    summary: "check markdown documents against rules",
    usage: &["--rules review|spec|plan|RULES.json [--name NAME] [--json] [FILE...]", "--rules RULES --print-rules"],
    details: "Reads each FILE, or stdin, as CommonMark, and prints a header, RESULT: PASS or RESULT: FAIL, and a\n\
              GATE_FAIL or GATE_WARN line for each finding. A file that does not exist fails.\n\n\
              The rules review ask for a review's seven sections and no placeholder; spec for complete phases, no\n\
              vague phrase and Python blocks that parse; plan for no open task box. All three are ordinary rule\n\
              files: print one to start your own. The rule types are sections, forbidden, required, length,\n\
              repeated, tasks and code.\n\n\
              Exits 0 when every document passes (warnings allowed), 1 when one fails, and 2 when it could not\n\
              judge: a bad rule file, a file that cannot be read, or a missing compiler.",
    flags: &[
        &[
            Flag::option("rules", "RULES", "review, spec, plan, or the path of a rule file"),
            Flag::option("name", "NAME", "What the header calls the document (default: its path)"),
            Flag::switch("json", "Print records instead of gate lines"),
            Flag::switch("print-rules", "Print the rule file and check nothing"),
            Flag::option("timeout", "TIME", "The limit for each compiler process"),
        ],
        &TOOLCHAINS,
    ],
    examples: &[
        "gate-md --rules review --name get_users review.md",
        "gate-md --rules plan PLAN.md | delta --state .bp/plan",
        "gate-md --rules spec --print-rules > rules.json",
        "git ls-files -z 'docs/*.md' | xargs -0r gate-md --rules rules.json",
    ],
};

enum Content {
    Text(String),
    Missing,
    Unreadable(String),
}

fn run(args: Result<Args, String>) -> Exit {
    let mut output = Output::new(NAME);
    let as_json =
        args.as_ref().map_or_else(|_| std::env::args_os().any(|arg| arg == "--json"), |args| args.has("json"));
    let verdicts = args.and_then(|args| match args.has("print-rules") {
        true => print_rules(&args, &mut output).map(|()| Vec::new()),
        false => check(&args),
    });
    let verdicts = verdicts.unwrap_or_else(|problem| {
        let findings = vec![Record::tool_error(format!("{NAME}: {problem}"))];
        vec![Verdict { title: format!("Document Verification: {NAME}"), findings }]
    });
    for verdict in &verdicts {
        for trouble in verdict.findings.iter().filter(|finding| finding.severity == common::Severity::FatalTool) {
            output::warn(NAME, trouble.message.strip_prefix("gate-md: ").unwrap_or(&trouble.message));
        }
        verdict.print(&mut output, as_json);
    }
    output.finish_with(verdicts.iter().map(Verdict::exit).max().unwrap_or_default())
}

fn print_rules(args: &Args, output: &mut Output) -> Result<(), String> {
    let named: Vec<PathBuf> = args.path("rules").into_iter().chain(args.paths()).collect();
    // With a document named too, exit 0 would read as its pass.
    let [rules] = named.as_slice() else {
        return Err("--print-rules takes one set of rules and no document, as in --rules spec --print-rules".into());
    };
    output.json_text(Rules::load(rules)?.json());
    Ok(())
}

fn check(args: &Args) -> Result<Vec<Verdict>, String> {
    let rules = args.path("rules").ok_or("--rules is needed: review, spec, plan, or the path of a rule file")?;
    let rules = Rules::load(&rules)?;
    let mut checking = Checking::at(&paths::current_dir());
    checking.chosen = TOOLCHAINS.iter().filter_map(|flag| Some((flag.name, args.path(flag.name)?))).collect();
    checking.limit = args.duration("timeout")?.unwrap_or(checking.limit);

    let files = Some(args.paths()).filter(|files| !files.is_empty()).unwrap_or_else(|| vec!["-".into()]);
    let shown = |path: &Path| if path == "-" { "<stdin>".to_owned() } else { checking.shown(path) };
    let documents: Vec<(String, Content)> = files.iter().map(|path| (shown(path), read(path))).collect();
    let name = args.text("name");
    let sources: Vec<Source> = (documents.iter())
        .filter_map(|(file, content)| match content {
            Content::Text(text) => Some(Source { text, file, name: name.as_deref().unwrap_or(file) }),
            _ => None,
        })
        .collect();
    let mut checked = rules.check_all(&sources, &checking).into_iter();
    let verdicts = documents.iter().filter_map(|(file, content)| {
        let name = name.as_deref().unwrap_or(file);
        match content {
            Content::Text(_) => checked.next(),
            Content::Missing => Some(rules.missing(file, name)),
            Content::Unreadable(problem) => Some(rules.verdict(name, vec![Record::tool_error(problem)])),
        }
    });
    Ok(verdicts.collect())
}

fn read(path: &Path) -> Content {
    if path != "-" && path.try_exists().is_ok_and(|exists| !exists) {
        return Content::Missing;
    }
    let text = input::open(NAME, path)
        .and_then(|reader| input::read_all(reader).map_err(|error| input::cannot_read(path, &error)));
    text.map_or_else(Content::Unreadable, Content::Text)
}
