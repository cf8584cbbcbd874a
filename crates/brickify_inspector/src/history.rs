/// The most steps that can be undone.
const DEPTH: usize = 500;

/// Undo and redo, by keeping whole states.
pub(crate) struct History<T> {
    steps: Vec<T>,
    position: usize,
}

impl<T: Clone + PartialEq> History<T> {
    pub fn new(start: T) -> Self {
        Self { steps: vec![start], position: 0 }
    }

    /// Makes `state` a step, if it is new.
    pub fn commit(&mut self, state: &T) {
        if self.steps[self.position] != *state {
            self.steps.truncate(self.position + 1);
            self.steps.drain(..self.steps.len().saturating_sub(DEPTH));
            self.steps.push(state.clone());
            self.position = self.steps.len() - 1;
        }
    }

    pub fn can_step(&self, by: isize) -> bool {
        self.position.checked_add_signed(by).is_some_and(|position| position < self.steps.len())
    }

    /// Goes back by −1 or forward by 1.
    pub fn step(&mut self, state: &mut T, by: isize) {
        self.commit(state);
        if self.can_step(by) {
            self.position = self.position.wrapping_add_signed(by);
            state.clone_from(&self.steps[self.position]);
        }
    }

    /// Changes every step, for something that is not to be undone.
    pub fn rewrite(&mut self, change: impl FnMut(&mut T)) {
        self.steps.iter_mut().for_each(change);
    }
}
