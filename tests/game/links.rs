//! Every link in the manual leads to a file, and to a heading if it names one.

use std::{
    fs,
    path::{Path, PathBuf},
};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(root().join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .collect()
}

/// The page without its blocks of code.
fn prose(page: &Path) -> String {
    let text = fs::read_to_string(page).unwrap();
    text.split("\n```").step_by(2).collect()
}

fn links(prose: &str) -> Vec<&str> {
    let between = |open, close| {
        let starts = prose.split(open).skip(1);
        starts.filter_map(move |rest: &str| Some(rest.split_once(close)?.0))
    };
    between("](", ')').chain(between("src=\"", '"')).collect()
}

/// The anchors that GitHub gives to the page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let prose = prose(page);
    let headings = prose.lines().filter(|line| line.starts_with('#'));
    headings
        .map(|line| line.trim_start_matches('#').trim().to_lowercase())
        .map(|it| it.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), ""))
        .map(|it| it.replace(' ', "-"))
        .collect()
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = match file {
        "" => page.to_owned(),
        _ => page.parent().unwrap().join(file),
    };
    target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor))
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in [pages_in(""), pages_in("docs")].concat() {
        for link in links(&prose(&page)) {
            if !link.starts_with("https://") && !leads_somewhere(&page, link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = prose(&root().join("README.md"));
    let links = links(&readme);
    let mut unlisted = pages_in("docs");
    unlisted.retain(|page| !links.iter().any(|link| root().join(link) == *page));
    assert!(unlisted.is_empty(), "{unlisted:?}");
}
