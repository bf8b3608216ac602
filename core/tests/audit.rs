//! `check --all` on code that works though it looks broken, each beside the lookalike that is broken.

use greenproof_core::report::Severity;
use greenproof_core::{check, fixture};

/// `«works→fails»` marks the difference.
#[track_caller]
fn only_the_second_fails(text: &str) {
    let errors = |skipped: usize| {
        let parts = text.split(['«', '→', '»']).enumerate().filter(|(index, _)| index % 3 != skipped);
        let tree = fixture::change(&parts.map(|(_, part)| part).collect::<String>()).after;
        let whole = check::audit(tree.clone()).unwrap();
        let file_by_file =
            check::check_in_batches(&check::Subject::Tree(tree), &Default::default(), 0).unwrap().outcome;
        assert_eq!(file_by_file, whole);
        let found = whole.diagnostics.into_iter();
        found.filter(|found| found.severity == Severity::Error).map(|found| found.message).collect::<Vec<_>>()
    };
    assert_eq!(errors(2), [""; 0]);
    assert_eq!(errors(1).len(), 1, "{:?}", errors(1));
}

#[test]
fn a_package_in_a_namespace_that_is_named_after_the_library_it_wraps() {
    only_the_second_fails(
        "
        #- src/acme/export/grpc/__init__.py
        from grpc import Channel
        from acme.export.grpc.codec import «encode→decode»
        #- src/acme/export/grpc/codec.py
        def encode(): ...",
    );
}

#[test]
fn a_module_that_is_named_after_its_namespace() {
    only_the_second_fails(
        "#- src/acme/acme.py\n#- src/acme/tax.py\nRATE = 1\n#- src/acme/cart.py\nfrom acme.tax import «RATE→VAT»",
    );
}

#[test]
fn a_script_beside_a_module_that_is_named_after_their_package() {
    only_the_second_fails(
        "#- docs/tool/__init__.py\n#- docs/tool/«tool→other».py\ndef go(): ...\n#- docs/tool/run.py\nfrom tool import go",
    );
}

#[test]
fn a_zope_interface() {
    only_the_second_fails(
        "#- m.py\nfrom zope.interface import Interface\nclass INamed«(Interface)→»:\n def rename(name): ...\nINamed().rename('a')",
    );
}

#[test]
fn a_module_that_hands_itself_over() {
    only_the_second_fails("#- m.py\nimport lazy\nlazy.forward(«__name__→1»)\n#- use.py\nfrom m import later");
}

#[test]
fn a_patch_in_a_module_that_the_build_writes() {
    only_the_second_fails(
        "#- shop/__init__.py\n#- tests/test_it.py\ndef test_it(mocker): mocker.patch('shop.«_version→_bank».number', 1)",
    );
}

#[test]
fn an_attribute_that_the_test_has_replaced() {
    only_the_second_fails(
        "#- m.py\nclass Reply: ...\nclass Client:\n Made = Reply\n#- tests/test_it.py\nimport m\ndef test_it(mock):\n c = m.Client()\n «c.Made = mock→pass»\n c.Made.assert_called()",
    );
}

#[test]
fn an_attribute_that_code_in_a_string_sets() {
    only_the_second_fails(
        "#- m.py\n#- tests/test_it.py\nimport m\ndef test_it():\n exec('''\n«m.seen = 1→»\n''')\n assert m.seen",
    );
}

#[test]
fn samples_among_the_tests() {
    only_the_second_fails("#- m.py\n#- tests/test_env.py\nfrom m import gone\n«→def test_it(): ...»");
    only_the_second_fails(
        "#- m.py\n#- tests/«data→util»/a.py\nfrom m import gone\n#- tests/«data→util»/b.py\nfrom . import a",
    );
}

#[test]
fn unusual_ways_into_a_module() {
    only_the_second_fails("#- shop/__init__.py\nN = 1\n#- use.py\nfrom shop.«__init__→init» import N");
    only_the_second_fails(
        "#- m.py\nimport real\ndef «__getattr__→get»(name): return getattr(real, name)\n#- use.py\nimport m.part",
    );
    only_the_second_fails(
        "#- src/acme/acme.py\n#- src/acme/cli.py\nN = 1\n#- src/acme/__main__.py\nfrom acme.cli import «N→M»",
    );
}

#[test]
fn a_name_that_is_added_to_the_built_ins() {
    only_the_second_fails(
        "#- m.py\nfrom typing import TYPE_CHECKING\nif TYPE_CHECKING: shell = 1\nprint(shell)\n#- conftest.py\nimport builtins\nbuiltins.«shell→other» = 1",
    );
}

#[test]
fn a_first_parameter_that_a_decorator_supplies() {
    only_the_second_fails(
        "#- m.py\nimport st\nclass C:\n @classmethod\n« @st.composite\n→» def make(draw, cls): draw(1)\nC()",
    );
}

#[test]
fn what_another_patch_has_replaced() {
    only_the_second_fails(
        "#- m.py\nclass C: ...\n#- tests/test_it.py\ndef test_it(mocker):\n «mocker.patch('m.C')→pass»\n mocker.patch('m.C.send')",
    );
    only_the_second_fails(
        "#- m.py\nclass C:\n @property\n def size(self): ...\n#- tests/test_it.py\nimport m\ndef test_it(): m.C().size = 1\n#- conftest.py\n«def sized(mocker): mocker.patch('m.C.size', mocker.PropertyMock())→»",
    );
}

#[test]
fn a_patch_hides_only_what_it_replaces() {
    let classes = "#- m.py\nclass C:\n def send(self): ...\n @property\n def size(self): ...\nclass Child(C):\n def send(self): ...\nclass Other:\n def send(self): ...\n @property\n def size(self): ...\n";
    for test in [
        "mocker.patch('m.«C→Other».send')\n m.C().send(1)",
        "mocker.patch.object(m.«C→Other», 'send')\n m.C().send(1)",
        "mocker.patch('«m.Child→socket.socket».send')\n m.C().send(1)",
        "«own_patch→mocker.patch.object»(m.Other, 'send')\n m.C().send(1)",
        "mocker.patch('m.«C→Other».size', mocker.PropertyMock())\n m.C().size = 1",
    ] {
        only_the_second_fails(&format!(
            "{classes}#- tests/test_it.py\nimport m\ndef test_it(mocker, own_patch):\n {test}"
        ));
    }
}

#[test]
fn methods_that_a_base_sets_on_its_subclasses() {
    only_the_second_fails(
        "#- m.py\nimport abc\nclass Base(abc.ABC):\n def __init_subclass__(cls): cls.«load→loader» = cls._load\n @abc.abstractmethod\n def load(self): ...\nclass C(Base):\n def _load(self): ...\nC()",
    );
    only_the_second_fails(
        "#- m.py\nimport lib\nclass Base:\n def __init_subclass__(cls): cls.«__init__→start» = lib.with_name(cls.__init__)\nclass C(Base):\n def __init__(self): ...\nC(name=1)",
    );
}

#[test]
fn a_project_template() {
    only_the_second_fails(
        "#- m.py\n#- «{{cookiecutter.name}}→shop»/conf.py\nfrom {{cookiecutter.name}} import version",
    );
}

#[test]
fn a_star_import_of_a_name_that_only_type_checkers_see() {
    only_the_second_fails(
        "#- core.py\nclass Dot: ...\n#- more.py\nimport typing\nif typing.TYPE_CHECKING:\n from core import Dot\n#- exp.py\n«from core import *→»\nfrom more import *\n#- use.py\nimport exp\nexp.Dot()",
    );
}

#[test]
fn a_test_of_types() {
    only_the_second_fails(
        "#- m.py\nimport typing\nif typing.TYPE_CHECKING:\n from lib import «assert_type→check»\ndef f(): «assert_type→check»(1, int)",
    );
}

#[test]
fn a_method_that_its_class_decorator_names() {
    only_the_second_fails(
        "#- m.py\nimport lib\n@lib.mirror(['«send→close»'])\nclass C:\n def send(self): ...\nC().send(1)",
    );
}

#[test]
fn modules_that_only_type_checkers_import() {
    let user = "#- use.py\nimport typing\n«if typing.TYPE_CHECKING:→if True:»\n import one";
    only_the_second_fails(&format!("#- one.py\nfrom two import B\nA = 1\n#- two.py\nfrom one import A\nB = 1\n{user}"));
    only_the_second_fails(&format!(
        "#- one.py\nfrom two import B\n#- two.py\nimport typing\nif typing.TYPE_CHECKING:\n B = int\n{user}"
    ));
}

#[test]
fn a_sentinel_that_is_declared_to_be_anything() {
    only_the_second_fails(
        "#- m.py\nimport typing, lib\nclass Missing: ...\nMISSING«: typing.Any→» = Missing()\nclass C:\n def __init__(self): self.loop: lib.Loop = MISSING\nC().loop.stop()",
    );
}

#[test]
fn code_for_both_sync_and_async() {
    only_the_second_fails(
        "#- m.py\nfrom lib import IS_SYNC, READY\nasync def run(): ...\ndef start():\n if «IS_SYNC→READY»:\n  run()",
    );
}

#[test]
fn a_constructor_that_is_declared_for_type_checkers() {
    only_the_second_fails(
        "#- m.py\nimport typing, lib\nclass C(lib.Model):\n if «typing.TYPE_CHECKING→True»:\n  def __init__(self, *, user): ...\nC(alias=1)",
    );
}

#[test]
fn names_that_are_set_on_a_module_by_a_computed_name() {
    only_the_second_fails(
        "#- kinds.py\ndef add(kind):\n import kinds\n setattr(«kinds→kind», kind.__name__, kind)\n#- use.py\nfrom kinds import Text",
    );
    only_the_second_fails(
        "#- base.py\nimport sys\ndef export(cls):\n for name in ['«Canvas→Show»']: setattr(sys.modules[cls.__module__], name, 1)\n#- agg.py\nimport base\n@base.export\nclass Agg: ...\n#- use.py\nfrom agg import Canvas",
    );
}

#[test]
fn a_bare_annotation_of_a_property() {
    only_the_second_fails(
        "
        #- scene.py
        class Scene:
            @property
            def camera(self): return 1
            def move(self):
                self.camera«: int→ = 2»",
    );
}

#[test]
fn a_call_on_an_object_that_was_shown_to_be_of_another_class() {
    only_the_second_fails(
        "
        #- shapes.py
        import gl
        class Shape:
            def paint(self, colour): ...
        def draw(shape: Shape):
            assert isinstance(shape, «gl.Solid→Shape»)
            shape.paint(1, recurse=False)
        Shape()",
    );
}

#[test]
fn a_metaclass_that_replaces_the_bases() {
    only_the_second_fails(
        "
        #- shapes.py
        class Convert(type):
            def __new__(mcls, name, bases, namespace):
                «bases→others» = tuple(convert(base) for base in bases)
                return super().__new__(mcls, name, bases, namespace)
        class Shape:
            def paint(self, colour): ...
        class Dashed(Shape, metaclass=Convert):
            def draw(self):
                self.paint(1, recurse=False)
        Dashed()",
    );
}

#[test]
fn a_package_that_binds_a_computed_name_over_its_module() {
    only_the_second_fails(
        "
        #- pages/__init__.py
        from loader import found
        for name, page in found():
            «globals()→found.seen»[name] = page
        #- pages/guide.py
        TITLE = 1
        #- sidebar.py
        from pages import guide
        guide.overview",
    );
}

#[test]
fn a_module_that_the_build_adds_to_a_package() {
    only_the_second_fails("#- shop/__init__.py\n#- use.py\nimport shop\nshop.«_version→edition»");
}

#[test]
fn a_global_that_something_else_may_supply() {
    only_the_second_fails(
        "
        #- hook.py
        from typing import TYPE_CHECKING
        if TYPE_CHECKING:
            from shop import Cart
        «snakemake→Cart».load()",
    );
}

#[test]
fn a_call_of_super_in_a_class_that_others_may_mix_in() {
    only_the_second_fails(
        "
        #- views.py
        class Plain: ...
        class Base:
            def __init__(self): pass
        class «LoginMixin→Login»(Base, Plain):
            def __init__(self, user): super().__init__(user)",
    );
}

#[test]
fn a_package_that_imports_its_own_later_name() {
    only_the_second_fails(
        "
        #- shop/__init__.py
        «def load():→if 1:»
            from . import RATE
        RATE = 1",
    );
}

#[test]
fn an_attrs_class_over_a_dataclass() {
    only_the_second_fails(
        "
        #- boxes.py
        import attrs, dataclasses
        @dataclasses.dataclass
        class Base:
            size: int = 0
        @«attrs.define→dataclasses.dataclass»
        class Box(Base):
            weight: int",
    );
}

#[test]
fn a_context_manager_that_hands_on_to_another_generator() {
    only_the_second_fails(
        "
        #- app.py
        import contextlib
        class Remote:
            def run(self, timeout): ...
        class Local:
            def run(self): ...
        def local(): yield Local()
        @contextlib.contextmanager
        def connect(is_remote):
            if is_remote: yield Remote()
            «else: yield from local()→»
        with connect(False) as link: link.run()",
    );
}
