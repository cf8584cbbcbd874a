use bevy::prelude::*;
use bevy_egui::egui::{self, Key, Modifiers, Pos2};
use brickify::*;
use brickify_inspector::Editor;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

/// Someone at the inspector, in a window of 1280×720.
#[derive(Deref, DerefMut)]
pub struct Designer(Harness<'static, Editor>);

impl Designer {
    pub fn new() -> Self {
        Self::at(Editor::default())
    }

    pub fn at(editor: Editor) -> Self {
        Self(
            Harness::builder()
                .with_size([1280.0, 720.0])
                .with_step_dt(0.05)
                .build_ui_state(|ui, editor: &mut Editor| _ = editor.show(ui), editor),
        )
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.run_steps(3);
        self.get_by_label(label).click();
        self.run_steps(3);
    }

    pub fn add(&mut self, template: &str) {
        self.click("Add…");
        self.click(template);
    }

    pub fn press(&mut self, key: Key) {
        self.key_press_modifiers(Modifiers::COMMAND, key);
        self.run_steps(3);
    }

    pub fn drag(&mut self, path: &[Pos2]) {
        self.hover_at(path[0]);
        self.step();
        self.drag_at(path[0]);
        self.step();
        for &point in path {
            self.hover_at(point);
            self.run_steps(2);
        }
        self.drop_at(path[path.len() - 1]);
        self.run_steps(3);
    }

    /// Drags the brush over cells, given by x and row, of a layer counted from 1.
    pub fn paint(&mut self, layer: usize, cells: &[(u8, u8)]) {
        let corner = self.get_by_label(&format!("Cells of layer {layer}")).rect().min;
        let path: Vec<_> = cells
            .iter()
            .map(|&(x, z)| corner + 28.0 * egui::vec2(f32::from(x) + 0.5, f32::from(z) + 0.5))
            .collect();
        self.drag(&path);
    }

    pub fn layers(&self, index: usize) -> Vec<Vec<String>> {
        self.state().draft().entries[index].pattern.layers.clone().into()
    }

    pub fn names(&self) -> Vec<&str> {
        self.state().draft().entries.iter().map(|entry| entry.pattern.name.as_str()).collect()
    }

    pub fn sees(&mut self, words: &str) -> bool {
        self.run_steps(12);
        self.query_all_by_label_contains(words).next().is_some()
    }

    /// Builds the draft on a white block of 4×2×4 cells.
    pub fn build(&mut self) {
        let voxels =
            Voxels::from_fn(Grid { origin: Vec3::ZERO, cell: Vec3::ONE }, uvec3(4, 2, 4), |_| {
                Some(Color::WHITE.into())
            })
            .unwrap();
        let rules = Rules::new(&self.state().draft().to_style(|_| false)).unwrap();
        self.state_mut().build =
            Some(Build::from_voxels(voxels, &Recipe::new(4, rules), &default()).unwrap());
        self.run_steps(2);
    }
}
