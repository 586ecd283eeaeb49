//! From the text of an expression to its tree.

use std::ops::Range;

use wayfarer_core::Comparison;

use super::Operator;
use crate::{Value, params::kinds::number};

/// The checker and the interpreter recurse, so these bound their stacks.
const MOST_TOKENS: usize = 500;
const MOST_NESTING: usize = 32;

/// A part of an expression, and the bytes that it is written in.
pub(super) struct Node<'a> {
    pub form: Form<'a>,
    pub bytes: Range<usize>,
}

pub(super) enum Form<'a> {
    Value(Value),
    Name(&'a str),
    Call(&'a str, Vec<Node<'a>>),
    Not(Box<Node<'a>>),
    Negate(Box<Node<'a>>),
    Binary(Binary, Box<[Node<'a>; 2]>),
    If(Box<[Node<'a>; 3]>),
}

#[derive(Clone, Copy)]
pub(super) enum Binary {
    Or,
    And,
    Compare(Comparison),
    Arithmetic(Operator),
}

pub(super) struct SyntaxError {
    pub message: String,
    pub help: Option<&'static str>,
    pub bytes: Range<usize>,
}

/// How tightly an operator binds its operands.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    None,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
}

const OPERATORS: [(&str, Binary); 13] = [
    ("or", Binary::Or),
    ("and", Binary::And),
    ("<", Binary::Compare(Comparison::Less)),
    ("<=", Binary::Compare(Comparison::AtMost)),
    ("==", Binary::Compare(Comparison::Equal)),
    ("!=", Binary::Compare(Comparison::NotEqual)),
    (">=", Binary::Compare(Comparison::AtLeast)),
    (">", Binary::Compare(Comparison::Greater)),
    ("+", Binary::Arithmetic(Operator::Add)),
    ("-", Binary::Arithmetic(Operator::Subtract)),
    ("*", Binary::Arithmetic(Operator::Multiply)),
    ("/", Binary::Arithmetic(Operator::Divide)),
    ("%", Binary::Arithmetic(Operator::Remainder)),
];

const KEYWORDS: [&str; 8] = ["and", "or", "not", "if", "then", "else", "true", "false"];

impl Binary {
    fn precedence(self) -> Precedence {
        match self {
            Self::Or => Precedence::Or,
            Self::And => Precedence::And,
            Self::Compare(_) => Precedence::Comparison,
            Self::Arithmetic(Operator::Add | Operator::Subtract) => Precedence::Sum,
            Self::Arithmetic(_) => Precedence::Product,
        }
    }
}

/// Whether all of `text` is one name, and no number, keyword or formula.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(is_in_name)
        && token_length(text) == text.len()
        && number(text).is_none()
        && !KEYWORDS.iter().any(|it| it.eq_ignore_ascii_case(text))
}

/// Whether `text` is no expression, and reads as a name such as `player name` or `hp%`.
pub(crate) fn is_odd_name(text: &str) -> bool {
    let is_plain = |word: &str| is_name(word) || number(word).is_some() || "%^[]".contains(word);
    !is_name(text.trim())
        && tokens(text).next().is_some_and(is_name)
        && tokens(text).all(is_plain)
        && parse(text).is_err()
}

pub(crate) fn has_call_or_quote(text: &str) -> bool {
    let mut pairs = tokens(text).zip(tokens(text).skip(1).chain([""]));
    pairs.any(|(word, next)| word.starts_with('\'') || (is_name(word) && next == "("))
}

/// The tokens of an expression, which need not be well formed.
pub(crate) fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let token;
        (token, rest) = rest.trim_start().split_at(token_length(rest.trim_start()));
        (!token.is_empty()).then_some(token)
    })
}

fn is_in_name(letter: char) -> bool {
    !letter.is_whitespace() && !"+-*/%<>=!&|^()[]{},'\"".contains(letter)
}

/// The length of the token that `rest` starts with.
fn token_length(rest: &str) -> usize {
    let run = |from: usize, fits: &dyn Fn(char) -> bool| {
        from + rest[from..]
            .find(|it| !fits(it))
            .unwrap_or(rest.len() - from)
    };
    match rest.chars().next() {
        None => 0,
        Some('\'') => {
            // Two quotes in a row stand for one.
            let mut end = 0;
            while rest[end..].starts_with('\'') {
                end = rest.len().min(run(end + 1, &|it| it != '\'') + 1);
            }
            end
        }
        Some(first) if is_in_name(first) => {
            let mut end = run(0, &is_in_name);
            let is_number = number(&rest[..end]).is_some();
            let goes_on = |after: &str| {
                after
                    .strip_prefix('-')
                    .is_some_and(|it| it.starts_with(is_in_name))
            };
            while !is_number && goes_on(&rest[end..]) {
                end = run(end + 1, &is_in_name);
            }
            end
        }
        Some('<' | '>' | '=' | '!' | '&' | '|') => run(1, &|it| "=&|".contains(it)),
        Some(other) => other.len_utf8(),
    }
}

pub(super) fn parse(text: &str) -> Result<Node<'_>, SyntaxError> {
    let mut parser = Parser {
        text,
        next: 0..0,
        end: 0,
        tokens: 0,
        depth: 0,
    };
    parser.advance()?;
    let node = parser.expression(Precedence::None)?;
    match parser.token() {
        "" => Ok(node),
        _ => Err(parser.expected("an operator")),
    }
}

struct Parser<'a> {
    text: &'a str,
    /// The token that has yet to be taken; empty at the end.
    next: Range<usize>,
    /// The end of the last token that was taken.
    end: usize,
    tokens: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn token(&self) -> &'a str {
        &self.text[self.next.clone()]
    }

    fn advance(&mut self) -> Result<(), SyntaxError> {
        self.end = self.next.end;
        let rest = self.text[self.end..].trim_start();
        let start = self.text.len() - rest.len();
        self.next = start..start + token_length(rest);
        self.tokens += usize::from(!rest.is_empty());
        if self.tokens > MOST_TOKENS {
            return Err(self.error(format!(
                "an expression has at most {MOST_TOKENS} names, values and signs"
            )));
        }
        Ok(())
    }

    fn accept(&mut self, token: &str) -> Result<bool, SyntaxError> {
        let is_next = self.token().eq_ignore_ascii_case(token);
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    fn require(&mut self, token: &str) -> Result<(), SyntaxError> {
        match self.accept(token)? {
            true => Ok(()),
            false => Err(self.expected(&format!("`{token}`"))),
        }
    }

    /// Reads up to an operator that binds no more tightly than `outer`.
    fn expression(&mut self, outer: Precedence) -> Result<Node<'a>, SyntaxError> {
        let start = self.next.start;
        let mut left = self.operand()?;
        let mut has_compared = false;
        while let Some(&(_, operator)) =
            (OPERATORS.iter()).find(|it| it.0.eq_ignore_ascii_case(self.token()))
            && operator.precedence() > outer
        {
            let compares = matches!(operator, Binary::Compare(_));
            if compares && has_compared {
                return Err(SyntaxError {
                    help: Some("join them with `and`, as in `0 < n and n < 10`"),
                    ..self.error("one comparison cannot follow another".into())
                });
            }
            has_compared = compares;
            self.advance()?;
            let right = self.expression(operator.precedence())?;
            left = Node {
                form: Form::Binary(operator, Box::new([left, right])),
                bytes: start..self.end,
            };
        }
        Ok(left)
    }

    fn nested(&mut self, outer: Precedence) -> Result<Node<'a>, SyntaxError> {
        if self.depth == MOST_NESTING {
            return Err(self.error(format!("an expression nests at most {MOST_NESTING} deep")));
        }
        self.depth += 1;
        let node = self.expression(outer);
        self.depth -= 1;
        node
    }

    fn operand(&mut self) -> Result<Node<'a>, SyntaxError> {
        let start = self.next.start;
        let form = if self.accept("(")? {
            let inner = self.nested(Precedence::None)?;
            self.require(")")?;
            return Ok(inner);
        } else if self.accept("not")? {
            Form::Not(self.nested(Precedence::Not)?.into())
        } else if self.accept("-")? {
            Form::Negate(self.nested(Precedence::Product)?.into())
        } else if self.accept("if")? {
            let test = self.nested(Precedence::None)?;
            self.require("then")?;
            let then = self.nested(Precedence::None)?;
            self.require("else")?;
            Form::If(Box::new([test, then, self.nested(Precedence::None)?]))
        } else if is_name(self.token()) {
            self.name_or_call()?
        } else {
            let value = self.literal()?;
            self.advance()?;
            Form::Value(value)
        };
        let bytes = start..self.end;
        Ok(Node { form, bytes })
    }

    fn name_or_call(&mut self) -> Result<Form<'a>, SyntaxError> {
        let name = self.token();
        self.advance()?;
        if !self.accept("(")? {
            return Ok(Form::Name(name));
        }
        let mut args = Vec::new();
        while !self.accept(")")? {
            if !args.is_empty() && !self.accept(",")? {
                return Err(self.expected("`,` or `)`"));
            }
            args.push(self.argument()?);
        }
        Ok(Form::Call(name, args))
    }

    /// A comparison may stand alone, as the parameter of a condition such as `item_count`.
    fn argument(&mut self) -> Result<Node<'a>, SyntaxError> {
        let (token, bytes) = (self.token(), self.next.clone());
        if !(OPERATORS.iter()).any(|it| it.0 == token && matches!(it.1, Binary::Compare(_))) {
            return self.nested(Precedence::None);
        }
        self.advance()?;
        let form = Form::Value(token.into());
        Ok(Node { form, bytes })
    }

    fn literal(&self) -> Result<Value, SyntaxError> {
        let token = self.token();
        if let Some(quoted) = token.strip_prefix('\'') {
            let is_closed = quoted.matches('\'').count() % 2 == 1;
            return match quoted.strip_suffix('\'').filter(|_| is_closed) {
                Some(text) => Ok(text.replace("''", "'").into()),
                None => Err(self.error("this text has no closing `'`".into())),
            };
        }
        match number(token) {
            Some(number) => number.map_err(|message| self.error(message)),
            None => (token.to_ascii_lowercase().parse().map(Value::Bool))
                .map_err(|_| self.expected("a value")),
        }
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let help = match self.token() {
            "=" | "===" => Some("`==` compares two values"),
            "=<" | "=>" => Some("write `<=` or `>=`"),
            "&" | "&&" => Some("write `and`"),
            "|" | "||" => Some("write `or`"),
            "!" => Some("write `not`"),
            "\"" => Some("text stands in single quotes"),
            _ => None,
        };
        let error = self.error(match self.token() {
            "" => format!("expected {what}, but the expression ends"),
            token => format!("expected {what}, found `{token}`"),
        });
        SyntaxError { help, ..error }
    }

    fn error(&self, message: String) -> SyntaxError {
        // At the end, the caret goes under the last character.
        let last = self.text.floor_char_boundary(self.end.saturating_sub(1))..self.end;
        let bytes = if self.next.is_empty() {
            last
        } else {
            self.next.clone()
        };
        SyntaxError {
            message,
            help: None,
            bytes,
        }
    }
}
