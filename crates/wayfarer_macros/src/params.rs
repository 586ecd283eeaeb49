use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Attribute, Data, DeriveInput, Error, Field, Ident, ext::IdentExt};

use crate::{events_crate, setting, summary};

pub fn derive(input: &DeriveInput) -> syn::Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new_spanned(
            &input.ident,
            "`Params` is for structs; an enum is a `Param`",
        ));
    };
    let events = events_crate();
    let (mut infos, mut reads, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for (index, field) in data.fields.iter().enumerate() {
        let Some(ident) = &field.ident else {
            return Err(Error::new_spanned(
                field,
                "give each parameter a name, for error messages",
            ));
        };
        let (name, about, ty) = (ident.unraw().to_string(), summary(&field.attrs), &field.ty);
        let local = format_ident!("field_{index}");
        values.push(quote!(#ident: #local?));
        if is_holder(field) {
            reads.push(quote!(let #local = args.read_holder::<#ty>(resolver);));
            continue;
        }
        let default = match setting(&field.attrs, "default")? {
            Some(text) => quote!(::core::option::Option::Some(#text)),
            None => quote!(::core::option::Option::None),
        };
        let is_last = data.fields.iter().skip(index + 1).all(is_holder);
        infos.push(quote!(#events::internal::ParamInfo::of::<#ty>(#name, #about, #default)));
        reads.push(quote!(let #local = args.read::<#ty>(#name, #default, #is_last, resolver);));
    }
    let (ident, about) = (&input.ident, summary(&input.attrs));
    let (impl_generics, type_generics, bounds) = input.generics.split_for_impl();
    let params = quote!(Self { #(#values),* });
    let Options { check, footprint } = Options::of(&input.attrs)?;
    let internals = quote!(#events::internal::ResolverInternals);
    let check = check.then(|| quote!(let params = #internals::checked(resolver, params)?;));
    let declare = footprint.then(|| quote!(#internals::declare(resolver, &params);));
    Ok(quote! {
        impl #impl_generics #events::params::Params for #ident #type_generics #bounds {
            fn signature() -> #events::internal::Signature {
                #events::internal::Signature::new(#about, ::std::vec![#(#infos),*])
            }

            fn parse(
                args: &mut #events::internal::Args<'_>,
                resolver: &mut #events::params::Resolver<'_>,
            ) -> ::core::option::Option<Self> {
                #(#reads)*
                let params = #params;
                #check
                #declare
                ::core::option::Option::Some(params)
            }
        }
    })
}

/// Whether the field has `#[param(holder)]`.
fn is_holder(field: &Field) -> bool {
    let mut attributes = field.attrs.iter().filter(|it| it.path().is_ident("param"));
    attributes.any(|it| it.parse_args::<Ident>().is_ok_and(|word| word == "holder"))
}

/// What `#[param(…)]` on the struct asks for.
#[derive(Default)]
struct Options {
    check: bool,
    footprint: bool,
}

impl Options {
    fn of(attributes: &[Attribute]) -> syn::Result<Self> {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|it| it.path().is_ident("param")) {
            attribute.parse_nested_meta(|meta| {
                if meta.path.is_ident("check") {
                    options.check = true;
                } else if meta.path.is_ident("footprint") {
                    options.footprint = true;
                } else {
                    return Err(meta.error("expected `check` or `footprint`"));
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}
