//! A serde deserializer over an outline, whose errors know which value they are about.

mod fault;

use std::borrow::Cow;

use serde::{
    de::{
        self, DeserializeOwned, DeserializeSeed, Error as _, IntoDeserializer, Unexpected, Visitor,
        value::SeqDeserializer,
    },
    forward_to_deserialize_any,
};

pub(super) use fault::{Cause, Fault};

use super::{
    node::Written,
    outline::{Repair, Shape},
};

pub(super) struct Reader<'a>(Written<'a>);

impl<'a> Reader<'a> {
    pub fn read<T: DeserializeOwned>(value: Written<'a>) -> Result<T, Fault> {
        Self::seed(value, std::marker::PhantomData)
    }

    fn seed<S: DeserializeSeed<'a>>(value: Written<'a>, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(Self(value))
            .map_err(|fault| fault.at(value))
    }

    fn is_none(&self) -> bool {
        let text = self.0.text();
        text.eq_ignore_ascii_case("none") || text.eq_ignore_ascii_case("null")
    }

    fn word<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        let (word, syntax) = (self.0.text(), self.0.outline.syntax);
        if self.is_none() {
            visitor.visit_unit()
        } else if let Ok(flag) = word.to_ascii_lowercase().parse() {
            visitor.visit_bool(flag)
        } else if let Some(number) = syntax.parse(word) {
            visitor.visit_u64(number)
        } else if let Some(number) = syntax.parse(word) {
            visitor.visit_i64(number)
        } else if let Some(number) = syntax.parse(word) {
            visitor.visit_f64(number)
        } else if let Some(character) = syntax.parse(word) {
            visitor.visit_char(character)
        } else {
            Err(Fault::invalid_type(
                Unexpected::Other("a word without quotes"),
                &visitor,
            ))
        }
    }

    fn elements<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        let mut elements = Elements(self.0.children());
        let value = visitor.visit_seq(&mut elements)?;
        match elements.0.next() {
            Some(spare) => Err(Fault::custom("this is one value too many").at(spare)),
            None => Ok(value),
        }
    }

    fn fields<V: Visitor<'a>>(self, names: Names, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_map(Fields {
            rest: self.0.children(),
            current: self.0,
            names,
        })
    }
}

type Names = &'static [&'static str];

impl<'a> de::Deserializer<'a> for Reader<'a> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        let value = Self(self.0.without_some());
        match value.0.entry().shape {
            Shape::Word => value.word(visitor),
            Shape::Text => match value.0.outline.syntax.unquote(value.0.text()) {
                Some(text) if value.0.entry().repair == Repair::Listed => {
                    visitor.visit_seq(SeqDeserializer::new([&*text].into_iter()))
                }
                Some(text) => visitor.visit_str(&text),
                None => Err(Fault::custom("this text has a faulty escape")),
            },
            Shape::Map => value.fields(&[], visitor),
            Shape::Group if value.0.all_children().all(Written::has_key) => {
                value.fields(&[], visitor)
            }
            Shape::List | Shape::Group => value.elements(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.is_none() {
            visitor.visit_none()
        } else {
            visitor.visit_some(Self(self.0.without_some()))
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let children: Vec<_> = self.0.children().take(2).collect();
        visitor.visit_newtype_struct(match children[..] {
            [inner] if self.0.entry().shape == Shape::Group && !inner.has_key() => Self(inner),
            _ => self,
        })
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_unit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        let is_empty = self.0.entry().shape != Shape::Text && self.0.children().next().is_none();
        if is_empty && !self.0.text().eq_ignore_ascii_case("false") {
            visitor.visit_unit()
        } else {
            self.deserialize_any(visitor)
        }
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        names: Names,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.0.entry().shape {
            Shape::Map | Shape::Group if self.0.children().all(Written::has_key) => {
                self.fields(names, visitor)
            }
            Shape::List | Shape::Group => Err(Fault::invalid_type(Unexpected::Seq, &visitor)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        names: Names,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let Some((name, values)) = self.0.variant() else {
            return Err(Fault::invalid_type(
                Unexpected::Other("something else"),
                &visitor,
            ));
        };
        // JSON wraps a variant's contents in one more value than RON does.
        let contents = match values[..] {
            [only] if self.0.entry().shape == Shape::Map => only,
            _ => self.0,
        };
        visitor.visit_enum(Variant {
            name: spelled_as(name, names),
            values,
            contents: Self(contents),
        })
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        seq tuple tuple_struct map identifier
    }
}

/// The one of `names` that `written` is in another letter case, or else `written`.
fn spelled_as(written: Cow<'_, str>, names: Names) -> Cow<'_, str> {
    let folded = names
        .iter()
        .find(|name| name.eq_ignore_ascii_case(written.trim()));
    match folded {
        Some(&name) if !names.contains(&&*written) => name.into(),
        _ => written,
    }
}

struct Elements<I>(I);

impl<'a, I: Iterator<Item = Written<'a>>> de::SeqAccess<'a> for Elements<I> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        self.0
            .next()
            .map(|element| Reader::seed(element, seed))
            .transpose()
    }
}

struct Fields<'a, I> {
    rest: I,
    current: Written<'a>,
    /// Empty for a map, and for a struct that asked for "any value".
    names: Names,
}

impl<'a, I: Iterator<Item = Written<'a>>> de::MapAccess<'a> for Fields<'a, I> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let Some(field) = self.rest.next() else {
            return Ok(None);
        };
        self.current = field;
        let key = Key {
            text: spelled_as(field.key(), self.names),
            names: self.names,
        };
        seed.deserialize(key)
            .map(Some)
            .map_err(|fault| fault.at(field))
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        Reader::seed(self.current, seed).map_err(|fault| match self.names {
            [] => fault,
            _ => fault.in_field(self.current),
        })
    }
}

struct Key<'a> {
    text: Cow<'a, str>,
    names: Names,
}

impl<'a> de::Deserializer<'a> for Key<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_str(&self.text)
    }

    /// Only fields are asked for as identifiers; a map's keys keep their case.
    fn deserialize_identifier<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.names.is_empty() {
            visitor.visit_str(&self.text.to_lowercase())
        } else if self.names.contains(&&*self.text) {
            visitor.visit_str(&self.text)
        } else {
            // Refused here too, for a game's own types that do not deny unknown fields.
            Err(Fault::unknown_field(&self.text, self.names))
        }
    }

    forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map struct enum ignored_any
    }
}

struct Variant<'a> {
    name: Cow<'a, str>,
    values: Vec<Written<'a>>,
    contents: Reader<'a>,
}

impl<'a> de::EnumAccess<'a> for Variant<'a> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        Ok((
            seed.deserialize(self.name.as_ref().into_deserializer())?,
            self,
        ))
    }
}

impl<'a> de::VariantAccess<'a> for Variant<'a> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        match self.values[..] {
            [] => Ok(()),
            _ => Err(Fault::custom(format_args!(
                "`{}` takes no value",
                self.name
            ))),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, Fault> {
        match self.values[..] {
            [value] => Reader::seed(value, seed),
            _ => Err(Fault::custom(format_args!(
                "`{}` takes one value",
                self.name
            ))),
        }
    }

    fn tuple_variant<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value, Fault> {
        self.contents.elements(visitor)
    }

    fn struct_variant<V: Visitor<'a>>(self, names: Names, visitor: V) -> Result<V::Value, Fault> {
        self.contents.fields(names, visitor)
    }
}
