use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Fields};

use crate::{events_crate, setting};

pub fn derive(input: &DeriveInput) -> syn::Result<TokenStream> {
    let Data::Enum(data) = &input.data else {
        return Err(Error::new_spanned(
            &input.ident,
            "`Param` is for enums; a struct is `Params`",
        ));
    };
    let events = events_crate();
    let param = quote!(#events::params::Param);
    let (mut kinds, mut attempts, mut keywords) = (Vec::new(), Vec::new(), Vec::new());
    for variant in &data.variants {
        let ident = &variant.ident;
        match &variant.fields {
            Fields::Unit => {
                let keyword = setting(&variant.attrs, "name")?;
                let keyword = keyword.unwrap_or_else(|| snake_case(&ident.to_string()));
                kinds.push(quote!(::std::string::String::from(#keyword)));
                attempts.push(quote! {
                    if text.eq_ignore_ascii_case(#keyword) {
                        return ::core::result::Result::Ok(Self::#ident);
                    }
                });
                keywords.push(keyword);
            }
            Fields::Unnamed(fields) if fields.unnamed.len() == 1 => {
                let ty = &fields.unnamed[0].ty;
                kinds.push(quote!(<#ty as #param>::kind()));
                attempts.push(quote! {
                    match <#ty as #param>::parse(text, resolver) {
                        ::core::result::Result::Ok(value) => {
                            return ::core::result::Result::Ok(Self::#ident(value));
                        }
                        ::core::result::Result::Err(refusal) => refusals.push(refusal),
                    }
                });
            }
            _ => {
                return Err(Error::new_spanned(
                    variant,
                    "a variant holds nothing, or one `Param`",
                ));
            }
        }
    }
    let ident = &input.ident;
    let (impl_generics, type_generics, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        impl #impl_generics #param for #ident #type_generics #bounds {
            fn kind() -> ::std::string::String {
                [#(#kinds),*].join("|")
            }

            fn parse(
                text: &str,
                resolver: &mut #events::params::Resolver<'_>,
            ) -> ::core::result::Result<Self, #events::internal::Diagnostic> {
                #[allow(unused_mut, reason = "an enum of keywords tries no other type")]
                let mut refusals = ::std::vec::Vec::new();
                #(#attempts)*
                ::core::result::Result::Err(#events::internal::ResolverInternals::no_variant::<Self>(resolver, text, &[#(#keywords),*], refusals))
            }
        }
    })
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}
