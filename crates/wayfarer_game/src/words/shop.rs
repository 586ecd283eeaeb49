use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{
    Catalogue, Comparison, Diagnostic, NarrateExt, NarrationKind,
    footprint::{Aspect, Effect, Footprint, Test},
    internal::FootprintInternals,
};
use wayfarer_events::{OpenPrompt, Prompt, params::Resolver, prelude::*};
use wayfarer_world::{Thing, rules};

use super::ItemRef;
use super::money::Wallet;

const WORDING: [(&str, &str); 5] = [
    ("shop.ware", "{item} ({price})"),
    ("shop.sold_out", "There is nothing left to buy."),
    ("shop.leave", "Leave"),
    ("shop.bought", "You buy the {item}, and have {money} left."),
    ("shop.too_dear", "You have only {money}."),
];

pub(super) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<Catalogue>().define(WORDING);
    app.add_action::<OpenShop>("open_shop");
}

/// Offers, as a choice, those of its wares that are in storage, for the player's money. It waits
/// until the player leaves or nothing is left. A stack is sold one at a time.
#[derive(Params)]
#[param(footprint)]
struct OpenShop {
    /// Each is an item and its price: `lamp:5`.
    wares: Vec<Ware>,
}

impl DeclareFootprint for OpenShop {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let footprint = Footprint::new().writes(Aspect::Dialogue).can_fail();
        footprint.with_each(&self.wares, |footprint, ware| {
            let (item, money) = (ware.item.id(), ware.wallet.name(resolver));
            let balance = Aspect::Variable.of(&money);
            (footprint.asks(Test::Compares(
                balance,
                Comparison::AtLeast,
                ware.price.into(),
            )))
            .does(Effect::Adds(money, -ware.price))
            .asks(Test::ItemAt(item.clone(), "storage".into()))
            .asks(Test::HasItem(item.clone()))
            .does(Effect::Moves(item.into(), "player".into()))
        })
    }
}

struct Ware {
    item: ItemRef,
    price: i64,
    wallet: Wallet,
}

impl Param for Ware {
    fn kind() -> String {
        "item:price".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let expected = || {
            resolver.error(format!(
                "expected an item and its price, as in `lamp:5`, found `{text}`"
            ))
        };
        let (item, price) = text.rsplit_once(':').ok_or_else(expected)?;
        let item = ItemRef::parse(item.trim(), resolver)?;
        Ok(Self {
            item,
            price: u32::parse(price.trim(), resolver)?.into(),
            wallet: Wallet::parse("player", resolver)?,
        })
    }
}

impl Ware {
    fn is_in_stock(&self, world: &World) -> bool {
        rules::count_in_storage(world, *self.item) > 0
    }

    fn name(&self, world: &World) -> String {
        world
            .get::<Thing>(*self.item)
            .map_or("", Thing::name)
            .into()
    }

    fn sell(&self, cx: &mut ActionContext<'_>) -> Result {
        let (mut key, mut money) = ("shop.too_dear", self.wallet.balance(cx.variables())?);
        if money >= self.price {
            (key, money) = ("shop.bought", money - self.price);
            wayfarer_world::internal::hand_over_one(cx.world_mut(), *self.item)?;
            self.wallet.add(-self.price, cx)?;
        }
        let item = self.name(cx.world());
        cx.world_mut().narrate_key(
            NarrationKind::Story,
            key,
            &[("item", &item), ("money", &money)],
        );
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
struct Counter {
    prompt: OpenPrompt,
    /// The ware that each option stands for.
    offered: Vec<usize>,
}

impl OpenShop {
    /// Whether it shows a ware that has gone, or is in a language that the player has left.
    fn is_stale(&self, counter: &Counter, world: &World) -> bool {
        let mut wares = counter.offered.iter().filter_map(|&at| self.wares.get(at));
        counter.prompt.is_in_other_language(world) || wares.any(|ware| !ware.is_in_stock(world))
    }

    fn offer(&self, world: &mut World) -> Option<Counter> {
        let in_stock = |at: &usize| self.wares[*at].is_in_stock(world);
        let offered: Vec<_> = (0..self.wares.len()).filter(in_stock).collect();
        let catalogue = world.resource::<Catalogue>();
        let option = |&at: &usize| {
            let ware: &Ware = &self.wares[at];
            catalogue.text(
                "shop.ware",
                &[("item", &ware.name(world)), ("price", &ware.price)],
            )
        };
        let options = offered
            .iter()
            .map(option)
            .chain([catalogue.text("shop.leave", &[])]);
        let prompt = Prompt::Choice(options.collect());
        (!offered.is_empty()).then(|| Counter {
            prompt: OpenPrompt::open(world, prompt),
            offered,
        })
    }
}

impl Action for OpenShop {
    type State = Option<Counter>;

    fn start(&self, counter: &mut Self::State, cx: &mut ActionContext<'_>) -> Result {
        *counter = self.offer(cx.world_mut());
        if counter.is_none() {
            cx.world_mut()
                .narrate_key(NarrationKind::Story, "shop.sold_out", &[]);
        }
        Ok(())
    }

    fn update(&self, counter: &mut Self::State, cx: &mut ActionContext<'_>) -> Result {
        if let Some(Counter { prompt, offered }) = counter
            && let Some(answer) = prompt.answer(cx.world())
        {
            prompt.close(cx.world_mut());
            let chosen = offered.get(answer).and_then(|&at| self.wares.get(at));
            *counter = None;
            if let Some(ware) = chosen {
                if ware.is_in_stock(cx.world()) {
                    ware.sell(cx)?;
                }
                *counter = self.offer(cx.world_mut());
            }
        }
        if let Some(stale) = counter.take_if(|it| self.is_stale(it, cx.world())) {
            stale.prompt.close(cx.world_mut());
            *counter = self.offer(cx.world_mut());
        }
        if counter.is_none() {
            cx.stop();
        }
        Ok(())
    }

    fn resume(&self, counter: &mut Self::State, cx: &mut ActionContext<'_>) -> Result {
        counter
            .iter()
            .for_each(|it| it.prompt.reopen(cx.world_mut()));
        Ok(())
    }

    fn cleanup(&self, counter: &mut Self::State, cx: &mut ActionContext<'_>, _: EndReason) {
        counter
            .iter()
            .for_each(|it| it.prompt.close(cx.world_mut()));
    }
}
