//! Shops, quests, and the rows of the pause menu.

use wayfarer_core::{Id, document::DocumentNode};
use wayfarer_events::{Expression, summary::Mention};

use super::{Definer, entries};
use crate::{
    quests,
    rules::{Catalog, Quest, Shop},
};

/// Each shop has a formula for each item that it would buy.
const MOST_OFFERS: usize = 200_000;

impl Definer<'_, '_> {
    pub(super) fn shops(&mut self) {
        let priced = self.rules.items.iter().filter(|(_, it)| it.price > 0);
        let priced: Vec<_> = priced.map(|(id, _)| id.clone()).collect();
        for (id, def, node) in self.table("shops", |it| &it.shops) {
            if (self.rules.shops.len() + 1) * priced.len() > MOST_OFFERS {
                return self.error(
                    "limit",
                    node,
                    format!("the shops times the items with a price come to over {MOST_OFFERS}"),
                );
            }
            let mut shop = Shop {
                name: self.text(node.field("name")),
                prices: Catalog::default(),
                offers: Catalog::default(),
            };
            for (item, at) in def.wares.iter().zip(node.field("wares").items()) {
                match priced.contains(item) {
                    true => shop.prices.add(
                        item.clone(),
                        self.price(item, node.field("price"), "{price}"),
                    ),
                    false => self.unknown_id("item with a price", item, at.place(), |it| {
                        it.items.ids().collect()
                    }),
                }
            }
            // With a `sell_price` of 0 it buys nothing, and so has no "Sell".
            let offer = node.field("sell_price");
            for item in priced
                .iter()
                .filter(|_| offer.read::<f64>().ok() != Some(0.0))
            {
                shop.offers
                    .add(item.clone(), self.price(item, offer, "{price / 2}"));
            }
            self.rules.shops.add(id.clone(), shop);
        }
    }

    fn price(&mut self, item: &Id, node: DocumentNode<'_>, default: &str) -> Expression<f64> {
        let price = self.rules.items.get(item).map_or(0, |it| it.price);
        self.game.script.number(
            node,
            default,
            &[("price", price.into()), ("item", item.as_str().into())],
        )
    }

    pub(super) fn quests(&mut self) {
        for (id, def, node) in self.table("quests", |it| &it.quests) {
            let mut stages = Catalog::default();
            for (stage, _, node) in entries(&def.stages, node.field("stages")) {
                stages.add(stage.clone(), self.game.script.text(node, "", &[]));
            }
            self.game
                .script
                .mention(Mention::Reads(quests::variable(id)));
            let quest = Quest {
                name: self.name(id, node.field("name")),
                stages,
            };
            self.rules.quests.add(id.clone(), quest);
        }
    }

    pub(super) fn menu_rows(&mut self) {
        let (file, node) = self.setting("menu_rows");
        if file.and_then(|it| it.menu_rows) == Some(false) {
            return;
        }
        let rules = &self.rules;
        let rows = [
            (
                rules.actors().next().is_some(),
                ["Status", "C"],
                "open_status",
            ),
            (
                rules.skills.values().any(|it| it.effect.outside_battle),
                ["Skills", "K"],
                "open_skills",
            ),
            (
                rules.items.values().any(|it| it.slot.is_some()),
                ["Equipment", "Q"],
                "open_equipment",
            ),
            (rules.quests.len() > 0, ["Journal", "J"], "open_journal"),
        ];
        for (_, row, action) in rows.into_iter().filter(|(is_needed, ..)| *is_needed) {
            let event = self
                .game
                .script
                .event(&format!("menu.{}", row[0]), node.place());
            event.trigger("Menu", row).action(action);
        }
    }
}
