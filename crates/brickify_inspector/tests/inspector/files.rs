use crate::designer::Designer;
use bevy_egui::egui::Key;
use brickify::*;
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

const STYLE: &str = "(patterns: [Pattern(name: \"bar\", layers: [[\"11\"]])])";

fn opened(text: &str) -> (Designer, PathBuf, TempDir) {
    let (mut designer, folder) = (Designer::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("mine.style.ron");
    fs::write(&path, text).unwrap();
    fs::write(folder.path().join("shared.pattern.ron"), "(name: \"shared\")").unwrap();
    designer.state_mut().open(&path);
    designer.run_steps(2);
    (designer, path, folder)
}

#[test]
fn what_is_saved_loads_back_equal_and_an_edit_changes_one_line() {
    let (mut designer, path, _folder) = opened(&BuiltIn::Classic.style().to_ron());
    let before = fs::read_to_string(&path).unwrap();
    designer.click("Grow top");
    assert!(designer.sees("unsaved"));
    designer.press(Key::S);
    assert!(!designer.sees("unsaved"));
    let after = fs::read_to_string(&path).unwrap();
    assert_eq!(
        before.lines().zip(after.lines()).filter(|(before, after)| before != after).count(),
        1
    );
    let mut next_day = Designer::new();
    next_day.state_mut().open(&path);
    assert_eq!(next_day.state().draft(), designer.state().draft());
}

#[test]
fn a_half_painted_pattern_is_saved_switched_off_and_still_loads() {
    let (mut designer, path, _folder) = opened(STYLE);
    designer.click("must be solid");
    designer.paint(1, &[(0, 0), (1, 0)]);
    designer.press(Key::S);
    let [StylePattern::Pattern(saved)] =
        &BrickStyle::from_ron(&fs::read_to_string(path).unwrap()).unwrap().patterns[..]
    else {
        panic!()
    };
    assert_eq!((saved.enabled, &saved.layers), (false, &Layers::parse(&[&["##"]]).unwrap()));
}

#[test]
fn a_shared_pattern_is_saved_to_its_own_file_and_found_again_from_another_folder() {
    let (mut designer, _, folder) = opened("(patterns: [File(\"shared.pattern.ron\")])");
    designer.click("Grow right");
    fs::create_dir(folder.path().join("new")).unwrap();
    designer.state_mut().save_as(folder.path().join("new/moved.style.ron"));
    assert!(
        fs::read_to_string(folder.path().join("new/moved.style.ron"))
            .unwrap()
            .contains("File(\"../shared.pattern.ron\")")
    );
    assert!(
        fs::read_to_string(folder.path().join("shared.pattern.ron")).unwrap().contains("\"1?\"")
    );
}

#[test]
fn a_failed_save_says_why_and_keeps_the_edits() {
    let (mut designer, _, folder) = opened(STYLE);
    designer.click("Grow right");
    designer.state_mut().save_as(folder.path().join("no/such/folder.style.ron"));
    assert!(designer.sees("was not saved") && designer.state().has_unsaved_edits());
    assert_eq!(designer.layers(0), [["11?"]]);
}

#[test]
fn leaving_unsaved_work_asks_first() {
    let (mut designer, path, _folder) = opened(STYLE);
    designer.click("Grow right");
    designer.press(Key::N);
    designer.click("Cancel");
    assert_eq!(designer.layers(0), [["11?"]]);
    designer.press(Key::N);
    designer.click("Save first");
    assert_eq!(designer.names(), ["filler"]);
    designer.add("one cell");
    designer.state_mut().drop_file(path);
    designer.click("Discard them");
    assert_eq!(designer.layers(0), [["11?"]]);
}

#[test]
fn a_file_that_changes_on_disk_reloads_or_asks_and_a_broken_one_is_shown() {
    let (mut designer, path, _folder) = opened(STYLE);
    fs::write(&path, STYLE.replace("11", "111")).unwrap();
    assert!(designer.sees("read again"));
    fs::write(&path, format!("\n{}", STYLE.replace("11", "1!"))).unwrap();
    assert!(designer.sees("line 2") && designer.sees("unknown symbol"));
    assert_eq!(designer.layers(0), [["111"]]);

    designer.click("Grow right");
    for (answer, cells, expected) in
        [("Keep my edits", "1", "111?"), ("Take the file's version", "1111", "1111")]
    {
        fs::write(&path, STYLE.replace("11", cells)).unwrap();
        assert!(designer.sees("you have unsaved edits"));
        designer.click(answer);
        assert_eq!(designer.layers(0), [[expected]]);
    }
    designer.press(Key::Z);
    assert_eq!(designer.layers(0), [["111?"]]);
}

#[test]
fn saving_asks_before_it_drops_comments() {
    let text = format!("// Mine.\n{STYLE}");
    let (mut designer, path, _folder) = opened(&text);
    designer.click("Grow right");
    designer.press(Key::S);
    designer.click("Cancel");
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
    designer.press(Key::S);
    designer.click("Overwrite");
    assert!(fs::read_to_string(&path).unwrap().contains("11?"));
}
