//! The last pass: the reading order, and every page through its template.

use std::cmp::Reverse;

use rayon::prelude::*;
use serde_json::json;
use tera::Context;

use super::memo::{Lists, Page};
use super::page::{Card, Variables};
use super::press::{File, Press};
use super::routes::Routes;
use super::theme::Theme;
use super::{Book, paths};

/// Bytes of drawings on the front page. Later essays are listed without theirs.
const ROOM_FOR_PICTURES: usize = 600_000;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Front,
    Essay,
    /// It lists the essays in its folder.
    Section,
    /// It is in the header alone.
    Apart,
}

/// The `site` that templates see, but for its menu.
pub fn site(book: &Book, routes: &Routes) -> serde_json::Value {
    let settings = book.settings;
    json!({
        "title": settings.title,
        "description": settings.description,
        "authors": settings.authors,
        "language": settings.language,
        "direction": if book.checked.labels.is_right_to_left() { "rtl" } else { "ltr" },
        "base_url": settings.base(),
        "certified": settings.certified,
        "extra": settings.extra,
        "ledger": routes.ledger,
        "search": routes.search,
    })
}

/// `lists` are those that the pages were last made with.
pub fn assemble(
    book: &Book,
    routes: &Routes,
    theme: &Theme,
    pages: &mut [Page],
    lists: &mut Lists,
) -> Vec<File> {
    let digests: Vec<_> = pages.iter().filter_map(|page| page.digest.clone()).collect();
    let front = |page: usize| &book.page(page).document.front;
    let roles: Vec<_> = (0..pages.len()).map(|page| role(book, routes, page)).collect();
    let mut order: Vec<_> = (0..pages.len()).collect();
    order.sort_by_key(|&page| {
        let front = front(page);
        (roles[page] != Role::Front, front.order.is_none(), front.order, Reverse(&front.date))
    });
    let essays: Vec<_> = order.iter().copied().filter(|&page| roles[page] == Role::Essay).collect();
    let mut neighbours = vec![[None, None]; pages.len()];
    for pair in essays.windows(2) {
        neighbours[pair[0]][1] = Some(digests[pair[1]].card.link());
        neighbours[pair[1]][0] = Some(digests[pair[0]].card.link());
    }
    let menu = order.iter().filter(|&&page| front(page).place.in_menu);
    let menu = menu.map(|&page| digests[page].card.link()).collect();
    let essays = cards(essays.iter().map(|&page| &digests[page].card));
    let all_stale = lists.menu != menu || (theme.lists_everywhere && lists.essays != essays);
    *lists = Lists { essays, menu };
    let mut site = site(book, routes);
    site["menu"] = json!(lists.menu);
    let labels = &book.checked.labels;
    let mut shared = Context::new();
    shared.insert("site", &site);
    shared.insert("labels", labels.all());
    shared.insert("essays", &lists.essays);

    let settings = book.settings;
    let press = Press { settings, labels, routes, theme, shared, digests: &digests, order: &order };
    let written = (pages, &book.checked.chapters, &routes.addresses, neighbours, &digests, &roles)
        .into_par_iter();
    let written = written.map(|(page, chapter, address, neighbours, digest, role)| {
        let stale = all_stale || matches!(role, Role::Front | Role::Section);
        if let Some((_, html)) =
            page.output.as_ref().filter(|(old, _)| !stale && *old == neighbours)
        {
            return Ok((paths::file(address), html.clone()));
        }
        page.output = None;
        let body = page.take_body(chapter, address);
        let [previous, next] = neighbours.clone();
        let (template, listed) = match role {
            Role::Front => ("index.html", Vec::new()),
            Role::Essay | Role::Apart => ("page.html", Vec::new()),
            Role::Section => {
                let folder = paths::folder_of(&chapter.page.source.path);
                let is_within = |other| book.page(other).source.path.starts_with(folder);
                ("list.html", press.listed(|other| roles[other] == Role::Essay && is_within(other)))
            }
        };
        let own = page.filled(chapter, address).variables(&digest.card, &body);
        let file = press.page(template, address, Variables { previous, next, listed, ..own })?;
        page.output = Some((neighbours, file.1.clone()));
        Ok(file)
    });
    let (mut files, generated) =
        rayon::join(|| written.collect::<Vec<_>>(), || press.generated(&lists.essays));
    files.extend(generated);
    files
}

fn role(book: &Book, routes: &Routes, place: usize) -> Role {
    match book.page(place) {
        _ if routes.addresses[place].is_empty() => Role::Front,
        page if paths::is_section(&page.source.path) => Role::Section,
        page if page.document.front.place.in_menu => Role::Apart,
        _ => Role::Essay,
    }
}

fn cards<'a>(essays: impl Iterator<Item = &'a Card>) -> Vec<Card> {
    let mut weight = 0;
    let within_room = |card: &Card| {
        weight += card.picture.as_ref().map_or(0, String::len);
        if weight > ROOM_FOR_PICTURES { card.without_picture() } else { card.clone() }
    };
    essays.map(within_room).collect()
}
