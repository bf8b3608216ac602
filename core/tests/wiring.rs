//! Each kind of `unwired-code`, beside wired code that looks like it.

use greenproof_core::change::Change;
use greenproof_core::check::{self, CheckDetail, CheckOptions, Subject};
use greenproof_core::fixture;
use greenproof_core::report::render::{Format, RenderOptions, render};
use greenproof_core::report::{Report, Severity};
use greenproof_core::wiring::{RULE, Reach};
use proptest::prelude::*;

const LIBRARY: &str = "#- shop/__init__.py\n#- shop/cart.py\ndef total(prices): return sum(prices)\n";
const APPLICATION: &str = "#- greenproof.toml\napplication = true\n#- shop/__init__.py\n#- shop/cart.py
def total(prices): return sum(prices)\n#- shop/__main__.py\nfrom shop.cart import total\ntotal([])\n";
const TOOL: &str = "#- pyproject.toml\n[project.scripts]\nshop = 'shop.cli:main'\n#- shop/__init__.py
#- shop/cart.py\ndef total(prices): return sum(prices)
#- shop/cli.py\nfrom .cart import total\ndef main(): total([])\n";
const JOB: &str = "#+ shop/job.py\ndef sweep(): return 1\n";

fn judge(change: Change, all: bool) -> Report<CheckDetail> {
    check::check(&Subject::Change(change), &CheckOptions { all, refactor: false }).unwrap()
}

fn run(fixture: &str) -> Report<CheckDetail> {
    judge(fixture::change(fixture), false)
}

fn audit(fixture: &str) -> Report<CheckDetail> {
    check::check(&Subject::Tree(fixture::tree(fixture)), &CheckOptions::default()).unwrap()
}

/// The symbols reported, an error's with a `!`.
fn unwired(report: &Report<CheckDetail>) -> String {
    let found = report.outcome.diagnostics.iter().filter(|found| found.rule == RULE.id);
    let mark = |severity| if severity == Severity::Error { "!" } else { "" };
    found.map(|found| found.symbol.clone().unwrap() + mark(found.severity)).collect::<Vec<_>>().join(" ")
}

/// Each row is more of the fixture that `base` starts, and what is reported.
#[track_caller]
fn check(base: &str, rows: &[(&str, &str)]) {
    let mut failures = String::new();
    for (rest, expected) in rows {
        let report = run(&format!("{base}{rest}"));
        assert!(report.outcome.diagnostics.iter().all(|found| found.rule != "syntax-error"), "{rest}");
        if unwired(&report) != *expected {
            failures += &format!("\n{rest}\nexpected: {expected}\nfound:    {}\n", unwired(&report));
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

/// Each row is added to the end of `shop/cart.py`.
#[track_caller]
fn appended(base: &str, rows: &[(&str, &str)]) {
    check(&format!("{base}#+ shop/cart.py\ndef total(prices): return sum(prices)\n"), rows);
}

#[test]
fn the_rules_own_examples() {
    check("", &[(RULE.red, "shop._limits!"), (RULE.green, "")]);
}

#[test]
fn a_diagnostic_sits_on_the_definition_and_names_the_tests() {
    let report = run(&format!(
        "{LIBRARY}#+ shop/_tax.py\n# Rates.\nRATE = 1\n#+ shop/cart.py\nimport functools\ndef total(prices): return sum(prices)
@functools.cache\ndef _round(x): return x\n#+ tests/test_shop.py\nimport shop._tax\nfrom shop.cart import _round"
    ));
    let found: Vec<_> = report
        .outcome
        .diagnostics
        .iter()
        .map(|found| {
            let evidence = &found.evidence[0];
            format!(
                "{}:{} {} / {}:{} {}",
                found.location.path,
                found.location.line,
                found.message,
                evidence.location.path,
                evidence.location.line,
                evidence.note
            )
        })
        .collect();
    assert_eq!(
        found,
        [
            "shop/_tax.py:1 only tests reach the new module `shop._tax` / tests/test_shop.py:1 imported by a test",
            "shop/cart.py:4 only tests reach the new function `_round` / tests/test_shop.py:2 imported by a test",
        ]
    );
}

#[test]
#[rustfmt::skip]
fn modules_and_their_importers() {
    check(&format!("{APPLICATION}{JOB}"), &[
        ("", "shop.job!"),
        ("#+ tests/test_job.py\nfrom shop.job import sweep", "shop.job!"),
        ("#+ tests/test_job.py\nfrom unittest.mock import patch\npatch('shop.job.sweep')", "shop.job!"),
        ("#+ tests/helpers.py\nimport shop.job\ndef unused(): ...", "shop.job!"),
        ("#+ shop/cart.py\n'''See shop.job.'''\n# import shop.job\ndef total(prices): ...", "shop.job!"),
        ("#+ shop/cart.py\nimport logging\nlogging.getLogger('shop.job')\ndef total(prices): return prices.job", "shop.job!"),
        ("#+ shop/cart.py\nimport job\ndef total(prices): return job.sweep()", ""),
        ("#+ shop/cart.py\nfrom rq import job\ndef total(prices): return job.sweep()", "shop.job!"),
        ("#+ shop/cart.py\ndef total(prices):\n from . import job as j\n j.sweep()", ""),
        ("#+ shop/cart.py\nimport shop.job\ndef total(prices): shop.job.sweep()", ""),
        ("#+ shop/cart.py\nfrom .job import *\ndef total(prices): sweep()", ""),
        ("#+ shop/cart.py\ntry:\n from fast import sweep\nexcept ImportError:\n from .job import sweep\ndef total(prices): sweep()", ""),
        ("#+ shop/cart.py\ntry:\n import fast as impl\nexcept ImportError:\n import shop.job as impl\ndef total(prices): impl.sweep()", ""),
        ("#+ shop/cart.py\nfrom .job import sweep\ndef total(prices): ...", "shop.job.sweep"),
        ("#+ shop/cart.py\nfrom . import job\ndef total(prices): getattr(job, prices)()", ""),
        ("#+ shop/__init__.py\nfrom .job import sweep", ""),
        ("#+ shop/__init__.py\nfrom .job import *", ""),
        ("#+ shop/__init__.py\n__all__ = ['job']", ""),
        ("#+ shop/__init__.py\nLAZY = {'sweep': '.job'}", ""),
        ("#+ scripts/nightly.py\nfrom shop.job import sweep\nsweep()", ""),
        ("#+ scripts/nightly.py\nimport sys\nsys.path.append('shop')\nfrom job import sweep\nsweep()", ""),
        ("#+ shop/plan.py\nfrom .job import sweep\ndef plan(): sweep()", "shop.job! shop.plan!"),
        ("#+ shop/a.py\nfrom . import b\nA = 1\n#+ shop/b.py\nfrom . import a, job\nB = 1", "shop.a! shop.b! shop.job!"),
    ]);
    check(APPLICATION, &[
        ("#+ shop/pay/__init__.py\n#+ shop/pay/card.py\ndef charge(): ...", "shop.pay.card!"),
        ("#+ shop/pay/__init__.py\nX = 1\n#+ shop/pay/card.py\nY = 1\n#+ shop/cart.py\nimport shop.pay.card\ndef total(p): ...", ""),
        ("#+ shop/json.py\nX = 1\n#+ shop/cart.py\nimport json\ndef total(p): ...", "shop.json!"),
        ("#+ shop/testing.py\ndef make_cart(): ...", ""),
        ("#+ shop/factories.py\nimport factory\ndef make_cart(): ...", ""),
        ("#+ shop/_vendor/six.py\ndef u(): ...\n#+ shop/api_pb2.py\nX = 1", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn launchers_and_settings() {
    check(&format!("{APPLICATION}{JOB}"), &[
        ("#+ pyproject.toml\n[project.scripts]\nsweep = 'shop.job:sweep'", ""),
        ("#+ pyproject.toml\n[project.scripts]\nsweep = 'shop.jobs:sweep'", "shop.job!"),
        ("#+ pyproject.toml\n[project.entry-points.'flake8.extension']\nS1 = 'shop.job'", ""),
        ("#+ pyproject.toml\n[tool.ruff.lint.per-file-ignores]\n'shop/job.py' = ['E501']", "shop.job!"),
        ("#+ setup.cfg\n[options.entry_points]\nconsole_scripts =\n  sweep = shop.job:sweep", ""),
        ("#+ setup.cfg\n[mypy-shop.job]\nignore_errors = true", "shop.job!"),
        ("#+ setup.py\nsetup(entry_points={'console_scripts': ['sweep=shop.job:sweep']})", ""),
        ("#+ run.sh\nexec python \"$ROOT/shop/job.py\"", ""),
        ("#+ run.sh\n# python -m shop.job", "shop.job!"),
        ("#+ run.ps1\npython .\\shop\\job.py", ""),
        ("#+ Dockerfile\nCMD [\"python\", \"-m\", \"shop.job\"]", ""),
        ("#+ compose.yml\nservices:\n  job:\n    image: job", "shop.job!"),
        ("#+ deploy/crontab\n0 3 * * * python /srv/app/job.py", ""),
        ("#+ deploy/sweep.service\n[Service]\nExecStart=/usr/bin/python3 -m shop.job", ""),
        ("#+ Procfile\nweb: gunicorn shop.job:sweep", ""),
        ("#+ Makefile\nsweep:\n\tpython -c 'from shop.job import sweep; sweep()'", ""),
        ("#+ shop/job.py\n#!/bin/python\ndef sweep(): ...\n#+ run.sh\npython -c 'from shop.job import sweep'", ""),
        ("#+ web/app.js\nfetch('/shop/job')", "shop.job!"),
        ("#+ serverless.yml\nhandler: shop/job.sweep", ""),
        ("#+ template.yaml\nCodeUri: shop/\nHandler: job.sweep", ""),
        ("#+ logging.json\n{\"()\": \"shop.job.sweep\"}", ""),
        ("#+ README.md\nRun `python -m shop.job`.\n#+ CODEOWNERS\nshop/job.py @shop", "shop.job!"),
        ("#+ tests/data/plan.yml\ntask: shop.job.sweep", "shop.job!"),
        ("#+ shop/cart.py\nSTEPS = ['shop.job.sweep']\ndef total(p): ...", ""),
        ("#+ shop/cart.py\nimport os\ndef total(p): os.system(f'python -m shop.job {p}')", ""),
        ("#+ docs/conf.py\nextensions = ['shop.job']", ""),
        ("#+ shop/job.py\ndef sweep(): ...\ndef spare(): ...\n#+ Procfile\nweb: run shop.job:sweep", "shop.job.spare"),
    ]);
    check(APPLICATION, &[
        ("#+ worker.py\nX = 1\n#+ Procfile\nworker: python -m worker", ""),
        ("#+ worker.py\nX = 1\n#+ Procfile\nworker: python -m other", "worker!"),
    ]);
}

#[test]
fn launchers_as_windows_saves_them() {
    let change = fixture::change(&format!("{APPLICATION}{JOB}"));
    let command = "Set-Location app\r\npython -m shop.job\r\n";
    let utf16 = format!("\u{feff}{command}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let oversized = [command.as_bytes(), &vec![b' '; 1 << 20]].concat();
    let saved = [
        (utf16, ""),
        (format!("\u{feff}{command}").into(), ""),
        ([b"# caf\xe9\n", command.as_bytes()].concat(), ""),
        (oversized, "shop.job!"),
    ];
    for (bytes, expected) in saved {
        let after = change.after.with_edits([("my jobs/run.ps1".to_owned(), Some(bytes))].into());
        assert_eq!(unwired(&judge(Change::between(change.before.clone(), after).unwrap(), false)), expected);
    }
}

#[test]
#[rustfmt::skip]
fn programs_and_conventions() {
    check(APPLICATION, &[
        ("#+ shop/job.py\ndef main(): ...\nif __name__ == '__main__':\n main()", ""),
        ("#+ shop/job.py\ndef main(): ...\ndef spare(): ...\nif __name__ == '__main__':\n main()", "shop.job.spare"),
        ("#+ shop/job.py\ndef main(): ...", "shop.job!"),
        ("#+ shop/job.py\n#!/usr/bin/env python\nX = 1", ""),
        ("#+ backfill.py\nfrom shop.cart import total\nrows = []\ntotal(rows)", ""),
        ("#+ shop/hook.py\ndef handle(event, context): ...", ""),
        ("#+ shop/web.py\nfrom fastapi import FastAPI\napp = FastAPI()", ""),
        ("#+ shop/routes.py\nfrom fastapi import APIRouter\nrouter = APIRouter()\n@router.get('/')\ndef home(): ...", "shop.routes!"),
        ("#+ shop/migrations/__init__.py\n#+ shop/migrations/0002_tax.py\ndef forwards(apps, editor): ...\nclass Migration: ...", ""),
        ("#+ shop/management/commands/sweep.py\nclass Command: ...", ""),
        ("#+ shop/management/commands/_shared.py\nclass Base: ...", "shop.management.commands._shared!"),
        ("#+ shop/templatetags/money.py\nregister = 1", ""),
        ("#+ shop/admin.py\nfrom django.contrib import admin\nclass CartAdmin(admin.ModelAdmin): ...", ""),
        ("#+ shop/models.py\nfrom django.db import models\nclass Cart(models.Model): ...\ndef spare(): ...", "shop.models.spare"),
        ("#+ shop/models.py\nclass Cart: ...", "shop.models!"),
        ("#+ shop/signals.py\nfrom django.dispatch import receiver\n@receiver(1)\ndef saved(): ...", "shop.signals!"),
        ("#+ shop/tasks.py\nfrom celery import shared_task\n@shared_task\ndef sweep(): ...", ""),
        ("#+ db/versions/a1_tax.py\nrevision = 'a1'\ndown_revision = None\ndef upgrade(): ...\ndef downgrade(): ...", ""),
        ("#+ db/env.py\nfrom alembic import context\nX = 1", ""),
        ("#+ conftest.py\npytest_plugins = ['shop.plugin']\n#+ shop/plugin.py\nimport pytest\ndef pytest_configure(): ...", ""),
        ("#+ shop/plugin.py\ndef pytest_configure(): ...\n#+ conftest.py\npytest_plugins = ['shop.plugin']", ""),
        ("#+ docs/_ext/roles.py\ndef setup(app): ...", ""),
        ("#+ gunicorn.conf.py\ndef post_fork(server, worker): ...", ""),
        ("#- manage.py\n#+ shop/settings/live.py\nDEBUG = False", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn computed_imports() {
    let base = format!("{APPLICATION}{JOB}#- shop/plugins/__init__.py\n#+ shop/plugins/csv.py\ndef export(): ...\n");
    check(&format!("{base}#+ shop/cart.py\nimport importlib, pkgutil\nfrom . import plugins\ndef total(name):\n "), &[
        ("pass", "shop.job! shop.plugins.csv!"),
        ("importlib.import_module(f'shop.plugins.{name}')", "shop.job!"),
        ("path = 'shop.plugins.' + name\n importlib.import_module(path)", "shop.job!"),
        ("__import__('shop.plugins.%s' % name)", "shop.job!"),
        ("importlib.import_module('.plugins.{}'.format(name), __package__)", "shop.job!"),
        ("importlib.import_module('.' + name, plugins.__name__)", "shop.job!"),
        ("importlib.import_module(f'{name}.csv')", "shop.job!"),
        ("importlib.import_module(f'shop.{name}.csv')", "shop.job!"),
        ("import_string(f'shop.plugins.{name}.export')", "shop.job!"),
        ("importlib.import_module('shop.plugins.csv')", "shop.job!"),
        ("importlib.import_module(f'other.{name}')", "shop.job! shop.plugins.csv!"),
        ("pkgutil.iter_modules(plugins.__path__)", "shop.job!"),
        ("load_all(plugins)", "shop.job!"),
        ("importlib.import_module(name)", ""),
    ]);
    check(&base, &[
        ("#+ shop/plugins/__init__.py\nimport importlib\ndef __getattr__(name): importlib.import_module(name)", "shop.job!"),
        ("#+ shop/plugins/__init__.py\ndef __getattr__(name): __import__(name, {'by': 'shop'})", "shop.job!"),
        ("#+ tests/test_all.py\nimport importlib\ndef test(name): importlib.import_module(f'shop.{name}')", "shop.job! shop.plugins.csv!"),
    ]);
    let report = run(&format!("{base}#+ shop/cart.py\ndef total(name): __import__(f'shop.plugins.{{name}}')"));
    assert!(report.outcome.unchecked[0].reason.starts_with("line 1: `shop.plugins.csv`"));
}

#[test]
fn a_file_that_does_not_parse_may_be_the_importer() {
    let report = run(&format!("{APPLICATION}{JOB}#+ shop/cart.py\nfrom .job import sweep\ndef total(:"));
    assert_eq!(unwired(&report), "");
}

#[test]
#[rustfmt::skip]
fn a_librarys_api() {
    check(LIBRARY, &[
        (JOB, ""),
        ("#+ shop/job.py\ndef sweep(): ...\ndef _spare(): ...", "shop.job._spare"),
        ("#+ shop/job.py\nfrom ._impl import go\ndef sweep(): go()\n#+ shop/_impl.py\ndef go(): ...\ndef spare(): ...", "shop._impl.spare"),
        ("#+ shop/job.py\nfrom ._impl import go\n#+ shop/_impl.py\ndef go(): ...", ""),
        ("#+ shop/_internal/__init__.py\n#+ shop/_internal/job.py\nX = 1", "shop._internal.job!"),
        ("#- examples/demo.py\nimport shop.cart\n#+ shop/job.py\nX = 1", ""),
    ]);
    check(TOOL, &[
        (JOB, "shop.job"),
        ("#+ shop/job.py\nfrom . import _impl\nX = 1\n#+ shop/_impl.py\nY = 1", "shop._impl shop.job"),
        ("#+ shop/job.py\nX = 1\n#- shop/client.py\nclass Client: ...", ""),
        ("#+ shop/job.py\nX = 1\n#+ docs/api.rst\n.. automodule:: shop.job", ""),
        ("#+ shop/cart.py\ndef total(prices): ...\ndef average(prices): ...", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn functions_and_classes() {
    appended(LIBRARY, &[
        ("def _a(): ...", "shop.cart._a"),
        ("class _A: ...", "shop.cart._A"),
        ("def a(): ...", ""),
        ("def _a(n): return _a(n - 1)", "shop.cart._a"),
        ("def _a(): _b()\ndef _b(): _a()", "shop.cart._a shop.cart._b"),
        ("def a(): _b()\ndef _b(): _c()\ndef _c(): ...", ""),
        ("def _a(): ...\ndef b(_a): _a()", "shop.cart._a"),
        ("def _a(): ...\ndef b():\n '''Calls _a.'''\n print('see _a for more')  # _a", "shop.cart._a"),
        ("def _a(): ...\n#- shop/other.py\ndef _a(): ...\ndef b(): _a()", "shop.cart._a"),
        ("def _a(): ...\nclass B:\n def _a(self): ...\n def b(self): self._a()", "shop.cart._a"),
        ("def _a(): ...\nTABLE = {'a': _a}", ""),
        ("def _a(): ...\ndef b(key=_a): ...", ""),
        ("def _a(): ...\ndef b(): return f'{_a()}'", ""),
        ("def _a(): ...\n__all__ = ['_a']", ""),
        ("def _a(): ...\ndef b(name): globals()[name]()", ""),
        ("def _on_a(): ...\n#- shop/other.py\nfrom . import cart\ndef b(name): getattr(cart, f'_on_{name}')", ""),
        ("def _a(): ...\n#+ shop/other.py\nfrom .cart import _a as a", ""),
        ("class _A: ...\ndef b(a: 'list[_A]'): ...", ""),
        ("class _A: ...\nclass B(_A): ...", ""),
        ("class _A: ...\ndef b(x):\n match x:\n  case _A(): ...", ""),
        ("def __getattr__(name): ...", ""),
        ("def _reset_for_tests(): ...", ""),
    ]);
    appended(APPLICATION, &[
        ("def average(prices): ...", "shop.cart.average"),
        ("def average(prices): ...\nX = rows.average()", "shop.cart.average"),
        ("def average(prices): ...\n#+ tests/test_cart.py\nfrom shop import cart\ncart.average([])", "shop.cart.average"),
        ("def as_money(x): ...\n#+ templates/cart.html\n{{ as_money(1) }}", ""),
        ("class Refused(Exception): ...", "shop.cart.Refused"),
    ]);
}

#[test]
#[rustfmt::skip]
fn registration() {
    let wrapper = "import functools\ndef timed(f):\n @functools.wraps(f)\n def inner(*a): return f(*a)\n";
    appended(LIBRARY, &[
        ("import atexit\n@atexit.register\ndef _a(): ...", ""),
        ("import functools\n@functools.lru_cache(1)\ndef _a(): ...", "shop.cart._a"),
        ("import functools\n@functools.singledispatch\ndef show(x): ...\n@show.register\ndef _(x: int): ...", ""),
        ("from dataclasses import dataclass\n@dataclass\nclass _A: ...", "shop.cart._A"),
        ("ALL = []\ndef _step(f):\n ALL.append(f)\n return f\n@_step\ndef _a(): ...", ""),
        (&format!("{wrapper} return inner\n@timed\ndef _a(): ..."), "shop.cart._a"),
        (&format!("{wrapper} ALL[1] = inner\n return inner\n@timed\ndef _a(): ..."), ""),
        ("def on(name):\n def add(f):\n  ALL[name] = f\n  return lambda: f()\n return add\n@on('a')\ndef _a(): ...", ""),
        ("class Base:\n def __init_subclass__(cls): ...\nclass _A(Base): ...", ""),
        ("class Base: ...\nclass _A(Base): ...\ndef kinds(): return Base.__subclasses__()", ""),
        ("class Base: ...\nclass _A(Base): ...", "shop.cart._A"),
        ("import orm\nclass _A(orm.Model): ...", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn private_methods() {
    appended(LIBRARY, &[
        ("class A:\n def _b(self): ...\n def c(self): ...", "shop.cart.A._b"),
        ("class _A:\n def _b(self): ...", "shop.cart._A"),
        ("class A:\n def _b(self): ...\ndef c(a): a._b()", ""),
        ("class A:\n def _b(self): ...\n def c(self, name): getattr(self, name)()", ""),
        ("class A:\n def _b(self): ...\nclass B(A): ...", ""),
        ("class A:\n def _repr_html_(self): ...", ""),
        ("import logging\nclass A(logging.FileHandler):\n def _open(self): ...", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn old_code_is_not_new() {
    let old = "#- shop/_old.py\ndef _scale(x):\n y = x * 2\n return y\n";
    check(&format!("{LIBRARY}{old}"), &[
        ("#x shop/_old.py\n#+ shop/_new.py\ndef _scale(x):\n y = x * 2\n return y", ""),
        ("#+ shop/_old.py\n#+ shop/_new.py\ndef _scale(x): ...", ""),
        ("#+ shop/_old.py\ndef _grow(x, by):\n y = x * by\n return y", ""),
        ("#+ shop/_old.py\ndef _parse(text):\n return int(text)", "shop._old._parse"),
        ("#+ shop/_new.py\ndef _scale(x):\n y = x * 2\n return y", "shop._new!"),
        ("#x shop/_old.py\n#+ shop/_new.py\ndef _parse(text): ...", "shop._new!"),
        ("#- shop/use.py\nfrom ._old import _scale\nX = _scale(1)\n#+ shop/use.py\nX = 2", ""),
    ]);
}

const AUDITED: &str = "#- shop/spare.py\nX = 1\n#- shop/tried.py\nX = 1\n#- tests/test_it.py\nimport shop.tried
#- shop/plugins/__init__.py\ndef __getattr__(name): __import__(name)\n#- shop/plugins/csv.py\nX = 1
#- scripts/export.py\nimport shop.plugins\n";

#[test]
fn an_audit_classifies_every_module_and_only_warns() {
    let report = audit(&format!("{APPLICATION}{AUDITED}"));
    assert_eq!(unwired(&report), "shop.spare shop.tried");
    assert_eq!(report.detail.modules.len(), 9);
    let text = render(&report, Format::Text, &RenderOptions::default());
    let view = "8 modules outside tests: 5 reached, 1 unchecked, 1 test-only, 1 dead
  dead       shop/spare.py
  test-only  shop/tried.py  imported at tests/test_it.py:1\n";
    assert!(text.contains(view), "{text}");

    assert_eq!(unwired(&audit(&format!("{LIBRARY}{AUDITED}"))), "");
    assert_eq!(unwired(&audit(&format!("{TOOL}{JOB}"))), "shop.job");
    assert_eq!(unwired(&audit(&format!("{TOOL}{JOB}#+ shop/__init__.py\nfrom .cart import total"))), "");
    let both = judge(fixture::change(&format!("{APPLICATION}{AUDITED}{JOB}")), true);
    assert_eq!(unwired(&both), "shop.job! shop.spare shop.tried");
    assert!(run(&format!("{APPLICATION}{JOB}")).detail.modules.is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(3), ..Default::default() })]

    /// Modules 0 and 1 are the program and its test. The oracle is a plain closure of the edges.
    #[test]
    fn reach_is_the_closure_of_imports(edges in prop::collection::vec((0..8usize, 2..8usize, 0..4usize), 0..12)) {
        let source = |from| edges.iter().filter(|edge| edge.0 == from).map(|&(_, to, style)| match style {
            0 => format!("import shop.m{to}\n"),
            1 => format!("from shop import m{to} as other\n"),
            2 => format!("if X:\n from shop.m{to} import X\n"),
            _ => format!("Y = 'shop.m{to}.X'\n"),
        }).collect::<String>();
        let path = |at| ["shop/__main__.py".to_owned(), "tests/test_it.py".to_owned()].get(at).cloned().unwrap_or(format!("shop/m{at}.py"));
        let files: String = (0..8).map(|at| format!("#+ {}\nX = 1\n{}", path(at), source(at))).collect();
        let closure = |start| (0..8).fold(vec![start], |seen, _| {
            seen.iter().copied().chain(edges.iter().filter(|edge| seen.contains(&edge.0)).map(|edge| edge.1)).collect()
        });
        let fixture = format!("#- greenproof.toml\napplication = true\n#- shop/__init__.py\n{files}");
        let modules = audit(&fixture).detail.modules;
        for at in 2..8 {
            let expected = if closure(0).contains(&at) { Reach::Reached } else if closure(1).contains(&at) { Reach::TestOnly } else { Reach::Dead };
            prop_assert_eq!(modules.iter().find(|module| module.path == path(at)).unwrap().reach, expected);
        }
        let errors: Vec<_> = (2..8).filter(|at| !closure(0).contains(at)).map(|at| format!("shop.m{at}!")).collect();
        prop_assert_eq!(unwired(&run(&fixture)), errors.join(" "));
    }
}

#[test]
fn behave_loads_its_steps() {
    let steps =
        "#+ features/environment.py\ndef before_all(context): ...\n#+ features/steps/login.py\ndef step(): ...\n";
    let reported = |more: &str| unwired(&judge(fixture::change(&format!("{APPLICATION}{steps}{more}")), false));
    assert_eq!(reported("#+ features/login.feature\nFeature: login\n"), "");
    assert_eq!(reported(""), "features.environment! features.steps.login!");
}
