//! Resolves the names of an expression, and checks its types.

use std::ops::Range;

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
                combine([inner], Type::Bool, |[it]| Expr::Not(it.into()))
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
                    Binary::And => combine(sides.into(), wanted, |it: [_; 2]| Expr::And(it.into())),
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
        if typed.ty.fits(wanted) {
            return Some(typed);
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

    fn comparison(
        &mut self,
        cmp: Comparison,
        nodes: &[Node<'_>; 2],
        bytes: &Range<usize>,
    ) -> Option<Typed> {
        let is_equality = matches!(cmp, Comparison::Equal | Comparison::NotEqual);
        let sides = match is_equality {
            true => self.alike(nodes, bytes)?,
            false => self.both(nodes, Type::Number)?,
        };
        let test = match [&sides[0].expr, &sides[1].expr] {
            [&Expr::Variable(variable), Expr::Value(value)] => {
                self.test_of(variable, cmp, value, &nodes[1].bytes)
            }
            _ => None,
        };
        let mut typed = combine(sides, Type::Bool, |it| Expr::Compare(cmp, it.into()));
        if let Some(test) = test {
            typed.footprint = Footprint::new().tests(test);
        }
        if !is_equality {
            typed.footprint = typed.footprint.can_fail();
        }
        Some(typed)
    }

    /// Notes the comparison of a variable with the `value` at `bytes`, and gives it as a test if
    /// that is a number.
    fn test_of(
        &mut self,
        variable: Variable,
        cmp: Comparison,
        value: &Value,
        bytes: &Range<usize>,
    ) -> Option<Test> {
        let (name, is_number) = (self.resolver.name_of(variable), value.as_f64().is_some());
        let mention = match is_number {
            true => Mention::Compares(name.clone(), cmp, value.clone()),
            false => Mention::Tests(name.clone(), value.clone()),
        };
        self.resolver.note_within(mention, self.in_parameter(bytes));
        is_number.then(|| Test::Compares(Aspect::Variable.of(name), cmp, value.clone()))
    }

    /// The sides of `==` or `!=`. Beside what may be an id, a bare name may be one too.
    fn alike(&mut self, nodes: &[Node<'_>; 2], bytes: &Range<usize>) -> Option<[Typed; 2]> {
        let is_bare = |node: &Node<'_>| match node.form {
            Form::Name(name) => !self.resolver.scope.has(&name.into()),
            ref other => matches!(other, Form::Value(_)),
        };
        let [first, second] = if is_bare(&nodes[0]) { [1, 0] } else { [0, 1] };
        let are_names = nodes.iter().all(|it| matches!(it.form, Form::Name(_)));
        let known = self.check(
            &nodes[first],
            if are_names {
                BareIds::AfterVariables
            } else {
                BareIds::No
            },
        )?;
        let other = match (known.ty, &nodes[second].form) {
            (Type::Id, Form::Value(Value::Text(text))) => {
                self.quoted_id(text, &nodes[second].bytes)
            }
            (Type::Id, _) if !matches!(known.expr, Expr::Value(_)) => {
                self.check(&nodes[second], BareIds::BeforeVariables)?
            }
            (Type::Id | Type::Text | Type::Unknown, _) => {
                self.check(&nodes[second], BareIds::AfterVariables)?
            }
            _ => self.check(&nodes[second], BareIds::No)?,
        };
        let sides = if first == 0 {
            [known, other]
        } else {
            [other, known]
        };
        if sides[0].ty.fits(sides[1].ty) {
            return Some(sides);
        }
        let message = format!("this compares {} with {}", sides[0].ty, sides[1].ty);
        self.refuse(self.error("wrong-type", bytes, message))
    }

    fn quoted_id(&mut self, text: &str, bytes: &Range<usize>) -> Typed {
        let id = Id::new(text);
        if self.resolver.directory().room("storage").is_some() && !self.resolver.is_id(&id) {
            let message = format!("there is no room or thing `{id}`");
            let ids = self.resolver.directory().iter().map(|(_, id, _)| id);
            let problem = Diagnostic::warning("doubtful-parameter", self.place(bytes), message);
            self.resolver.report(problem.suggest(&id, ids));
        }
        Typed::constant(id.as_str().into(), Type::Id)
    }

    fn call(&mut self, written: &str, args: &[Node<'_>], bytes: &Range<usize>) -> Option<Typed> {
        let name = Id::new(written);
        let math = MathFunction::ALL.into_iter().find(|it| name == it.0);
        if let Some((_, params, function)) = math.filter(|_| !self.resolver.has_own_function(&name))
        {
            return self.math(function, (&name, params), args, bytes);
        }
        // A word reads its parameters from text, in which anything but a name or number has braces.
        let args = args.iter().map(|arg| {
            let written = &self.text[arg.bytes.clone()];
            let braced = match &arg.form {
                Form::Value(Value::Text(sign)) if sign == written => None,
                Form::Name(_) | Form::Value(Value::Int(_) | Value::Decimal(_) | Value::Bool(_)) => {
                    None
                }
                _ => Some(format!("{{{written}}}")),
            };
            match braced {
                Some(text) => {
                    Line::new(&text, self.place(&(arg.bytes.start - 1..arg.bytes.end + 1)))
                }
                None => Line::new(written, self.place(&arg.bytes)),
            }
        });
        let args: Vec<_> = args.collect();
        let line = Line::new(&self.text[bytes.clone()], self.place(bytes));
        let name_place = self.place(&(bytes.start..bytes.start + written.len()));
        (self.resolver).function_call(&name, name_place, Args::of_call(&line, &args))
    }

    fn math(
        &mut self,
        function: MathFunction,
        (name, params): (&str, &[&str]),
        args: &[Node<'_>],
        bytes: &Range<usize>,
    ) -> Option<Typed> {
        let repeats = params.last().is_some_and(|it| it.ends_with("..."));
        if args.len() < params.len() || (args.len() > params.len() && !repeats) {
            let code = if args.len() < params.len() {
                "missing-parameter"
            } else {
                "extra-parameter"
            };
            let message = format!("expected `{name}({})`", params.join(", "));
            return self.refuse(self.error(code, bytes, message));
        }
        let args: Vec<_> = (args.iter().map(|it| self.of_type(it, Type::Number))).collect();
        let (mut exprs, mut footprint) = (Vec::new(), Footprint::new().can_fail());
        for arg in args {
            let arg = arg?;
            footprint = footprint.and(arg.footprint.without_test());
            exprs.push(arg.expr);
        }
        if let MathFunction::Random = function {
            footprint = footprint.reads(Aspect::Luck);
        }
        Some(Typed {
            expr: Expr::Math(function, exprs.into()),
            ty: Type::Number,
            footprint,
        })
    }

    /// Works out now what is always the same.
    fn fold(&mut self, typed: Typed, bytes: &Range<usize>) -> Typed {
        let parts = typed.expr.parts();
        let is_constant = !parts.is_empty()
            && parts.iter().all(|it| matches!(it, Expr::Value(_)))
            && !typed.footprint.may_read(Aspect::Luck);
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

fn arithmetic(operator: Operator, sides: [Typed; 2]) -> Typed {
    let typed = combine(sides, Type::Number, |it| {
        Expr::Arithmetic(operator, it.into())
    });
    Typed {
        footprint: typed.footprint.can_fail(),
        ..typed
    }
}
