//! Functions of numbers.

use dashu_base::{BitTest, Gcd, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::base::fault::{Raised, Result, bail, raise};
use crate::base::meter;
use crate::lang::syntax::BinaryOp::{Add, Div, FloorDiv, Mod, Mul, Pow, Sub};
use crate::lang::value::{Value, builtins};
use crate::number::{self, Number};

builtins! {
    pub static BUILTINS;

    /// A number without its sign.
    #[means(Abs)]
    fn abs(x: &Value) {
        match x {
            Value::Int(small) => Ok(small.unsigned_abs().into()),
            Value::Infinity(_) => Ok(Value::Infinity(1)),
            _ => of_one(x, "abs", Number::abs),
        }
    }

    /// The greatest integer that is not above `x`.
    #[means(Floor)]
    fn floor(x: &Value) { of_one(x, "floor", Number::floor) }

    /// The least integer that is not below `x`.
    #[means(Ceil)]
    fn ceil(x: &Value) { of_one(x, "ceil", Number::ceil) }

    /// A number without its fractional part.
    #[means(Trunc)]
    fn trunc(x: &Value) { of_one(x, "trunc", Number::truncate) }

    /// The square root.
    #[means(Sqrt)]
    fn sqrt(x: Number) { x.sqrt() }

    /// e to a power.
    fn exp(x: Number) { x.exp() }

    /// The logarithm to base 2.
    fn log2(x: Number) { x.log_to_base(&2.into()) }

    /// The logarithm to base 10.
    fn log10(x: Number) { x.log_to_base(&10.into()) }

    /// The logarithm, to base e unless another is given.
    fn log(x: Number, base: Option<Number>) {
        base.map_or_else(|| x.log(), |base| x.log_to_base(&base))
    }

    /// The nearest integer, or the nearest number with so many places. A tie goes to the even
    /// digit.
    #[means(Round)]
    fn round(number: &Value, ndigits: Option<i64>) {
        match ndigits {
            Some(places) if let Some(own) = number.special("__round__", &[places.into()])? => {
                Ok(own)
            }
            Some(places) => {
                number.to_number("what `round` takes")?.round_to(places).map(Value::from)
            }
            None => of_one(number, "round", Number::round),
        }
    }

    /// The pair of `a // b` and `a % b`.
    #[means(DivMod)]
    fn divmod(a: &Value, b: &Value) { if a.class().or(b.class()).is_some()
            && let Some(own) = a.either_special(["__divmod__", "__rdivmod__"], b)?
        {
            return Ok(own);
        }
        Ok(Value::pair(a.binary(FloorDiv, b)?, a.binary(Mod, b)?)) }

    /// A power, perhaps modulo an integer.
    #[means(Pow)]
    fn pow(base: &Value, exp: &Value, r#mod: Option<&Value>) {
        r#mod.map_or_else(|| base.binary(Pow, exp), |modulus| modular_power(base, exp, modulus))
    }

    /// The square root, rounded down.
    #[means(Isqrt)]
    fn isqrt(n: IBig) {
        let square = natural(n, "what `isqrt` takes")?;
        number::pay_for_product(square.bit_len() / 2, square.bit_len() / 2)?;
        Ok(IBig::from(square.sqrt()))
    }

    /// The greatest common divisor.
    #[means(Gcd)]
    fn gcd(integers: &[Value]) { integers.iter().try_fold(Value::Int(0), |a, b| gcd(&a, b)) }

    /// The least common multiple.
    fn lcm(integers: &[Value]) {
        integers.iter().try_fold(Value::Int(1), |a, b| match gcd(&a, b)? {
            Value::Int(0) => Ok(Value::Int(0)),
            common => {
                Ok(a.binary(FloorDiv, &common)?.binary(Mul, b)?.to_number("this")?.abs()?.into())
            }
        })
    }

    /// The product of the integers from 1 to `n`.
    #[means(Factorial)]
    fn factorial(n: IBig) { natural(n, "what `factorial` takes").and_then(|n| falling(&n, &n)) }

    /// The number of ways to arrange `k` of `n` things.
    #[means(Perm)]
    fn perm(n: IBig, k: Option<IBig>) {
        falling(&natural(n.clone(), "`n`")?, &natural(k.unwrap_or(n), "`k`")?)
    }

    /// The number of ways to choose `k` of `n` things.
    #[means(Comb)]
    fn comb(n: IBig, k: IBig) {
        let (n, k) = (natural(n, "`n`")?, natural(k, "`k`")?);
        if k > n {
            return Ok(Value::Int(0));
        }
        let k = (&n - &k).min(k);
        falling(&n, &k)?.binary(FloorDiv, &falling(&k, &k)?)
    }

    /// Whether `n` is one of 1, k, k², ….
    #[means(IsPower)]
    fn is_power(n: IBig, k: IBig) { Ok(largest_power(&n, k)? == Some(n)) }

    /// The largest of 1, k, k², … that is at most `n`.
    #[means(FloorPower)]
    fn floor_power(n: IBig, k: IBig) {
        let Some(power) = largest_power(&n, k)? else {
            bail!("`n` must be at least 1, but it is {}", Value::from(n).brief())
        };
        Ok(power)
    }
}

builtins! {
    pub static METHODS;

    /// The number of binary digits.
    fn bit_length(this: IBig) { Ok(magnitude(this)?.bit_len()) }

    /// The number of ones in binary.
    fn bit_count(this: IBig) { Ok(magnitude(this)?.count_ones()) }

    /// Whether it is whole.
    fn is_integer(this: &Value) { Ok(!this.binary(Mod, &Value::Int(1))?.truthy()?) }

    /// Its numerator and its denominator.
    fn as_integer_ratio(this: &Value) { ratio(this) }

    /// The nearest fraction whose denominator is within a bound.
    fn limit_denominator(this: &Value, max_denominator: Option<IBig>) {
        let most = max_denominator.unwrap_or(1_000_000.into());
        if most < IBig::ONE {
            raise!(Value, "the denominator must be at least 1");
        }
        nearest_fraction(this, &most.into())
    }
}

/// The nearest is the last convergent that fits, or the last mediant on its other side.
fn nearest_fraction(x: &Value, most: &Value) -> Result<Value> {
    let (zero, one) = (Value::Int(0), Value::Int(1));
    let (mut older, mut newer) = ([zero.clone(), one.clone()], [one.clone(), zero]);
    let mix = |older: &[Value; 2], times: &Value, newer: &[Value; 2]| -> Result<_> {
        let part = |at: usize| older[at].binary(Add, &times.binary(Mul, &newer[at])?);
        Ok([part(0)?, part(1)?])
    };
    let mut rest = x.clone();
    loop {
        let whole = rest.binary(FloorDiv, &one)?;
        let next = mix(&older, &whole, &newer)?;
        if most.precedes(&next[1], false)? {
            break;
        }
        older = std::mem::replace(&mut newer, next);
        let fraction = rest.binary(Sub, &whole)?;
        if !fraction.truthy()? {
            return newer[0].binary(Div, &newer[1]);
        }
        rest = one.binary(Div, &fraction)?;
    }
    let mediant = mix(&older, &most.binary(Sub, &older[1])?.binary(FloorDiv, &newer[1])?, &newer)?;
    let (mediant, convergent) =
        (mediant[0].binary(Div, &mediant[1])?, newer[0].binary(Div, &newer[1])?);
    let error = |guess: &Value| guess.binary(Sub, x)?.to_number("this")?.abs();
    Ok(if error(&convergent)?.compare(&error(&mediant)?)?.is_le() { convergent } else { mediant })
}

fn magnitude(whole: IBig) -> Result<UBig> {
    meter::spend(whole.bit_len() / 256).map(|()| whole.unsigned_abs())
}

/// What a method such as `__abs__` gives, or else `function` of the number.
#[inline]
fn of_one<T: Into<Value>>(
    x: &Value,
    name: &str,
    function: impl Fn(&Number) -> Result<T>,
) -> Result<Value> {
    if x.class().is_some()
        && let Some(own) = x.special(&format!("__{name}__"), &[])?
    {
        return Ok(own);
    }
    if let Value::Infinity(_) = x {
        raise!(Overflow, "infinity is no integer");
    }
    let wrong = || x.mismatch(&format!("what `{name}` takes"), "a number");
    function(&x.as_number().ok_or_else(wrong)?).map(Into::into)
}

fn natural(whole: IBig, what: &str) -> Result<UBig> {
    UBig::try_from(whole.clone())
        .map_err(|_| Value::from(whole).mismatch(what, "zero or more").raising(Raised::Value))
}

fn ratio(x: &Value) -> Result<Value> {
    let ratio = x
        .to_number("this")?
        .to_rational()
        .ok_or_else(|| x.mismatch("this", "a fraction").sealed())?;
    let (above, below) = ratio.into_parts();
    Ok((above, IBig::from(below)).into())
}

fn gcd(a: &Value, b: &Value) -> Result<Value> {
    if let (Value::Int(a), Value::Int(b)) = (a, b)
        && *b != 0
    {
        return meter::spend(16).map(|()| a.unsigned_abs().gcd(b.unsigned_abs()).into());
    }
    let (a, b) = (a.to_big("each number")?, b.to_big("each number")?);
    number::pay_for_fraction(a.bit_len(), b.bit_len())?;
    Ok(IBig::from(number::gcd(&a, &b)).into())
}

/// `n (n - 1) …` to `count` factors.
fn falling(n: &UBig, count: &UBig) -> Result<Value> {
    if count > n {
        return Ok(Value::Int(0));
    }
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    number::admit_bits(count.saturating_mul(n.bit_len().saturating_sub(3)))?;
    descending_product(&IBig::from(n.clone()).into(), count)
}

/// Multiplying halves keeps the operands alike in size, which suits the fast algorithms.
fn descending_product(top: &Value, count: usize) -> Result<Value> {
    meter::spend(4)?;
    match count {
        0 => Ok(Value::Int(1)),
        1 => Ok(top.clone()),
        _ => {
            let lower =
                descending_product(&top.binary(Sub, &(count / 2).into())?, count - count / 2)?;
            descending_product(top, count / 2)?.binary(Mul, &lower)
        }
    }
}

fn modular_power(base: &Value, exponent: &Value, modulus: &Value) -> Result<Value> {
    if let (Value::Int(base), Value::Int(exponent @ 0..), Value::Int(modulus @ 1..)) =
        (base, exponent, modulus)
    {
        let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % *modulus as u128) as u64;
        let base = base.rem_euclid(*modulus) as u64;
        let step = |power: u64, place: usize| {
            times(times(power, power), if exponent.bit(place) { base } else { 1 })
        };
        meter::spend(4 * exponent.bit_len())?;
        return Ok((0..exponent.bit_len()).rev().fold(1 % *modulus as u64, step).into());
    }
    if !modulus.truthy()? {
        raise!(Value, "the modulus must not be zero");
    }
    let (exponent, modulus) =
        (exponent.to_big("the exponent")?, Value::from(modulus.to_big("the modulus")?));
    let mut base = Value::from(base.to_big("the base")?).binary(Mod, &modulus)?;
    if exponent < IBig::ZERO {
        base = inverse(&base, &modulus)?;
    }
    let (exponent, mut power) = (exponent.unsigned_abs(), Value::Int(1).binary(Mod, &modulus)?);
    for place in (0..exponent.bit_len()).rev() {
        meter::spend(4)?;
        power = power.binary(Mul, &power)?.binary(Mod, &modulus)?;
        if exponent.bit(place) {
            power = power.binary(Mul, &base)?.binary(Mod, &modulus)?;
        }
    }
    Ok(power)
}

/// By Euclid's algorithm: each remainder is its multiplier times `base`, modulo `modulus`.
fn inverse(base: &Value, modulus: &Value) -> Result<Value> {
    let (mut older, mut newer) = ([modulus.clone(), Value::Int(0)], [base.clone(), Value::Int(1)]);
    while newer[0].truthy()? {
        let times = older[0].binary(FloorDiv, &newer[0])?;
        let step = |at: usize| older[at].binary(Sub, &times.binary(Mul, &newer[at])?);
        let next = [step(0)?, step(1)?];
        older = std::mem::replace(&mut newer, next);
    }
    if !matches!(older[0], Value::Int(1 | -1)) {
        raise!(Value, "{} has no inverse modulo {}", base.brief(), modulus.brief());
    }
    older[0].binary(Mul, &older[1])?.binary(Mod, modulus)
}

/// The largest power of `k` that is not above `n`, if there is one.
fn largest_power(n: &IBig, k: IBig) -> Result<Option<IBig>> {
    if k < IBig::from(2) {
        bail!("`k` must be at least 2");
    }
    // It is found from k, k², k⁴, …, largest first, as one finds the bits of the exponent.
    let bits = n.bit_len();
    number::pay_for_product(bits / 2, bits / 2)?;
    let (mut squares, mut square) = (Vec::new(), k);
    while square <= *n {
        number::pay_for_product(bits / 2, bits / 2)?;
        let next = square.sqr().into();
        squares.push(std::mem::replace(&mut square, next));
    }
    let grow =
        |power: IBig, square| Some(&power * square).filter(|more| more <= n).unwrap_or(power);
    Ok((*n >= IBig::ONE).then(|| squares.iter().rev().fold(IBig::ONE, grow)))
}
