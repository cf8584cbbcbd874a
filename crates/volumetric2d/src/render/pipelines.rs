//! Every pipeline is compiled in the frame that first needs it. Bevy's own cache would do that in
//! the background, and show frames with no light or no fog meanwhile.

use super::views::Patch;
use crate::mesh::{BATCH_SIZE, attributes};
use bevy::asset::uuid_handle;
use bevy::core_pipeline::core_2d::CORE_2D_DEPTH_FORMAT;
use bevy::mesh::VertexBufferLayout;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::{sampler, texture_2d, uniform_buffer_sized};
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderAdapter, RenderDevice};
use bevy::shader::ShaderDefVal;

const COMMON: Handle<Shader> = uuid_handle!("6d1f0a52-77c4-4c0e-9a53-2d11b0c0de00");
const LIGHT: Handle<Shader> = uuid_handle!("6d1f0a52-77c4-4c0e-9a53-2d11b0c0de01");
const COMPOSITE: Handle<Shader> = uuid_handle!("6d1f0a52-77c4-4c0e-9a53-2d11b0c0de02");
const UNDERLAY: Handle<Shader> = uuid_handle!("6d1f0a52-77c4-4c0e-9a53-2d11b0c0de03");

/// The format of the light map and the haze map. The light map's alpha is what viewers see.
pub(super) const MAP_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// A kind of bind group.
#[derive(Clone, Copy)]
pub(super) enum Group {
    View,
    Batch,
    Maps,
    Underlay,
}

impl Group {
    fn descriptor(self) -> BindGroupLayoutDescriptor {
        let stages = ShaderStages::VERTEX_FRAGMENT;
        let (uniform, filtering) =
            (uniform_buffer_sized(false, None), sampler(SamplerBindingType::Filtering));
        let texture = texture_2d(TextureSampleType::Float { filterable: true });
        let entries: &[_] = match self {
            Self::View => &BindGroupLayoutEntries::single(stages, uniform),
            Self::Batch => {
                &BindGroupLayoutEntries::sequential(stages, (uniform, texture, filtering))
            }
            Self::Maps => {
                &BindGroupLayoutEntries::sequential(stages, (texture, texture, filtering))
            }
            Self::Underlay => {
                let picture = texture_2d(TextureSampleType::Float { filterable: false });
                &BindGroupLayoutEntries::single(stages, picture)
            }
        };
        BindGroupLayoutDescriptor::new("volumetric2d", entries)
    }
}

#[derive(Resource)]
pub(super) struct Pipelines {
    pub sampler: Sampler,
    cache: PipelineCache,
    compiled: HashMap<PipelineKey, CachedRenderPipelineId>,
}

impl FromWorld for Pipelines {
    fn from_world(world: &mut World) -> Self {
        let (device, adapter) =
            (world.resource::<RenderDevice>(), world.resource::<RenderAdapter>());
        let mut cache = PipelineCache::new(device.clone(), adapter.clone(), true);
        for (handle, name, source) in [
            (COMMON, "common.wgsl", include_str!("common.wgsl")),
            (LIGHT, "light.wgsl", include_str!("light.wgsl")),
            (COMPOSITE, "composite.wgsl", include_str!("composite.wgsl")),
            (UNDERLAY, "underlay.wgsl", include_str!("underlay.wgsl")),
        ] {
            cache.set_shader(handle.id(), Shader::from_wgsl(source, name));
        }
        let linear = SamplerDescriptor {
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            ..default()
        };
        Self { sampler: device.create_sampler(&linear), cache, compiled: default() }
    }
}

impl Pipelines {
    pub fn layout(&self, group: Group) -> BindGroupLayout {
        self.cache.get_bind_group_layout(&group.descriptor())
    }

    /// `None` if it does not compile, which is logged.
    pub fn get(&mut self, key: PipelineKey) -> Option<RenderPipeline> {
        let id = *self.compiled.entry(key).or_insert_with(|| {
            let id = self.cache.queue_render_pipeline(key.descriptor());
            // The first pass compiles, and the second reports.
            (0..2).for_each(|_| self.cache.process_queue());
            id
        });
        self.cache.get_render_pipeline(id).cloned()
    }
}

/// Each switch leaves work out of the shader for those who do not use it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum PipelineKey {
    Light(LightKey),
    Multiply(CompositeKey),
    Scatter(CompositeKey),
    Underlay { format: TextureFormat, samples: u32 },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct LightKey {
    pub viewers: bool,
    pub shaped: bool,
    pub soft: bool,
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
    pub banded: bool,
}

fn blend(src_factor: BlendFactor, dst_factor: BlendFactor) -> BlendComponent {
    BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add }
}

fn target(
    format: TextureFormat,
    color: BlendComponent,
    alpha: BlendComponent,
) -> Option<ColorTargetState> {
    Some(ColorTargetState {
        format,
        blend: Some(BlendState { color, alpha }),
        write_mask: ColorWrites::ALL,
    })
}

impl PipelineKey {
    fn descriptor(self) -> RenderPipelineDescriptor {
        let add = blend(BlendFactor::One, BlendFactor::One);
        match self {
            Self::Light(key) => light(key, add),
            // Blending clamps the shader's output to 1. It gives half, which this counts twice.
            Self::Multiply(key) => {
                composite(key, "multiply", blend(BlendFactor::Dst, BlendFactor::Src))
            }
            Self::Scatter(key) => composite(key, "scatter", add),
            Self::Underlay { format, samples } => {
                let under = blend(BlendFactor::OneMinusDstAlpha, BlendFactor::One);
                let targets = vec![target(format, under, under)];
                RenderPipelineDescriptor {
                    multisample: MultisampleState { count: samples, ..default() },
                    ..describe("underlay", UNDERLAY, &[Group::Underlay], &[], None, targets)
                }
            }
        }
    }
}

fn light(key: LightKey, add: BlendComponent) -> RenderPipelineDescriptor {
    // The fans of a soft viewer overlap, and have to add.
    let sight =
        if key.soft { add } else { BlendComponent { operation: BlendOperation::Max, ..add } };
    let switches = [
        ("VIEWERS", key.viewers),
        ("SHAPED", key.shaped),
        ("SOFT", key.soft),
        ("COOKIE", key.cookie),
        ("HAZE", key.haze),
    ];
    let formats = attributes(key.soft).iter().map(|attribute| attribute.format);
    let vertices = VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, formats);
    let targets = vec![target(MAP_FORMAT, add, sight); 1 + usize::from(key.haze)];
    describe("light", LIGHT, &[Group::View, Group::Batch], &switches, Some(vertices), targets)
}

fn composite(
    key: CompositeKey,
    entry: &'static str,
    color: BlendComponent,
) -> RenderPipelineDescriptor {
    let switches = [
        ("BLENDS_IN_SRGB", key.blends_in_srgb),
        ("SCALED", key.scaled),
        ("GRADED", key.graded),
        ("BANDED", key.banded),
    ];
    let patches = VertexBufferLayout::from_vertex_formats(
        VertexStepMode::Instance,
        [VertexFormat::Float32x4; size_of::<Patch>() / 16],
    );
    let targets = vec![target(key.format, color, blend(BlendFactor::Zero, BlendFactor::One))];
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
        ..describe(entry, COMPOSITE, &[Group::View, Group::Maps], &switches, Some(patches), targets)
    }
}

fn describe(
    entry: &'static str,
    shader: Handle<Shader>,
    groups: &[Group],
    switches: &[(&str, bool)],
    vertices: Option<VertexBufferLayout>,
    targets: Vec<Option<ColorTargetState>>,
) -> RenderPipelineDescriptor {
    let shader_defs: Vec<_> = switches
        .iter()
        .filter(|(_, on)| *on)
        .map(|&(name, _)| name.into())
        .chain([ShaderDefVal::UInt("BATCH_SIZE".into(), BATCH_SIZE as u32)])
        .collect();
    RenderPipelineDescriptor {
        label: Some(format!("volumetric2d_{entry}").into()),
        layout: groups.iter().map(|group| group.descriptor()).collect(),
        vertex: VertexState {
            shader: shader.clone(),
            shader_defs: shader_defs.clone(),
            entry_point: Some("vertex".into()),
            buffers: vertices.into_iter().collect(),
        },
        fragment: Some(FragmentState {
            shader,
            shader_defs,
            entry_point: Some(entry.into()),
            targets,
        }),
        ..default()
    }
}
