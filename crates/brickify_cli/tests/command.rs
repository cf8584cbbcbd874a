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
    let old_mac = format!("# made in 1999\n{CUBE}").replace('\n', "\r");
    let grouped =
        CUBE.replace("f 1 2", "g\nusemtl\ns on\nl 1 7\nf\t1 2").replace("8\n", "8 # end\n");
    let folded = CUBE.replace("f 5 6 7 8", "f 5 \\\r\n 6 7 \\\r\n8");
    let mixed = CUBE.replace("f 5 6 7 8", "vt 0 0\nvn 0 0 1\nf -4/1/1 -3/1/1 -2/1/1 -1/1/1");
    let files = [
        ("cube.obj", CUBE.as_bytes()),
        ("old.obj", old_mac.as_bytes()),
        ("grouped.obj", grouped.as_bytes()),
        ("folded.obj", folded.as_bytes()),
        ("mixed.obj", mixed.as_bytes()),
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

/// The colours of a model's voxels at a size of 8, in the report's order.
fn voxel_colors(folder: &Folder, model: &str) -> Vec<[u64; 3]> {
    let report = folder.report(&[model, "--size", "8", "--palette", "none"]);
    let voxels = report["voxels"].as_array().unwrap().iter();
    voxels.map(|voxel| [3, 4, 5].map(|channel| voxel[channel].as_u64().unwrap())).collect()
}

#[test]
fn a_concave_face_covers_only_itself() {
    // A U of 8×8 with a notch of 4×6, whose edges stay clear of cell borders.
    let corners =
        [[0., 0.], [8., 0.], [8., 8.], [6.1, 8.], [6.1, 1.9], [1.9, 1.9], [1.9, 8.], [0., 8.]];
    let vertices = corners.map(|[x, z]: [f32; 2]| format!("v {x} 0 {z}\n")).concat();
    for face in ["f 1 2 3 4 5 6 7 8", "f 7 6 5 4 3 2 1 8"] {
        let folder = Folder::with(&[("u.obj", (vertices.clone() + face).as_bytes())]);
        assert_eq!(voxel_colors(&folder, "u.obj").len(), 8 * 8 - 4 * 6, "{face}");
    }
}

#[test]
fn an_obj_takes_colours_from_its_vertices_or_its_materials() {
    let painted = |color: &str| {
        let paint =
            |line: &str| format!("{line} {}\n", if line.starts_with('v') { color } else { "" });
        CUBE.lines().map(paint).collect::<String>()
    };
    let (shares, bytes) = (painted("0.2 0.4 1"), painted("51 102 255"));
    let named = format!("mtllib parts\\my #1.mtl\nusemtl sky blue \n{CUBE}");
    let folder = Folder::with(&[
        ("shares.obj", shares.as_bytes()),
        ("bytes.obj", bytes.as_bytes()),
        ("named.obj", named.as_bytes()),
    ]);
    let library =
        "\u{feff}newmtl sky grey\r\nmap_Kd\r\nnewmtl sky blue\r\n\tKd 0.2 0.4 1\r\n\tTr 1";
    fs::create_dir(folder.0.path().join("parts")).unwrap();
    fs::write(folder.0.path().join("parts/my #1.mtl"), library).unwrap();
    for model in ["shares.obj", "bytes.obj", "named.obj"] {
        assert!(voxel_colors(&folder, model).iter().all(|&it| it == [51, 102, 255]), "{model}");
    }
}

#[test]
fn an_obj_texture_repeats_and_follows_its_options() {
    let [red, blue] = [[255, 0, 0], [0, 0, 255]];
    let cases = [
        ("", red),
        ("-clamp on", blue),
        ("-o 0 0.5 0", blue),
        ("-s 1 1.4 1", blue),
        ("-s 2 1.8 1", red),
    ];
    let model = format!("mtllib m.mtl\nusemtl m\nvt 0.5 1.25\n{}f 1/1 2/1 3/1\n", &CUBE[..24]);
    for (options, expected) in cases {
        let library = format!("newmtl m\nKd 0 0 0\nmap_Kd {options} halves.png\n");
        let folder = Folder::with(&[("m.obj", model.as_bytes()), ("m.mtl", library.as_bytes())]);
        image::RgbImage::from_fn(8, 8, |_, y| image::Rgb(if y < 4 { blue } else { red }))
            .save(folder.0.path().join("halves.png"))
            .unwrap();
        assert_eq!(voxel_colors(&folder, "m.obj")[0], expected.map(u64::from), "{options}");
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
fn a_mutated_obj_builds_or_is_refused_by_name() {
    let model =
        format!("mtllib m.mtl\nusemtl m\nvt 0 0\nvn 0 0 1\n{CUBE}f 1/1/1 3/1/1 2/1/1 7/1/1\n");
    let words: Vec<_> = model.split_inclusive([' ', '/', '\n']).collect();
    let odd =
        ["nan ", "1e39 ", "-9/", "0 ", "99999999999999999999 ", "", "/", "\n", "\\\n", "#", "é"];
    let mut built = 0;
    for seed in 0..30 {
        let (mut random, mut words) = (fastrand::Rng::with_seed(seed), words.clone());
        *random.choice(&mut words).unwrap() = random.choice(odd).unwrap();
        let folder = Folder::with(&[("m.obj", words.concat().as_bytes()), ("m.mtl", b"newmtl m")]);
        match folder.run(&["m.obj", "--size", "4"]) {
            Ok(_) => built += 1,
            Err(error) => assert!(error.contains("m.obj"), "seed {seed}: {error}"),
        }
    }
    assert!((1..30).contains(&built), "{built} were built");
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
    let files: [(_, &[u8]); 9] = [
        ("back.obj", b"v 0 0 0\nvt 0 0\nf 1/-1 1/-1 1/-9\n"),
        ("typo.obj", b"v 0 0 0\nv 1 O 0\nv 0 1 0\nf 1 2 3\n"),
        ("cube.obj", CUBE.as_bytes()),
        ("empty.obj", b""),
        ("cut.glb", b"glTF\x02\0\0\0\xff\0\0\0"),
        ("wild.obj", b"v 0 0 0\nf 1 2 3\n"),
        ("bare.obj", no_material.as_bytes()),
        ("bad.style.ron", style),
        ("cube.stl", b""),
    ];
    let folder = Folder::with(&files);
    let cases: [(&[&str], _); 13] = [
        (&["back.obj"], "counts back past the start"),
        (&["typo.obj"], "v 1 O 0"),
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
