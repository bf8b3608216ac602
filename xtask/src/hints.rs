//! Marks the functions that a small `check` runs, so that V8 can compile them on all cores at once, and not one by one
//! as each is first called. An engine that does not know the section skips it.

use std::fs;
use std::path::Path;

use anyhow::Result;
use wasm_encoder::{CustomSection, Encode, RawSection};
use wasmparser::{Parser, Payload, TypeRef};

use crate::process::CommandExt;
use crate::workspace::Workspace;

/// Runs one `check` on the module that it is given.
const SAMPLE_RUN: &str = "wasm/sample-run.mjs";
pub const INPUTS: [&str; 2] = [SAMPLE_RUN, "examples/change"];

/// V8's hints: a strategy, then two bits each for the first compiler and the last.
const WHEN_CALLED: u8 = 0b00_00_01;
const AT_START_AND_QUICKLY: u8 = 0b01_01_10;

pub fn add(workspace: &Workspace, wasm: &Path) -> Result<()> {
    let trace = workspace.command("node").args(["--trace-wasm-compilation-times", SAMPLE_RUN]).arg(wasm).read()?;
    fs::write(wasm, with_hints(&fs::read(wasm)?, &functions_in(&trace))?)?;
    Ok(())
}

/// From lines such as `Compiled function 0x5f00#89 using Liftoff`.
fn functions_in(trace: &str) -> Vec<usize> {
    let index = |line: &str| line.split_once(" using Liftoff")?.0.rsplit_once('#')?.1.parse().ok();
    trace.lines().filter_map(index).collect()
}

fn with_hints(wasm: &[u8], used: &[usize]) -> Result<Vec<u8>> {
    let (mut module, mut imported) = (wasm_encoder::Module::new(), 0);
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        match &payload {
            Payload::ImportSection(imports) => {
                for import in imports.clone().into_imports() {
                    imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionStart { count, .. } => {
                let (mut hints, mut data) = (vec![WHEN_CALLED; *count as usize], Vec::new());
                used.iter().for_each(|index| hints[index - imported] = AT_START_AND_QUICKLY);
                hints.as_slice().encode(&mut data);
                module.section(&CustomSection { name: "compilationHints".into(), data: data.into() });
            }
            _ => {}
        }
        if let Some((id, range)) = payload.as_section() {
            module.section(&RawSection { id, data: &wasm[range] });
        }
    }
    Ok(module.finish())
}
