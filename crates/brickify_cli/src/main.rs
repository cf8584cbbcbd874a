//! The `brickify` command.

mod arguments;
mod headless;
mod summary;

use anyhow::Context;
use arguments::Arguments;
use brickify::Format;
use clap::Parser;
use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let writing = |output: &std::path::Path| format!("{} cannot be written", output.display());
    for output in &arguments.outputs {
        Format::of(output).with_context(|| writing(output))?;
        let is_model = output
            .canonicalize()
            .is_ok_and(|output| arguments.model.canonicalize().is_ok_and(|model| model == output));
        anyhow::ensure!(!is_model, "{}: it is the model itself", writing(output));
    }
    let build = headless::build(arguments)?;
    // The files matter more than a summary that nobody is reading.
    let mut terminal = std::io::stdout();
    _ = summary::print(&build, &mut terminal);
    for output in &arguments.outputs {
        build.save(output).with_context(|| writing(output))?;
        _ = writeln!(terminal, "wrote {}", output.display());
    }
    Ok(())
}
