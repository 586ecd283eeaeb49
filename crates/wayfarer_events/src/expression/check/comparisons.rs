//! Comparisons, beside which a bare name or a text may be an id.

use super::*;

impl Checker<'_, '_> {
    pub(super) fn comparison(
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
        self.check_for_whole_quotient(&sides, bytes);
        let test = match [&sides[0].expr, &sides[1].expr] {
            [&Expr::Variable(variable), Expr::Value(value)] => {
                self.test_of(variable, cmp, value, &nodes[1].bytes)
            }
            _ => None,
        };
        let mut typed = combine(sides, Type::Bool, |it| Expr::Compare(cmp, it.into()));
        if let Some(test) = test {
            typed.footprint = Footprint::new().holds_when(test);
        }
        if !is_equality {
            typed.footprint = typed.footprint.can_fail();
        }
        Some(typed)
    }

    /// Warns of `hp / max_hp < 0.5`, whose left side is 0 for any `hp` below `max_hp`.
    fn check_for_whole_quotient(&mut self, sides: &[Typed; 2], bytes: &Range<usize>) {
        let is_whole = |it: &Expr| match it {
            &Expr::Variable(variable) => !self.resolver.starts_as_decimal(variable),
            _ => matches!(it, Expr::Member(_) | Expr::Value(Value::Int(_))),
        };
        let is_quotient = |it: &Typed| matches!(&it.expr, Expr::Arithmetic(Operator::Divide, parts) if parts.iter().all(is_whole));
        let is_fraction = |it: &Typed| matches!(it.expr, Expr::Value(ref value) if value.as_f64().is_some_and(|it| it.fract() != 0.0));
        if sides.iter().any(is_quotient) && sides.iter().any(is_fraction) {
            let message =
                "`/` of two whole numbers drops the fraction, and this compares it with one";
            let problem = Diagnostic::warning("doubtful-parameter", self.place(bytes), message);
            self.resolver
                .report(problem.with_help("write `1.0 * a / b`"));
        }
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
}
