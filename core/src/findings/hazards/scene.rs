//! The code around a claim, and which of its operations the claim is about.

use super::Claim;
use super::wording::{Mention, Wording};
use crate::flow::paths::{Leg, Survey, is_harmless};
use crate::project::{Env, FunctionRef, ModuleId, Place, Project};
use crate::python::{Expr, Module, Span, Stmt, StmtKind, visit};
use crate::report::Location;

/// How far a reviewer's line number may be from the operation that the message names.
const NEARBY_LINES: u32 = 4;

const MAX_SHOWN_CHARS: usize = 60;

pub struct Scene<'c, 's> {
    pub project: &'c Project<'s>,
    pub survey: Survey<'s>,
    pub claim: &'c Claim<'c>,
    pub wording: Wording,
    pub source: &'s Module,
    /// The claim's lines.
    pub span: Span,
    /// Every expression of the functions that the lines are in.
    pub spots: Vec<Spot<'s>>,

    /// The call that leads here, if the claim is on that.
    pub entry: Option<Leg<'s>>,
    is_on_header: bool,
}

/// An expression, and what surrounds it.
#[derive(Clone)]
pub struct Spot<'s> {
    pub expr: &'s Expr,
    pub parent: Option<&'s Expr>,
    pub stmt: &'s Stmt,
    pub env: Env<'s>,
    pub is_target: bool,
}

/// An operation that may fail.
#[derive(Clone)]
pub struct Site<'s> {
    /// Ends at the operation. Any legs before that lead there from the claim's lines.
    pub route: Vec<Leg<'s>>,
    pub watched: Vec<&'s Expr>,
    /// What would have the bad value.
    pub subject: &'s Expr,
    pub mention: Mention,
    pub weight: Weight,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Weight {
    Full,
    /// It must be safe for a refutation, but its failure confirms nothing.
    Refuting,
    /// Its failure confirms, but a refutation does not need it.
    Confirming,
    /// As `Full`, but passed over if nothing suggests that it fails.
    Incidental,
    /// Not what the message names, but so like it that its failure leaves the claim open.
    Bystander,
}

impl<'s> Spot<'s> {
    pub fn all_in(project: &Project<'s>, function: FunctionRef<'s>) -> Vec<Self> {
        let mut spots = Vec::new();
        project.walk_function(function, &mut |place| spots.extend(Self::at(place)));
        spots
    }

    fn at(place: &Place<'_, 's>) -> Option<Self> {
        let expr = place.expr.filter(|_| !place.is_in_annotation())?;
        Some(Self {
            expr,
            parent: place.parent_expr(),
            stmt: place.stmt,
            env: place.env.clone(),
            is_target: place.is_target(),
        })
    }

    pub fn leg(&self) -> Leg<'s> {
        Leg { module: self.env.module, function: self.env.function(), expr: self.expr }
    }
}

impl<'s> Site<'s> {
    pub fn leg(&self) -> Leg<'s> {
        self.route[self.route.len() - 1]
    }
}

impl<'c, 's> Scene<'c, 's> {
    pub fn new(project: &'c Project<'s>, claim: &'c Claim<'c>, wording: Wording) -> Self {
        let (module, source) = (claim.module, project.module(claim.module));
        let last = source.line_count().max(1);
        let [first, last] = [claim.lines.start(), claim.lines.end().max(claim.lines.start())]
            .map(|&line| source.line_span(line.min(last)));
        let span = first.to(last);
        let (mut spots, mut is_inside, mut is_on_header) = (Vec::new(), false, false);
        visit::statements(source.top_level(), &mut |stmt| {
            if let StmtKind::Function(def) = &stmt.kind
                && overlap(def.span, span)
            {
                is_inside = true;
                is_on_header |= overlap(source.line_span(source.line_of(def.name_span.start)), span);
                spots.extend(Spot::all_in(
                    project,
                    FunctionRef { module, def, owner: project.env_at(module, def.span).class() },
                ));
            }
        });
        if !is_inside {
            project.walk_declarations(module, &mut |place| spots.extend(Spot::at(place)));
        }
        Self { project, survey: Survey::default(), claim, wording, source, span, spots, entry: None, is_on_header }
    }

    pub fn text(&self, expr: &Expr) -> &'s str {
        self.source.source(expr.span)
    }

    pub fn locate(&self, span: Span) -> Location {
        self.project.locate(self.claim.module, span)
    }

    /// Code as a sentence quotes it.
    pub fn show(&self, module: ModuleId, span: Span) -> String {
        let code = self.project.module(module).source(span).split_whitespace().collect::<Vec<_>>().join(" ");
        match code.char_indices().nth(MAX_SHOWN_CHARS) {
            Some((end, _)) => format!("`{}...`", &code[..end]),
            None => format!("`{code}`"),
        }
    }

    pub fn shown(&self, expr: &Expr) -> String {
        self.show(self.claim.module, expr.span)
    }

    pub fn is_cited(&self, span: Span) -> bool {
        overlap(span, self.span)
    }

    /// The spot of an expression of this scene.
    pub fn spot(&self, expr: &Expr) -> Option<&Spot<'s>> {
        self.spots.iter().find(|spot| std::ptr::eq(spot.expr, expr))
    }

    pub fn site(&self, spot: &Spot<'s>, subject: &'s Expr, watched: Vec<&'s Expr>) -> Site<'s> {
        let mention = self.wording.mention(self.text(subject)).max(self.wording.mention(self.text(spot.expr)));
        Site { route: vec![spot.leg()], watched, subject, mention, weight: Weight::Full }
    }

    /// Those of a hazard's sites that the claim is about.
    pub fn meant(&self, sites: Vec<Site<'s>>) -> Vec<Site<'s>> {
        let span_of = |site: &Site| site.route[0].expr.span;
        let is_named = |site: &Site| site.mention != Mention::Absent;
        let is_in_cited_statement = |site: &Site| {
            self.spot(site.route[0].expr).is_some_and(|spot| {
                let mut is_cited = false;
                spot.stmt.for_each_expr(&mut |root| {
                    is_cited |= root.span.contains(spot.expr.span) && self.is_cited(root.span)
                });
                is_cited
            })
        };
        let is_near = |site: &Site| {
            let line = self.source.line_of(span_of(site).start);
            self.is_on_header
                || (self.claim.lines.start().saturating_sub(NEARBY_LINES)
                    ..=self.claim.lines.end().saturating_add(NEARBY_LINES))
                    .contains(&line)
        };
        let is_quoted = |site: &Site| {
            let code = self.source.source(span_of(site));
            self.claim
                .quote
                .is_some_and(|quote| quote.contains(code) || (!quote.trim().is_empty() && code.contains(quote.trim())))
        };
        let those = |sites: &[Site<'s>], test: &dyn Fn(&Site) -> bool| {
            Some(sites.iter().filter(|site| test(site)).cloned().collect::<Vec<_>>()).filter(|found| !found.is_empty())
        };
        let cited = those(&sites, &|site| self.is_cited(span_of(site)))
            .or_else(|| those(&sites, &is_in_cited_statement))
            .unwrap_or_default();
        let quoted = those(&cited, &is_quoted);
        if let Some(found) =
            quoted.as_ref().and_then(|quoted| those(quoted, &is_named)).or_else(|| those(&cited, &is_named)).or(quoted)
        {
            return found;
        }
        let elsewhere = those(&sites, &|site| is_named(site) && is_near(site))
            .or_else(|| {
                those(&sites, &|site| {
                    cited.is_empty() && site.mention == Mention::Whole && span_of(site).start > self.span.start
                })
            })
            .or_else(|| {
                those(&sites, &|site| cited.is_empty() && is_near(site) && (self.is_on_header || sites.len() == 1))
            });
        // The fault may be inside a call on the cited lines, so a harmless operation nearby refutes nothing.
        let is_guess = cited.is_empty()
            && !self.is_on_header
            && self.spots.iter().any(|spot| self.is_cited(spot.expr.span) && self.calls_out(spot));
        let elsewhere = elsewhere
            .into_iter()
            .flatten()
            .map(|site| Site { weight: if is_guess { Weight::Confirming } else { site.weight }, ..site });
        cited.into_iter().chain(elsewhere).collect()
    }

    /// Whether it is a call of something other than a built-in function or a common method of a built-in type.
    pub fn calls_out(&self, spot: &Spot<'s>) -> bool {
        spot.expr
            .as_call()
            .is_some_and(|(callee, _)| !is_harmless(callee) && !matches!(spot.stmt.kind, StmtKind::Raise { .. }))
    }
}

fn overlap(one: Span, other: Span) -> bool {
    one.start <= other.end && other.start <= one.end
}
