use bevy::prelude::*;
use brickify::{Blend, Brickify, BuiltIn, Draw, Fill, InteriorColor, Palette, Sampling, Size};
use clap::Parser;
use std::path::{Path, PathBuf};

/// Turns a glTF, GLB or OBJ model into toy bricks.
#[derive(Parser)]
#[command(name = "brickify", version)]
pub struct Arguments {
    /// The model to read.
    pub model: PathBuf,
    /// Cell widths along the model's longest side, from 1 to 1024.
    #[arg(long, default_value_t = 32, value_name = "N")]
    size: u32,
    /// A cell's width in the model's units, in place of --size.
    #[arg(long, conflicts_with = "size", value_name = "WIDTH")]
    cell_width: Option<f32>,
    /// classic, plates, tetromino, cubes, or a .style.ron file.
    #[arg(long, default_value = "classic", value_name = "NAME|FILE", value_parser = style)]
    style: Choice<BuiltIn>,
    /// How much of the inside gets bricks.
    #[arg(long, default_value = "shell:2", value_name = "surface|shell:N|solid", value_parser = fill)]
    fill: Fill,
    /// best or best:N (chosen for the model), bricks (real colours), none, or a .palette.ron file.
    #[arg(long, default_value = "best", value_name = "NAME|FILE|none", value_parser = palette)]
    palette: Choice<Palette>,
    /// Speckle colours that lie between two of the palette's.
    #[arg(long)]
    dither: bool,
    /// Give patterns with a fixed colour the model's instead.
    #[arg(long)]
    model_colors: bool,
    /// Which rays are cast: a lattice, or N random ones from each cell.
    #[arg(long, default_value = "lattice", value_name = "lattice|scatter:N", value_parser = sampling)]
    sampling: Sampling,
    /// How the samples in a cell become one colour.
    #[arg(long, default_value = "mean", value_name = "mean|weighted|dominant", value_parser = blend)]
    blend: Blend,
    /// How voxels under the surface are coloured.
    #[arg(long, default_value = "nearest", value_name = "nearest|weighted", value_parser = interior)]
    interior: InteriorColor,
    /// A file to write: .ldr, .glb, .vox, .csv, .bricks or .json. May be given several times.
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    pub outputs: Vec<PathBuf>,
}

#[derive(Clone)]
enum Choice<T> {
    Named(T),
    File(PathBuf),
}

impl Arguments {
    pub fn settings(&self, assets: &AssetServer) -> Brickify {
        Brickify {
            size: self.cell_width.map_or(Size::Cells(self.size), Size::CellWidth),
            style: match &self.style {
                Choice::Named(style) => style.handle(),
                Choice::File(path) => assets.load(path.clone()),
            },
            fill: self.fill,
            palette: match &self.palette {
                Choice::Named(palette) => palette.clone(),
                Choice::File(path) => Palette::Asset(assets.load(path.clone())),
            },
            dither: self.dither,
            model_colors: self.model_colors,
            sampling: self.sampling,
            blend: self.blend,
            interior: self.interior,
            draw: Draw::Nothing,
            collider: false,
        }
    }
}

/// Splits `name:N`.
fn with_number(text: &str) -> Result<(String, Option<u32>), String> {
    let (name, number) =
        text.split_once(':').map_or((text, None), |(name, number)| (name, Some(number)));
    let number = number.map(|number| {
        number.trim().parse().map_err(|_| format!("{number:?} is not a whole number"))
    });
    Ok((name.trim().to_lowercase(), number.transpose()?))
}

fn file<T>(text: &str, names: &str) -> Result<Choice<T>, String> {
    let path = std::path::absolute(text).ok().filter(|_| Path::new(text).is_file());
    path.map(Choice::File).ok_or_else(|| format!("it is neither a file nor one of {names}"))
}

fn style(text: &str) -> Result<Choice<BuiltIn>, String> {
    BuiltIn::named(text).map_or_else(
        || file(text, &BuiltIn::ALL.map(BuiltIn::name).join(", ")),
        |style| Ok(Choice::Named(style)),
    )
}

fn palette(text: &str) -> Result<Choice<Palette>, String> {
    Ok(Choice::Named(
        match with_number(text).as_ref().map(|(name, number)| (name.as_str(), *number)) {
            Ok(("best", most)) => {
                Palette::Best(most.map_or(Palette::DEFAULT_COUNT, |most| most as usize))
            }
            Ok(("bricks", None)) => Palette::RealBricks,
            Ok(("none", None)) => Palette::None,
            _ => return file(text, "best, best:N, bricks, none"),
        },
    ))
}

fn fill(text: &str) -> Result<Fill, String> {
    let (name, depth) = with_number(text)?;
    match (name.as_str(), depth) {
        ("surface", None) => Ok(Fill::Surface),
        ("shell", depth) => Ok(depth.map_or_else(default, Fill::Shell)),
        ("solid", None) => Ok(Fill::Solid),
        _ => Err("use surface, shell:N or solid".into()),
    }
}

fn sampling(text: &str) -> Result<Sampling, String> {
    let (name, rays) = with_number(text)?;
    match (name.as_str(), rays) {
        ("lattice", None) => Ok(Sampling::Lattice),
        ("scatter", rays) => Ok(Sampling::Scatter { rays: rays.unwrap_or(16), seed: 0 }),
        _ => Err("use lattice or scatter:N".into()),
    }
}

fn blend(text: &str) -> Result<Blend, &'static str> {
    match text.to_lowercase().as_str() {
        "mean" => Ok(Blend::Mean),
        "weighted" => Ok(Blend::Weighted),
        "dominant" => Ok(Blend::Dominant),
        _ => Err("use mean, weighted or dominant"),
    }
}

fn interior(text: &str) -> Result<InteriorColor, &'static str> {
    match text.to_lowercase().as_str() {
        "nearest" => Ok(InteriorColor::Nearest),
        "weighted" => Ok(InteriorColor::Weighted),
        _ => Err("use nearest or weighted"),
    }
}
