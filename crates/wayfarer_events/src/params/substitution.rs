//! An expression as a whole parameter, of a type that knows nothing of braces. Its value is
//! substituted for it: at once if that is constant, and otherwise when the line is
//! [read again](crate::script::binding) in play.

use wayfarer_core::{Diagnostic, Id, internal::FootprintInternals};

use super::{
    Param, Resolver,
    braces::{Source, in_braces},
    candidates::{Candidates, ParamType},
};
use crate::{
    Value, Variable,
    expression::{BareIds, Expr, Type, Typed, has_call_or_quote, is_name, tokens},
    summary::Role,
};

impl Resolver<'_> {
    /// Reads the parameter at `position` of a line, or with `is_call`, of a function. Gives `None`
    /// if it has a fault, or if only play can tell its value.
    pub(super) fn read_param<P: Param>(
        &mut self,
        text: &str,
        position: usize,
        is_call: bool,
    ) -> Option<P> {
        if let Some(replay) = &self.braces.replay {
            if !replay.substituted.contains(&position) {
                return self.parse(text);
            }
            let value = self.braces.replayed()?.value(&self.variables).clone();
            return self.parse_value(&value);
        }
        let Some(inner) = in_braces(text) else {
            return match self.implied_expression::<P>(text, is_call) {
                Some(implied) => self.substitute(implied, 0, position),
                None => self.parse_bare(text),
            };
        };
        let (slots, notes) = (self.braces.slots.len(), self.notes.len());
        let outcome = P::parse(text, self);
        let is_read = match &outcome {
            _ if self.braces.slots.len() > slots => true,
            Ok(_) => !is_call && !self.is_meant_as_expression(inner),
            Err(_) => P::kind() == Variable::kind(),
        };
        if is_read {
            return outcome.map_err(|problem| self.report(problem)).ok();
        }
        self.notes.truncate(notes);
        self.substitute(inner, 1, position)
    }

    /// Reads a parameter without braces, which may be one that should have had them.
    fn parse_bare<P: Param>(&mut self, text: &str) -> Option<P> {
        let (errors, param) = (self.errors_pending(), self.parse(text));
        if param.is_none() && (self.scope.has(&text.into()) || self.is_variable(&text.into())) {
            self.add_help(errors, || {
                format!("the value of `{text}` is written `{{{text}}}`")
            });
        }
        param
    }

    /// Where braces meant nothing in release 0.1: whether these hold an expression with a call, a
    /// quoted text, or a name that the game has.
    pub(crate) fn is_meant_as_expression(&mut self, text: &str) -> bool {
        if self.role == Role::Trigger {
            return self.scope.constants.iter().any(|it| it.0 == Id::new(text));
        }
        let (typed, notes) = self.quietly(|it| it.expression(text, 1, BareIds::No));
        let names = notes.iter().filter_map(|note| note.mention.variable());
        // All are asked about, since a later line may set any of them.
        let known = names.map(|name| self.is_variable(name)).collect::<Vec<_>>();
        let is_own = |name: &str| self.scope.has(&name.into());
        typed.is_some()
            && (known.contains(&true) || has_call_or_quote(text) || tokens(text).any(is_own))
    }

    /// The expression that a parameter without braces stands for, if any.
    fn implied_expression<'t, P: Param>(
        &mut self,
        text: &'t str,
        is_call: bool,
    ) -> Option<&'t str> {
        let is = |word: &str| text.eq_ignore_ascii_case(word);
        if !(is("self") || is("here") || (is_call && is_name(text))) {
            return None;
        }
        let (name, kind) = (Id::new(text), self.kind_of::<P>());
        let is_expression = if kind.contains("variable") {
            false
        } else if self.scope.has(&name) {
            is_call || (is("self") && !P::FREE_TEXT)
        } else if is("here")
            && kind.split('|').any(|it| it == "place" || it == "room")
            && !self.is_id(&name)
        {
            return Some("here()");
        } else if !is_call {
            false
        } else if self.accepts(ParamType::of::<P>(), &text.into()) {
            !self.is_id(&name)
                && self.accepts_any_text(ParamType::of::<P>())
                && self.is_variable(&name)
        } else {
            Type::of_kind(&kind) == Type::Number || self.is_variable(&name)
        };
        is_expression.then_some(text)
    }

    fn substitute<P: Param>(&mut self, text: &str, offset: usize, position: usize) -> Option<P> {
        let (param, kind) = (ParamType::of::<P>(), self.kind_of::<P>());
        let constant = self.read_expression(param, &kind, text, offset, position)?;
        self.parse_value(&constant)
    }

    /// Gives the expression's value, if that is known at load.
    fn read_expression(
        &mut self,
        param: ParamType,
        kind: &str,
        text: &str,
        offset: usize,
        position: usize,
    ) -> Option<Value> {
        let ids = match Type::of_kind(kind) {
            Type::Number | Type::Bool => BareIds::No,
            _ => BareIds::AfterVariables,
        };
        let Typed {
            expr,
            ty,
            footprint,
        } = self.expression(text, offset, ids)?;
        self.braces.substituted.push(position);
        if let Expr::Value(value) = expr {
            self.fix(Source::Value(value.clone()));
            return Some(value);
        }
        let domain = match expr.outcomes() {
            Some(values) => self.domain_of(param, values),
            None => self.domain(param, kind),
        };
        let slot = self.braces.slots.len();
        if domain.may_take(ty) {
            self.braces.unknown.push(Candidates { slot, domain });
        } else {
            let message = format!("expected `{kind}`, but `{}` is {ty}", text.trim());
            self.report(Diagnostic::error("wrong-type", self.place(), message));
        }
        self.braces
            .add_footprint(footprint.without_test().can_fail());
        self.compute(expr);
        None
    }

    /// Reads a value as if it had been written, but that it is never taken for script.
    pub(super) fn parse_value<P: Param>(&mut self, value: &Value) -> Option<P> {
        let text = match value {
            // `Display` leaves out binary noise.
            Value::Decimal(number) if Type::of_kind(&P::kind()) == Type::Number => {
                (number + 0.0).to_string()
            }
            other => other.to_string(),
        };
        if text.trim().is_empty() && !P::FREE_TEXT {
            self.report(self.error("expected a value, found empty text"));
            return None;
        }
        let was_value = std::mem::replace(&mut self.braces.is_value, true);
        let param = self.parse(if P::FREE_TEXT { &text } else { text.trim() });
        self.braces.is_value = was_value;
        param
    }

    /// The argument of a `call` has the kind that the event declares.
    fn kind_of<P: Param>(&self) -> String {
        (self.parameter.as_ref()).map_or_else(P::kind, |it| it.kind.clone())
    }
}
