// Compiles each file named in the JSON list on stdin as node would, without running it, and prints one JSON answer a
// line, in the same order. It needs node 18 or later, with --experimental-vm-modules.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");

/**
 * @typedef {{message: string, file?: string, line?: number, column?: number}} Fault
 * @typedef {"clean" | {syntax: Fault} | {unjudged: string}} Answer
 * @typedef {{file: string, fields: Record<string, any>, fault?: string}} Manifest
 */

const WRAPPER = ["exports", "require", "module", "__filename", "__dirname"];
const MODULE_ONLY = /^(Cannot use import statement|Unexpected token 'export'|Cannot use 'import\.meta')/;
const JSX_PACKAGES = ["react", "preact", "next", "solid-js", "inferno", "vue", "hono", "mithril", "@babel/preset-react"];

/**
 * Parsers that know JSX, by package. Each is the project's own, and none reads the project's configuration.
 * @type {Record<string, (parser: any, source: string) => Fault | undefined>}
 */
const JSX_PARSERS = {
  "@babel/parser": (babel, source) =>
    attempt(
      () => babel.parse(source, { sourceType: "unambiguous", plugins: ["jsx"] }),
      ({ message, loc }) => faultAt(source, message.replace(/ \(\d+:\d+\)$/, ""), loc.line, loc.column),
    ),
  espree: (espree, source) =>
    attempt(
      () => espree.parse(source, { ecmaVersion: "latest", sourceType: "module", ecmaFeatures: { jsx: true } }),
      ({ message, lineNumber, column }) => faultAt(source, message, lineNumber, column - 1),
    ),
  esbuild: (esbuild, source) =>
    attempt(
      () => esbuild.transformSync(source, { loader: "jsx", logLevel: "silent" }),
      ({ errors: [{ text, location }] }) => {
        const before = Buffer.from(location.lineText).subarray(0, location.column).toString();
        return faultAt(source, text, location.line, before.length);
      },
    ),
  typescript: (ts, source) => {
    const options = { fileName: "source.jsx", reportDiagnostics: true, compilerOptions: { jsx: "preserve" } };
    const [first] = ts.transpileModule(source, options).diagnostics;
    if (!first) return undefined;
    const { line, character } = first.file.getLineAndCharacterOfPosition(first.start);
    return faultAt(source, ts.flattenDiagnosticMessageText(first.messageText, " "), line + 1, character);
  },
};

/** @type {Map<string, Manifest[]>} */
const manifestsByFolder = new Map();

for (const file of JSON.parse(fs.readFileSync(0, "utf8"))) {
  /** @type {Answer} */
  let answer;
  try {
    answer = judge(fs.realpathSync.native(file));
  } catch (error) {
    answer = { unjudged: error instanceof Error ? error.message : String(error) };
  }
  // A lone surrogate in a quoted token would not be valid text for the reader.
  const wellFormed = JSON.stringify(answer, (_, value) => (typeof value === "string" ? `${Buffer.from(value)}` : value));
  fs.writeFileSync(1, `${wellFormed}\n`);
}

/** @param {string} file @returns {Answer} */
function judge(file) {
  const source = fs.readFileSync(file, "utf8");
  const extension = path.extname(file).toLowerCase();
  let type = { ".mjs": "module", ".cjs": "commonjs", ".jsx": "either" }[extension];
  if (!type) {
    const [nearest] = manifests(path.dirname(file));
    if (nearest?.fault) return { syntax: { file: nearest.file, message: `not valid JSON: ${nearest.fault}` } };
    type = nearest?.fields.type;
  }
  const fault = type === "module" ? asModule(source) : type === "commonjs" ? asScript(source) : asEither(source);
  if (!fault) return "clean";
  const holdsJsx = extension === ".jsx" || (fault.message === "Unexpected token '<'" && expectsJsx(file, source));
  return holdsJsx ? judgeJsx(file, withoutBom(source), fault) : { syntax: fault };
}

/** @param {string} source @returns {Fault | undefined} */
function asScript(source) {
  return attempt(
    () => vm.compileFunction(source, WRAPPER, { filename: "source" }),
    (error) => faultOf(error, source),
  );
}

/** @param {string} source @returns {Fault | undefined} */
function asModule(source) {
  const text = withoutBom(source);
  return attempt(
    () => new vm.SourceTextModule(text, { identifier: "source" }),
    // node adds the position to a module's error only when that passes out of a script.
    (error) =>
      attempt(
        () => vm.runInNewContext("throw error", { error }, { filename: "rethrown" }),
        () => faultOf(error, text),
      ),
  );
}

/**
 * When neither reading parses, the one that the author meant gets further.
 * @param {string} source @returns {Fault | undefined}
 */
function asEither(source) {
  const script = asScript(source);
  const module = script && asModule(source);
  if (!script || !module) return undefined;
  const lead = (module.line ?? 0) - (script.line ?? 0) || (module.column ?? 0) - (script.column ?? 0);
  return lead > 0 || MODULE_ONLY.test(script.message) ? module : script;
}

/** @param {string} file @param {string} source @returns {boolean} */
function expectsJsx(file, source) {
  const declared = manifests(path.dirname(file)).map(({ fields }) => ({
    ...fields.dependencies,
    ...fields.devDependencies,
    ...fields.peerDependencies,
  }));
  return /@jsx/.test(source) || JSX_PACKAGES.some((name) => declared.some((packages) => name in packages));
}

/** @param {string} file @param {string} source @param {Fault} fault node's own @returns {Answer} */
function judgeJsx(file, source, fault) {
  const load = require("node:module").createRequire(file);
  for (const [name, parse] of Object.entries(JSX_PARSERS)) {
    try {
      const found = parse(load(name), source);
      return found ? { syntax: found } : "clean";
    } catch {
      // Not installed, or a version without this interface: the next may serve.
    }
  }
  if (fault.message !== "Unexpected token '<'") return { syntax: fault };
  return { unjudged: `node cannot parse JSX; install one of ${Object.keys(JSX_PARSERS).join(", ")} in the project` };
}

/** Each package.json from the folder upwards, the nearest first. @param {string} folder @returns {Manifest[]} */
function manifests(folder) {
  const known = manifestsByFolder.get(folder);
  if (known) return known;
  if (path.basename(folder) === "node_modules") return [];
  const file = path.join(folder, "package.json");
  const found = path.dirname(folder) === folder ? [] : [...manifests(path.dirname(folder))];
  if (fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
    const text = withoutBom(fs.readFileSync(file, "utf8"));
    try {
      found.unshift({ file, fields: JSON.parse(text) ?? {} });
    } catch (error) {
      found.unshift({ file, fields: {}, fault: /** @type {Error} */ (error).message });
    }
  }
  manifestsByFolder.set(folder, found);
  return found;
}

/** @param {() => unknown} parse @param {(error: any) => Fault | undefined} explain @returns {Fault | undefined} */
function attempt(parse, explain) {
  try {
    parse();
    return undefined;
  } catch (error) {
    return explain(error);
  }
}

/** Reads the place from the excerpt that leads the stack. @param {Error} error @param {string} source @returns {Fault} */
function faultOf(error, source) {
  if (error.name === "RangeError") return { message: `too deeply nested to compile: ${error.message}` };
  if (error.name !== "SyntaxError") throw error;
  const [heading = "", , underline = ""] = (error.stack ?? "").split("\n", 3);
  if (!heading.startsWith("source:")) return { message: error.message };
  return faultAt(source, error.message, Number(heading.slice("source:".length)), underline.search(/(?<=^\s*)\^/));
}

/**
 * @param {string} source @param {string} message @param {number} line
 * @param {number} units how many UTF-16 units precede the fault on its line; negative if that is unknown
 * @returns {Fault}
 */
function faultAt(source, message, line, units) {
  const text = source.split(/\r\n|[\n\r\u2028\u2029]/, line)[line - 1] ?? "";
  return { message, line, column: units < 0 ? undefined : [...withoutBom(text.slice(0, units))].length + 1 };
}

/** @param {string} text @returns {string} */
function withoutBom(text) {
  return text.startsWith("\uFEFF") ? text.slice(1) : text;
}
