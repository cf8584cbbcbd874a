use crate::support::*;
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use volumetric2d::*;

fn eyes(fog_of_war: bool) -> FieldOfView2d {
    FieldOfView2d { fog_of_war, ..default() }
}

fn has_fog(game: &mut Game, camera: Entity) -> bool {
    game.update();
    game.entity(camera).contains::<FogOfWar>()
}

#[test]
fn fog_outlasts_its_last_viewer() {
    let losses: [fn(EntityWorldMut); 6] = [
        |viewer| viewer.despawn(),
        |mut viewer| _ = viewer.insert(Visibility::Hidden),
        |mut viewer| _ = viewer.insert(Disabled),
        |mut viewer| _ = viewer.insert(FieldOfView2d { radius: 0.0, ..eyes(true) }),
        |mut viewer| _ = viewer.insert(FieldOfView2d { radius: f32::NAN, ..eyes(true) }),
        |mut viewer| _ = viewer.remove::<FieldOfView2d>(),
    ];
    for (index, lose) in losses.into_iter().enumerate() {
        let mut game = Game::new();
        let (camera, viewer) = (game.spawn(Lighting2d::default()), game.spawn(eyes(true)));
        assert!(has_fog(&mut game, camera));
        lose(game.entity(viewer));
        game.spawn(eyes(false));
        assert!(has_fog(&mut game, camera) && has_fog(&mut game, camera), "loss {index}");
    }
}

#[test]
fn fog_lifts_when_the_last_viewer_on_the_cameras_layers_turns_it_off() {
    let mut game = Game::new();
    let cameras =
        [0, 1].map(|layer| game.spawn((Lighting2d::default(), RenderLayers::layer(layer))));
    let viewers = [(); 2].map(|()| game.spawn(eyes(true)));
    assert_eq!(cameras.map(|camera| has_fog(&mut game, camera)), [true, false]);
    game.entity(cameras[1]).insert(FogOfWar);
    *game.edit(viewers[0]) = eyes(false);
    assert_eq!(cameras.map(|camera| has_fog(&mut game, camera)), [true; 2]);
    *game.edit(viewers[1]) = eyes(false);
    assert_eq!(cameras.map(|camera| has_fog(&mut game, camera)), [false, true]);
}

#[test]
fn a_viewer_may_turn_the_fog_off_as_it_goes_unless_a_disabled_one_still_wants_it() {
    for has_sleeper in [false, true] {
        let mut game = Game::new();
        let (camera, viewer) = (game.spawn(Lighting2d::default()), game.spawn(eyes(true)));
        game.spawn((eyes(has_sleeper), Disabled));
        assert!(has_fog(&mut game, camera));
        *game.edit(viewer) = eyes(false);
        game.entity(viewer).despawn();
        assert_eq!(has_fog(&mut game, camera), has_sleeper);
    }
}
