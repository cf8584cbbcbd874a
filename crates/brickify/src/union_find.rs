/// Which numbers have been joined, directly or through others.
#[derive(Default)]
pub(crate) struct UnionFind(Vec<u32>);

impl UnionFind {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The lowest number of a group.
    pub fn root(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let grandparent = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// Returns the root that stays and the one that went, unless they were one group already.
    pub fn join(&mut self, a: u32, b: u32) -> Option<[u32; 2]> {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
        (a != b).then_some([a.min(b), a.max(b)])
    }
}
