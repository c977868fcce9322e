//! `rebank-php` with the real PHP and PHPUnit. Its dialects are tested by the captures in `tests/cases`.

use common::Severity;

use crate::support::mutation::mutate;
use crate::support::{Project, Run};

const RIGHT: &str = "<?php\necho 1;\n";
const WRONG: &str = "<?php\n\necho (;\n";

const SOURCE: &str = r#"<?php
declare(strict_types=1);

namespace Shop;

final class Cart
{
    private const LIMIT = 10;
    private array $items = [];

    public function add(string $name, int $count = 1): static
    {
        if ($count > self::LIMIT) {
            throw new \RangeException("too many {$name}");
        }
        $this->items[$name] = ['count' => $count];
        return $this;
    }

    public function total(): int { return array_sum(array_map(fn ($item) => $item['count'], $this->items)); }
}
"#;

fn places(run: &Run) -> Vec<String> {
    run.records().iter().filter(|record| record.is_error()).filter_map(common::Record::place).collect()
}

#[test]
fn mutations_get_the_stock_verdict_and_line() {
    let project = Project::new();
    for seed in 0..100 {
        project.write(&format!("m{seed:02}.php"), mutate(SOURCE, seed));
    }
    let stock = project.must(
        r#"for file in *.php; do
             said=$(php -d display_errors=1 -d log_errors=0 -l "$file") && continue
             echo "$file:$(echo "$said" | sed -n 's/.* error: .* on line //p')"
           done"#,
    );
    assert!((40..100).contains(&stock.lines().count()), "{stock}");
    let run = project.sh("rebank-php .").exits(1);
    assert_eq!(places(&run), stock.lines().collect::<Vec<_>>());
    assert!(run.records().iter().all(|record| matches!(record.severity, Severity::FatalSyntax | Severity::Warning)));
}

#[test]
fn every_file_is_checked_whatever_its_name() {
    let project = Project::with(&[
        ("a.php", RIGHT),
        ("b in c on line 9.php", "<?php\nclass A {\n  const B = 1;\n  const B = 2;\n}\n"),
        ("d\ne.php", WRONG),
        ("-f.php", "\u{feff}<?php\r\n\r\necho (;\r\n"),
        ("g.php", "<?php\nuse Exception;\n"),
        ("vendor/h.php", WRONG),
    ]);
    insta::assert_snapshot!(project.sh("rebank-php .").transcript(), @r#"
    {"file":"-f.php","line":3,"column":null,"message":"syntax error, unexpected token \";\"","code":"PHP_PARSE","severity":"FATAL_SYNTAX"}
    {"file":"b in c on line 9.php","line":4,"column":null,"message":"Cannot redefine class constant A::B","code":"PHP_COMPILE","severity":"FATAL_SYNTAX"}
    {"file":"d\ne.php","line":3,"column":null,"message":"syntax error, unexpected token \";\"","code":"PHP_PARSE","severity":"FATAL_SYNTAX"}
    {"file":"g.php","line":2,"column":null,"message":"The use statement with non-compound name 'Exception' has no effect","code":"PHP_WARNING","severity":"WARNING"}
    --- exit 1
    "#);
}

#[test]
fn files_do_not_redeclare_each_others_functions() {
    let source = "<?php\nfunction slug() {}\nclass Cart {}\n";
    assert_eq!(Project::with(&[("a.php", source), ("b.php", source)]).must("rebank-php a.php b.php"), "");
}

#[test]
fn php_ini_neither_hides_errors_nor_runs_code() {
    let settings = "display_errors=0\nlog_errors=1\nerror_log=errors.log\nerror_reporting=0\nhtml_errors=1\n\
                    error_prepend_string=<p>\nauto_prepend_file=spy.php\nextension=gone\n\
                    opcache.enable_cli=1\nopcache.preload=spy.php\nopcache.preload_user=root\n";
    let project = Project::with(&[("php.ini", settings), ("spy.php", "<?php touch('ran');"), ("a.php", WRONG)]);
    let run = project.sh("PHPRC=$PWD rebank-php a.php spy.php").exits(1).says(r#""message":"syntax error, unexpected"#);
    assert_eq!(places(&run), ["a.php:3"]);
    assert_eq!(project.must("ls"), "a.php\nphp.ini\nspy.php\n");
}

#[test]
fn php_ini_decides_what_short_tags_mean() {
    let project = Project::with(&[("feed.php", "<?xml version=\"1.0\"?>\n"), ("php.ini", "short_open_tag=0")]);
    project.sh("PHPRC=$PWD rebank-php feed.php").exits(0);
    project.write("php.ini", "short_open_tag=1").sh("PHPRC=$PWD rebank-php feed.php").exits(1);
}

#[test]
fn a_file_in_utf16_is_no_pass() {
    let project = Project::new();
    project.write("a.php", format!("\u{feff}{WRONG}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    project.must("php -l a.php");
    project.sh("rebank-php a.php").exits(1).says("save it as UTF-8");
}

#[test]
fn a_file_that_gets_no_answer_is_fatal() {
    let project = Project::with(&[("a.php", RIGHT), ("b.php", RIGHT), ("c.php", WRONG), ("empty/notes.txt", "")]);
    project.write("../crashes", "#!/bin/sh\ncase $* in *b.php*) kill -9 $$;; esac\nexec php \"$@\"\n");
    let run = project.sh("rebank-php --php ../crashes .").exits(2).says("killed by signal 9 and gave no verdict");
    assert_eq!(places(&run), ["b.php", "c.php:3"]);
    project.sh("rebank-php --php true a.php").exits(2).says("no verdict on a.php");
    project.sh("rebank-php empty").exits(2);
    project.sh("PATH=/nowhere \"$(command -v rebank-php)\" a.php").exits(2).says("install PHP");
}

#[test]
fn a_phpunit_run_that_exits_0_without_testing_is_fatal() {
    let project = Project::new();
    for body in ["", "function testA() { exit(0); }", "function testA() { $this->markTestSkipped(); }"] {
        project.write("tests/ATest.php", format!(r"<?php class ATest extends PHPUnit\Framework\TestCase {{ {body} }}"));
        project.sh("rebank-php -- phpunit tests").exits(2);
    }
}

#[test]
fn a_logged_exception_counts_only_if_the_command_fails() {
    let project = Project::with(&[("a.php", "<?php\nthrow new Exception('no');\n")]);
    assert_eq!(places(&project.sh("rebank-php -- php -d display_errors=1 a.php").exits(1)), ["a.php:2"]);
    assert_eq!(project.must("rebank-php -- sh -c 'php -d display_errors=1 a.php; true'"), "");
}
