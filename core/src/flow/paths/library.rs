//! What the functions of the standard library, and of a few popular packages, give and do.

use super::calls::Arguments;
use super::patterns::needs_something;
use super::run::{Flow, Jump};
use super::{Exception, Form, Id, Run, Type};
use crate::python::{Expr, Op};

pub const GROWING: [&str; 7] = ["append", "appendleft", "add", "extend", "insert", "update", "setdefault"];
pub const SHRINKING: [&str; 7] = ["pop", "popleft", "popitem", "remove", "discard", "clear", "difference_update"];

/// Functions and methods that neither alter nor check what they are given.
const HARMLESS_FUNCTIONS: &str = "abs all any bool dict divmod enumerate float format frozenset getattr hasattr hash \
    id int isinstance len list max min open print range repr reversed round set sorted \
    str sum tuple type zip Decimal";
const HARMLESS_METHODS: &str = "copy count critical debug decode dumps encode endswith error exception execute find \
    format get index info isdigit items join keys lower lstrip replace rsplit rstrip \
    sleep split splitlines startswith strip upper values warn warning write";

const NEVER_NONE_FUNCTIONS: &str = "time monotonic perf_counter getLogger connect socket dumps urlopen sorted list \
    dict str bytes map filter range";

pub fn is_harmless(callee: &Expr) -> bool {
    let is_among = |names: &str, name: &str| names.split(' ').any(|known| known == name);
    match callee.as_attribute() {
        Some((owner, _)) if owner.as_name() == Some("self") => false,
        // `parser.error` does not return.
        Some((owner, "error")) => {
            owner.without_call().last_name().is_some_and(|owner| owner.to_ascii_lowercase().contains("log"))
        }
        Some((_, name)) => is_among(HARMLESS_METHODS, name),
        None => callee.as_name().is_some_and(|name| is_among(HARMLESS_FUNCTIONS, name) || name.ends_with("Error")),
    }
}

/// Whether a library function, by its dotted path, always gives an object.
pub fn never_gives_none(path: &str) -> bool {
    let (module, name) = path.rsplit_once('.').unwrap_or_default();
    let is_among = |names: &str, name: &str| names.split(' ').any(|known| known == name);
    name.starts_with(char::is_uppercase)
        || (is_among(NEVER_NONE_FUNCTIONS, name) && crate::project::known::is_stdlib_module(module))
        || is_among("datetime datetime.datetime datetime.date uuid os.path hashlib base64 itertools", module)
}

impl Run<'_, '_> {
    /// `None` if nothing is known of the function.
    pub(super) fn library_function(&mut self, path: &str, args: &Arguments) -> Flow<Option<Id>> {
        let name = path.strip_prefix("builtins.").unwrap_or(path);
        if matches!(name, "sys.exit" | "exit" | "quit" | "os._exit" | "flask.abort") {
            return Err(Jump::Raise(Exception::external(if name == "flask.abort" {
                "Exception"
            } else {
                "SystemExit"
            })));
        }
        let given: Vec<_> = args.positional.iter().map(|&value| self.current(value)).collect();
        Ok(args
            .spread
            .is_empty()
            .then(|| {
                self.numeric(name, &given, args)
                    .or_else(|| self.collecting(name, &given, args))
                    .or_else(|| self.reading(name, &given, args))
            })
            .flatten())
    }

    fn numeric(&mut self, name: &str, given: &[Id], args: &Arguments) -> Option<Id> {
        let are_whole = given.iter().all(|&value| self.kind(value) == Type::Whole);
        let are_numbers = given.iter().all(|&value| self.kind(value).is_number());
        let (name, kind) = match (name, given) {
            ("len", &[container]) => return Some(self.length(container)),
            ("bool", &[value]) => {
                let holds = self.is_true(value);
                return Some(self.boolean(holds));
            }
            ("max" | "min" | "sum", &[items]) => return Some(self.aggregate(name, items, args)),
            ("max" | "min", [_, _, ..]) if args.keywords.is_empty() => (
                name,
                if are_whole {
                    Type::Whole
                } else if are_numbers {
                    Type::Number
                } else {
                    Type::Unknown
                },
            ),
            ("abs", [_]) if are_whole => (name, Type::Whole),
            ("int" | "round" | "math.ceil" | "math.floor", [_]) if args.keywords.is_empty() => (name, Type::Whole),
            ("float" | "decimal.Decimal" | "fractions.Fraction", [_]) => ("float", Type::Number),
            ("int" | "round", _) => ("number", Type::Number),
            ("abs", [_]) => (name, Type::Number),
            _ if name.starts_with("math.") && !name.starts_with("math.is") => (name, Type::Number),
            _ => return None,
        };
        let given: Vec<_> =
            given.iter().map(|&value| self.core(value)).chain(args.keywords.iter().map(|&(_, value)| value)).collect();
        let result = self.pure(Form::Function, name, &given, kind);
        Some(self.folded(result))
    }

    fn aggregate(&mut self, name: &str, items: Id, args: &Arguments) -> Id {
        if let Some(default) = args.keyword("default").filter(|_| !self.is_true(items)) {
            return default;
        }
        match (name, self.elements(items)) {
            ("sum", Some(elements)) if args.keywords.is_empty() => {
                let zero = self.whole(0.0);
                elements.into_iter().fold(zero, |sum, element| self.arithmetic(Op::Add, sum, element))
            }
            ("sum", _) if args.keywords.is_empty() => self.make(Form::Function, name, &[items], Type::Number),
            _ => self.opaque(&[items]),
        }
    }

    fn collecting(&mut self, name: &str, given: &[Id], args: &Arguments) -> Option<Id> {
        Some(match (name, given) {
            ("list" | "tuple" | "set", []) | ("collections.deque", []) if args.keywords.is_empty() => {
                self.sequence(if name.contains('.') { "list" } else { name }, &[])
            }
            ("list" | "tuple" | "set" | "frozenset", &[items]) if let Some(elements) = self.elements(items) => {
                self.sequence(name.trim_start_matches("frozen"), &elements)
            }
            ("list" | "tuple" | "sorted" | "reversed" | "iter", &[items]) => self.copied(items, Type::Sequence),
            ("set" | "frozenset", &[items]) => self.fresh(Form::Function, "set", &[items], Type::Sequence),
            ("dict" | "collections.OrderedDict", _) => {
                let entries: Vec<_> = args.keywords.iter().flat_map(|(key, value)| [self.text(key), *value]).collect();
                let named = self.mapping(&entries);
                match given {
                    [] => named,
                    &[base] if self.kind(base) != Type::Sequence => self.merged(base, named),
                    _ => self.fresh(Form::Function, "pairs", given, Type::Mapping),
                }
            }
            ("copy.copy" | "copy.deepcopy" | "types.MappingProxyType", &[original])
                if self.form(original) == Form::Mapping =>
            {
                self.copied(original, Type::Mapping)
            }
            ("collections.defaultdict", [_, ..]) | ("collections.Counter", _) => {
                self.fresh(Form::Function, "defaultdict", given, Type::Mapping)
            }
            ("range", &[end]) => {
                let zero = self.whole(0.0);
                self.fresh(Form::Function, name, &[zero, end], Type::Sequence)
            }
            ("range", [_, _]) | ("zip", [_, _, ..]) => self.fresh(Form::Function, name, given, Type::Sequence),
            ("enumerate", &[items, ..]) => {
                let start = given.get(1).copied().or(args.keyword("start")).unwrap_or_else(|| self.whole(0.0));
                self.fresh(Form::Function, name, &[items, start], Type::Sequence)
            }
            ("any" | "all", &[items]) => match self.elements(items) {
                Some(elements) => {
                    let is_settled = elements.into_iter().any(|element| self.is_true(element) == (name == "any"));
                    self.boolean(is_settled == (name == "any"))
                }
                None if !self.is_true(items) => self.boolean(name == "all"),
                None => self.fresh(Form::Function, name, given, Type::Unknown),
            },
            ("next", &[items, default]) if self.kind(items) == Type::Sequence => {
                if self.is_true(items) {
                    self.opaque(&[items])
                } else {
                    default
                }
            }
            ("isinstance", &[value, classes]) => {
                let classes = self.elements(classes).unwrap_or_else(|| vec![classes]);
                let refuse_none = classes.iter().all(|&class| {
                    self.form(class) == Form::Named
                        && !self.label(class).ends_with("NoneType")
                        && self.label(class) != "builtins.object"
                });
                match refuse_none {
                    true if self.form(value) == Form::None => self.boolean(false),
                    true => {
                        self.make(Form::Function, name, &[&[self.core(value)], &classes[..]].concat(), Type::Unknown)
                    }
                    false => self.opaque(given),
                }
            }
            ("typing.cast", &[_, value]) => value,
            _ => return None,
        })
    }

    fn reading(&mut self, name: &str, given: &[Id], args: &Arguments) -> Option<Id> {
        Some(match (name, given) {
            ("str" | "repr", &[value]) => self.joined(&[value]),
            (
                "textwrap.dedent" | "sqlalchemy.text" | "sqlalchemy.sql.text" | "psycopg2.sql.SQL" | "psycopg.sql.SQL",
                &[text],
            ) => text,
            ("shlex.quote" | "pipes.quote" | "shlex.join", [_]) => {
                self.pure(Form::Function, "quoted", given, Type::Text)
            }
            ("shlex.split", [_]) => self.fresh(Form::Function, "words", given, Type::Sequence),
            (
                "urllib.parse.unquote"
                | "urllib.parse.unquote_plus"
                | "os.path.basename"
                | "os.path.abspath"
                | "os.path.expanduser"
                | "os.fspath",
                [_],
            ) => self.pure(Form::Function, "reworded", given, Type::Text),
            ("pathlib.Path" | "os.path.join" | "os.path.dirname", _) => {
                self.fresh(Form::Function, "path", given, Type::Unknown)
            }
            ("open" | "io.open", [path, ..]) => self.fresh(Form::Function, "open", &[*path], Type::Unknown),
            ("input", _) => self.fresh(Form::Outside, name, &[], Type::Text),
            ("os.getenv", &[key, ..]) => {
                let environment = self.make(Form::Outside, "os.environ", &[], Type::Mapping);
                let lookup: Vec<_> =
                    [key].into_iter().chain(given.get(1).copied().or(args.keyword("default"))).collect();
                self.container_method(self.current(environment), "get", &lookup)?
            }
            ("os.cpu_count" | "shutil.which", _) => self.found_or_none(name, given, Type::Unknown),
            (
                "json.load" | "json.loads" | "tomllib.load" | "tomllib.loads" | "tomli.load" | "tomli.loads"
                | "toml.load" | "yaml.safe_load" | "yaml.load",
                &[source, ..],
            ) => match self.document(source) {
                Some(data) => data,
                None if self.is_free(source)
                    || (self.is(source, Form::Function, "open") && self.is_free(self.node(source).parts[0])) =>
                {
                    self.fresh(Form::Outside, name, &[source], Type::Unknown)
                }
                None => self.opaque(given),
            },
            ("re.compile", &[pattern]) if args.keywords.is_empty() => {
                self.fresh(Form::Function, "pattern", &[pattern], Type::Unknown)
            }
            ("re.compile", &[pattern, ..]) => {
                self.fresh(Form::Function, "pattern with flags", &[pattern], Type::Unknown)
            }
            ("re.findall", &[pattern, text, ..])
                if self.as_text(pattern).is_some_and(needs_something) && self.is_free(text) =>
            {
                self.fresh(Form::Outside, "findall", &[text], Type::Sequence)
            }
            ("re.match" | "re.search" | "re.fullmatch", &[pattern, text, ..]) => {
                let way = if args.all().len() == 2 { &name[3..] } else { "search" };
                self.search(way, pattern, text)
            }
            (_, _)
                if name.starts_with("psycopg")
                    && ["Identifier", "Literal", "Placeholder"].iter().any(|kind| name.ends_with(kind)) =>
            {
                self.fresh(Form::Function, "escaped", given, Type::Text)
            }
            _ => return None,
        })
    }

    /// The result of a lookup that the outside world may fail.
    pub(super) fn found_or_none(&mut self, name: &str, sources: &[Id], kind: Type) -> Id {
        let is_found = self.fresh(Form::Outside, name, sources, Type::Unknown);
        if !self.is_true(is_found) {
            return self.none();
        }
        self.fresh(Form::Function, "found", &[is_found], kind)
    }

    pub(super) fn search(&mut self, way: &str, pattern: Id, text: Id) -> Id {
        let matches = self.pure(Form::Function, &format!("re.{way}"), &[pattern, self.core(text)], Type::Unknown);
        if self.is_true(matches) { self.fresh(Form::Function, "match", &[matches], Type::Unknown) } else { self.none() }
    }
}
