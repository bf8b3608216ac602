//! Python source as typed syntax.
//!
//! `scan` cuts text into tokens and `statements` nests them by indentation. tree-sitter parses each
//! distinct `shape` of statement once (`grammar`, `groups`), `lower` types the result, and `blocks` joins it up.

mod ast;
mod blocks;
mod comments;
mod compiler;
mod decode;
mod grammar;
mod groups;
mod literal;
mod lower;
mod module;
mod operator;
mod problem;
mod query;
mod repeats;
mod scan;
mod shape;
mod statements;
mod unparse;
pub mod visit;
mod vocabulary;

pub use ast::*;
pub use comments::Comment;
pub use decode::source_encoding;
pub use literal::string_repr;
pub use module::Module;
pub use problem::{Problem, ProblemKind};
pub use query::{argument, docstring, dotted, is_dunder, is_identifier, is_keyword, keyword, last_name, positional};
pub use scan::in_word;
pub use unparse::{ParameterText, parameter_list, unparse, unparse_args, unparse_type_params};
pub use vocabulary::WordFilter;
