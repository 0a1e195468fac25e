//! Trigonometry, in radians.

use crate::lang::value::{Value, builtins};
use crate::number::Number;

builtins! {
    pub static BUILTINS;

    /// The sine of an angle in radians.
    fn sin(x: Number) { x.sin() }

    /// The cosine of an angle in radians.
    fn cos(x: Number) { x.cos() }

    /// The tangent of an angle in radians.
    fn tan(x: Number) { x.tan() }

    /// The angle from -pi/2 to pi/2 that has this sine.
    fn asin(x: Number) { x.asin() }

    /// The angle from 0 to pi that has this cosine.
    fn acos(x: Number) { x.acos() }

    /// The angle from -pi/2 to pi/2 that has this tangent.
    fn atan(x: &Value) {
        match x {
            Value::Infinity(sign) => Number::from(*sign).atan2(&0.into()),
            _ => x.to_number("what `atan` takes")?.atan(),
        }
    }

    /// The angle of the point (x, y), above -pi and up to pi.
    fn atan2(y: Number, x: Number) { y.atan2(&x) }
}
