//! The command, run as a user would run it.

use serde_json::{Value, json};
use std::fs;
use std::process::Command;
use tempfile::TempDir;

const CUBE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n\
                    f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
        Self(folder)
    }

    /// All that was printed, or only the error if the command failed.
    fn run(&self, arguments: &[&str]) -> Result<String, String> {
        let output = Command::new(env!("CARGO_BIN_EXE_brickify"))
            .args(arguments)
            .current_dir(&self.0)
            .env_remove("DISPLAY")
            .output()
            .unwrap();
        let [summary, error] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert!(!error.contains("panicked"), "{error}");
        if output.status.success() { Ok(summary + &error) } else { Err(error) }
    }

    fn report(&self, arguments: &[&str]) -> Value {
        self.run(&[arguments, &["-o", "report.json"]].concat()).unwrap();
        serde_json::from_slice(&fs::read(self.0.path().join("report.json")).unwrap()).unwrap()
    }
}

#[test]
fn an_obj_gives_the_same_report_however_it_was_saved() {
    let (crlf, marked) = (CUBE.replace('\n', "\r\n"), format!("\u{feff}{CUBE}"));
    let untidy = format!("# café\n\n{}", CUBE.trim_end().replace("v ", "v  ").replace('\n', " \n"));
    let files = [
        ("cube.obj", CUBE.as_bytes()),
        ("my cübe #2.OBJ", crlf.as_bytes()),
        ("marked.Obj", marked.as_bytes()),
        ("untidy.obj", untidy.as_bytes()),
    ];
    let folder = Folder::with(&files);
    for (name, _) in files {
        let report = folder.report(&[name, "--size", "8", "--style", "cubes", "--fill", "solid"]);
        assert_eq!(report["boxes"], json!([[0, 0, 0, 8, 8, 8]]), "{name}");
        assert_eq!(
            (&report["voxels"][511], &report["cell"]),
            (&json!([7, 7, 7, 255, 255, 255]), &json!([0.125, 0.125, 0.125]))
        );
    }
}

#[test]
fn png_and_jpeg_textures_colour_the_voxels() {
    let textured = format!("mtllib m.mtl\nusemtl m\nvt 0.5 0.5\n{}f 1/1 2/1 3/1\n", &CUBE[..24]);
    for image in ["skin.png", "skin.jpg"] {
        let folder = Folder::with(&[
            ("m.obj", textured.as_bytes()),
            ("m.mtl", format!("newmtl m\nmap_Kd {image}\n").as_bytes()),
        ]);
        assert!(folder.run(&["m.obj"]).unwrap_err().contains(image));
        image::RgbImage::from_pixel(8, 8, image::Rgb([200, 40, 90]))
            .save(folder.0.path().join(image))
            .unwrap();
        let voxel = folder.report(&["m.obj"])["voxels"][0].clone();
        assert!(
            [200, 40, 90].into_iter().zip(3..).all(|(expected, channel)| voxel[channel]
                .as_u64()
                .unwrap()
                .abs_diff(expected)
                <= 2),
            "{voxel}"
        );
    }
}

#[test]
fn every_format_is_written_and_the_glb_can_be_read_again() {
    let folder = Folder::with(&[("cube.obj", CUBE.as_bytes())]);
    let outputs =
        ["a.ldr", "a.GLB", "a.vox", "a.csv", "a.bricks"].into_iter().flat_map(|name| ["-o", name]);
    let summary = folder
        .run(
            &["cube.obj", "--size", "6", "--palette", "bricks"]
                .into_iter()
                .chain(outputs)
                .collect::<Vec<_>>(),
        )
        .unwrap();
    assert_eq!(
        (summary.matches("wrote").count(), fs::read_dir(&folder.0).unwrap().count()),
        (5, 6)
    );
    assert!(folder.run(&["a.GLB", "--size", "6"]).unwrap().contains("in 1 colour"));
    assert!(folder.run(&["a.GLB", "-o", "a.GLB"]).unwrap_err().contains("the model itself"));
}

#[test]
fn a_failure_names_its_cause_and_writes_nothing() {
    let style = b"(\n  patterns: [\n    Pattern(layers: [[\"1Z\"]]),\n  ],\n)";
    let no_material = format!("mtllib gone.mtl\nusemtl m\n{CUBE}");
    let files: [(_, &[u8]); 7] = [
        ("cube.obj", CUBE.as_bytes()),
        ("empty.obj", b""),
        ("cut.glb", b"glTF\x02\0\0\0\xff\0\0\0"),
        ("wild.obj", b"v 0 0 0\nf 1 2 3\n"),
        ("bare.obj", no_material.as_bytes()),
        ("bad.style.ron", style),
        ("cube.stl", b""),
    ];
    let folder = Folder::with(&files);
    let cases: [(&[&str], _); 11] = [
        (&["lost.glb"], "lost.glb could not be loaded: there is no such file"),
        (&["empty.obj"], "empty.obj: the model has no triangles"),
        (&["cut.glb"], "cut.glb could not be loaded"),
        (&["wild.obj"], "wild.obj could not be loaded"),
        (&["cube.stl"], "its ending is not"),
        (&["cube.obj", "--size", "0"], "from 1 to 1024"),
        (&["cube.obj", "--style", "bad.style.ron"], "bad.style.ron could not be loaded: line 3"),
        (&["cube.obj", "--style", "gothic"], "classic, plates, tetromino, cubes"),
        (&["cube.obj", "--fill", "shell:x"], "not a whole number"),
        (&["cube.obj", "-o", "out.png"], "names no format"),
        (&["cube.obj", "-o", "no/such/out.csv"], "no/such/out.csv cannot be written"),
    ];
    for (arguments, cause) in cases {
        let error = folder.run(&[arguments, &["-o", "out.json"]].concat()).unwrap_err();
        assert!(error.contains(cause), "{arguments:?}: {error}");
    }
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), files.len());
    assert!(folder.run(&["bare.obj"]).unwrap().contains("gone.mtl"));
}
