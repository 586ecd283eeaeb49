use wayfarer_core::{
    Catalogue, Diagnostic, Diagnostics,
    document::{DocumentNode, Table},
    internal::CatalogueInternals,
};

fn reworded(texts: &[(&str, &str)]) -> (Catalogue, Vec<String>) {
    let mut catalogue = Catalogue::default();
    catalogue.define([("taken", "You take the {thing}."), ("dark", "It is dark.")]);
    let texts: Table<String> = texts
        .iter()
        .map(|&(key, text)| (key, text.into()))
        .collect();
    let mut problems = Diagnostics::default();
    let wording = catalogue.check(&texts, DocumentNode::default(), &mut problems);
    catalogue.set_wording(wording);
    (
        catalogue,
        problems.iter().map(Diagnostic::summary).collect(),
    )
}

#[test]
fn wording_replaces_defaults_and_values_stay_text() {
    let (catalogue, problems) = reworded(&[("Taken", "{{{thing}}} pris.")]);
    assert!(problems.is_empty());
    assert_eq!(
        catalogue.text("taken", &[("thing", &"{thing}")]),
        "{{thing}} pris."
    );
    assert_eq!(catalogue.text("dark", &[]), "It is dark.");
}

#[test]
fn unknown_keys_and_slots_are_errors() {
    let (_, problems) = reworded(&[("takne", ""), ("taken", "{thnig}"), ("dark", "{")]);
    assert_eq!(
        problems,
        [
            "there is no message `takne`; did you mean `taken`?",
            "the message `taken` has no slot `{thnig}`; did you mean `thing`?; its default is \"You take the {thing}.\"",
            "expected a name and `}` after `{`; write `{{` for a plain brace",
        ]
    );
}
