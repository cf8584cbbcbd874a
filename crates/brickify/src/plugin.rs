//! The ECS side: components, and the systems that call the stages.

mod animate;
mod assembly;
mod baked;
mod breaking;
mod bricks;
mod changes;
mod collider;
mod debris;
mod events;
mod finish;
mod impacts;
mod job;
mod loaders;
#[cfg(feature = "model_files")]
mod model_file;
mod parts;
mod picking;
mod recipes;
mod settings;
mod shared_assets;
mod source;
mod start;
mod view;

pub use animate::Animated;
pub use assembly::{Assembly, AssemblyMotion};
pub use baked::BakedBricks;
pub use breaking::{Breakable, BricksBroke, Shatter};
pub use bricks::{Brick, Bricks};
pub use debris::{Debris, DebrisBudget};
pub use events::{Brickified, BrickifyFailed};
pub use job::{BrickifyProgress, SpareCore};
#[cfg(feature = "model_files")]
pub use model_file::ModelFile;
pub use picking::BrickQuery;
pub use settings::{Brickify, Draw, Palette};
pub use source::SourceMaterial;
pub use view::SpawnBudget;

use crate::{BrickStyle, Build, BuiltIn, ColorPalette, Pattern};
use bevy::app::AnimationSystems;
use bevy::prelude::*;
use bevy_rapier3d::plugin::PhysicsSet;

/// Adds [`Brickify`] and its assets. It goes after Bevy's own plugins, and needs only
/// `MinimalPlugins` and `AssetPlugin`. Rapier's plugin is needed only for things to move.
pub struct BrickifyPlugin;

/// The plugin's work in `PostUpdate`, in the order that it runs.
///
/// It comes after animation, and before Rapier's step and the propagation of transforms.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BrickifySystems {
    /// Takes in the results of background work, and starts what is needed.
    Build,
    /// Applies edits to [`Voxels`](crate::Voxels), and breaks things.
    Edit,
    /// Brings entities, meshes and colliders into line with the bricks.
    Show,
}

impl Plugin for BrickifyPlugin {
    fn build(&self, app: &mut App) {
        init_unless_present::<Mesh>(app);
        init_unless_present::<Image>(app);
        init_unless_present::<StandardMaterial>(app);
        app.init_asset::<Pattern>()
            .init_asset::<BrickStyle>()
            .init_asset::<ColorPalette>()
            .init_asset::<Build>()
            .add_plugins(loaders::plugin)
            .init_resource::<SpawnBudget>()
            .init_resource::<SpareCore>()
            .init_resource::<DebrisBudget>()
            .init_resource::<recipes::CompiledStyles>()
            .init_resource::<start::SharedJobs>()
            .init_resource::<shared_assets::SharedAssets>()
            .init_resource::<breaking::Blows>()
            .add_observer(finish::restore::<Brickify>)
            .add_observer(finish::restore::<BakedBricks>)
            .add_observer(breaking::queue_blow)
            .configure_sets(
                PostUpdate,
                (BrickifySystems::Build, BrickifySystems::Edit, BrickifySystems::Show)
                    .chain()
                    .after(AnimationSystems)
                    .before(PhysicsSet::SyncBackend)
                    .before(bevy::asset::AssetEventSystems)
                    .before(TransformSystems::Propagate),
            )
            .add_systems(
                PostUpdate,
                (
                    (
                        changes::notice,
                        start::start,
                        baked::start,
                        finish::finish,
                        animate::start_frame,
                    )
                        .chain()
                        .in_set(BrickifySystems::Build),
                    (
                        impacts::find,
                        bricks::follow_edits,
                        breaking::strike,
                        parts::drop_parts,
                        debris::clear_away,
                    )
                        .chain()
                        .in_set(BrickifySystems::Edit),
                    (collider::follow_edits, assembly::follow, view::show)
                        .chain()
                        .in_set(BrickifySystems::Show),
                ),
            );
        #[cfg(feature = "model_files")]
        app.add_plugins(model_file::plugin);
        let mut styles = app.world_mut().resource_mut::<Assets<BrickStyle>>();
        for style in BuiltIn::ALL {
            styles
                .insert(&style.handle(), style.style())
                .expect("a fixed id is always free to use");
        }
    }
}

/// A server has none of the plugins that would add these.
fn init_unless_present<A: Asset>(app: &mut App) {
    if !app.world().contains_resource::<Assets<A>>() {
        app.init_asset::<A>();
    }
}
