use greenproof_core::init::init;
use greenproof_core::report::Status;
use greenproof_core::{check, fixture};

use crate::{PAY, expect};

#[test]
fn init_makes_a_faulty_project_green_and_hides_nothing_the_second_time() {
    let tree = fixture::tree(&format!("{PAY}pay()\n#- old.py\nprint 'x'"));
    assert_eq!(check::audit(tree.clone()).unwrap().status, Status::Fail);
    let files = init(&tree, &Default::default(), None).unwrap().detail.changes.files;
    assert_eq!(files.iter().map(|file| &file.path).collect::<Vec<_>>(), ["INTERFACE.md", "greenproof-baseline.jsonl"]);
    let tree = tree.with_edits(files.into_iter().map(|file| (file.path, Some(file.text.into()))).collect());
    assert_eq!(check::audit(tree.clone()).unwrap().diagnostics, []);
    let later = tree.with_edits([("b.py".to_owned(), Some(b"import pay\npay.pay()\n".into()))].into());
    for tree in [tree, later] {
        assert_eq!(init(&tree, &Default::default(), None).unwrap().detail.changes.files, []);
    }
}

#[test]
fn application_is_proposed_on_evidence() {
    let proposal = |files: &str| {
        let tree = fixture::tree(&format!("{PAY}{files}"));
        init(&tree, &Default::default(), None).unwrap().detail.application.unwrap_or_default()
    };
    expect(
        proposal,
        &[
            ("", ""),
            ("#- manage.py\n#- site/wsgi.py\n#- pyproject.toml\n[build-system]", "it is a Django site"),
            ("#- manage.py\n#- tests/wsgi.py\n#- setup.py", ""),
            ("#- main.py\n#- pyproject.toml\n[project]", "it has main.py and is not built as a package"),
            ("#- Dockerfile\n#- pyproject.toml\n[build-system]", ""),
            ("#- Dockerfile\n#- packages/a/setup.py", ""),
            ("#- pyproject.toml\n[tool.uv]\npackage = false", "pyproject.toml says that it is not a package"),
            ("#- Procfile\n#- greenproof.toml\napplication = false", ""),
        ],
    );
}
