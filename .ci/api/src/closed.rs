//! Finds the items to which nothing can be added without breaking a user's code.

use rustdoc_types::{
    Attribute, Crate, GenericBound, Id, Item, ItemEnum, StructKind, Trait, VariantKind,
};

/// Names all that a user must implement, match or construct, if `item` is of that kind.
pub fn members(item: &Item, krate: &Crate) -> Option<String> {
    if item.attrs.contains(&Attribute::NonExhaustive) {
        return None;
    }
    let (verb, ids): (_, Vec<Id>) = match &item.inner {
        ItemEnum::Trait(it) if !is_sealed(it) => {
            let required = it.items.iter().filter(|id| is_required(&krate.index[id]));
            ("requires", required.copied().collect())
        }
        ItemEnum::Enum(it) if !it.has_stripped_variants => ("has only", it.variants.clone()),
        ItemEnum::Struct(it) => match &it.kind {
            StructKind::Unit => return Some("is a unit".into()),
            StructKind::Plain {
                fields,
                has_stripped_fields: false,
            } => ("has only", fields.clone()),
            _ => return None,
        },
        ItemEnum::Variant(it) => match &it.kind {
            VariantKind::Struct {
                fields,
                has_stripped_fields: false,
            } => ("has only", fields.clone()),
            VariantKind::Struct { .. } | VariantKind::Tuple(_) => return None,
            VariantKind::Plain => return Some("is a unit".into()),
        },
        _ => return None,
    };
    let mut names: Vec<_> = (ids.iter().filter_map(|id| krate.index[id].name.as_deref())).collect();
    names.sort_unstable();
    Some(format!("{verb} {{{}}}", names.join(", ")))
}

fn is_sealed(definition: &Trait) -> bool {
    definition.bounds.iter().any(|bound| {
        matches!(bound, GenericBound::TraitBound { trait_, .. } if trait_.path.ends_with("Sealed") || trait_.path.ends_with("Internals"))
    })
}

fn is_required(member: &Item) -> bool {
    match &member.inner {
        ItemEnum::Function(function) => !function.has_body,
        ItemEnum::AssocConst { value, .. } => value.is_none(),
        ItemEnum::AssocType { type_, .. } => type_.is_none(),
        _ => false,
    }
}
