use crate::designer::Designer;
use bevy::prelude::*;
use bevy_egui::egui::{self, Key};
use egui_kittest::kittest::Queryable;

#[test]
fn a_stroke_paints_every_cell_on_its_way_and_is_one_step_to_undo() {
    let mut designer = Designer::new();
    designer.add("2x4 brick");
    designer.click("must be air");
    designer.paint(1, &[(0, 1), (3, 1), (3, 0)]);
    assert_eq!(designer.layers(0), [["1110", "0000"]]);
    designer.press(Key::Z);
    assert_eq!(designer.layers(0), [["1111", "1111"]]);
    designer.press(Key::Z);
    assert_eq!(designer.names(), ["filler"]);
    (0..2).for_each(|_| designer.press(Key::Y));
    assert_eq!(designer.layers(0), [["1110", "0000"]]);
}

#[test]
fn every_brush_paints_its_symbol() {
    let mut designer = Designer::new();
    designer.add("2x4 brick");
    let brushes = [
        "anything",
        "must be solid",
        "must be air",
        "add outside the model",
        "must be a placed brick",
    ];
    for (brush, cell) in brushes.into_iter().zip([(0, 0), (1, 0), (2, 0), (3, 0), (0, 1)]) {
        designer.click(brush);
        designer.paint(1, &[cell]);
    }
    assert_eq!(designer.layers(0), [["?#0X", "=111"]]);
}

#[test]
fn a_pattern_grows_and_shrinks_on_any_side() {
    let mut designer = Designer::new();
    designer.add("one cell");
    ["Grow left", "Grow front", "Grow top"].into_iter().for_each(|button| designer.click(button));
    assert_eq!(designer.layers(0), [["?1", "??"], ["??", "??"]]);
    ["Grow right", "Grow back", "Grow bottom", "Shrink left", "Shrink front", "Shrink top"]
        .into_iter()
        .for_each(|button| designer.click(button));
    assert_eq!(designer.layers(0), [["??", "??"], ["??", "1?"]]);
}

#[test]
fn patterns_are_duplicated_renamed_dragged_switched_off_and_deleted() {
    let mut designer = Designer::new();
    designer.add("one cell");
    designer.add("L piece");
    designer.click("Duplicate");
    designer.get_by_role_and_label(egui::accesskit::Role::TextInput, "Pattern name").focus();
    designer.press(Key::A);
    designer
        .get_by_role_and_label(egui::accesskit::Role::TextInput, "Pattern name")
        .type_text("corner");
    designer.run_steps(2);
    assert_eq!(designer.names(), ["one cell", "L piece", "corner", "filler"]);

    let [from, to] = ["Pattern corner", "Pattern one cell"]
        .map(|row| designer.get_by_label(row).rect().center() - egui::vec2(0.0, 8.0));
    designer.drag(&[from, from.lerp(to, 0.5), to]);
    assert_eq!(designer.names(), ["corner", "one cell", "L piece", "filler"]);
    designer.click("Move down");
    designer.click("Use L piece");
    designer.click("Delete");
    assert_eq!(designer.names(), ["one cell", "L piece", "filler"]);
    assert!(!designer.state().draft().entries[1].pattern.enabled);
}

#[test]
fn a_captured_edge_faces_right_and_loosens_into_a_slope_pattern() {
    let mut designer = Designer::new();
    designer.build();
    designer.click("Captures a pattern");
    designer.state_mut().click(ivec3(1, 1, 0));
    assert_eq!(designer.layers(0), [["##0"; 3], ["##0", "#10", "##0"], ["000"; 3]]);
    designer.click("Loosen");
    assert_eq!(designer.layers(0), [["?#?"], ["#10"], ["?0?"]]);
    designer.build();
    assert_eq!(designer.state().build.as_ref().unwrap().layout.counts(), [12, 20]);
}

#[test]
fn clicks_on_the_model_find_a_pattern_and_say_why_another_is_not_there() {
    let mut designer = Designer::new();
    designer.add("plate on top");
    designer.add("slope at an edge");
    designer.build();
    designer.click("Asks why not");
    designer.state_mut().click(ivec3(0, 1, 1));
    assert!(designer.sees("\"plate on top\" took the place first"));
    designer.state_mut().click(ivec3(1, 0, 1));
    assert!(designer.sees("says \"must be air\" but is solid"));
    designer.click("Finds its pattern");
    designer.state_mut().click(ivec3(0, 1, 1));
    designer.step();
    assert_eq!(
        designer
            .get_by_role_and_label(egui::accesskit::Role::TextInput, "Pattern name")
            .value()
            .unwrap(),
        "plate on top"
    );
}

#[test]
fn a_pattern_that_cannot_match_or_always_loses_is_warned_of() {
    let mut designer = Designer::new();
    designer.add("one cell");
    designer.add("slope at an edge");
    assert!(designer.sees("\"one cell\" comes earlier and always takes"));
    designer.click("Move to the top");
    assert!(!designer.sees("comes earlier"));
    designer.click("anything");
    designer.paint(1, &[(0, 0), (1, 0)]);
    assert!(designer.sees("nothing to place"));
    designer.build();
}
