//! Wallets are variables, so that text can show them and they need no saving of their own.

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, Id,
    footprint::{Aspect, Effect, Footprint, Test},
};
use wayfarer_events::{
    Variable,
    internal::ResolverInternals,
    params::{Comparison, Operand, Resolver},
    prelude::*,
};

pub(super) fn plugin(app: &mut App) {
    app.add_action::<SetMoney>("set_money")
        .add_action::<ModifyMoney>("modify_money")
        .add_action::<TransferMoney>("transfer_money")
        .add_condition::<MoneyIs>("money_is");
}

/// The variable `money` for `player`, and `money_NAME` for any other.
#[derive(Clone, Copy)]
pub(super) struct Wallet(Variable);

impl Param for Wallet {
    fn kind() -> String {
        "wallet".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let name = match Id::new(text).as_str() {
            "player" => "money".into(),
            other => format!("money_{}", other.replace(' ', "_")),
        };
        Variable::parse(&name, resolver).map(Self)
    }
}

impl Wallet {
    pub fn name(self, resolver: &Resolver<'_>) -> Id {
        resolver.name_of(self.0)
    }

    /// The footprint of a change that depends on the balance.
    fn footprint(self, resolver: &Resolver<'_>) -> Footprint {
        let part = Aspect::Variable.of(self.name(resolver));
        Footprint::new().writes(part.clone()).reads(part).can_fail()
    }

    pub fn balance(self, variables: &Variables) -> Result<i64> {
        variables.value(self.0).map_or(Ok(0), whole)
    }

    /// Adds to it, or takes from it down to nothing.
    pub fn add(self, amount: i64, cx: &mut ActionContext<'_>) -> Result {
        let sum = self.balance(cx.variables())?.checked_add(amount);
        let sum = sum.ok_or("that is more money than a wallet holds")?;
        cx.set_variable(self.0, Some(Value::Int(sum.max(0))));
        Ok(())
    }
}

fn whole(value: &Value) -> Result<i64> {
    match value {
        Value::Int(amount) => Ok(*amount),
        Value::Decimal(amount) => {
            Err(format!("`{amount:?}` is not a whole amount of money").into())
        }
        other => Err(format!("`{other}` is not a whole amount of money").into()),
    }
}

/// A whole amount of money.
struct Amount<const MAY_BE_NEGATIVE: bool>(Operand);

impl<const MAY_BE_NEGATIVE: bool> Param for Amount<MAY_BE_NEGATIVE> {
    fn kind() -> String {
        "int|variable".into()
    }

    fn parse(text: &str, resolver: &mut Resolver<'_>) -> Result<Self, Diagnostic> {
        let operand = Operand::parse(text, resolver)?;
        resolver.foresee(operand.fixed().map(Self::read));
        Ok(Self(operand))
    }
}

impl<const MAY_BE_NEGATIVE: bool> Amount<MAY_BE_NEGATIVE> {
    /// The amount, unless it is a variable or cannot be used.
    fn fixed(&self) -> Option<i64> {
        Self::read(self.0.fixed()?).ok()
    }

    fn get(&self, variables: &Variables) -> Result<i64> {
        Self::read(self.0.value(variables))
    }

    fn read(value: &Value) -> Result<i64> {
        match whole(value)? {
            amount if amount >= 0 || MAY_BE_NEGATIVE => Ok(amount),
            amount => Err(format!("the amount {amount} is less than nothing").into()),
        }
    }
}

/// Says how much is in a wallet. The wallet `player` is the variable `money`; any other, `bank`
/// say, is `money_bank`.
#[derive(Params)]
#[param(footprint)]
struct SetMoney {
    wallet: Wallet,
    #[param(default = 0)]
    amount: Amount<false>,
}

impl DeclareFootprint for SetMoney {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let name = self.wallet.name(resolver);
        match self.amount.fixed() {
            Some(amount) => Footprint::new().does(Effect::Sets(name, amount.into())),
            None => Footprint::new()
                .writes(Aspect::Variable.of(name))
                .can_fail(),
        }
    }
}

impl Action for SetMoney {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        let amount = self.amount.get(cx.variables())?;
        cx.set_variable(self.wallet.0, Some(Value::Int(amount)));
        Ok(())
    }
}

/// Adds to a wallet, or with a negative amount takes from it, down to nothing.
#[derive(Params)]
#[param(footprint)]
struct ModifyMoney {
    wallet: Wallet,
    amount: Amount<true>,
}

impl DeclareFootprint for ModifyMoney {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        match self.amount.fixed() {
            Some(amount) => Footprint::new().does(Effect::Adds(self.wallet.name(resolver), amount)),
            None => self.wallet.footprint(resolver),
        }
    }
}

impl Action for ModifyMoney {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        self.wallet.add(self.amount.get(cx.variables())?, cx)
    }
}

/// Moves money between wallets. The event fails if there is too little: ask `money_is` first.
#[derive(Params)]
#[param(footprint)]
struct TransferMoney {
    from: Wallet,
    amount: Amount<false>,
    to: Wallet,
}

impl DeclareFootprint for TransferMoney {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        (self.from.footprint(resolver)).and(self.to.footprint(resolver))
    }
}

impl Action for TransferMoney {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        let amount = self.amount.get(cx.variables())?;
        let balance = self.from.balance(cx.variables())?;
        if balance < amount {
            return Err(format!("the wallet has {balance}, and cannot pay {amount}").into());
        }
        self.to.add(amount, cx)?;
        self.from.add(-amount, cx)
    }
}

/// Compares what is in a wallet with an amount.
#[derive(Params)]
#[param(footprint)]
struct MoneyIs {
    wallet: Wallet,
    cmp: Comparison,
    amount: Amount<true>,
}

impl DeclareFootprint for MoneyIs {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let part = Aspect::Variable.of(self.wallet.name(resolver));
        let footprint = Footprint::new().can_fail();
        match self.amount.fixed() {
            Some(amount) => footprint.holds_when(Test::Compares(part, self.cmp, amount.into())),
            None => footprint.reads(part),
        }
    }
}

impl Condition for MoneyIs {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        let amount = self.amount.get(cx.variables())?;
        Ok((self.cmp).accepts(self.wallet.balance(cx.variables())?.cmp(&amount)))
    }
}
