use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::LazyLock;

/// An 8-bit sRGB colour, written `"#rrggbb"` in files.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Reflect,
    Serialize,
    Deserialize,
)]
#[serde(try_from = "String", into = "String")]
pub struct Rgb(pub [u8; 3]);

/// What a brick is made of.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Reflect,
    Serialize,
    Deserialize,
)]
pub enum Finish {
    /// Opaque plastic.
    #[default]
    Solid,
    /// Translucent plastic.
    Glass,
    /// Plastic that gives off its own light.
    Glow,
}

/// The colour and finish of a voxel or brick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
pub struct Plastic {
    /// The colour.
    pub rgb: Rgb,
    /// What it is made of.
    pub finish: Finish,
}

static TO_LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|value| Srgba::gamma_function(value as f32 / 255.0)));

/// Indexed by the square root of a linear value, which spreads the steps evenly enough.
static TO_SRGB: LazyLock<[u8; 4096]> = LazyLock::new(|| {
    std::array::from_fn(|root| {
        (255.0 * Srgba::gamma_function_inverse((root as f32 / 4095.0).powi(2))).round() as u8
    })
});

impl Rgb {
    #[inline]
    pub(crate) fn to_linear(self) -> Vec3 {
        let table = &*TO_LINEAR;
        Vec3::from(self.0.map(|channel| table[usize::from(channel)]))
    }

    #[inline]
    pub(crate) fn from_linear(linear: Vec3) -> Self {
        let table = &*TO_SRGB;
        Self(
            linear
                .to_array()
                .map(|channel| table[((channel.sqrt() * 4095.0 + 0.5) as usize).min(4095)]),
        )
    }
}

impl From<Rgb> for Color {
    fn from(Rgb([r, g, b]): Rgb) -> Self {
        Color::srgb_u8(r, g, b)
    }
}

impl From<Color> for Rgb {
    fn from(color: Color) -> Self {
        Self(color.to_srgba().to_u8_array_no_alpha())
    }
}

impl From<Rgb> for Plastic {
    fn from(rgb: Rgb) -> Self {
        Self { rgb, finish: Finish::Solid }
    }
}

impl From<Color> for Plastic {
    fn from(color: Color) -> Self {
        Rgb::from(color).into()
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [r, g, b] = self.0;
        write!(formatter, "#{r:02X}{g:02X}{b:02X}")
    }
}

impl From<Rgb> for String {
    fn from(rgb: Rgb) -> Self {
        rgb.to_string()
    }
}

impl TryFrom<String> for Rgb {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let color = Srgba::hex(text.trim()).ok().filter(Alpha::is_fully_opaque);
        color
            .map(|color| Color::from(color).into())
            .ok_or_else(|| format!("{text:?} is not a colour such as \"#B40000\""))
    }
}
