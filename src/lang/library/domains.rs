//! The infinite sets that a quantifier may range over.

use dashu_int::IBig;

use crate::base::fault::{Result, bail};
use crate::lang::machine::{Domain, Realm};
use crate::lang::value::{Value, builtins};

builtins! {
    pub static BUILTINS;

    /// 0, 1, 2, …, or the integers from `start` up.
    #[means(Domain)]
    fn _naturals(by_position: &[Value], start: Option<&Value>, test_to: Option<IBig>) {
        domain(Realm::Integers, by_position, start.or(Some(&Value::Int(0))), test_to)
    }

    /// All integers, or those from `start` up.
    #[means(Domain)]
    fn _integers(by_position: &[Value], start: Option<&Value>, test_to: Option<IBig>) {
        domain(Realm::Integers, by_position, start, test_to)
    }

    /// All real numbers, or those from `start` up.
    #[means(Domain)]
    fn _reals(by_position: &[Value], start: Option<&Value>, test_to: Option<IBig>) {
        domain(Realm::Reals, by_position, start, test_to)
    }
}

fn domain(
    realm: Realm,
    by_position: &[Value],
    start: Option<&Value>,
    test_to: Option<IBig>,
) -> Result<Value> {
    const WHAT: &str = "the start of an infinite range";
    if by_position.len() > 1 {
        bail!("only the start goes by position: write the bound as `test_to=…`");
    }
    let start =
        by_position.first().filter(|given| !given.is_none()).or(start).map(|start| match realm {
            Realm::Integers => start.to_big(WHAT).map(Value::from),
            Realm::Reals => start.to_number(WHAT).map(Value::from),
        });
    Ok(Value::object(Domain {
        realm,
        start: start.transpose()?,
        test_to: test_to.map(Value::from),
    }))
}
