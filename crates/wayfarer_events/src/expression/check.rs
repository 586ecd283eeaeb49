//! Resolves the names of an expression, and checks its types.

mod calls;
mod comparisons;

use std::{ops::Range, sync::Arc};

use wayfarer_core::{
    Comparison, Diagnostic, FilePlace, Id,
    footprint::{Aspect, Footprint, Test},
    internal::FootprintInternals,
};

use super::{
    Expr, MathFunction, Operator, Type,
    syntax::{self, Binary, Form, Node, is_name},
};
use crate::{
    ConditionContext, Value, Variable,
    line::Line,
    params::{Resolver, args::Args, scope::Meaning},
    summary::Mention,
};

/// An expression, with what is known of it at load.
pub(crate) struct Typed {
    pub expr: Expr,
    pub ty: Type,
    pub footprint: Footprint,
}

/// An expression needs this variable to hold a number. It is a [`Mention::Other`] of its line.
#[derive(Debug)]
pub struct NumberUse(pub Id);

/// The `b` of an `a.b` whose `a` is only known in play. It is a [`Mention::Other`] of its line.
#[derive(Debug)]
pub struct FieldUse {
    /// The `b`.
    pub field: Id,
    /// Whether the line may set it.
    pub writes: bool,
}

/// Whether a bare name may be the id of a room or thing.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BareIds {
    No,
    /// Unless the game sets a variable of that name.
    AfterVariables,
    BeforeVariables,
}

impl Typed {
    fn constant(value: Value, ty: Type) -> Self {
        Self {
            expr: Expr::Value(value),
            ty,
            footprint: Footprint::new(),
        }
    }

    /// Says that it is true only if these tests give these answers.
    fn needing(self, answers: impl IntoIterator<Item = (Test, bool)>) -> Self {
        let footprint =
            (self.footprint).with_each(answers, |it, (test, answer)| it.needs(test, answer));
        Self { footprint, ..self }
    }
}

impl Resolver<'_> {
    /// Reads `text`, which starts at the byte `offset` of the parameter, or reports why not.
    pub(crate) fn expression(&mut self, text: &str, offset: usize, ids: BareIds) -> Option<Typed> {
        let mut checker = Checker::new(self, text, offset);
        let typed = checker.whole().and_then(|node| checker.check(&node, ids))?;
        self.note_local_uses(&typed.expr);
        Some(typed)
    }

    /// The expression that is only this name.
    pub(crate) fn name_expression(&mut self, name: &str) -> Typed {
        let typed = Checker::new(self, name, 0).name(name, &(0..name.len()), BareIds::No);
        self.note_local_uses(&typed.expr);
        typed
    }

    /// As [`expression`](Self::expression), for one that must be true or false.
    pub(crate) fn test_expression(&mut self, text: &str, offset: usize) -> Option<Typed> {
        let mut checker = Checker::new(self, text, offset);
        let node = checker.whole()?;
        let typed = checker.of_type(&node, Type::Bool)?;
        self.note_local_uses(&typed.expr);
        self.note_demands(&typed.expr);
        Some(typed)
    }
}

struct Checker<'a, 'r> {
    resolver: &'a mut Resolver<'r>,
    text: &'a str,
    offset: usize,
}

impl<'a, 'r> Checker<'a, 'r> {
    fn new(resolver: &'a mut Resolver<'r>, text: &'a str, offset: usize) -> Self {
        Self {
            resolver,
            text,
            offset,
        }
    }

    fn whole(&mut self) -> Option<Node<'a>> {
        let name = self.text.trim();
        // Release 0.1 took anything for a variable's name.
        if is_name(name) || self.resolver.is_variable(&name.into()) {
            let start = self.text.len() - self.text.trim_start().len();
            let (form, bytes) = (Form::Name(name), start..start + name.len());
            return Some(Node { form, bytes });
        }
        let parsed = syntax::parse(self.text).map_err(|error| {
            let mut problem = self.error("bad-expression", &error.bytes, error.message);
            problem.help.extend(error.help.map(String::from));
            self.resolver.report(problem);
        });
        parsed.ok()
    }

    fn check(&mut self, node: &Node<'_>, ids: BareIds) -> Option<Typed> {
        let typed = match &node.form {
            Form::Value(value) => return Some(Typed::constant(value.clone(), Type::of(value))),
            Form::Name(name) => return Some(self.name(name, &node.bytes, ids)),
            Form::Call(name, args) => self.call(name, args, &node.bytes)?,
            Form::Not(inner) => {
                let inner = self.of_type(inner, Type::Bool)?;
                let test = inner.footprint.test().cloned();
                combine([inner], Type::Bool, |[it]| Expr::Not(it.into()))
                    .needing(test.map(|it| (it, false)))
            }
            Form::Negate(inner) => {
                let zero = Typed::constant(Value::Int(0), Type::Number);
                arithmetic(
                    Operator::Subtract,
                    [zero, self.of_type(inner, Type::Number)?],
                )
            }
            Form::Binary(Binary::Compare(cmp), sides) => {
                self.comparison(*cmp, sides, &node.bytes)?
            }
            Form::Binary(..) => return self.chain(node),
            Form::If(parts) => {
                let test = self.of_type(&parts[0], Type::Bool);
                let (then, otherwise) = (self.check(&parts[1], ids), self.check(&parts[2], ids));
                let (then, otherwise) = (then?, otherwise?);
                let ty = if then.ty == otherwise.ty {
                    then.ty
                } else {
                    Type::Unknown
                };
                combine([test?, then, otherwise], ty, |it| Expr::If(it.into()))
            }
        };
        Some(self.fold(typed, &node.bytes))
    }

    /// A sum, product, `and` or `or`. It is checked in a loop, since it may be far longer than
    /// brackets may be deep.
    fn chain(&mut self, mut first: &Node<'_>) -> Option<Typed> {
        let mut links = Vec::new();
        while let Form::Binary(operator, sides) = &first.form
            && !matches!(operator, Binary::Compare(_))
        {
            links.push((*operator, sides, &first.bytes));
            first = &sides[0];
        }
        let mut so_far = self.check(first, BareIds::No);
        for (operator, nodes, bytes) in links.into_iter().rev() {
            let wanted = if let Binary::Arithmetic(_) = operator {
                Type::Number
            } else {
                Type::Bool
            };
            let left = so_far.and_then(|it| self.require(it, &nodes[0], wanted));
            let joined = left
                .zip(self.of_type(&nodes[1], wanted))
                .map(|sides| match operator {
                    Binary::Arithmetic(operator) => arithmetic(operator, sides.into()),
                    Binary::And => both_hold(sides.into()),
                    _ => combine(sides.into(), wanted, |it: [_; 2]| Expr::Or(it.into())),
                });
            so_far = joined.map(|it| self.fold(it, bytes));
        }
        so_far
    }

    fn of_type(&mut self, node: &Node<'_>, wanted: Type) -> Option<Typed> {
        let typed = self.check(node, BareIds::No)?;
        self.require(typed, node, wanted)
    }

    fn require(&mut self, typed: Typed, node: &Node<'_>, wanted: Type) -> Option<Typed> {
        if let (Type::Number, &Expr::Variable(variable)) = (wanted, &typed.expr) {
            let operand = NumberUse(self.resolver.name_of(variable));
            (self.resolver).note_within(
                Mention::Other(Arc::new(operand)),
                self.in_parameter(&node.bytes),
            );
        }
        if typed.ty.fits(wanted) {
            let flag = match (wanted, &typed.expr) {
                (Type::Bool, &Expr::Variable(flag)) => Some(self.resolver.name_of(flag)),
                _ => None,
            };
            return Some(typed.needing(flag.map(|it| (Test::IsTrue(it), true))));
        }
        let (written, found) = (&self.text[node.bytes.clone()], typed.ty);
        let message = format!("expected {wanted}, but `{written}` is {found}");
        let mut problem = self.error("wrong-type", &node.bytes, message);
        if (wanted, found) == (Type::Bool, Type::Number) {
            problem = problem.with_help(format!("compare it, as in `{written} > 0`"));
        }
        self.refuse(problem)
    }

    fn both(&mut self, sides: &[Node<'_>; 2], wanted: Type) -> Option<[Typed; 2]> {
        let [left, right] = sides.each_ref().map(|it| self.of_type(it, wanted));
        Some([left?, right?])
    }

    fn name(&mut self, name: &str, bytes: &Range<usize>, ids: BareIds) -> Typed {
        let (name, bytes, resolver) =
            (Id::new(name), self.in_parameter(bytes), &mut *self.resolver);
        let (expr, ty, part) = match resolver.scope.meaning(&name) {
            Meaning::Constant(value, ty) => return Typed::constant(value, ty),
            Meaning::Local(local, ty) => {
                let part = Aspect::Variable.of(resolver.name_of(local));
                (Expr::Variable(local), ty, part)
            }
            Meaning::Member(member) => {
                resolver.findings.fields_read.insert(member.field.clone());
                let field = FieldUse {
                    field: member.field.clone(),
                    writes: false,
                };
                resolver.note_within(Mention::Other(Arc::new(field)), bytes);
                (Expr::Member(member), Type::Unknown, Aspect::Variable.into())
            }
            Meaning::Variable(name) => {
                let is_id = match ids {
                    BareIds::No => false,
                    BareIds::AfterVariables => {
                        resolver.is_id(&name) && !resolver.is_variable(&name)
                    }
                    BareIds::BeforeVariables => resolver.is_id(&name),
                };
                if is_id {
                    return Typed::constant(name.as_str().into(), Type::Id);
                }
                resolver.note_within(Mention::Reads(name.clone()), bytes);
                let variable = resolver.variables.intern(name.clone());
                (
                    Expr::Variable(variable),
                    resolver.type_of(variable),
                    Aspect::Variable.of(name),
                )
            }
        };
        let footprint = Footprint::new().reads(part);
        let footprint = if let Expr::Member(_) = expr {
            footprint.can_fail()
        } else {
            footprint
        };
        Typed {
            expr,
            ty,
            footprint,
        }
    }

    /// Works out now what is always the same.
    fn fold(&mut self, typed: Typed, bytes: &Range<usize>) -> Typed {
        let parts = typed.expr.parts();
        let is_constant = !parts.is_empty()
            && parts.iter().all(|it| matches!(it, Expr::Value(_)))
            && !typed.footprint.may_read(Aspect::Chance);
        if !is_constant {
            return typed;
        }
        let mut cx =
            ConditionContext::with_variables(self.resolver.world(), &self.resolver.variables);
        match typed.expr.value(&mut cx).map(|it| it.into_owned()) {
            Ok(value) => Typed::constant(value, typed.ty),
            Err(cause) => {
                let cause = wayfarer_core::internal::without_backtrace(&cause);
                let message = format!("this will fail: {cause}");
                (self.resolver).report(Diagnostic::warning(
                    "doubtful-parameter",
                    self.place(bytes),
                    message,
                ));
                typed
            }
        }
    }

    fn place(&self, bytes: &Range<usize>) -> FilePlace {
        self.resolver.place_of(self.in_parameter(bytes))
    }

    fn in_parameter(&self, bytes: &Range<usize>) -> Range<usize> {
        self.offset + bytes.start..self.offset + bytes.end
    }

    fn error(&self, code: &'static str, bytes: &Range<usize>, message: String) -> Diagnostic {
        Diagnostic::error(code, self.place(bytes), message)
    }

    fn refuse<T>(&mut self, problem: Diagnostic) -> Option<T> {
        self.resolver.report(problem);
        None
    }
}

fn combine<const N: usize>(
    parts: [Typed; N],
    ty: Type,
    make: impl FnOnce([Expr; N]) -> Expr,
) -> Typed {
    let mut footprint = Footprint::new();
    let exprs = parts.map(|part| {
        footprint = std::mem::take(&mut footprint).and(part.footprint.without_test());
        part.expr
    });
    let expr = make(exprs);
    Typed {
        expr,
        ty,
        footprint,
    }
}

fn both_hold(sides: [Typed; 2]) -> Typed {
    let needed = sides.iter().flat_map(|it| it.footprint.needed());
    let needed: Vec<_> = needed
        .map(|(test, answer)| (test.clone(), answer))
        .collect();
    combine(sides, Type::Bool, |it| Expr::And(it.into())).needing(needed)
}

fn arithmetic(operator: Operator, sides: [Typed; 2]) -> Typed {
    let typed = combine(sides, Type::Number, |it| {
        Expr::Arithmetic(operator, it.into())
    });
    Typed {
        footprint: typed.footprint.can_fail(),
        ..typed
    }
}
