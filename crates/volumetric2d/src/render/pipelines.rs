use super::views::Patch;
use crate::mesh::ATTRIBUTES;
use bevy::asset::load_embedded_asset;
use bevy::core_pipeline::core_2d::CORE_2D_DEPTH_FORMAT;
use bevy::mesh::VertexBufferLayout;
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::{sampler, texture_2d, uniform_buffer_sized};
use bevy::render::render_resource::*;
use bevy::render::renderer::RenderDevice;

/// The format of the light map and the haze map. The light map's alpha is what viewers see.
pub(super) const MAP_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

#[derive(Resource)]
pub(super) struct Pipelines {
    pub view_layout: BindGroupLayoutDescriptor,
    pub batch_layout: BindGroupLayoutDescriptor,
    pub maps_layout: BindGroupLayoutDescriptor,
    pub sampler: Sampler,
    light_shader: Handle<Shader>,
    composite_shader: Handle<Shader>,
}

impl FromWorld for Pipelines {
    fn from_world(world: &mut World) -> Self {
        let stages = ShaderStages::VERTEX_FRAGMENT;
        let (uniform, filtering) =
            (uniform_buffer_sized(false, None), sampler(SamplerBindingType::Filtering));
        let texture = texture_2d(TextureSampleType::Float { filterable: true });
        let linear = SamplerDescriptor {
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            ..default()
        };
        let assets = world.resource::<AssetServer>();
        Self {
            view_layout: BindGroupLayoutDescriptor::new(
                "lit_view",
                &BindGroupLayoutEntries::single(stages, uniform),
            ),
            batch_layout: BindGroupLayoutDescriptor::new(
                "light_batch",
                &BindGroupLayoutEntries::sequential(stages, (uniform, texture, filtering)),
            ),
            maps_layout: BindGroupLayoutDescriptor::new(
                "light_maps",
                &BindGroupLayoutEntries::sequential(stages, (texture, texture, filtering)),
            ),
            sampler: world.resource::<RenderDevice>().create_sampler(&linear),
            light_shader: load_embedded_asset!(assets, "light.wgsl"),
            composite_shader: load_embedded_asset!(assets, "composite.wgsl"),
        }
    }
}

/// Each switch leaves work out of the shader for those who do not use it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum PipelineKey {
    Light(LightKey),
    Multiply(CompositeKey),
    Scatter(CompositeKey),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct LightKey {
    pub viewers: bool,
    pub shaped: bool,
    pub cookie: bool,
    pub haze: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct CompositeKey {
    pub format: TextureFormat,
    pub samples: u32,
    /// Whether the target holds screen values rather than linear ones.
    pub blends_in_srgb: bool,
    /// Whether the light map has to be filtered.
    pub scaled: bool,
    /// Whether there is ambient light, or bands.
    pub graded: bool,
}

fn blend(src_factor: BlendFactor, dst_factor: BlendFactor) -> BlendComponent {
    BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add }
}

impl SpecializedRenderPipeline for Pipelines {
    type Key = PipelineKey;

    fn specialize(&self, key: PipelineKey) -> RenderPipelineDescriptor {
        let add = blend(BlendFactor::One, BlendFactor::One);
        match key {
            PipelineKey::Light(key) => self.light(key, add),
            // Blending clamps the shader's output to 1. It gives half, which this counts twice.
            PipelineKey::Multiply(key) => {
                self.composite(key, "multiply", blend(BlendFactor::Dst, BlendFactor::Src))
            }
            PipelineKey::Scatter(key) => self.composite(key, "scatter", add),
        }
    }
}

impl Pipelines {
    fn light(&self, key: LightKey, add: BlendComponent) -> RenderPipelineDescriptor {
        let blend = Some(BlendState {
            color: add,
            alpha: BlendComponent { operation: BlendOperation::Max, ..add },
        });
        let map =
            Some(ColorTargetState { format: MAP_FORMAT, blend, write_mask: ColorWrites::ALL });
        let switches = [
            ("VIEWERS", key.viewers),
            ("SHAPED", key.shaped),
            ("COOKIE", key.cookie),
            ("HAZE", key.haze),
        ];
        let vertices = VertexBufferLayout::from_vertex_formats(
            VertexStepMode::Vertex,
            ATTRIBUTES.map(|attribute| attribute.format),
        );
        let targets = vec![map; 1 + usize::from(key.haze)];
        self.describe("light", &self.light_shader, &self.batch_layout, &switches, vertices, targets)
    }

    fn composite(
        &self,
        key: CompositeKey,
        entry: &'static str,
        color: BlendComponent,
    ) -> RenderPipelineDescriptor {
        let blend = Some(BlendState { color, alpha: blend(BlendFactor::Zero, BlendFactor::One) });
        let target =
            Some(ColorTargetState { format: key.format, blend, write_mask: ColorWrites::ALL });
        let switches = [
            ("BLENDS_IN_SRGB", key.blends_in_srgb),
            ("SCALED", key.scaled),
            ("GRADED", key.graded),
        ];
        let patches = VertexBufferLayout::from_vertex_formats(
            VertexStepMode::Instance,
            [VertexFormat::Float32x4; size_of::<Patch>() / 16],
        );
        RenderPipelineDescriptor {
            // Opaque meshes above `unlit_z` were drawn earlier, and are spared by their depth.
            depth_stencil: Some(DepthStencilState {
                format: CORE_2D_DEPTH_FORMAT,
                depth_write_enabled: Some(false),
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: default(),
                bias: default(),
            }),
            multisample: MultisampleState { count: key.samples, ..default() },
            ..self.describe(
                entry,
                &self.composite_shader,
                &self.maps_layout,
                &switches,
                patches,
                vec![target],
            )
        }
    }

    fn describe(
        &self,
        entry: &'static str,
        shader: &Handle<Shader>,
        layout: &BindGroupLayoutDescriptor,
        switches: &[(&str, bool)],
        vertices: VertexBufferLayout,
        targets: Vec<Option<ColorTargetState>>,
    ) -> RenderPipelineDescriptor {
        let batch_size =
            bevy::shader::ShaderDefVal::UInt("BATCH_SIZE".into(), crate::mesh::BATCH_SIZE as u32);
        let shader_defs: Vec<_> = switches
            .iter()
            .filter(|(_, on)| *on)
            .map(|&(name, _)| name.into())
            .chain([batch_size])
            .collect();
        RenderPipelineDescriptor {
            label: Some(format!("volumetric2d_{entry}").into()),
            layout: vec![self.view_layout.clone(), layout.clone()],
            vertex: VertexState {
                shader: shader.clone(),
                shader_defs: shader_defs.clone(),
                entry_point: Some("vertex".into()),
                buffers: vec![vertices],
            },
            fragment: Some(FragmentState {
                shader: shader.clone(),
                shader_defs,
                entry_point: Some(entry.into()),
                targets,
            }),
            ..default()
        }
    }
}
