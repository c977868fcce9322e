//! File mode against the compiler's own API, on 100 seeded slips.

use std::collections::BTreeSet;

use common::Severity;

use super::tsconfig;
use crate::support::mutation::mutate;
use crate::support::{Project, tools};

const SOURCE: &str = r#"interface Item {
  readonly name: string;
  price?: number;
}

export class Cart<T extends Item> {
  private items: T[] = [];

  add(item: T, count = 1): this {
    for (let i = 0; i < count; i++) {
      this.items.push(item);
    }
    return this;
  }

  get total(): number {
    return this.items.reduce((sum, { price }) => sum + (price ?? 0), 0);
  }
}

export const label = (item: Item): string => `${item.name}: ${item.price}`;
export const cart = new Cart<Item>().add({ name: "pen", price: 2 });
"#;

/// Prints each syntax error, or if there is none, each type error, as tsc itself chooses.
const ORACLE: &str = r#"
const ts = require(process.argv[2]);
const config = ts.parseJsonConfigFileContent(require("./tsconfig.json"), ts.sys, ".");
const program = ts.createProgram(config.fileNames, config.options);
const syntax = program.getSyntacticDiagnostics();
for (const { file, start, code } of syntax.length ? syntax : program.getSemanticDiagnostics()) {
  const { line, character } = file.getLineAndCharacterOfPosition(start);
  console.log(`${file.fileName}:${line + 1}:${character + 1} TS${code}`);
}
"#;

#[test]
fn mutations_get_the_compilers_verdict_and_place() {
    let project = Project::with(&[("tsconfig.json", &tsconfig(r#", "target": "es2020""#, "")), ("oracle.cjs", ORACLE)]);
    for seed in 0..100 {
        project.write(&format!("m{seed}.ts"), mutate(SOURCE, seed));
    }
    // Syntax errors hide type errors, so the files that have them are taken away for the second round.
    for is_syntax_round in [true, false] {
        let expected = project.must(&format!("node oracle.cjs '{}'", tools("node_modules/typescript").display()));
        let records = project.sh("rebank-ts *.ts").exits(1).records();
        let brief = |record: &common::Record| format!("{} {}", record.place().unwrap(), record.code.clone().unwrap());
        let ours: BTreeSet<String> = records.iter().map(brief).collect();
        assert_eq!(ours, expected.lines().map(str::to_owned).collect());
        let broken: BTreeSet<&str> = records.iter().filter_map(|record| record.file.as_deref()).collect();
        assert!(broken.len() >= 3, "{broken:?}");
        if is_syntax_round {
            assert_eq!(records.iter().find(|record| record.severity != Severity::FatalSyntax), None);
            broken.iter().for_each(|file| std::fs::remove_file(project.root().join(file)).unwrap());
        }
    }
}
