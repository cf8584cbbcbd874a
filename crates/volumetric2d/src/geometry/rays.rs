//! A lamp's rays and the sun's, as they cross the rows of a grid.

use bevy::math::{DVec2, IRect};

/// Rays that all go up or all go down, numbered from left to right.
pub(crate) trait Rays {
    /// The first row within `window` that the rays cross, when each row is `step` from the last.
    fn first_row(&self, window: IRect, step: i32) -> i32;
    fn at_height(&self, y: f64, step: i32) -> Crossings;
    /// How far each ray moves along x from one row to the next.
    fn spread(&self, step: i32) -> Crossings;
}

/// Where rays cross one level line: ray `u` is at `x = shift + u * spacing`.
#[derive(Clone, Copy)]
pub(crate) struct Crossings {
    shift: f64,
    spacing: f64,
    density: f64,
}

/// The spacing of a lamp's rays on a line that they start beyond.
const AT_SOURCE: f64 = 1e-100;

impl Crossings {
    #[inline]
    pub fn is_at_source(self) -> bool {
        self.spacing == AT_SOURCE
    }

    #[inline]
    pub fn x(self, ray: f64) -> f64 {
        self.shift + ray * self.spacing
    }

    #[inline]
    pub fn ray(self, x: i32) -> f64 {
        (f64::from(x) - self.shift) * self.density
    }
}

/// Rays from a point that is on no grid line, numbered by their change in x for each row.
pub(crate) struct Spokes(pub DVec2);

impl Spokes {
    /// The number of a ray that is level for all purposes.
    pub const LEVEL: f64 = 1e30;
}

impl Rays for Spokes {
    fn first_row(&self, window: IRect, step: i32) -> i32 {
        // Any row below zero is outside the window, so truncation from −1 serves as a floor.
        let own = ((self.0.y + 1.0).max(0.0) as i32) - 1;
        if step > 0 { own.max(window.min.y) } else { own.min(window.max.y - 1) }
    }

    #[inline]
    fn at_height(&self, y: f64, step: i32) -> Crossings {
        let spacing = greater((y - self.0.y) * f64::from(step), AT_SOURCE);
        Crossings { shift: self.0.x, spacing, density: spacing.recip() }
    }

    #[inline]
    fn spread(&self, _: i32) -> Crossings {
        Crossings { shift: 0.0, spacing: 1.0, density: 1.0 }
    }
}

/// Parallel rays with this change in x for each unit of y, numbered by their x at y = 0.
pub(crate) struct Comb(pub f64);

impl Rays for Comb {
    fn first_row(&self, window: IRect, step: i32) -> i32 {
        if step > 0 { window.min.y } else { window.max.y - 1 }
    }

    #[inline]
    fn at_height(&self, y: f64, _: i32) -> Crossings {
        Crossings { shift: self.0 * y, spacing: 1.0, density: 1.0 }
    }

    #[inline]
    fn spread(&self, step: i32) -> Crossings {
        Crossings { shift: self.0 * f64::from(step), spacing: 0.0, density: 0.0 }
    }
}

/// `f64::min` and `max` are slower, as they look out for NaN.
#[inline]
pub(super) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline]
pub(super) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
