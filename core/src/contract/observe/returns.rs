//! Which types a return annotation rules out. What cannot be resolved rules out none.

use crate::project::{Env, Member, ModuleId, Project, Value};

/// Outside classes that a value is an instance of only if the name is in its lineage.
const NOMINAL: &str = "bool bytearray bytes complex dict float frozenset int list memoryview range set slice str tuple \
    type OrderedDict Counter defaultdict deque Decimal Fraction Path PurePath UUID date datetime time timedelta Pattern \
    Match AsyncGenerator AsyncIterable AsyncIterator Awaitable Callable Collection Container Coroutine Generator \
    Hashable ItemsView Iterable Iterator KeysView Mapping MutableMapping MutableSequence MutableSet Reversible Sequence \
    Sized ValuesView";
const HOMES: &str = "builtins typing collections datetime decimal fractions pathlib re uuid";

/// The names of which a value's lineage must have one. `object` admits all.
pub struct Accepted(Vec<String>);

impl Accepted {
    /// `meaning` is an annotation in normal form, such as `None | list[int]`.
    pub fn of(project: &Project, module: ModuleId, meaning: &str) -> Self {
        let mut depth = 0;
        let outer = meaning.chars().filter(|&c| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            depth == 0 && c != ']'
        });
        let outer: String = outer.collect();
        let names = outer.split('|').flat_map(|name| admitted(project, module, name.trim()));
        Self(names.map(str::to_owned).collect())
    }

    /// `lineage` is the names of a value's class and of all that it counts as.
    pub fn admits(&self, lineage: &str) -> bool {
        lineage.starts_with("NotImplementedType ")
            || lineage.split(' ').any(|name| name == "*" || self.0.iter().any(|accepted| accepted == name))
    }
}

fn admitted<'a>(project: &Project<'a>, module: ModuleId, written: &str) -> Vec<&'a str> {
    let mut parts = written.split('.');
    let value = match project.name(&Env::of_module(module), parts.next().unwrap_or_default(), u32::MAX) {
        // The normal form drops `typing.`, and a contract imports nothing.
        Member::Missing => Value::External(format!("typing.{written}").into()),
        first => parts.fold(project.value_of(first), |owner, part| project.attribute_value(&owner, part)),
    };
    let (home, name) = value.external().rsplit_once('.').unwrap_or_default();
    let is_known = HOMES.split(' ').any(|known| home.split('.').next() == Some(known));
    match &value {
        _ if written == "None" => vec!["NoneType"],
        Value::Class(typed) => {
            let class = project.class(typed.class);
            let is_structural = |base: &str| base.ends_with("Protocol") || base.ends_with("TypedDict");
            let source = project.module(typed.class.module);
            let may_register = project.has_metaclass(typed.class) && !class.is_enum() || source.mentions(".register(");
            let is_protocol = typed.class.def.args.iter().any(|base| source.source(base.span).contains("Protocol"));
            let is_open = may_register || is_protocol || class.externals().any(is_structural);
            vec![if is_open { "object" } else { &typed.class.def.name }]
        }
        _ if !is_known => vec!["object"],
        _ => match name {
            "NoReturn" | "Never" => Vec::new(),
            "TypeGuard" | "TypeIs" => vec!["bool"],
            // What type checkers allow.
            "float" => vec!["float", "int"],
            "complex" => vec!["complex", "float", "int"],
            "bytes" => vec!["bytes", "bytearray", "memoryview"],
            _ => vec![NOMINAL.split(' ').find(|&known| known == name).unwrap_or("object")],
        },
    }
}
