//! What is known of code outside the project: the standard library from 3.8 to 3.14, and a few popular bases.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::python::Name;

type Words = LazyLock<FxHashSet<&'static str>>;
type Table = LazyLock<FxHashMap<&'static str, &'static str>>;

static STDLIB_MODULES: Words = LazyLock::new(|| include_str!("data/stdlib_modules.txt").split_whitespace().collect());
static BUILTINS: Words = LazyLock::new(|| include_str!("data/builtins.txt").split_whitespace().collect());
static EXCEPTION_PARENTS: Table = LazyLock::new(|| table(include_str!("data/exceptions.txt")));
static CLASS_MEMBERS: LazyLock<FxHashMap<&str, FxHashSet<&str>>> = LazyLock::new(|| {
    let classes = table(include_str!("data/class_members.txt")).into_iter();
    classes.map(|(class, members)| (class, members.split_ascii_whitespace().collect())).collect()
});

fn table(text: &'static str) -> FxHashMap<&'static str, &'static str> {
    text.lines().filter_map(|line| line.split_once(' ')).collect()
}

pub fn is_stdlib_module(name: &str) -> bool {
    STDLIB_MODULES.contains(name)
}

pub fn is_builtin(name: &str) -> bool {
    BUILTINS.contains(name)
}

/// A built-in exception's name, then its ancestors'. For any other name, that name alone.
pub fn exception_ancestry(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| EXCEPTION_PARENTS.get(name).copied())
}

/// An outside class, and the classes that it is known to derive from.
pub fn implied_bases(class: &str) -> Vec<&str> {
    let parents: &[&str] = match class {
        "enum.IntEnum" => &["enum.Enum", "builtins.int"],
        "enum.IntFlag" => &["enum.Enum", "enum.Flag", "builtins.int"],
        "enum.StrEnum" => &["enum.Enum", "builtins.str"],
        "enum.Flag" => &["enum.Enum"],
        "typing.NamedTuple" | "typing.Tuple" => &["builtins.tuple"],
        "typing.List" => &["builtins.list"],
        "typing.Dict" | "collections.OrderedDict" | "collections.defaultdict" | "collections.Counter" => {
            &["builtins.dict"]
        }
        "builtins.dict" | "collections.UserDict" => {
            &["typing.Dict", "collections.abc.MutableMapping", "collections.abc.Mapping"]
        }
        "builtins.list" => &["typing.List", "collections.abc.MutableSequence", "collections.abc.Sequence"],
        "builtins.OSError" => &["builtins.IOError", "builtins.EnvironmentError"],
        "collections.abc.MutableMapping" | "typing.MutableMapping" => &["collections.abc.Mapping"],
        "collections.abc.MutableSequence" | "typing.MutableSequence" => &["collections.abc.Sequence"],
        _ => &[],
    };
    exception_ancestry(class.strip_prefix("builtins.").unwrap_or(class)).chain(parents.iter().copied()).collect()
}

/// One name for an outside object that has several.
pub fn canonical(path: Name) -> Name {
    let (root, rest) = path.split_at(path.find('.').unwrap_or(path.len()));
    match root {
        "typing_extensions" => format!("typing{rest}").into(),
        "mock" => format!("unittest.mock{rest}").into(),
        _ => path,
    }
}

/// Whether instances of an outside class have a member, if the class is known. `object`'s members do not count
/// for other classes.
pub fn class_has(class: &str, member: &str) -> Option<bool> {
    let ancestry = || exception_ancestry(class.strip_prefix("builtins.").unwrap_or_default());
    let classes: &[&str] = match class {
        _ if ancestry().any(|name| name == "OSError") => &["builtins.OSError", "builtins.BaseException"],
        _ if ancestry().any(|name| name == "BaseException") => &["builtins.BaseException"],
        "enum.IntEnum" | "enum.Flag" | "enum.IntFlag" => &["enum.Enum", "builtins.int"],
        "enum.StrEnum" => &["enum.Enum", "builtins.str"],
        "typing.TypedDict" | "typing.Dict" => &["builtins.dict"],
        "typing.List" => &["builtins.list"],
        _ => &[class],
    };
    let members_of = |class: &str| {
        let in_collections =
            || CLASS_MEMBERS.get(format!("collections.abc.{}", class.strip_prefix("typing.")?).as_str());
        CLASS_MEMBERS.get(class).or_else(in_collections)
    };
    classes.iter().try_fold(false, |found, class| Some(members_of(class)?.contains(member) || found))
}

/// Whether `from module import *` binds a name. That is known of those that shape definitions, and of modules.
pub fn star_gives(module: &str, name: &str) -> Option<bool> {
    let names = match module {
        "abc" => "ABC ABCMeta abstractmethod",
        "contextlib" => "asynccontextmanager contextmanager suppress",
        "dataclasses" => "InitVar KW_ONLY dataclass field",
        "enum" => "Enum Flag IntEnum IntFlag StrEnum auto unique",
        "functools" => "cache cached_property lru_cache partial total_ordering wraps",
        "typing" => {
            "Annotated ClassVar Dict Final Generic Iterable Iterator List Mapping NamedTuple Optional Protocol Sequence \
            Set Type TypedDict Union final overload"
        }
        _ => return None,
    };
    let is_given = crate::spelling::lists(names, name);
    (is_given || is_stdlib_module(name)).then_some(is_given)
}

/// What convention calls a method's first parameter.
pub fn is_receiver(name: &str) -> bool {
    matches!(name, "self" | "cls")
}
