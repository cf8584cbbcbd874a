//! Writes `docs/built-in-styles.md`, with a picture of each built-in pattern.

use brickify::{BuiltIn, Rules};
use brickify_inspector::{Viewpoint, picture};
use std::fmt::Write;
use std::path::Path;

const SIDE: usize = 112;

fn main() -> anyhow::Result<()> {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    std::fs::create_dir_all(docs.join("images/patterns"))?;
    let mut page = String::from(
        "# The built-in styles\n\n\
         Patterns are listed in the order that they are tried, with the filler last. Faint boxes must be solid, and small blue ones air.\n\
         The files are in `crates/brickify/styles`, and `cargo run --example make_style_sheet` writes this page from them.\n",
    );
    for style in BuiltIn::ALL {
        let rules = Rules::new(&style.style())?;
        writeln!(
            page,
            "\n## {}\n\nA cell's height is {} of its width.\n",
            style.name(),
            rules.cell_height()
        )?;
        writeln!(page, "| | pattern | layers | chance | LDraw part |\n|---|---|---|---|---|")?;
        for (index, pattern) in rules.patterns().enumerate() {
            let file =
                format!("images/patterns/{}-{}.png", style.name(), pattern.name.replace(' ', "-"));
            let pixels =
                picture(&rules, &rules.variants(index)[0], Viewpoint::default(), SIDE).pixels;
            let bytes: Vec<_> =
                pixels.iter().flat_map(|pixel| pixel.to_srgba_unmultiplied()).collect();
            image::save_buffer(
                docs.join(&file),
                &bytes,
                SIDE as u32,
                SIDE as u32,
                image::ColorType::Rgba8,
            )?;
            let (layers, part) = (
                Vec::from(pattern.layers.clone()),
                pattern.ldraw.as_ref().map_or("", |part| &part.part),
            );
            writeln!(
                page,
                "| ![]({file}) | {} | `{layers:?}` | {} | {part} |",
                pattern.name, pattern.chance
            )?;
        }
    }
    Ok(std::fs::write(docs.join("built-in-styles.md"), page)?)
}
