//! Lays out the module graph: importers on the left, what they import to the right.

use crate::report::{Diagnostic, GraphModule, Report, Severity};

pub const NODE_HEIGHT: usize = 44;
const CHARACTER_WIDTH: usize = 8;
const MAX_NAME: usize = 34;
const COLUMN_GAP: usize = 96;
const ROW_GAP: usize = 36;
const MARGIN: usize = 20;
const BREAKING_RULES: [&str; 3] = ["broken-call", "broken-import", "stale-mock"];

pub struct Diagram<'r> {
    pub nodes: Vec<Node<'r>>,
    pub edges: Vec<Edge<'r>>,
    pub width: usize,
    pub height: usize,
}

pub struct Node<'r> {
    pub module: &'r GraphModule,
    pub name: String,
    pub x: usize,
    pub y: usize,
    pub width: usize,
}

pub struct Edge<'r> {
    pub from: usize,
    pub to: usize,
    pub change: Option<&'r str>,
    /// The errors that break it.
    pub faults: Vec<&'r Diagnostic>,
}

impl<'r> Diagram<'r> {
    /// `open` is the path that stands in for the change where there is none.
    pub fn new(graph: &'r Report, diagnostics: &'r [Diagnostic], open: &str) -> Self {
        let has_change = graph.modules.iter().any(|module| module.change.is_some());
        let is_central = |index: usize| {
            let module = &graph.modules[index];
            if has_change { module.change.is_some() } else { module.path == open }
        };
        // The imports among the neighbours would bury the few that matter.
        let mut edges = edges(graph, diagnostics);
        edges.retain(|edge| !edge.faults.is_empty() || is_central(edge.from) || is_central(edge.to));
        // Of two modules that import each other, the one at fault, or else the bystander, goes on the left.
        let weight = |edge: &Edge| (!edge.faults.is_empty(), is_central(edge.to), edge.to);
        let is_outweighed = |edge: &Edge| {
            edges.iter().any(|back| (back.to, back.from) == (edge.from, edge.to) && weight(back) > weight(edge))
        };
        let forward: Vec<_> = edges.iter().filter(|edge| !is_outweighed(edge)).collect();
        let columns = columns(graph.modules.len(), &forward);
        let tallest = columns.iter().map(Vec::len).max().unwrap_or(0);
        let node = |module: &'r GraphModule| Node { module, name: shortened(&module.module), x: 0, y: 0, width: 0 };
        let mut nodes: Vec<_> = graph.modules.iter().map(node).collect();
        let mut x = MARGIN;
        for mut column in columns {
            // Beside the middle of its importers, a node's edges cross fewer others.
            column.sort_by_key(|&index| {
                let importers = edges.iter().filter(|edge| edge.to == index && nodes[edge.from].width > 0);
                let (sum, count) = importers.fold((0, 0), |(sum, count), edge| (sum + nodes[edge.from].y, count + 1));
                (sum / count.max(1), nodes[index].module.module.as_str())
            });
            let longest = column.iter().map(|&index| nodes[index].name.chars().count()).max().unwrap_or(0);
            let width = longest.max(10) * CHARACTER_WIDTH + 24;
            for (row, &index) in column.iter().enumerate() {
                let y = MARGIN + (2 * row + tallest - column.len()) * (NODE_HEIGHT + ROW_GAP) / 2;
                (nodes[index].x, nodes[index].y, nodes[index].width) = (x, y, width);
            }
            x += width + COLUMN_GAP;
        }
        let width = nodes.iter().map(|node| node.x + node.width).max().unwrap_or(0) + MARGIN;
        let height = nodes.iter().map(|node| node.y + NODE_HEIGHT).max().unwrap_or(0) + MARGIN;
        Self { nodes, edges, width, height }
    }

    /// The edge as an SVG path, and its middle.
    pub fn curve(&self, edge: &Edge) -> (String, (usize, usize)) {
        let (from, to) = (&self.nodes[edge.from], &self.nodes[edge.to]);
        let (x1, x2) = if from.x < to.x { (from.x + from.width, to.x) } else { (from.x, to.x + to.width) };
        // An edge that closes a cycle runs back a little lower, clear of the one that goes forward.
        let drop = if from.x < to.x { NODE_HEIGHT / 2 } else { NODE_HEIGHT - 6 };
        let (y1, y2, x) = (from.y + drop, to.y + drop, (x1 + x2) / 2);
        if x1.abs_diff(x2) <= COLUMN_GAP {
            return (format!("M{x1} {y1}C{x} {y1} {x} {y2} {x2} {y2}"), (x, (y1 + y2) / 2));
        }
        // It passes other columns, so it runs below the node that would hide it.
        let is_between = |node: &&Node| x1.min(x2) < node.x && node.x < x1.max(x2);
        let nearest = self.nodes.iter().filter(is_between).min_by_key(|node| (node.y + drop).abs_diff((y1 + y2) / 2));
        let lane = nearest.map_or(y1, |node| node.y + NODE_HEIGHT + ROW_GAP / 2);
        let inward = |end: usize, by: usize| if end < x { end + by } else { end - by };
        let [(bend1, in1), (bend2, in2)] = [x1, x2].map(|end| (inward(end, COLUMN_GAP / 2), inward(end, COLUMN_GAP)));
        let path =
            format!("M{x1} {y1}C{bend1} {y1} {bend1} {lane} {in1} {lane}H{in2}C{bend2} {lane} {bend2} {y2} {x2} {y2}");
        (path, (bend1, (y1 + lane) / 2))
    }
}

/// A fault joins its own file to that of its cause, even where no import does so directly.
fn edges<'r>(graph: &'r Report, diagnostics: &'r [Diagnostic]) -> Vec<Edge<'r>> {
    let edge = |from, to, change| Edge { from, to, change, faults: Vec::new() };
    let mut edges: Vec<_> = graph.imports.iter().map(|one| edge(one.from, one.to, one.change.as_deref())).collect();
    let index = |path: &str| graph.modules.iter().position(|module| module.path == path);
    let breaks = |found: &&Diagnostic| found.severity == Severity::Error && BREAKING_RULES.contains(&&*found.rule);
    for fault in diagnostics.iter().filter(breaks) {
        let Some(from) = index(&fault.location.path) else { continue };
        let cause = fault.evidence.iter().filter_map(|item| index(&item.location.path)).find(|&to| to != from);
        let imported = || graph.imports.iter().find(|one| one.from == from && one.line == fault.location.line);
        let Some(to) = cause.or_else(|| imported().map(|one| one.to)) else { continue };
        let known = edges.iter().position(|edge| (edge.from, edge.to) == (from, to));
        let position = known.unwrap_or_else(|| {
            edges.push(edge(from, to, None));
            edges.len() - 1
        });
        edges[position].faults.push(fault);
    }
    edges.sort_by_key(|edge| !edge.faults.is_empty());
    edges
}

/// Each column has the nodes whose importers are all further left. A cycle is cut where that costs the fewest edges.
fn columns(count: usize, edges: &[&Edge]) -> Vec<Vec<usize>> {
    let mut waiting: Vec<usize> = (0..count).collect();
    let mut columns: Vec<Vec<usize>> = Vec::new();
    let importers =
        |node, waiting: &[usize]| edges.iter().filter(|edge| edge.to == node && waiting.contains(&edge.from)).count();
    while let Some(&freest) = waiting.iter().min_by_key(|&&node| importers(node, &waiting)) {
        let is_free = |&node: &usize| node == freest || importers(node, &waiting) == 0;
        let (column, rest) = waiting.iter().copied().partition(is_free);
        columns.push(column);
        waiting = rest;
    }
    // A node that nothing imports moves up to what it imports, so that its edges pass behind no other node.
    for node in columns.first().cloned().unwrap_or_default() {
        let is_imported = |other: &usize| edges.iter().any(|edge| (edge.from, edge.to) == (node, *other));
        let nearest = columns.iter().position(|column| column.iter().any(is_imported)).unwrap_or(0);
        if nearest > 1 && edges.iter().all(|edge| edge.to != node) {
            columns[0].retain(|&other| other != node);
            columns[nearest - 1].push(node);
        }
    }
    columns
}

fn shortened(name: &str) -> String {
    match name.chars().count().checked_sub(MAX_NAME) {
        Some(excess @ 1..) => format!("…{}", name.chars().skip(excess + 1).collect::<String>()),
        _ => name.to_owned(),
    }
}
