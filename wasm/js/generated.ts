// Generated from the Rust types by core/src/typescript.rs.

/**
 * Entries are ordered by module, then by source line, with each class followed by its members.
 */
export type Api = { modules: Array<ModuleSummary>, entries: Array<Entry>, };

/**
 * One claim that cites all of its records.
 */
export type BatchRow = { id: ClaimId, claim: string, records: Array<SourceRecord>, };

/**
 * The smallest step of semantic versioning that a change allows.
 */
export type Bump = "patch" | "minor" | "major";

export type CheckDetail = {
/**
 * Null for an application, and where no change to Python was judged.
 */
version_bump: Bump | null, };

export type CheckOptions = {
/**
 * Also report the faults that the change did not cause.
 */
all: boolean, };

export type CiteDetail = { verdicts: Array<SentenceVerdict>,
/**
 * The sentences that stand, in the answer's own layout, or a refusal. Empty for a batch.
 */
answer: string,
/**
 * No sentence stands.
 */
refused: boolean, };

/**
 * A batch row's id as it was given, or a sentence's number, counted from 1.
 */
export type ClaimId = number | string;

export type Diagnostic = { rule: string, severity: Severity,
/**
 * The dotted path of the object concerned.
 */
symbol: string | null, message: string, evidence: Array<Evidence>,
/**
 * Python that worked before the change, and now fails or means something else.
 */
witness: string | null,
/**
 * The next step.
 */
help: string | null, path: string,
/**
 * Counted from 1.
 */
line: number,
/**
 * The first column, in characters from 1; 0 stands for the whole line.
 */
column: number,
/**
 * The column just past the end, on the same line.
 */
end_column: number, side: Side,
/**
 * The text of the line, so that a report can be shown without the files.
 */
code: string, };

/**
 * One public object at one public path.
 */
export type Entry = {
/**
 * The dotted path that users reach it by.
 */
symbol: string,
/**
 * The module that `symbol` starts with.
 */
module: string, kind: EntryKind,
/**
 * The file and line of the definition.
 */
path: string, line: number,
/**
 * As Python declares it, on one line: `def f(a, *, b: int = 1) -> str`, `class C(Base)`, `size: int`.
 */
signature: string,
/**
 * Without a method's `self` or `cls`. For a class, those of its constructor.
 */
parameters: Array<Parameter>,
/**
 * The return annotation, or a variable's annotation.
 */
returns: string | null, doc: string | null,
/**
 * The exceptions that its own `raise` statements name.
 */
raises: Array<string>, async: boolean,
/**
 * Without the `@`. A property that can be set or deleted lists `name.setter` or `name.deleter`.
 */
decorators: Array<string>, bases: Array<string>,
/**
 * The signatures of its `@overload` declarations.
 */
overloads: Array<string>,
/**
 * For a re-export or an alias, the dotted path of the definition.
 */
defined_as: string | null, };

export type EntryKind = "module" | "class" | "function" | "method" | "property" | "attribute" | "constant";

export type ErrorKind = "usage" | "input" | "limit";

export type Evidence = { note: string, path: string,
/**
 * Counted from 1.
 */
line: number,
/**
 * The first column, in characters from 1; 0 stands for the whole line.
 */
column: number,
/**
 * The column just past the end, on the same line.
 */
end_column: number, side: Side,
/**
 * The text of the line, so that a report can be shown without the files.
 */
code: string, };

export type Format = "text" | "json" | "markdown" | "sarif" | "github";

/**
 * A public module and its place in the import graph.
 */
export type ModuleSummary = { module: string, path: string, lines: number,
/**
 * The modules it imports, by absolute name.
 */
dependencies: Array<string>,
/**
 * The project's modules that import it.
 */
imported_by: Array<string>, };

export type Outcome = { status: Status,
/**
 * One sentence: what was checked, or why nothing could be and what to do next.
 */
summary: string,
/**
 * How many of each kind of thing were looked at.
 */
checked: { [key in string]: number }, diagnostics: Array<Diagnostic>, unchecked: Array<Unchecked>, };

export type Parameter = { name: string, kind: ParameterKind, annotation: string | null, default: string | null, };

/**
 * The kinds of `inspect.Parameter`.
 */
export type ParameterKind = "positional_only" | "positional_or_keyword" | "var_positional" | "keyword_only" | "var_keyword";

/**
 * A passage of a record, word for word.
 */
export type Quote = {
/**
 * The record's id.
 */
record: string,
/**
 * The line of the record's text, counted from 1; 0 for its title, author or date.
 */
line: number, text: string, url: string | null, };

export type RenderOptions = {
/**
 * Style text with ANSI escape codes.
 */
color: boolean,
/**
 * Show what text and Markdown otherwise fold away, such as notes.
 */
verbose: boolean,
/**
 * Where the checked folder is in its repository. SARIF and GitHub annotations put it before each path.
 */
folder: string, };

export type SentenceVerdict = { id: ClaimId,
/**
 * As written, with its citations.
 */
sentence: string, supported: boolean, reason: string,
/**
 * The passages that back the sentence or, if it is withheld, those that come closest.
 */
evidence: Array<Quote>,
/**
 * The supplied records that it cites.
 */
citations: Array<string>,
/**
 * Its citations of records that were not supplied.
 */
dropped: Array<string>, };

export type Severity = "note" | "warning" | "error";

/**
 * Which state of a changed tree a location is in.
 */
export type Side = "before" | "after";

/**
 * A source that an answer may cite: a commit, an issue, a page, a retrieved chunk.
 */
export type SourceRecord = {
/**
 * What an answer writes between brackets.
 */
id: string | number, text: string, title?: string, author?: string, date?: string,
/**
 * Passed on to the evidence; never fetched.
 */
url?: string, };

export type Status = "pass" | "fail" | "inconclusive";

/**
 * Something that the run saw and could not judge.
 */
export type Unchecked = { path: string, reason: string, };
