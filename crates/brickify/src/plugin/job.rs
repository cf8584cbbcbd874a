//! Work that runs in the background.

use super::view::{ChunkMesh, chunk_meshes};
use crate::error::Result;
use crate::{BrickifyError, Build, Draw, Model, Progress};
use bevy::asset::AssetHandleProvider;
use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Arc, Mutex, OnceLock};

/// Whether builds keep off one of the machine's cores, so that they do not make frames stutter.
/// On by default. A tool that has no frames to draw can switch it off.
#[derive(Resource, Clone, Copy, Debug, Reflect)]
#[reflect(Resource, Default)]
pub struct SpareCore(pub bool);

impl Default for SpareCore {
    fn default() -> Self {
        Self(true)
    }
}

/// Our own threads, so that a long build never holds up a game's use of rayon within a frame.
fn pool(SpareCore(spares): SpareCore) -> &'static ThreadPool {
    static POOLS: [OnceLock<ThreadPool>; 2] = [const { OnceLock::new() }; 2];
    POOLS[usize::from(spares)].get_or_init(|| {
        let builder = ThreadPoolBuilder::new()
            .num_threads((rayon::current_num_threads() - usize::from(spares)).max(1))
            .thread_name(|index| format!("brickify {index}"));
        builder.build().expect("the system lets threads be started")
    })
}

/// What a build is to be given as.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Presentation {
    pub draw: Draw,
    pub collider: bool,
}

pub(super) struct Output {
    pub build: Build,
    /// Kept so that another size or pose need not read the meshes again.
    pub model: Option<Arc<Model>>,
    pub presentation: Presentation,
    pub collider: Option<Collider>,
    pub merged: Vec<ChunkMesh>,
    /// The data of `merged`, until the first entity to finish adds it to the assets.
    pub unsent: Mutex<Vec<(AssetId<Mesh>, Mesh)>>,
}

impl Output {
    pub fn new(
        build: Build,
        model: Option<Arc<Model>>,
        presentation: Presentation,
        handles: &AssetHandleProvider,
    ) -> Self {
        let merge = || match presentation.draw {
            Draw::Merged => chunk_meshes(&build.layout, build.layout.region(), handles),
            Draw::Entities | Draw::Nothing => default(),
        };
        let (collider, (merged, unsent)) =
            rayon::join(|| presentation.collider.then(|| build.proxy.collider()).flatten(), merge);
        Self { build, model, presentation, collider, merged, unsent: unsent.into() }
    }
}

/// Work that is cancelled when the last entity that waits for it lets go.
pub(super) struct Job(Arc<Shared>);

#[derive(Default)]
struct Shared {
    progress: Progress,
    result: OnceLock<Result<Output>>,
}

impl Job {
    pub fn spawn(
        presentation: Presentation,
        meshes: &Assets<Mesh>,
        spare_core: SpareCore,
        work: impl FnOnce(&Progress) -> Result<(Build, Option<Arc<Model>>)> + Send + 'static,
    ) -> Arc<Self> {
        let (job, handles) = (Self(default()), meshes.get_handle_provider());
        let shared = job.0.clone();
        pool(spare_core).spawn(move || {
            let built = if shared.progress.is_cancelled() {
                Err(BrickifyError::Cancelled)
            } else {
                work(&shared.progress)
            };
            let output =
                built.map(|(build, model)| Output::new(build, model, presentation, &handles));
            shared.result.get_or_init(|| output);
        });
        Arc::new(job)
    }

    pub fn result(&self) -> Option<&Result<Output>> {
        self.0.result.get()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.0.progress.cancel();
    }
}

/// On an entity while its bricks are being worked out in the background.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct BrickifyProgress {
    pub(super) job: Arc<Job>,
    pub(super) purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// New voxels and bricks.
    Build,
    /// New bricks for the entity's own voxels, as they were at this revision.
    Relay(u64),
    /// The next frame of an animation.
    Frame,
}

impl BrickifyProgress {
    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        if self.job.result().is_some() { 1.0 } else { self.job.0.progress.fraction().min(0.99) }
    }
}
