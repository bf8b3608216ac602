//! Reads paths from standard input and prints, for each, a JSON line with the file's first syntax error or
//! its expressions as we understand them. The parser's oracle test compares these with CPython's.

use std::io::{BufRead, Write};

use greenproof_core::python::{Module, Stmt, StmtKind, unparse, visit};
use serde_json::json;

fn main() -> std::io::Result<()> {
    let mut out = std::io::stdout().lock();
    for path in std::io::stdin().lock().lines() {
        let path = path?;
        let module = Module::from_bytes(std::fs::read(&path)?);
        let error = module.syntax_error().map(|problem| (module.line_of(problem.span.start), &problem.message));
        let mut expressions = Vec::new();
        collect(&module, module.top_level(), &mut expressions);
        writeln!(out, "{}", json!({ "path": path, "error": error, "expressions": expressions }))?;
    }
    Ok(())
}

fn collect(module: &Module, block: &[Stmt], expressions: &mut Vec<String>) {
    visit::statements(block, &mut |stmt| {
        stmt.for_each_expr(&mut |expr| expressions.push(unparse(expr)));
        if let StmtKind::Function(function) = &stmt.kind {
            collect(module, module.body(function), expressions);
        }
    });
}
