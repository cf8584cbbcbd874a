use super::{Layers, Linked, Symbol};
use crate::text::{self, ParseError, Version, is_default};
use crate::{Finish, Plastic, Rgb};
use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A rule: where these cells are found, place this brick. Its files end in `.pattern.ron`.
#[derive(Asset, TypePath, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", default, deny_unknown_fields)]
pub struct Pattern {
    /// The file format's version.
    #[serde(skip_serializing_if = "Version::is_implied")]
    pub version: Version,
    /// What reports and parts lists call the brick. It also seeds `chance`.
    pub name: String,
    /// The cells to look for.
    pub layers: Layers,
    /// What the brick looks like. A box by default.
    #[serde(skip_serializing_if = "is_default")]
    pub shape: Shape,
    /// Whether flat tops have studs. On by default.
    #[serde(skip_serializing_if = "is_true")]
    pub studs: bool,
    /// Which turns to try. The four upright ones by default.
    #[serde(skip_serializing_if = "is_default")]
    pub rotations: Rotations,
    /// Whether to try the mirror image too. Off by default.
    #[serde(skip_serializing_if = "is_default")]
    pub mirror: bool,
    /// The brick's lowest corner must be a multiple of this, after `offset`. The axes turn with the
    /// pattern. At least 1; (1, 1, 1) by default.
    #[serde(skip_serializing_if = "is_every_cell")]
    pub stride: [u32; 3],
    /// Shifts the stride. (0, 0, 0) by default.
    #[serde(skip_serializing_if = "is_default")]
    pub offset: [i32; 3],
    /// The share of places at which it is tried, always the same ones. From 0 to 1; 1 by default.
    #[serde(skip_serializing_if = "is_certain")]
    pub chance: f32,
    /// The model's by default.
    #[serde(skip_serializing_if = "is_default")]
    pub color: BrickColor,
    /// The real part, for LDraw files and parts lists.
    #[serde(skip_serializing_if = "is_default")]
    pub ldraw: Option<LDrawPart>,
    /// A pattern that is switched off is kept, but never placed. On by default.
    #[serde(skip_serializing_if = "is_true")]
    pub enabled: bool,
}

/// What a brick looks like. Shapes fill the box around the `1` and `X` cells; slopes fall toward +x.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// The cells as one piece.
    #[default]
    Box,
    /// The same, 0.4 cell widths high.
    Plate,
    /// A plate that never has studs.
    Tile,
    /// Flat for one cell, then falling.
    Slope,
    /// Flat for one cell, then falling toward both +x and +z.
    CornerSlope,
    /// A slope's underside: standing on one cell, and overhanging the rest.
    InvertedSlope,
    /// A ramp with no flat part.
    Wedge,
    /// The cells as one piece, with a wide bevel that sets it off from its neighbours.
    Piece,
    /// Your own mesh, in cell widths, with its origin at the middle of the box's floor.
    Mesh(Linked<Mesh>),
}

/// Which turns of a pattern are tried.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rotations {
    /// No turn at all.
    AsWritten,
    /// The four about the vertical axis.
    #[default]
    Upright,
    /// All 24. The style's cells must be cubes.
    All,
}

/// Where a brick gets its colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum BrickColor {
    /// From the voxels that it covers, whose visible ones must all have one palette colour.
    #[default]
    Model,
    /// This opaque colour, whatever it covers.
    Fixed(Rgb),
    /// This translucent one.
    Glass(Rgb),
    /// This glowing one.
    Glow(Rgb),
}

impl BrickColor {
    /// The colour, unless it is the model's.
    pub fn fixed(self) -> Option<Plastic> {
        match self {
            Self::Model => None,
            Self::Fixed(rgb) => Some(rgb.into()),
            Self::Glass(rgb) => Some(Plastic { rgb, finish: Finish::Glass }),
            Self::Glow(rgb) => Some(Plastic { rgb, finish: Finish::Glow }),
        }
    }
}

/// How an LDraw part sits in a pattern.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LDrawPart {
    /// The part's number, such as `"3001"`.
    pub part: String,
    /// Quarter turns to give the part, anticlockwise seen from above. LDraw's slopes need 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turns: u8,
    /// The part's origin, in cells from the lowest corner of the brick's box. By default, the middle
    /// of the brick's top.
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Option<[f32; 3]>,
}

impl Default for Pattern {
    /// A 1×1 brick.
    fn default() -> Self {
        Self {
            version: default(),
            name: "pattern".into(),
            layers: default(),
            shape: default(),
            studs: true,
            rotations: default(),
            mirror: false,
            stride: [1; 3],
            offset: [0; 3],
            chance: 1.0,
            color: default(),
            ldraw: None,
            enabled: true,
        }
    }
}

impl Pattern {
    /// Reads the text of a pattern file.
    pub fn from_ron(text: &str) -> Result<Self, ParseError> {
        text::parse(text)
    }

    /// The text of a pattern file: one line a field, with defaults left out.
    pub fn to_ron(&self) -> String {
        text::print(&Self { version: Version::STATED, ..self.clone() }, 1)
    }

    /// Says why the pattern cannot be placed, if it cannot.
    pub fn check(&self) -> Result<(), String> {
        let has = |symbol| self.layers.has(symbol);
        if !has(Symbol::Brick) && !has(Symbol::Add) {
            Err("it has nothing to place: no cell is 1 or X".into())
        } else if !has(Symbol::Brick) && !has(Symbol::Solid) && !has(Symbol::Placed) {
            Err("it would float: with no 1, it needs a # or = to rest on".into())
        } else if self.stride.iter().any(|stride| !(1..=1 << 16).contains(stride)) {
            Err(format!(
                "its stride must be from 1 to 65536 on each axis, but is {:?}",
                self.stride
            ))
        } else if !(0.0..=1.0).contains(&self.chance) {
            Err(format!("its chance must be from 0 to 1, but is {}", self.chance))
        } else if self
            .ldraw
            .iter()
            .flat_map(|part| part.origin)
            .flatten()
            .any(|coordinate| !coordinate.is_finite())
        {
            Err("its LDraw origin must be finite".into())
        } else {
            Ok(())
        }
    }

    pub(crate) fn check_filler(&self) -> Result<(), String> {
        let always_fits = self.layers == default()
            && self.enabled
            && is_every_cell(&self.stride)
            && is_certain(&self.chance);
        if always_fits {
            Ok(())
        } else {
            Err("a filler must fit everywhere: layers [[\"1\"]], enabled, with no stride or chance"
                .into())
        }
    }
}

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, output)
    }
}

/// Checked while it is read, so that the error has a position.
impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let pattern = Self::deserialize(input)?;
        match pattern.check() {
            Err(cause) if pattern.enabled => Err(de::Error::custom(format_args!(
                "pattern {:?} cannot be used: {cause}",
                pattern.name
            ))),
            _ => Ok(pattern),
        }
    }
}

fn is_true(value: &bool) -> bool {
    *value
}

fn is_every_cell(stride: &[u32; 3]) -> bool {
    *stride == [1; 3]
}

fn is_certain(chance: &f32) -> bool {
    *chance == 1.0
}
