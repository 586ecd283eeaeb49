//! Shops that buy and sell.

use std::collections::VecDeque;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Id,
    footprint::{Aspect, Footprint},
};
use wayfarer_events::{params::Resolver, prelude::*};

use crate::{
    bag, cards,
    menu::{Call, Menu, Sheet, menu_action, with_detail},
    params::{ShopRef, gives, takes},
    rules::{Catalog, Rules, Shop},
    wording::{money, name_in_world, tell, text, word},
};

/// The quantities that are offered, besides the most that there can be.
const QUANTITIES: [u32; 5] = [1, 2, 3, 5, 10];
const MOST_AT_ONCE: u32 = 99;

pub(crate) fn plugin(app: &mut App) {
    app.add_action::<VisitShop>("shop");
}

/// Opens a shop of the RPG files, and waits until the player leaves.
#[derive(Params)]
#[param(footprint)]
struct VisitShop {
    shop: ShopRef,
}

impl DeclareFootprint for VisitShop {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let rules = Rules::of(resolver.world());
        let Some(shop) = rules.shops.get(&self.shop) else {
            return Footprint::everything();
        };
        let money = Aspect::Variable.of("money");
        let equipment = rules.actors().flat_map(|it| &it.variables.slots);
        let formulas = shop.prices.values().chain(shop.offers.values());
        (gives(shop.prices.ids()).and(takes(shop.offers.ids())))
            .with_each(formulas.map(|it| it.footprint(resolver)), Footprint::and)
            .with_each(
                equipment.map(|it| Aspect::Variable.of(it)),
                Footprint::reads,
            )
            .reads(money.clone())
            .writes(money)
            .writes(Aspect::Dialogue)
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Trade {
    Buy,
    Sell,
}

#[derive(Clone, Serialize, Deserialize)]
enum Page {
    Front,
    List(Trade),
    HowMany(Trade, Id),
    Deal(Trade, Id, u32),
    Leave,
}

impl Shop {
    fn list(&self, trade: Trade) -> &Catalog<wayfarer_events::Expression<f64>> {
        match trade {
            Trade::Buy => &self.prices,
            Trade::Sell => &self.offers,
        }
    }

    fn price(&self, world: &World, trade: Trade, item: &Id) -> Result<i64> {
        Ok((self.list(trade).require(item)?.get(world)?.round() as i64).max(0))
    }

    /// How many there are to buy or to sell, whatever the money.
    fn supply(&self, world: &World, rules: &Rules, trade: Trade, item: &Id) -> Result<u32> {
        Ok(match trade {
            Trade::Buy if bag::is_stack(world, item) => MOST_AT_ONCE,
            Trade::Buy => bag::is_in_stock(world, rules, item).into(),
            Trade::Sell if self.price(world, trade, item)? == 0 => 0,
            Trade::Sell => bag::count(world, item),
        })
    }

    fn most(&self, world: &World, rules: &Rules, trade: Trade, item: &Id) -> Result<u32> {
        let supply = self.supply(world, rules, trade, item)?;
        let affordable = bag::money(world)
            .checked_div(self.price(world, trade, item)?)
            .filter(|_| trade == Trade::Buy);
        Ok(affordable.map_or(supply, |it| it.clamp(0, supply.into()) as u32))
    }

    fn deal(&self, world: &mut World, trade: Trade, item: &Id, count: u32) -> Result {
        let sum = self.price(world, trade, item)?.saturating_mul(count.into());
        let key = match trade {
            Trade::Buy => {
                bag::give(world, item, count)?;
                bag::add_money(world, -sum);
                "rpg.shop.bought"
            }
            Trade::Sell => {
                bag::take(world, item, count)?;
                bag::add_money(world, sum);
                "rpg.shop.sold"
            }
        };
        tell(world, |world| {
            Ok(text(
                world,
                key,
                &[
                    ("item", &counted(world, item, count)),
                    ("money", &money(world, sum)),
                ],
            ))
        })
    }
}

/// An item's name, with a count of more than one.
pub(crate) fn counted(world: &World, item: &Id, count: u32) -> String {
    let name = name_in_world(world, item);
    match count {
        1 => name,
        _ => text(world, "rpg.count", &[("item", &name), ("count", &count)]),
    }
}

/// What an item is, what it adds, and how many the player has.
fn about(world: &World, rules: &Rules, item: &Id) -> Result<String> {
    let bonuses = rules.items.get(item).map_or(&[][..], |it| &it.bonuses);
    let carried = text(
        world,
        "rpg.shop.carried",
        &[("count", &bag::count(world, item))],
    );
    let mut lines = vec![
        bag::details(world, item),
        cards::difference(world, rules, &[], bonuses)?,
        carried,
    ];
    lines.retain(|it| !it.is_empty());
    Ok(lines.join("\n"))
}

menu_action!(VisitShop, Page);

impl Menu for VisitShop {
    type Page = Page;

    fn first(&self) -> Page {
        Page::Front
    }

    fn choose(
        &self,
        world: &mut World,
        choice: Page,
        _: &mut VecDeque<Call>,
    ) -> Result<Option<Page>> {
        let rules = Rules::of(world);
        let shop = rules.shops.require(&self.shop)?;
        let (trade, item, count) = match choice {
            Page::Leave => return Ok(None),
            Page::HowMany(trade, item)
                if shop.most(world, &rules, trade, &item)? <= 1 && !bag::is_stack(world, &item) =>
            {
                (trade, item, 1)
            }
            Page::HowMany(trade, item) if shop.most(world, &rules, trade, &item)? == 0 => {
                (trade, item, 1)
            }
            Page::Deal(trade, item, count) => (trade, item, count),
            page => return Ok(Some(page)),
        };
        // Another event may have changed the purse or the price since the page was shown.
        if count <= shop.most(world, &rules, trade, &item)? {
            shop.deal(world, trade, &item, count)?;
        } else if trade == Trade::Buy {
            tell(world, |world| Ok(word(world, "rpg.shop.too_dear")))?;
        }
        Ok(Some(Page::List(trade)))
    }

    fn sheet(&self, world: &World, page: &Page) -> Result<Sheet<Page>> {
        let rules = Rules::of(world);
        let shop = rules.shops.require(&self.shop)?;
        let mut sheet = Sheet::titled(
            shop.name
                .map_or_else(|| Ok(word(world, "rpg.shop.title")), |it| it.get(world))?,
        );
        sheet.screen.header_note = money(world, bag::money(world));
        match *page {
            Page::List(trade) => {
                sheet.lines.push(text(
                    world,
                    "rpg.shop.carried",
                    &[("count", &sheet.screen.header_note)],
                ));
                for item in shop.list(trade).ids() {
                    if shop.supply(world, &rules, trade, item)? > 0 {
                        let price = money(world, shop.price(world, trade, item)?);
                        let option = with_detail(world, &name_in_world(world, item), &price);
                        sheet.offer(option, Page::HowMany(trade, item.clone())).text =
                            about(world, &rules, item)?;
                    }
                }
                Ok(sheet.ending_with(world, "rpg.back", Page::Front))
            }
            Page::HowMany(trade, ref item) => {
                let (most, price) = (
                    shop.most(world, &rules, trade, item)?,
                    shop.price(world, trade, item)?,
                );
                for count in QUANTITIES.into_iter().filter(|&it| it < most).chain([most]) {
                    let sum = money(world, price.saturating_mul(count.into()));
                    let option = with_detail(world, &counted(world, item, count), &sum);
                    sheet
                        .offer(option, Page::Deal(trade, item.clone(), count))
                        .text = about(world, &rules, item)?;
                }
                Ok(sheet.ending_with(world, "rpg.back", Page::List(trade)))
            }
            _ => {
                for (key, trade) in [("rpg.shop.buy", Trade::Buy), ("rpg.shop.sell", Trade::Sell)] {
                    if shop.list(trade).len() > 0 {
                        sheet.offer(word(world, key), Page::List(trade));
                    }
                }
                Ok(sheet.ending_with(world, "rpg.shop.leave", Page::Leave))
            }
        }
    }
}
