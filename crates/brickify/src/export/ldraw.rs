use super::{ExportError, Format};
use crate::{Finish, LaidBrick, Layout, Swatch, shape};
use bevy::prelude::*;
use std::f32::consts::FRAC_PI_2;
use std::io::Write;

/// A stud's width in LDraw units.
const STUD: f32 = 20.0;
/// Bevy's (x, y, z) is LDraw's (x, −y, −z).
const FLIP: Vec3 = vec3(1.0, -1.0, -1.0);

pub(super) fn write(
    layout: &Layout,
    name: &str,
    output: &mut impl Write,
) -> Result<(), ExportError> {
    let mut bricks: Vec<_> = layout.bricks().collect();
    bricks.sort_by_key(|brick| brick.region().min.y);
    let lines = bricks
        .iter()
        .map(|&brick| part_line(brick, layout.rules().cell_height()))
        .collect::<Result<Vec<_>, _>>()?;

    // A first line that starts with a keyword would be a command, so the title starts with our own word.
    let name = one_line(name);
    write!(output, "0 Model {name}\r\n0 Name: {name}.ldr\r\n0 Author: brickify\r\n")?;
    let swatch = super::swatches(layout);
    for (index, (brick, line)) in bricks.iter().zip(lines).enumerate() {
        write!(output, "1 {} {line}\r\n", color_code(&swatch(brick.color)))?;
        if bricks.get(index + 1).is_none_or(|next| next.region().min.y != brick.region().min.y) {
            write!(output, "0 STEP\r\n")?;
        }
    }
    Ok(())
}

/// The position, matrix and file of a brick.
fn part_line(brick: LaidBrick, cell_height: f32) -> Result<String, ExportError> {
    let pattern = brick.pattern;
    let no_part = || {
        let hint = "the styles classic and plates have one for every pattern";
        Format::LDraw.refuses(format!("pattern {:?} has no LDraw part; {hint}", pattern.name))
    };
    let part =
        pattern.ldraw.as_ref().filter(|part| !part.part.trim().is_empty()).ok_or_else(no_part)?;
    let (cell, size, region) =
        (vec3(1.0, cell_height, 1.0), pattern.layers.body().size().as_vec3(), brick.region());
    let origin =
        part.origin.map_or((0.5 * size).with_y(shape::height(pattern, cell_height)), |origin| {
            Vec3::from(origin) * cell
        });

    let turn = brick.variant.orientation.matrix();
    let position = (0.5 * (region.min + region.max).as_vec3() * cell
        + turn * (origin - 0.5 * size * cell))
        * STUD
        * FLIP;
    let matrix = Mat3::from_diagonal(FLIP)
        * turn
        * Mat3::from_rotation_y(f32::from(part.turns % 4) * FRAC_PI_2)
        * Mat3::from_diagonal(FLIP);
    // Adding zero turns −0 into 0.
    let numbers = position
        .to_array()
        .into_iter()
        .chain(matrix.transpose().to_cols_array())
        .map(|number| ((number * 100.0).round() / 100.0 + 0.0).to_string());
    let file = one_line(part.part.trim());
    Ok(format!(
        "{} {file}{}",
        numbers.collect::<Vec<_>>().join(" "),
        if file.contains('.') { "" } else { ".dat" }
    ))
}

fn color_code(swatch: &Swatch) -> String {
    let [r, g, b] = swatch.rgb.0;
    let kind = if swatch.finish == Finish::Glass { 3 } else { 2 };
    swatch.ldraw.map_or_else(|| format!("0x{kind}{r:02X}{g:02X}{b:02X}"), |code| code.to_string())
}

fn one_line(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || letter.is_whitespace(), " ")
}
