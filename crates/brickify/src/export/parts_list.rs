use crate::Layout;
use std::collections::BTreeMap;
use std::io::Write;

pub(super) fn write(layout: &Layout, output: impl Write) -> csv::Result<()> {
    let mut counts = BTreeMap::<_, usize>::new();
    for brick in layout.bricks() {
        let part = brick.pattern.ldraw.as_ref().map_or("", |ldraw| &ldraw.part);
        *counts.entry((brick.pattern.name.as_str(), part, brick.color)).or_default() += 1;
    }
    let (mut table, swatch) = (csv::Writer::from_writer(output), super::swatches(layout));
    table.write_record([
        "pattern",
        "ldraw_part",
        "color",
        "color_name",
        "finish",
        "ldraw_color",
        "count",
    ])?;
    for ((name, part, color), count) in counts {
        let swatch = swatch(color);
        table.serialize((
            as_text(name),
            as_text(part),
            color.rgb,
            as_text(&swatch.name),
            color.finish,
            swatch.ldraw,
            count,
        ))?;
    }
    Ok(table.flush()?)
}

/// Keeps a spreadsheet from running a name as a formula.
fn as_text(name: &str) -> String {
    let is_risky =
        name.starts_with(['\t', '\r', '\n']) || name.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{name}", if is_risky { "'" } else { "" })
}
