//! The methods of a sequence, as the language calls them.

use std::cmp::Ordering::{Greater, Less};

use super::bound::{Bound, Fraction};
use super::{Part, Sequence, to_term};
use crate::base::fault::{Fault, Result, bail};
use crate::lang::value::Value;
use crate::lang::value::{Args, Object};

pub const OF_NUMBERS: &[&str] = &[
    "count",
    "count_below",
    "density",
    "density_above",
    "density_below",
    "distinct",
    "gaps",
    "greatest_density",
    "increasing",
    "index",
    "least_density",
    "max",
    "mex",
    "min",
    "partial_sums",
    "sum",
];

pub const OF_PAIRS: &[&str] = &[
    "complementary",
    "count",
    "differences",
    "greatest_ratio",
    "index",
    "least_ratio",
    "mex",
    "ratio_above",
    "ratio_below",
    "ratio_between",
];

pub fn call(terms: &Sequence, args: Args) -> Result<Value> {
    let name = args.name;
    let side = if name.starts_with("least") || name.ends_with("below") { Less } else { Greater };
    let bound = |value: &Value| value.to_number("the bound").map(Bound::new);
    let range = |first, last| Ok::<_, Fault>(to_term(first, "`first`")?..=to_term(last, "`last`")?);
    Ok(match name {
        "count" | "index" => search(terms, args)?,
        "count_below" => terms.count_below(to_term(args.exactly(["n"])?[0], "`n`")?)?.into(),
        "density" => {
            let n = to_term(args.exactly(["n"])?[0], "`n`")?;
            if n < 1 {
                bail!("a density needs n >= 1, not {n}");
            }
            Fraction(terms.count_below(n)? as i64, n).exact()?.into()
        }
        "least_density" | "greatest_density" => {
            let [first, last] = args.exactly(["first", "last"])?;
            terms.extreme_density(range(first, last)?, side)?.exact()?.into()
        }
        "density_below" | "density_above" => {
            let [limit, first, last] = args.exactly(["bound", "first", "last"])?;
            Value::object(terms.density_beyond(&bound(limit)?, range(first, last)?, side)?)
        }
        "ratio_below" | "ratio_above" => {
            let limit = bound(args.exactly(["bound"])?[0])?;
            Value::object(terms.with_ratio(|ratio| Ok(limit.place(ratio)? == side))?)
        }
        "ratio_between" => {
            let [low, high] = args.exactly(["low", "high"])?;
            if high.precedes(low, false)? {
                bail!("no ratio lies between these: `high` is less than `low`");
            }
            let (low, high) = (bound(low)?, bound(high)?);
            let within = |ratio| Ok(low.place(ratio)?.is_ge() && high.place(ratio)?.is_le());
            Value::object(terms.with_ratio(within)?)
        }
        "differences" => {
            let ([], [slope]) = args.bind([], ["slope"])?;
            Value::object(terms.differences(slope.map_or(Ok(1), |given| given.to_int("`slope`"))?)?)
        }
        "mex" => {
            let ([], [start]) = args.bind([], ["start"])?;
            terms.mex(start.map_or(Ok(0), |given| to_term(given, "`start`"))?)?.into()
        }
        _ => {
            args.exactly([])?;
            summary(terms, name)?
        }
    })
}

/// The methods that take no argument.
fn summary(terms: &Sequence, name: &str) -> Result<Value> {
    Ok(match name {
        "sum" => terms.numbers()?.map(i128::from).sum::<i128>().into(),
        "partial_sums" => Value::object(terms.partial_sums()?),
        "gaps" => Value::object(terms.gaps()?),
        // A property of no terms at all would make a claim true for no reason.
        _ if terms.count() == 0 => bail!("`{name}` needs at least one term, and there are none"),
        "min" => terms.numbers()?.min().into(),
        "max" => terms.numbers()?.max().into(),
        "increasing" => terms.is_increasing()?.into(),
        "distinct" => terms.is_distinct()?.into(),
        "complementary" => terms.is_complementary()?.into(),
        "least_ratio" => terms.extreme_ratio(Less)?.exact()?.into(),
        "greatest_ratio" => terms.extreme_ratio(Greater)?.exact()?.into(),
        _ => bail!("a {} has no method `{name}`", terms.type_name()),
    })
}

/// `count` and `index`, as for a list.
fn search(terms: &Sequence, args: Args) -> Result<Value> {
    let [item] = args.exactly(["item"])?;
    let (mut first, mut count) = (None, 0usize);
    let mut note = |index| (first, count) = (first.or(Some(index)), count + 1);
    if let Some(wanted) = terms.as_term(item) {
        terms.positions(wanted)?.for_each(note);
    } else {
        for (index, _) in terms.column(Part::First).numbers()?.enumerate() {
            if terms.item(index)?.equals(item)? {
                note(index);
            }
        }
    }
    match first {
        _ if args.name == "count" => Ok(count.into()),
        Some(index) => Ok(index.into()),
        None => bail!("{} is not in this sequence", item.brief()),
    }
}
