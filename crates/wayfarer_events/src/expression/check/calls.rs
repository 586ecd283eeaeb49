//! Calls of functions and conditions.

use super::*;

impl Checker<'_, '_> {
    pub(super) fn call(
        &mut self,
        written: &str,
        args: &[Node<'_>],
        bytes: &Range<usize>,
    ) -> Option<Typed> {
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
            footprint = footprint.reads(Aspect::Chance);
        }
        Some(Typed {
            expr: Expr::Math(function, exprs.into()),
            ty: Type::Number,
            footprint,
        })
    }
}
