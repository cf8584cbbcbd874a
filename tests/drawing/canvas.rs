use bevy::camera::RenderTarget;
use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::{
    CachedPipelineState, PipelineCache, PipelineDescriptor, TextureFormat,
};
use bevy::render::settings::{WgpuSettings, WgpuSettingsPriority};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use image::RgbImage;
use showcase::windowless;
use volumetric2d::*;

pub const SIZE: UVec2 = uvec2(320, 240);

/// An app that draws a white floor into an image.
#[derive(Deref, DerefMut)]
pub struct Canvas {
    #[deref]
    app: App,
    pub target: Handle<Image>,
    pub camera: Entity,
    pub floor: Entity,
    /// Where, from a pixel's middle, the query may give what was drawn.
    pub nearby: Vec<Vec2>,
}

#[derive(Resource)]
struct Picture(RgbImage);

pub fn dark() -> Lighting2d {
    Lighting2d { ambient: Color::BLACK, ..default() }
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

impl Canvas {
    pub fn new() -> Self {
        Self::with_settings(default())
    }

    pub fn with_webgl2_limits() -> Self {
        Self::with_settings(WgpuSettings {
            priority: WgpuSettingsPriority::WebGL2,
            limits: bevy::render::settings::WgpuLimits::downlevel_webgl2_defaults(),
            ..default()
        })
    }

    fn with_settings(settings: WgpuSettings) -> Self {
        let mut app = App::new();
        app.add_plugins((windowless::plugins(Some(settings)), Volumetric2dPlugin))
            .insert_resource(ClearColor(Color::BLACK))
            .insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(default()));
        windowless::start(&mut app);
        let world = app.world_mut();
        let target = world.add_asset(Image::new_target_texture(
            SIZE.x,
            SIZE.y,
            TextureFormat::Rgba8UnormSrgb,
            None,
        ));
        let camera =
            world.spawn((Camera2d, RenderTarget::from(target.clone()), Msaa::Off, dark())).id();
        let floor = world
            .spawn((
                Sprite::from_color(Color::WHITE, Vec2::splat(8000.0)),
                Transform::from_xyz(0.0, 0.0, -1.0),
            ))
            .id();
        let ring = (0..24).map(|step| 0.036 * Vec2::from_angle(step as f32 * 0.262));
        Self { app, target, camera, floor, nearby: [Vec2::ZERO].into_iter().chain(ring).collect() }
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    pub fn set_camera(&mut self, bundle: impl Bundle) {
        self.insert(self.camera, bundle);
    }

    /// Another camera on the same target, which draws over the first if its order is higher.
    pub fn add_camera(&mut self, order: isize, bundle: impl Bundle) -> Entity {
        let clear_color = if order > 0 { ClearColorConfig::None } else { default() };
        let (camera, target) = (Camera { order, clear_color, ..default() }, self.target.clone());
        let camera = self.spawn((Camera2d, camera, RenderTarget::from(target), Msaa::Off));
        self.insert(camera, bundle);
        camera
    }

    /// Walls, a round shape and a pane of glass around the origin.
    pub fn add_occluders(&mut self) {
        let rows = "..#...#.\n........\n#......#\n........\n.##..#..";
        self.spawn(
            OccupancyGrid::from_rows(rows, Vec2::splat(26.0), |letter| letter == '#').unwrap(),
        );
        self.spawn((Occluder2d::new(Circle::new(9.0)), at(45.0, 10.0)));
        self.spawn((
            Occluder2d::glass(Rectangle::new(4.0, 40.0), Color::srgb(1.0, 0.5, 0.2)),
            at(-40.0, 5.0),
        ));
    }

    /// Waits for shaders and textures, then takes a picture.
    pub fn picture(&mut self) -> RgbImage {
        // Bevy compiles its own in the background, as it does in a game.
        let mut settled_frames = 0;
        let has_settled = (0..5000).any(|_| {
            self.update();
            let cache = self.sub_app(RenderApp).world().resource::<PipelineCache>();
            let is_busy = cache.pipelines().any(|it| {
                matches!(it.descriptor, PipelineDescriptor::RenderPipelineDescriptor(_))
                    && !matches!(it.state, CachedPipelineState::Ok(_))
            });
            settled_frames = if is_busy { 0 } else { settled_frames + 1 };
            settled_frames == 4
        });
        assert!(has_settled, "a pipeline does not compile");
        self.next_frame()
    }

    /// The picture of the very next frame.
    pub fn next_frame(&mut self) -> RgbImage {
        // A target is known by its image and its scale factor together.
        let screenshot = Screenshot(self.world().get::<RenderTarget>(self.camera).unwrap().clone());
        self.world_mut().spawn(screenshot).observe(
            |captured: On<ScreenshotCaptured>, mut commands: Commands| {
                commands.insert_resource(Picture(
                    captured.image.clone().try_into_dynamic().unwrap().to_rgb8(),
                ));
            },
        );
        let picture = (0..200).find_map(|_| {
            self.update();
            self.world_mut().remove_resource::<Picture>()
        });
        picture.expect("the frame is drawn").0
    }

    /// Compares every pixel of a camera with `LightQuery`. Returns the share of them that are lit.
    pub fn compare(&mut self, picture: &RgbImage, camera: Entity, tolerance: f32) -> f32 {
        let mut state =
            SystemState::<(LightQuery, Query<(&Camera, &GlobalTransform)>)>::new(self.world_mut());
        let (light, cameras) = state.get(self.world()).unwrap();
        let (camera, transform) = cameras.get(camera).unwrap();
        let (viewport, scale) =
            (camera.physical_viewport_rect().unwrap(), camera.target_scaling_factor().unwrap());
        let expected = |pixel: Vec2| {
            let ray = camera.viewport_to_world(transform, pixel / scale).unwrap();
            let point = (ray.origin - ray.direction * (ray.origin.z / ray.direction.z)).xy();
            255.0 * Srgba::from(light.color(point)).to_vec3().min(Vec3::ONE)
        };
        let mut lit = 0;
        for (x, y) in (viewport.min.y..viewport.max.y)
            .flat_map(|y| (viewport.min.x..viewport.max.x).map(move |x| (x, y)))
        {
            let (drawn, middle) = (
                Vec3::from(picture.get_pixel(x, y).0.map(f32::from)),
                vec2(x as f32, y as f32) + 0.5,
            );
            // The GPU rounds corners to a fraction of a pixel, which may move an edge past its middle.
            let agrees = self
                .nearby
                .iter()
                .any(|&step| expected(middle + step).abs_diff_eq(drawn, tolerance));
            assert!(
                agrees,
                "pixel ({x}, {y}) is {drawn}, but the query gives {}",
                expected(middle)
            );
            lit += u32::from(drawn.max_element() > 10.0);
        }
        lit as f32 / viewport.size().element_product() as f32
    }

    /// Draws, and checks that the picture is the query's and has both light and shade.
    pub fn assert_matches_query(&mut self) {
        let picture = self.picture();
        let lit = self.compare(&picture, self.camera, 3.0);
        assert!((0.03..0.99).contains(&lit), "{lit} of the picture is lit");
    }
}

/// The pixel at a point of the world, for a camera that has not been moved.
pub fn pixel(picture: &RgbImage, x: f32, y: f32) -> [u8; 3] {
    picture.get_pixel((x + SIZE.x as f32 / 2.0) as u32, (SIZE.y as f32 / 2.0 - y) as u32).0
}
