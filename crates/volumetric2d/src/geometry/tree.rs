//! A hierarchy of rectangles that stays tight as they come, go and move.
//!
//! A search passes over a whole branch once its rectangle is out of reach or in shadow, so it costs
//! what it finds rather than what there is.

use super::bounds::Bounds;
use smallvec::{SmallVec, smallvec};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A leaf that has moved gets this share of its size as room to move again.
const SLACK: f64 = 0.25;

/// Names an item for as long as it is in its tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leaf(usize);

pub(crate) trait Item {
    fn bounds(&self) -> Bounds;
    /// Orders items that are equally near, so that the tree's shape never shows in a result.
    fn rank(&self) -> u64;
}

pub(crate) struct Tree<T> {
    nodes: Vec<Node<T>>,
    free: Vec<usize>,
    root: Option<usize>,
}

struct Node<T> {
    bounds: Bounds,
    parent: Option<usize>,
    height: u32,
    content: Content<T>,
}

enum Content<T> {
    Branch([usize; 2]),
    Item(Box<T>),
    Free,
}

impl<T> Default for Tree<T> {
    fn default() -> Self {
        Self { nodes: Vec::new(), free: Vec::new(), root: None }
    }
}

impl<T: Item> Tree<T> {
    pub fn insert(&mut self, item: T) -> Leaf {
        let leaf = self.allocate(item.bounds(), Content::Item(Box::new(item)));
        self.attach(leaf);
        Leaf(leaf)
    }

    pub fn remove(&mut self, Leaf(leaf): Leaf) {
        self.detach(leaf);
        self.release(leaf);
        if self.root.is_none() {
            *self = Self::default();
        }
    }

    pub fn get(&self, Leaf(leaf): Leaf) -> &T {
        let Content::Item(item) = &self.nodes[leaf].content else { unreachable!("a stale leaf") };
        item
    }

    /// Changes an item, which may move.
    pub fn edit(&mut self, Leaf(leaf): Leaf, change: impl FnOnce(&mut T)) {
        let node = &mut self.nodes[leaf];
        let Content::Item(item) = &mut node.content else { unreachable!("a stale leaf") };
        change(item);
        let (bounds, size) = (item.bounds(), item.bounds().size().max_element());
        if !node.bounds.holds(bounds) || node.bounds.size().max_element() > 2.0 * size {
            node.bounds = bounds.grown(SLACK * size);
            self.detach(leaf);
            self.attach(leaf);
        }
    }

    /// Visits, in no fixed order, the items whose bounds pass `matters`. If a rectangle passes,
    /// so must any that holds it.
    pub fn visit<'a>(
        &'a self,
        mut matters: impl FnMut(Bounds) -> bool,
        mut visit: impl FnMut(&'a T),
    ) {
        let mut stack: SmallVec<[usize; 32]> = match self.root {
            Some(root) => smallvec![root],
            None => return,
        };
        while let Some(index) = stack.pop() {
            let node = &self.nodes[index];
            match &node.content {
                Content::Branch(children) if matters(node.bounds) => stack.extend(*children),
                Content::Item(item) if matters(item.bounds()) => visit(item),
                _ => {}
            }
        }
    }

    /// Starts a search that gives items in the order of `distance`.
    pub fn nearest_first<D: Fn(Bounds) -> f64>(&self, distance: D) -> NearestFirst<'_, T, D> {
        let mut search = NearestFirst { tree: self, distance, queue: BinaryHeap::new() };
        self.root.into_iter().for_each(|root| search.push(root));
        search
    }

    fn allocate(&mut self, bounds: Bounds, content: Content<T>) -> usize {
        let node = Node { bounds, parent: None, height: 0, content };
        if let Some(index) = self.free.pop() {
            self.nodes[index] = node;
            return index;
        }
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn release(&mut self, index: usize) {
        self.nodes[index].content = Content::Free;
        self.free.push(index);
    }

    fn children(&self, index: usize) -> Option<[usize; 2]> {
        if let Content::Branch(children) = self.nodes[index].content {
            Some(children)
        } else {
            None
        }
    }

    /// Hangs `new` where `old` hung under `parent`.
    fn replace(&mut self, parent: Option<usize>, old: usize, new: usize) {
        self.nodes[new].parent = parent;
        match parent.map(|parent| &mut self.nodes[parent].content) {
            Some(Content::Branch(children)) => children[usize::from(children[1] == old)] = new,
            _ => self.root = Some(new),
        }
    }

    fn attach(&mut self, leaf: usize) {
        let Some(mut sibling) = self.root else { return self.replace(None, leaf, leaf) };
        let bounds = self.nodes[leaf].bounds;
        while let Some([a, b]) = self.children(sibling) {
            // How much the rectangles grow in all, if the leaf goes beside this node or under a child.
            let own = self.nodes[sibling].bounds;
            let beside = girth(own.union(bounds));
            let under = |index: usize| {
                let child = &self.nodes[index];
                // Further down, its new parent is at least as large as the leaf.
                let kept =
                    if child.height == 0 { 0.0 } else { girth(child.bounds) - girth(bounds) };
                (beside - girth(own) + girth(child.bounds.union(bounds)) - kept, child.height)
            };
            let [under_a, under_b] = [a, b].map(under);
            let (cost, child) = if under_a <= under_b { (under_a, a) } else { (under_b, b) };
            if beside < cost.0 {
                break;
            }
            sibling = child;
        }
        let branch = self.allocate(bounds, Content::Branch([sibling, leaf]));
        self.replace(self.nodes[sibling].parent, sibling, branch);
        self.nodes[sibling].parent = Some(branch);
        self.nodes[leaf].parent = Some(branch);
        self.mend_upward(Some(branch));
    }

    fn detach(&mut self, leaf: usize) {
        let parent = self.nodes[leaf].parent;
        let Some((parent, [a, b])) = parent.and_then(|it| Some((it, self.children(it)?))) else {
            self.root = None;
            return;
        };
        let grandparent = self.nodes[parent].parent;
        self.replace(grandparent, parent, if a == leaf { b } else { a });
        self.release(parent);
        self.mend_upward(grandparent);
    }

    /// Tidies and refits each branch up to the root.
    fn mend_upward(&mut self, mut branch: Option<usize>) {
        while let Some(index) = branch {
            self.rotate(index);
            self.refit(index);
            branch = self.nodes[index].parent;
        }
    }

    /// Swaps a child with its sibling's child, if that makes the sibling smaller.
    fn rotate(&mut self, index: usize) {
        let Some([a, b]) = self.children(index) else { return };
        let (mut most_saved, mut best) = (0.0, None);
        for [child, sibling] in [[a, b], [b, a]] {
            let Some([c, d]) = self.children(sibling) else { continue };
            for [raised, left] in [[c, d], [d, c]] {
                let after = self.nodes[child].bounds.union(self.nodes[left].bounds);
                let saved = girth(self.nodes[sibling].bounds) - girth(after);
                if saved > most_saved {
                    (most_saved, best) = (saved, Some([child, sibling, raised]));
                }
            }
        }
        if let Some([child, sibling, raised]) = best {
            self.replace(Some(index), child, raised);
            self.replace(Some(sibling), raised, child);
            self.refit(sibling);
        }
    }

    fn refit(&mut self, index: usize) {
        let Some([a, b]) = self.children(index) else { return };
        self.nodes[index].bounds = self.nodes[a].bounds.union(self.nodes[b].bounds);
        self.nodes[index].height = 1 + self.nodes[a].height.max(self.nodes[b].height);
    }
}

/// The chance that a search meets a rectangle goes with this.
fn girth(bounds: Bounds) -> f64 {
    bounds.size().element_sum()
}

pub(crate) struct NearestFirst<'a, T, D> {
    tree: &'a Tree<T>,
    distance: D,
    /// By distance, then branches before items, then items by rank.
    queue: BinaryHeap<Reverse<(i64, Option<u64>, usize)>>,
}

impl<'a, T: Item, D: Fn(Bounds) -> f64> NearestFirst<'a, T, D> {
    /// The nearest remaining item whose bounds pass `matters`, which may get stricter between calls.
    pub fn next(&mut self, mut matters: impl FnMut(Bounds) -> bool) -> Option<&'a T> {
        loop {
            let Reverse((_, _, index)) = self.queue.pop()?;
            let node = &self.tree.nodes[index];
            match &node.content {
                Content::Branch(children) if matters(node.bounds) => {
                    children.iter().for_each(|&child| self.push(child));
                }
                Content::Item(item) if matters(item.bounds()) => return Some(item),
                _ => {}
            }
        }
    }

    fn push(&mut self, index: usize) {
        let node = &self.tree.nodes[index];
        let (bounds, rank) = match &node.content {
            Content::Item(item) => (item.bounds(), Some(item.rank())),
            _ => (node.bounds, None),
        };
        // A float's bits are in order once those of a negative one are turned round.
        let bits = (self.distance)(bounds).to_bits() as i64;
        self.queue.push(Reverse((if bits < 0 { bits ^ i64::MAX } else { bits }, rank, index)));
    }
}
