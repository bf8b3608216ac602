//! Each kind of `stale-mock`, beside harmless changes that look like it.
//!
//! A line that must be reported ends with `#!` and the target to be suggested, if there is one.

use greenproof_core::check::{self, CheckOptions, Subject};
use greenproof_core::fixture;
use greenproof_core::impact::mocks::RULE;

const IMPORTS: &str = "import pytest, unittest, importlib
from unittest import mock
from unittest.mock import Mock, create_autospec, patch";
const SHOP: &str = "#- shop/__init__.py
#- shop/bank.py
LIMIT = 5
def charge(): ...
class Client:
 def send(self, to): ...";
const DOTTED: &str = "from shop import bank\ndef pay(): bank.charge()";
const FROM: &str = "from shop.bank import charge\ndef pay(): charge()";

/// Holds what is reported against the marks in the files as the change leaves them.
#[track_caller]
fn check_with(options: &CheckOptions, fixtures: impl IntoIterator<Item = String>) {
    let mut failures = String::new();
    for text in fixtures {
        let change = fixture::change(&text);
        let mut expected = Vec::new();
        for file in format!("\n{text}").split("\n#- ").flat_map(|part| part.split("\n#+ ")) {
            let path = file.lines().next().unwrap_or_default();
            let marks = file.lines().enumerate().filter_map(|(line, code)| Some((line, code.split_once("#!")?.1)));
            expected.extend(marks.map(|(line, target)| format!("{path}:{line} {}", target.trim())));
        }
        let diagnostics = check::check(&Subject::Change(change), options).unwrap().outcome.diagnostics;
        assert!(diagnostics.iter().all(|found| found.rule != "syntax-error"), "{text}");
        let stale = diagnostics.iter().filter(|found| found.rule == RULE.id).map(|found| {
            let target = found.help.as_deref().and_then(|help| help.split('`').nth(1)).unwrap_or_default();
            format!("{}:{} {target}", found.location.path, found.location.line)
        });
        let mut found: Vec<_> = stale.collect();
        found.sort();
        expected.sort();
        if found != expected {
            let text = text.replace(IMPORTS, "\n\n").replace(SHOP, "");
            failures += &format!("\n{text}\nexpected: {expected:?}\nfound:    {found:?}\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[track_caller]
fn check(fixtures: impl IntoIterator<Item = String>) {
    check_with(&CheckOptions::default(), fixtures);
}

/// `shop/cart.py` before and after, and its test. Each may go on with further files.
fn case(before: &str, after: &str, test: &str) -> String {
    format!(
        "{SHOP}\n#- shop/cart.py\n{before}\n#+ shop/cart.py\n{after}\n#- tests/test_it.py\n{IMPORTS}\nfrom shop import bank, cart\n{test}"
    )
}

/// Each row is the two sides, the target of a test that calls `pay`, and the mark.
#[track_caller]
fn changes(rows: &[(&str, &str, &str, &str)]) {
    let test = |target, mark| format!("def test_it():\n with patch('{target}'): cart.pay() {mark}");
    check(rows.iter().map(|&(before, after, target, mark)| case(before, after, &test(target, mark))));
}

/// Ways to patch `shop.MODULE.charge` around a call of `pay`.
const FORMS: &[&str] = &[
    "@patch('shop.MODULE.charge') #!\ndef test_it(m): cart.pay()",
    "@mock.patch( #!\n 'shop.MODULE.charge',\n return_value=1)\nasync def test_it(m): cart.pay()",
    "@patch(target='shop.MODULE.charge', new=print) #!\ndef test_it(): cart.pay()",
    "@patch.object(MODULE, 'charge') #!\nclass TestIt:\n def test_it(self, m): cart.pay()",
    "@patch.multiple('shop.MODULE', charge=mock.DEFAULT) #!\ndef test_it(charge): cart.pay()",
    "def test_it():\n with patch.multiple(MODULE, charge=print): cart.pay() #!",
    "def test_it():\n with (\n  patch('time.sleep'),\n  unittest.mock.patch('shop.MODULE.charge'), #!\n ): cart.pay()",
    "from mock import patch as swap\ndef test_it():\n with swap('shop.MODULE.charge'): cart.pay() #!",
    "def test_it(stack):\n stack.enter_context(patch('shop.MODULE.charge')) #!\n cart.pay()",
    "class It(unittest.TestCase):\n def setUp(self):\n  self.p = patch('shop.MODULE.charge') #!\n  self.p.start()\n def test_it(self): cart.pay()",
    "class Base:\n def setup_method(self): patch('shop.MODULE.charge').start() #!\nclass TestIt(Base):\n def test_it(self): cart.pay()",
    "from tests.base import Base\nclass It(Base):\n def test_it(self): cart.pay()\n#- tests/base.py\nimport mock, unittest\nclass Base(unittest.TestCase):\n def setUp(self): self.enterContext(mock.patch('shop.MODULE.charge')) #!",
    "no_charge = patch('shop.MODULE.charge') #!\n@no_charge\ndef test_it(m): cart.pay()",
    "def no_charge(): return patch('shop.MODULE.charge') #!\ndef test_it():\n with no_charge(): cart.pay()",
    "@pytest.fixture\ndef m():\n with patch('shop.MODULE.charge'): yield #!\n@pytest.fixture\ndef outer(m): ...\ndef test_it(outer): cart.pay()",
    "@pytest.fixture(autouse=True)\ndef m(mocker): mocker.patch('shop.MODULE.charge') #!\ndef test_it(): cart.pay()",
    "def test_it(m): cart.pay()\n#- tests/conftest.py\nimport pytest\n@pytest.fixture\ndef m(mocker): return mocker.patch('shop.MODULE.charge') #!",
    "pytestmark = [pytest.mark.usefixtures('m')]\ndef test_it(): cart.pay()\n#- conftest.py\nimport pytest\n@pytest.fixture\ndef m(mocker): mocker.patch('shop.MODULE.charge') #!",
    "def test_it(): cart.pay()\n#- tests/conftest.py\nimport pytest\n@pytest.fixture(autouse=True)\ndef m(monkeypatch): monkeypatch.setattr('shop.MODULE.charge', print) #!",
    "def test_it(mocker):\n mocker.patch.object(MODULE, 'charge') #!\n cart.pay()",
    "def test_it(mocker):\n mocker.spy(MODULE, 'charge') #!\n cart.pay()",
    "def test_it(monkeypatch):\n monkeypatch.setattr(MODULE, 'charge', print) #!\n cart.pay()",
    "def test_it():\n with pytest.MonkeyPatch.context() as m:\n  m.setattr(MODULE, name='charge', value=print) #!\n  cart.pay()",
    "AT = 'shop.MODULE'\n@patch(f'{AT}.charge') #!\ndef test_it(m): cart.pay()",
    "@patch(MODULE.__name__ + '.charge') #!\ndef test_it(m): cart.pay()",
    "@patch('%s.%s' % ('shop.MODULE', 'charge')) #!\ndef test_it(m): cart.pay()",
    "@patch('{0}.{name}'.format('shop.MODULE', name='charge')) #!\ndef test_it(m): cart.pay()",
    "class TestIt:\n AT = '.'.join(['shop', 'MODULE', 'charge'])\n def test_it(self):\n  with patch(self.AT): cart.pay() #!",
    "from tests.names import AT\n@patch(AT) #!\ndef test_it(m): cart.pay()\n#- tests/names.py\nAT = 'shop.MODULE.charge'",
];

#[track_caller]
fn forms(before: &str, after: &str, module: &str, mark: &str) {
    check(FORMS.iter().map(|form| case(before, after, &form.replace("MODULE", module).replace("#!", mark))));
}

#[test]
fn every_form_can_be_gone_around() {
    forms(DOTTED, FROM, "bank", "#! shop.cart.charge");
}

#[test]
fn every_form_can_lose_its_target() {
    forms(FROM, DOTTED, "cart", "#! shop.bank.charge");
}

#[test]
fn every_form_survives_a_harmless_change() {
    forms(DOTTED, "import shop.bank as b\ndef pay(): b.charge()", "bank", "");
    forms(FROM, "from .bank import charge\ndef pay(): return charge()", "cart", "");
}

#[test]
fn no_form_is_blamed_for_the_code_of_another_test() {
    let rest = "\ndef pay(): bank.charge()\nfrom shop import bank";
    let (before, after) = (DOTTED.replace("pay", "tip") + rest, FROM.replace("pay", "tip") + rest);
    forms(&before, &after, "bank", "");
}

#[test]
#[rustfmt::skip]
fn another_binding() {
    let (at, mark) = ("shop.bank.charge", "#! shop.cart.charge");
    changes(&[
        (DOTTED, "from .bank import charge as bill\ndef pay(): bill()", at, "#! shop.cart.bill"),
        (DOTTED, "from .bank import *\ndef pay(): charge()", at, mark),
        (DOTTED, "from shop import bank\n_bill = bank.charge\ndef pay(): _bill()", at, "#! shop.cart._bill"),
        (DOTTED, "import shop\ndef pay(): shop.charge()\n#+ shop/__init__.py\nfrom .bank import charge", at, "#! shop.charge"),
        (DOTTED, "from .bank import charge\ndef _bill(): charge()\ndef pay(): _bill()", at, mark),
        (DOTTED, "from .bank import charge\ndef pay(): list(map(charge, []))", at, mark),
        (DOTTED, &format!("from . import tips\ndef pay(): tips.pay()\n#- shop/tips.py\n{FROM}"), at, "#! shop.tips.charge"),
        (DOTTED, FROM, "shop.cart.bank.charge", mark),
        (DOTTED, "from . import bank\nfrom .bank import charge\ndef pay(): charge()", "shop.cart.bank", mark),
        ("def pay():\n from .bank import charge\n charge()", FROM, at, mark),
        (FROM, "def pay():\n from .bank import charge\n charge()", "shop.cart.charge", "#! shop.bank.charge"),
        (FROM, "from .bank import charge\nfrom . import bank\ndef pay(): bank.charge()", "shop.cart.charge", "#! shop.bank.charge"),
        (DOTTED, "def pay():\n from .bank import charge as bill\n bill()", at, ""),
        (DOTTED, "from . import bank\ndef pay():\n charge = bank.charge\n charge()", at, ""),
        (DOTTED, "from . import bank\ndef _bill(): bank.charge()\ndef pay(): _bill()", at, ""),
        (DOTTED, "from . import bank\ndef charge(): bank.charge()\ndef pay(): charge()", at, ""),
        (DOTTED, "from . import bank\nfrom .bank import charge\ndef pay(): bank.charge()", at, ""),
        (DOTTED, "def pay(): ...", at, ""),
        (FROM, "from .bank import charge\ndef pay(): return charge()", at, ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn moves() {
    let both = "def charge(): ...\ndef pay(): charge()";
    let moved = "\n#+ shop/_io.py\ndef charge(): ...";
    changes(&[
        (both, &format!("from ._impl import charge, pay\n#+ shop/_impl.py\n{both}"), "shop.cart.charge", "#! shop._impl.charge"),
        (both, &format!("from ._impl import *\n#+ shop/_impl.py\n{both}"), "shop.cart.charge", "#! shop._impl.charge"),
        (FROM, &format!("from ._impl import pay\n#+ shop/_impl.py\n{FROM}"), "shop.cart.charge", "#! shop._impl.charge"),
        (both, &format!("from ._io import charge\ndef pay(): charge(){moved}"), "shop.cart.charge", ""),
        (DOTTED, &format!("from ._impl import pay\n#+ shop/_impl.py\n{DOTTED}"), "shop.bank.charge", ""),
        (DOTTED, &format!("{DOTTED}{moved}\n#+ shop/bank.py\nfrom ._io import charge"), "shop.bank.charge", ""),
        (DOTTED, &format!("from . import _io as bank\ndef pay(): bank.charge(){moved}\n#+ shop/bank.py\nfrom ._io import charge"), "shop.bank.charge", "#! shop._io.charge"),
        (DOTTED, &format!("from . import _io\ndef pay(): _io.charge(){moved}\n#+ shop/bank.py\nfrom . import _io\ndef charge(): return _io.charge()"), "shop.bank.charge", "#! shop._io.charge"),
        (both, "def bill(): ...\ncharge = bill\ndef pay(): bill()", "shop.cart.charge", "#! shop.cart.bill"),
        (both, "def bill(): ...\ndef charge(): return bill()\ndef pay(): bill()", "shop.cart.charge", "#! shop.cart.bill"),
        (both, "def bill(): ...\ndef charge(): return bill()\ndef pay(): charge()", "shop.cart.charge", ""),
        ("def _a(): return 1\ndef pay(): _a()", "def _b(): return 1\ndef pay(): _b()", "shop.cart._a", "#! shop.cart._b"),
    ]);
}

#[test]
#[rustfmt::skip]
fn values_taken_on_import() {
    let (at, limit) = ("shop.bank.charge", "from . import bank\ndef pay(): return bank.LIMIT");
    let settings = "class Settings:\n retries = 3\nsettings = Settings()\n";
    changes(&[
        (DOTTED, "from . import bank\ndef pay(bill=bank.charge): bill()", at, "#!"),
        (DOTTED, "from . import bank\nWAYS = {'card': bank.charge}\ndef pay(): WAYS['card']()", at, "#! shop.cart.WAYS"),
        (DOTTED, "from . import bank\nclass Till:\n bill = staticmethod(bank.charge)\n def go(self): self.bill()\ndef pay(): Till().go()", at, "#! shop.cart.Till.bill"),
        (DOTTED, "from . import bank\ndef pay(bill=None): (bill or bank.charge)()", at, ""),
        (DOTTED, "from . import bank\nWAYS = {'card': lambda: bank.charge()}\ndef pay(): WAYS['card']()", at, ""),
        (limit, "from .bank import LIMIT\ndef pay(): return LIMIT", "shop.bank.LIMIT", "#! shop.cart.LIMIT"),
        (limit, "from . import bank\nMOST = bank.LIMIT\ndef pay(): return MOST", "shop.bank.LIMIT", "#! shop.cart.MOST"),
        ("N = 1\ndef pay(): return N", "N = 1\ndef pay(n=N): return n", "shop.cart.N", "#!"),
        ("N = 1\ndef pay(): return N", "N = 2\nM = N * 2\ndef pay(): return N + M", "shop.cart.N", ""),
        (&format!("{settings}def pay(): return settings.retries"), &format!("{settings}N = settings.retries\ndef pay(): return N"), "shop.cart.settings.retries", "#! shop.cart.N"),
    ]);
}

#[test]
#[rustfmt::skip]
fn classes() {
    let (made, sub) = ("from . import bank\ndef pay(): bank.Client().send(1)", "from .bank import Client\nclass Fast(Client):\n");
    let from = "from .bank import Client\ndef pay(): Client().send(1)";
    changes(&[
        (made, from, "shop.bank.Client", "#! shop.cart.Client"),
        (made, from, "shop.bank.Client.send", ""),
        (from, "from .bank import Client\nclient = Client()\ndef pay(): client.send(1)", "shop.cart.Client", "#! shop.cart.client"),
        (from, "from .bank import Client\nclient = Client()\ndef pay(): client.send(1)", "shop.cart.Client.send", ""),
        (made, "from . import bank\nfrom .bank import Client\ndef pay():\n c: Client = bank.Client()", "shop.bank.Client", ""),
        (made, &format!("{made}\n#+ shop/bank.py\nclass Client:\n def post(self, to): ..."), "shop.bank.Client.send", "#! shop.bank.Client.post"),
        (made, &format!("{made}\n#+ shop/bank.py\nclass Base:\n def send(self, to): ...\nclass Client(Base): ..."), "shop.bank.Client.send", ""),
    ]);
    let test = |mark| format!("@patch.object(bank.Client, 'send') {mark}\ndef test_it(m): cart.Fast().send(1)");
    check([
        case(&format!("{sub} pass"), &format!("{sub} def send(self, to): ..."), &test("#! shop.cart.Fast.send")),
        case(&format!("{sub} pass"), &format!("{sub} def send(self, to): super().send(to)"), &test("")),
    ]);
}

#[test]
#[rustfmt::skip]
fn outside_targets() {
    let (sleep, get) = ("import time\ndef pay(): time.sleep(1)", "import requests\ndef pay(): requests.get('u')");
    let read = "def pay(): open('f')";
    changes(&[
        (sleep, "from time import sleep\ndef pay(): sleep(1)", "time.sleep", "#! shop.cart.sleep"),
        (sleep, "from time import sleep\ndef pay(): sleep(1)", "shop.cart.time.sleep", "#! shop.cart.sleep"),
        (sleep, "import time as t\ndef pay(): t.sleep(1)", "time.sleep", ""),
        (sleep, "import time as t\ndef pay(): t.sleep(1)", "shop.cart.time.sleep", "#! time.sleep"),
        (get, "from requests import get\ndef pay(): get('u')", "requests.get", "#! shop.cart.get"),
        (get, "import httpx\ndef pay(): httpx.get('u')", "requests.get", "#! httpx.get"),
        (get, "from . import net\ndef pay(): net.get('u')\n#+ shop/net.py\nimport requests\ndef get(u): requests.get(u)", "requests.get", ""),
        ("import os\ndef pay(): os.path.exists('f')", "from os import path\ndef pay(): path.exists('f')", "os.path.exists", ""),
        ("import requests\ndef pay(): requests.Session.get(1)", "from requests import Session\ndef pay(): Session.get(1)", "requests.Session.get", ""),
        ("import time\ndef pay(): time.time()", "from time import time\ndef pay(): time()", "shop.cart.time.time", "#! shop.cart.time"),
        (read, &format!("from ._impl import pay\n#+ shop/_impl.py\n{read}"), "shop.cart.open", "#! shop._impl.open"),
        (read, &format!("from ._impl import pay\n#+ shop/_impl.py\n{read}"), "builtins.open", ""),
        (read, "import gzip\ndef pay(): gzip.open('f')", "builtins.open", ""),
    ]);
    let (bare, dotted) = ("from time import time\ndef pay(): time()", "import time\ndef pay(): time.time()");
    check([
        case(bare, dotted, "@patch('shop.cart.time', return_value=1) #! shop.cart.time.time\ndef test_it(m): cart.pay()"),
        case(bare, dotted, "@patch('shop.cart.time')\ndef test_it(m): cart.pay()"),
    ]);
}

#[test]
fn a_test_that_is_safe_all_the_same() {
    let old = "@patch('shop.bank.charge')\n";
    let outer = |code| format!("{code}\ndef order(): pay()\ndef total(): ...");
    let tests = [
        format!("{old}@patch('shop.cart.charge', create=True)\ndef test_it(a, b): cart.pay()"),
        format!(
            "{old}def test_it(m): cart.pay()\n#+ tests/conftest.py\nimport pytest\n@pytest.fixture(autouse=True)\ndef m(mocker): mocker.patch('shop.cart.charge')"
        ),
        format!(
            "{old}def test_it(m, monkeypatch):\n for at in bank, cart: monkeypatch.setattr(at, 'charge', m, raising=False)\n cart.pay()"
        ),
        format!("{old}def test_it(m):\n cart.charge = m\n cart.pay()"),
        format!("{old}def test_it(m):\n importlib.reload(cart).pay()\n cart.pay()"),
        format!("{old}@patch('shop.cart.pay')\ndef test_it(a, b): cart.order()"),
        format!("{old}def test_it(m): cart.total()"),
        "def test_it():\n with patch('shop.bank.charge'): bank.charge()\n cart.pay()".to_owned(),
    ];
    check(tests.map(|test| case(&outer(DOTTED), &outer(FROM), &test)));
    let late = format!("#- tests/test_late.py\n{IMPORTS}\n{old}def test_it(m):\n from shop.cart import pay\n pay()");
    let default = "from . import bank\ndef pay(bill=bank.charge): bill()";
    check([case(DOTTED, FROM, &late), case(DOTTED, default, &format!("{old}def test_it(m): cart.pay(bill=m)"))]);
}

#[test]
#[rustfmt::skip]
fn the_way_from_the_test() {
    let test = |body| format!("@patch('shop.bank.charge') #! shop.cart.charge\ndef test_it(m, client): {body}");
    let both = |code: &str, test: &str| case(&format!("from . import bank\n{}", code.replace("charge", "bank.charge")), &format!("from .bank import charge\n{code}"), test);
    let other = format!("\n#- shop/tips.py\n{DOTTED}");
    check([
        both("class Till:\n @property\n def sum(self) -> int: charge()", &(test("cart.Till().sum") + &other)),
        both("class A:\n def go(self): self.step()\n def step(self): ...\nclass B(A):\n def step(self): charge()", &(test("cart.B().go()") + &other)),
        both("def view(): charge()", &test("client.get('/pay')")),
        both("def view(): charge()", &(test("client.get('/tip')").replace("#!", "#") + &other)),
        both("class A:\n def __init__(self): charge()", &(test("isinstance(1, cart.A)").replace("#!", "#") + &other)),
        both("def pay(): charge()", "class TestA:\n def setup_method(self): patch('shop.bank.charge').start() #! shop.cart.charge\n def test_it(self): cart.pay()\n\
              class TestB:\n def setup_method(self): patch('shop.cart.charge', create=True).start()\n def test_it(self): cart.pay()"),
    ]);
}

#[test]
#[rustfmt::skip]
fn new_tests() {
    let new = |code: &str, test: &str| case(code, code, &format!("#+ tests/test_new.py\n{IMPORTS}\nfrom shop import bank, cart\n{test}"));
    let patched = |code, call: &str, mark: &str| new(code, &format!("def test_it():\n with {call}: cart.pay() {mark}"));
    check([
        patched(FROM, "patch('shop.bank.charge')", "#! shop.cart.charge"),
        patched("from time import sleep\ndef pay(): sleep(1)", "patch('time.sleep')", "#! shop.cart.sleep"),
        patched(FROM, "patch('shop.cart.chrage')", "#!"),
        patched(FROM, "patch.dict('shop.cart.RATES', a=1)", "#!"),
        patched(FROM, "patch.object(bank.Client, 'sned')", "#!"),
        patched(FROM, "patch('shop.cart.charge')", ""),
        patched(FROM, "patch('shop.cart.hook', create=True)", ""),
        patched(FROM, "pytest.raises(AttributeError), patch('shop.cart.hook')", ""),
        patched(FROM, "patch('vendor.anything.at_all')", ""),
        patched(FROM, "client.patch('shop.cart.hook')", ""),
        patched("def pay(): open('f')", "patch('builtins.open')", ""),
        patched("def pay(): print()", "patch('shop.cart.print')", ""),
        patched("def pay(): ...\ndef __getattr__(name): ...", "patch('shop.cart.hook')", ""),
        new(FROM, "def test_it(monkeypatch): monkeypatch.setattr(cart, 'hook', 1, raising=False)"),
        new(FROM, "@pytest.mark.parametrize('name', ['charge'])\ndef test_it(mocker, name): mocker.patch(f'shop.cart.{name}')"),
    ]);
}

#[test]
fn an_old_fault_shows_in_an_audit_alone() {
    let test = |mark| format!("@patch('shop.bank.charge') {mark}\ndef test_it(m): cart.pay()");
    let edited = format!("{FROM}\ndef total(): charge()");
    check([case(FROM, &edited, &test(""))]);
    let all = CheckOptions { all: true, ..CheckOptions::default() };
    check_with(&all, [case(FROM, &edited, &test("#! shop.cart.charge")), case(FROM, DOTTED, &test(""))]);
}

/// Uses of a mock that stands for `Client`, each of which needs its method `send`.
const SPECS: &[&str] = &[
    "def test_it():\n c = Mock(spec=bank.Client)\n c.send.return_value = 1 #!",
    "def test_it():\n c = mock.MagicMock(bank.Client)\n c.send = Mock() #!",
    "def test_it(): Mock(spec_set=bank.Client, **{'send.return_value': 1}) #!",
    "def test_it(mocker):\n c = mocker.create_autospec(bank.Client, instance=True)\n c.send.assert_not_called() #!",
    "@patch('shop.bank.Client', autospec=True)\ndef test_it(c): c.return_value.send.side_effect = OSError #!",
    "@patch('shop.bank.Client', spec=True)\ndef test_it(c): c.return_value.send.side_effect = OSError #!",
    "@patch('shop.bank.Client', autospec=True)\nclass TestIt:\n @patch('time.sleep')\n def test_it(self, s, c): c().send.called #!",
    "def test_it():\n with patch.object(bank, 'Client', autospec=True) as c: c.return_value.send(1) #!",
    "class It(unittest.TestCase):\n def setUp(self): self.c = Mock(spec=bank.Client)\n def test_it(self): self.c.send.called #!",
    "#- tests/test_other.py\nimport mock\n@mock.patch('time.sleep')\ndef test_it(s, c): c.send.assert_called() #!\n#- tests/conftest.py\nimport mock, pytest, shop.bank\n@pytest.fixture\ndef c(): return mock.Mock(spec=shop.bank.Client)",
    "def test_it():\n c = Mock()\n c.send.return_value = 1",
    "def test_it():\n c = Mock(spec=bank.Client)\n c.extra = 1\n c.return_value.send\n assert c.call_count == 0",
];

#[test]
fn specs() {
    let with = |class: &str, test: &str| case("", &format!("#+ shop/bank.py\n{class}"), test);
    check(SPECS.iter().map(|test| with("class Client:\n def post(self, to): ...", &test.replace("#!", "#! post"))));
    let inherited = "class Base:\n def send(self, to): ...\nclass Client(Base): ...";
    check(SPECS.iter().map(|test| with(inherited, &test.replace("#!", ""))));

    let renamed = "class Client:\n def send(self, address): ...";
    let calls = [
        "def test_it(): create_autospec(bank.Client).return_value.send.assert_called_with(to=1) #!",
        "@patch.object(bank.Client, 'send', autospec=True)\ndef test_it(m): m.assert_called_with(mock.ANY, to=1) #!",
        "@patch.object(bank.Client, 'send', autospec=True)\ndef test_it(m): m.assert_called_with(mock.ANY, 1)",
        "def test_it(): Mock(spec=bank.Client).send(to=1)",
    ];
    check(calls.map(|test| with(renamed, test)));
}

#[test]
fn what_belongs_to_a_patcher_or_to_object_is_not_held_against_a_spec() {
    let tests = [
        "def test_it():\n p = patch('shop.bank.Client', autospec=True)\n p.start()\n p.stop()",
        "def test_it():\n p = patch('shop.bank.Client', autospec=True)\n c = p.start()\n c.stop() #!",
        "@patch('shop.bank.Client', autospec=True)\ndef test_it(c): c.start() #!",
        "def test_it(): create_autospec(bank.Client).assert_called_with(url=1)",
    ];
    check_with(&CheckOptions { all: true, refactor: false }, tests.map(|test| case("", "", test)));
}

#[test]
fn an_attribute_that_a_base_in_a_longer_module_sets_too() {
    let base = format!("#- shop/base.py\n{}class Base:\n def __init__(self): self.n = 0", "x = 1\n".repeat(20));
    let sub =
        "from .base import Base\nclass Till(Base):\n def __init__(self): self.n = Base()\ndef pay(): Till().n.go()";
    check([case("", sub, &base)]);
}

#[test]
fn a_string_that_doubles_without_end_is_given_up() {
    let doubling: String = (0..200).map(|step| format!("s{} = s{step} + s{step}\n", step + 1)).collect();
    check([case(DOTTED, FROM, &format!("s0 = ''\n{doubling}@patch(s55 + 'shop.bank.charge')\ndef test_it(m): ..."))]);
}

#[test]
fn an_audit_leaves_alone_a_test_that_never_runs() {
    let test = |mark: &str, verdict: &str| {
        case(
            FROM,
            FROM,
            &format!("{mark}\nclass TestOld:\n @patch('shop.cart.PY3') {verdict}\n def test_it(self, _): ..."),
        )
    };
    let cases = [test("@pytest.mark.skip(reason='old')", ""), test("@pytest.mark.skipif(WIN, reason='old')", "#!")];
    check_with(&CheckOptions { all: true, ..CheckOptions::default() }, cases);
}
