//! Cuts a shape at its brackets. Few long shapes recur, but their parts do: `x = f(a, [b, c])` is parsed as `x = f(x)`,
//! `x(a, [x])` and `[b, c]`, and the trees are joined.

use std::ops::Range;

use super::grammar::{Kind, Node};
use super::shape::{self, ATOM};

/// Less than this between two brackets is not worth a tree of its own.
const MIN_CONTENT: usize = 3;

/// What lies between two brackets, as indices of tokens.
pub struct Group(Range<usize>);

/// The outermost groups that read the same wherever they stand.
pub fn of(shape: &[u8]) -> Vec<Group> {
    let within = |level: usize| {
        let (mut groups, mut depth, mut start) = (Vec::new(), 0_usize, 0);
        for (index, &code) in shape.iter().enumerate() {
            if shape::opens(code) {
                start = if depth == level { index + 1 } else { start };
                depth += 1;
            } else if shape::closes(code) {
                depth = depth.saturating_sub(1);
                groups.extend((depth == level && index - start >= MIN_CONTENT).then_some(Group(start..index)));
            }
        }
        groups
    };
    match shape::first_plain_level(shape).map(within) {
        Some(groups) if matches!(&groups[..], [only] if only.alone(shape) == shape) => within(1),
        groups => groups.unwrap_or_default(),
    }
}

/// The shape with one atom in place of each group.
pub fn frame(shape: &[u8], groups: &[Group]) -> Vec<u8> {
    let (mut frame, mut copied) = (Vec::with_capacity(shape.len()), 0);
    for Group(content) in groups {
        frame.extend_from_slice(&shape[copied..content.start]);
        frame.push(ATOM);
        copied = content.end;
    }
    frame.extend_from_slice(&shape[copied..]);
    frame
}

impl Group {
    /// As a statement of its own: with its brackets, and with an atom to call or index if it follows an operand.
    pub fn alone(&self, shape: &[u8]) -> Vec<u8> {
        let opening = self.0.start - 1;
        let operand: &[u8] = if self.is_trailer(shape) { &[ATOM] } else { &[] };
        [operand, &shape[opening..self.0.end], &[shape::closer_of(shape[opening])]].concat()
    }

    fn is_trailer(&self, shape: &[u8]) -> bool {
        self.0.start.checked_sub(2).is_some_and(|before| shape::ends_operand(shape[before]))
    }

    /// The kind of the brackets' node in the tree of `alone`, and the nodes between the brackets.
    fn content<'t>(&self, shape: &[u8], tree: &'t [Node]) -> Option<(Kind, &'t [Node])> {
        // The statement comes first, then any call or subscript and its atom.
        let (holder, first) = match tree.get(1)?.kind {
            _ if !self.is_trailer(shape) => (1, 2),
            Kind::Subscript => (1, 3),
            _ => (3, 4),
        };
        Some((tree.get(holder)?.kind, tree.get(first..)?))
    }
}

/// The tree of the whole shape, from that of its frame and those of its groups.
pub fn join(shape: &[u8], groups: &[Group], frame: &[Node], trees: &[impl AsRef<[Node]>]) -> Option<Vec<Node>> {
    // Where each token of the frame is in the shape.
    let (mut places, mut copied) = (Vec::with_capacity(shape.len() + 1), 0);
    for Group(content) in groups {
        places.extend(copied..=content.start as u32);
        copied = content.end as u32;
    }
    places.extend(copied..=shape.len() as u32);

    let mut nodes: Vec<Node> = Vec::with_capacity(shape.len());
    // Each unfinished node: its index here, and where it ends in the frame.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut waiting = groups.iter().zip(trees).peekable();
    for (index, node) in frame.iter().enumerate() {
        let (first, end) = (places[node.first as usize], places[node.end as usize]);
        match waiting.next_if(|(group, _)| node.kind == Kind::Atom && group.0.start == first as usize) {
            Some((group, tree)) => {
                let (kind, content) = group.content(shape, tree.as_ref())?;
                nodes[open.last()?.0].kind = kind;
                let shift = first - 1 - u32::from(group.is_trailer(shape));
                nodes.extend(content.iter().map(|&node| Node {
                    first: node.first + shift,
                    end: node.end + shift,
                    ..node
                }));
            }
            None => {
                open.push((nodes.len(), index + node.size as usize));
                nodes.push(Node { first, end, ..*node });
            }
        }
        while let Some((at, _)) = open.pop_if(|&mut (_, end)| end == index + 1) {
            nodes[at].size = (nodes.len() - at) as u32;
        }
    }
    waiting.peek().is_none().then_some(nodes)
}
