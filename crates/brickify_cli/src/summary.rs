use brickify::Build;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

pub fn print(
    Build { voxels, proxy, layout, timings }: &Build,
    output: &mut impl Write,
) -> io::Result<()> {
    let (size, counts) = (voxels.region().size(), layout.counts());
    let colors = layout.bricks().map(|brick| brick.color).collect::<BTreeSet<_>>().len();
    let share = |count: usize| 100.0 * count as f64 / layout.len() as f64;
    let (fillers, loose) = (counts.last().copied().unwrap_or_default(), layout.loose_count());
    let time = timings.collider + timings.voxelize + timings.proxy + timings.layout;

    writeln!(output, "grid     {} × {} × {} cells", size.x, size.y, size.z)?;
    writeln!(output, "voxels   {}, in {} proxy boxes", voxels.count(), proxy.boxes().count())?;
    writeln!(
        output,
        "bricks   {}, in {colors} colour{}",
        layout.len(),
        if colors == 1 { "" } else { "s" }
    )?;
    let mut by_name = BTreeMap::<_, usize>::new();
    layout
        .rules()
        .patterns()
        .zip(counts)
        .for_each(|(pattern, count)| *by_name.entry(&pattern.name).or_default() += count);
    for (name, count) in by_name.into_iter().filter(|&(_, count)| count > 0) {
        writeln!(output, "{count:>15}  {}", name.replace(char::is_control, " "))?;
    }
    writeln!(output, "fillers  {fillers} ({:.1}%)", share(fillers))?;
    writeln!(output, "loose    {loose} ({:.1}%)", share(loose))?;
    writeln!(output, "time     {time:.1?}")
}
