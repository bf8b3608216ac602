//! An exception that no handler catches, here or in the callers.

use super::Judgement;
use super::inquiry::Terms;
use super::scene::{Scene, Site, Spot, Weight};
use super::wording::Mention;
use crate::flow::paths::{Catch, Exception, Form, Ground, Id, Outcome, Proof, Run};
use crate::project::{Member, Value, known};
use crate::python::{Expr, ExprKind, StmtKind, argument, last_name};

const TERMS: Terms = Terms {
    fails: "{} can raise an exception that no handler catches",
    is_safe: "{} cannot raise it here",
    reason: None,
};

/// What library functions raise on bad input, or when the world outside fails them.
const RAISERS: [(&str, &str); 12] = [
    (
        "builtins.int builtins.float datetime.datetime.strptime \
    datetime.datetime.fromisoformat datetime.date.fromisoformat uuid.UUID \
    ipaddress.ip_address",
        "ValueError",
    ),
    ("json.loads json.load", "json.JSONDecodeError"),
    ("tomllib.loads tomllib.load", "tomllib.TOMLDecodeError"),
    ("yaml.safe_load yaml.load", "yaml.YAMLError"),
    ("decimal.Decimal", "decimal.InvalidOperation"),
    ("base64.b64decode", "binascii.Error"),
    ("builtins.open os.remove os.unlink os.stat os.listdir os.path.getsize", "FileNotFoundError PermissionError"),
    ("builtins.max builtins.min", "ValueError"),
    ("statistics.mean statistics.median", "statistics.StatisticsError"),
    (
        "requests.get requests.post requests.put requests.patch requests.delete requests.request",
        "requests.ConnectionError requests.Timeout",
    ),
    ("urllib.request.urlopen", "urllib.URLError urllib.HTTPError"),
    ("subprocess.check_call subprocess.check_output", "subprocess.CalledProcessError"),
];

pub fn judge(scene: &Scene) -> Option<Judgement> {
    let calls = scene.spots.iter().filter_map(|spot| {
        let (callee, args) = spot.expr.as_call().filter(|_| !matches!(spot.stmt.kind, StmtKind::Raise { .. }))?;
        let mut site = scene.site(spot, spot.expr, vec![args.first().map_or(callee, |first| &first.value)]);
        if scene.wording.mention(scene.text(callee)) == Mention::Whole
            || callee.as_attribute().is_some_and(|(_, name)| scene.wording.has_word(name) && name.len() > 3)
        {
            site.mention = Mention::Whole;
        }
        Some(site)
    });
    let mut sites = scene.meant(calls.collect());
    let raising: Vec<_> = sites.iter().flat_map(|site| raises_inside(scene, site)).collect();
    if sites.iter().any(|site| !known_to_raise(scene, site).is_empty()) {
        sites
            .iter_mut()
            .filter(|site| {
                site.mention != Mention::Whole
                    && site.leg().expr.as_call().is_some_and(|(callee, _)| callee.as_attribute().is_some())
            })
            .for_each(|site| site.weight = Weight::Incidental);
    }
    sites.extend(raising);
    scene.inquire(&sites, &TERMS, &|site, run, values| match site.weight {
        Weight::Confirming => {
            let leg = site.leg();
            let raised = Exception::of(scene.project, &scene.project.env_at(leg.module, leg.expr.span), leg.expr);
            let failure = (run.catch(&raised) == Catch::No).then(|| run.failure(values[0], &[])).flatten();
            failure.map_or(Outcome::Unknown, Outcome::Fails)
        }
        _ => at_call(scene, site, run, values[0]),
    })
}

fn at_call<'s>(scene: &Scene<'_, 's>, site: &Site<'s>, run: &mut Run<'_, 's>, argument: Id) -> Outcome {
    let (known, named) = (known_to_raise(scene, site), scene.wording.exceptions());
    let last = |written: &str| last_name(written).to_owned();
    let is_claimed = |raised: &&Exception| {
        named.iter().any(|written| {
            raised.is_a(&last(written)) || resolved(scene, site, written).classes.first() == raised.classes.first()
        })
    };
    let mut possible: Vec<_> = known.iter().filter(is_claimed).cloned().collect();
    if possible.is_empty() && named.is_empty() {
        possible.clone_from(&known);
    }
    let unexplained = named.iter().filter(|written| !possible.iter().any(|raised| raised.is_a(&last(written))));
    let mut claimed = [possible.clone(), unexplained.map(|written| resolved(scene, site, written)).collect()].concat();
    // If the message names nothing that the call is known to raise, it may be loose about names.
    if possible.is_empty() {
        claimed.extend(known.iter().cloned());
    }
    if claimed.is_empty() {
        claimed.push(Exception::default());
    }
    let mut proof = Some(Proof::default());
    for exception in &claimed {
        match run.catch(exception) {
            Catch::Yes(handler) | Catch::Blanket(handler) => {
                proof.iter_mut().for_each(|proof| proof.add(&Proof::at(handler, Ground::Handler)))
            }
            _ => proof = None,
        }
    }
    match (proof, possible.iter().find(|raised| run.catch(raised) == Catch::No)) {
        (Some(proof), _) => Outcome::Safe(proof),
        (None, Some(raised)) => can_raise(scene, site, run, argument, raised),
        (None, None) if known.is_empty() => Outcome::Unsuspected,
        (None, None) => Outcome::Unknown,
    }
}

fn can_raise<'s>(
    scene: &Scene<'_, 's>,
    site: &Site<'s>,
    run: &mut Run<'_, 's>,
    value: Id,
    raised: &Exception,
) -> Outcome {
    let Some((callee, args)) = site.leg().expr.as_call() else {
        return Outcome::Unknown;
    };
    let (name, (is_given, _)) = (callee.last_name().unwrap_or_default(), run.truth(value));
    let source = if run.is(value, Form::Function, "open") { run.parts(value)[0] } else { value };
    let failure = match name {
        "max" | "min" | "mean" | "median" if args.len() == 1 => {
            let (_, when_full) = run.truth(value);
            return run.judge(value, &[(is_given, !when_full)]);
        }
        "max" | "min"
            if argument(args, usize::MAX, "default").is_some()
                || args.iter().filter(|arg| arg.kind == crate::python::ArgKind::Positional).count() > 1 =>
        {
            return run.safe(value, Proof::default());
        }
        "open"
            if argument(args, 1, "mode")
                .is_some_and(|mode| !mode.as_str().is_some_and(|mode| mode.starts_with('r'))) =>
        {
            None
        }
        _ if raised.classes[0].starts_with("requests")
            || raised.classes[0].starts_with("urllib")
            || raised.is_a("CalledProcessError") =>
        {
            run.failure(value, &[])
                .filter(|_| !raised.is_a("Timeout") || scene.text(site.leg().expr).contains("timeout"))
        }
        _ if run.is_free(source) && run.is_unchecked(source) && !run.kind(source).is_number() => {
            let claim = run.truth(source);
            run.failure(source, &[claim])
        }
        _ => None,
    };
    failure.map_or(Outcome::Unknown, |mut failure| {
        let cause = if raised.is_a("OSError") || raised.is_a("CalledProcessError") {
            "it fails".to_owned()
        } else {
            format!("`{}` is malformed", run.spelling(source))
        };
        failure.inputs = vec![format!("{cause}, with {}", raised.name())];
        Outcome::Fails(failure)
    })
}

fn target<'s>(scene: &Scene<'_, 's>, site: &Site<'s>) -> Value<'s> {
    scene.spot(site.leg().expr).map_or(Value::Unknown, |spot| scene.project.eval(&spot.env, spot.expr.without_call()))
}

fn known_to_raise<'s>(scene: &Scene<'_, 's>, site: &Site<'s>) -> Vec<Exception> {
    let called = target(scene, site);
    let raised =
        RAISERS.iter().find(|(functions, _)| functions.split(' ').any(|function| function == called.external()));
    raised.map_or(Vec::new(), |(_, classes)| classes.split(' ').map(Exception::external).collect())
}

/// The class that the message means by a name.
fn resolved<'s>(scene: &Scene<'_, 's>, site: &Site<'s>, written: &str) -> Exception {
    let (project, name) = (scene.project, last_name(written));
    let home = match target(scene, site) {
        Value::Function(function) | Value::Method { function, .. } => function.module,
        _ => scene.claim.module,
    };
    let in_sight =
        [home, scene.claim.module].into_iter().map(|module| project.module_member(module, name)).find(Member::exists);
    let in_handler =
        scene.spots.iter().find(|spot| spot.expr.last_name() == Some(name) && spot.expr.as_attribute().is_some());
    match (in_sight, in_handler) {
        (Some(member), _) => Exception::of_class(project, &project.value_of(member)),
        (None, Some(spot)) if !known::is_builtin(written) => Exception::of(project, &spot.env, spot.expr),
        _ => Exception::external(written),
    }
}

/// The `raise` statements for the claimed exception in the function that is called.
fn raises_inside<'s>(scene: &Scene<'_, 's>, site: &Site<'s>) -> Vec<Site<'s>> {
    let (Value::Function(function) | Value::Method { function, .. }) = target(scene, site) else {
        return Vec::new();
    };
    let named = scene.wording.exceptions();
    let is_claimed = |raised: &Expr| {
        raised.without_call().last_name().is_some_and(|name| named.iter().any(|written| last_name(written) == name))
    };
    let raises = Spot::all_in(scene.project, function).into_iter().filter(|spot| {
        spot.parent.is_none()
            && matches!(spot.stmt.kind, StmtKind::Raise { .. })
            && !matches!(spot.expr.kind, ExprKind::Literal(_))
            && is_claimed(spot.expr)
            && spot.env.function() == Some(function)
    });
    let site_of = |spot: Spot<'s>| Site {
        route: vec![site.leg(), spot.leg()],
        watched: vec![spot.expr],
        subject: spot.expr,
        mention: Mention::Whole,
        weight: Weight::Confirming,
    };
    raises.map(site_of).collect()
}
