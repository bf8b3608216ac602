//! Parses shapes with tree-sitter, and remembers each one's tree. No other file sees tree-sitter.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tree_sitter::{Language, ParseOptions, ParseState, Parser};

use super::scan::Token;
use super::{groups, shape};

/// A long-lived process starts over when it has remembered this many nodes.
const MAX_REMEMBERED_NODES: usize = 8 << 20;

/// A node of a shape's tree. A tree lists its nodes parents first.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Node {
    pub kind: Kind,
    /// Its tokens, as indices.
    pub first: u32,
    pub end: u32,
    /// How many nodes it spans, itself included.
    pub size: u32,
}

/// The tree of a statement, or the index of the token at which it stopped making sense.
pub type ShapeTree = Result<Rc<[Node]>, usize>;

pub fn tree_of(tokens: &[Token]) -> ShapeTree {
    thread_local!(static GRAMMAR: RefCell<Grammar> = RefCell::new(Grammar::new()));
    GRAMMAR.with_borrow_mut(|grammar| grammar.tree_of(tokens))
}

struct Grammar {
    parser: Parser,
    kinds: Vec<Option<Kind>>,
    shape: Vec<u8>,
    trees: FxHashMap<Box<[u8]>, ShapeTree>,
    remembered_nodes: usize,
}

impl Grammar {
    fn new() -> Self {
        let language = Language::new(tree_sitter_python::LANGUAGE);
        let mut parser = Parser::new();
        parser.set_language(&language).expect("the bundled grammar matches the bundled tree-sitter");
        let kind_of = |id| language.node_kind_for_id(id).filter(|_| language.node_kind_is_named(id)).map(Kind::named);
        let kinds = (0..language.node_kind_count() as u16).map(kind_of).collect();
        Self { parser, kinds, shape: Vec::new(), trees: FxHashMap::default(), remembered_nodes: 0 }
    }

    fn tree_of(&mut self, tokens: &[Token]) -> ShapeTree {
        let mut shape = std::mem::take(&mut self.shape);
        shape::write_shape(tokens, &mut shape);
        let tree = self.remembered(&shape, Self::assemble);
        self.shape = shape;
        tree
    }

    fn remembered(&mut self, shape: &[u8], build: fn(&mut Self, &[u8]) -> ShapeTree) -> ShapeTree {
        if let Some(tree) = self.trees.get(shape) {
            return tree.clone();
        }
        if self.remembered_nodes > MAX_REMEMBERED_NODES {
            self.trees.clear();
            self.remembered_nodes = 0;
        }
        let tree = build(self, shape);
        self.remembered_nodes += tree.as_ref().map_or(shape.len(), |nodes| nodes.len());
        self.trees.insert(shape.into(), tree.clone());
        tree
    }

    fn assemble(&mut self, shape: &[u8]) -> ShapeTree {
        // Only the whole can tell where an error is.
        self.joined(shape).map_or_else(|| self.parse(shape), |nodes| Ok(nodes.into()))
    }

    fn joined(&mut self, shape: &[u8]) -> Option<Vec<Node>> {
        let groups = Some(groups::of(shape)).filter(|groups| !groups.is_empty())?;
        let frame = self.remembered(&groups::frame(shape, &groups), Self::parse).ok()?;
        let trees = groups.iter().map(|group| self.remembered(&group.alone(shape), Self::assemble).ok());
        groups::join(shape, &groups, &frame, &trees.collect::<Option<Vec<_>>>()?)
    }

    fn parse(&mut self, shape: &[u8]) -> ShapeTree {
        let (text, starts) = shape::program(shape);
        let token_at = |offset: usize| starts.partition_point(|&start| start <= offset).saturating_sub(1);
        // Recovering from an error can take quadratic time, and only the first error matters.
        let mut reached = 0;
        let mut stop_at_error = |state: &ParseState| {
            reached = state.current_byte_offset();
            if state.has_error() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut stop_at_error);
        let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
        let Some(tree) = self.parser.parse_with_options(&mut read, None, Some(options)) else {
            self.parser.reset();
            return Err(token_at(reached));
        };
        let root = tree.root_node();
        if root.has_error() {
            return Err(token_at(first_error(root).start_byte()));
        }
        let path = shape::path_in_program(shape);
        let statement = path.iter().try_fold(root, |node, &index| node.named_child(index)).ok_or(0_usize)?;
        Ok(self.flatten(statement, &starts, text.len()))
    }

    fn flatten(&self, statement: tree_sitter::Node, starts: &[usize], length: usize) -> Rc<[Node]> {
        // A hidden token starts where its neighbour does, and belongs to no node's edge.
        let mut tokens_before = vec![0; length + 2];
        starts.iter().for_each(|&start| tokens_before[start + 1] += 1);
        (1..tokens_before.len()).for_each(|offset| tokens_before[offset] += tokens_before[offset - 1]);

        let mut nodes: Vec<Node> = Vec::with_capacity(starts.len());
        let mut open: Vec<Option<usize>> = Vec::new();
        let mut cursor = statement.walk();
        loop {
            let node = cursor.node();
            let kind =
                self.kinds.get(usize::from(node.kind_id())).copied().flatten().filter(|&kind| kind != Kind::Block);
            open.push(kind.map(|kind| {
                let first = tokens_before[node.start_byte() + 1].max(1) - 1;
                nodes.push(Node { kind, first, end: tokens_before[node.end_byte()], size: 1 });
                nodes.len() - 1
            }));
            if kind.is_some_and(|kind| kind != Kind::Atom) && cursor.goto_first_child() {
                continue;
            }
            loop {
                if let Some(index) = open.pop().flatten() {
                    nodes[index].size = (nodes.len() - index) as u32;
                }
                if open.is_empty() {
                    return nodes.into();
                }
                if cursor.goto_next_sibling() {
                    break;
                }
                cursor.goto_parent();
            }
        }
    }
}

fn first_error(mut node: tree_sitter::Node) -> tree_sitter::Node {
    while let Some(child) = node.children(&mut node.walk()).find(|child| child.has_error()) {
        node = child;
    }
    node
}

macro_rules! kinds {
    ($($kind:ident = $($name:literal)|+,)*) => {
        /// The grammar's node kinds that lowering tells apart.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Kind { $($kind,)* Other }

        impl Kind {
            fn named(name: &str) -> Self {
                match name { $($($name)|+ => Self::$kind,)* _ => Self::Other }
            }
        }
    };
}

kinds! {
    Atom = "identifier" | "integer",
    Block = "block",
    Assignment = "assignment",
    AugmentedAssignment = "augmented_assignment",
    AliasedImport = "aliased_import",
    RelativeImport = "relative_import",
    DottedName = "dotted_name",
    WildcardImport = "wildcard_import",
    Parameters = "parameters" | "lambda_parameters",
    TypedParameter = "typed_parameter",
    DefaultParameter = "default_parameter" | "typed_default_parameter",
    KeywordSeparator = "keyword_separator",
    PositionalSeparator = "positional_separator",
    TypeParameters = "type_parameter",
    Annotation = "type",
    GenericAnnotation = "generic_type",
    Arguments = "argument_list",
    KeywordArgument = "keyword_argument",
    DoubleStar = "dictionary_splat" | "dictionary_splat_pattern",
    Attribute = "attribute",
    Subscript = "subscript",
    Slice = "slice",
    Call = "call",
    Parenthesized = "parenthesized_expression" | "tuple" | "tuple_pattern",
    BareTuple = "expression_list" | "pattern_list",
    List = "list" | "list_pattern",
    Set = "set",
    Dictionary = "dictionary",
    Pair = "pair",
    ListComprehension = "list_comprehension",
    SetComprehension = "set_comprehension",
    DictComprehension = "dictionary_comprehension",
    Generator = "generator_expression",
    ForClause = "for_in_clause",
    IfClause = "if_clause",
    Unary = "unary_operator" | "not_operator",
    Binary = "binary_operator",
    Logical = "boolean_operator",
    Comparison = "comparison_operator",
    Conditional = "conditional_expression",
    Lambda = "lambda",
    Await = "await",
    Yield = "yield",
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scan::Scanner;

    #[test]
    fn a_tree_that_is_joined_from_groups_is_that_of_the_whole() {
        let statements = [
            "a = f(b, [c, d], k=g(*e, **h))[i:j, ::k](x for x in y)",
            "[a, (b, *c)], d[e + f] = {g: (h := i), **j}, {k for k in (l, m)}",
            "def f[T: g(a, b)](a: list[int, str] = (1, 2), *b: *c[d, e]) -> h[i, j]:",
            "with (a(b, c) as (d, e), f):",
            "async for a, (b, c) in f'{d + e:{g(h, i)}} {j}':",
            "except (a, b) as c:",
            "@a(lambda b=(c, d): (yield e, f))",
            "f(g(a, b), h(c, d))",
        ];
        for text in statements {
            let (mut scanner, mut shape) = (Scanner::new(text), Vec::new());
            scanner.statement(0, false).unwrap();
            shape::write_shape(&scanner.tokens, &mut shape);
            let mut grammar = Grammar::new();
            assert_eq!(grammar.joined(&shape), Some(grammar.parse(&shape).unwrap().to_vec()), "{text}");
        }
    }
}
