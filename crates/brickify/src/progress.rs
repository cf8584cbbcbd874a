use crate::error::{BrickifyError, Result};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// Lets another thread watch a build, and stop it.
#[derive(Debug, Default)]
pub struct Progress {
    thousandths: AtomicU32,
    is_cancelled: AtomicBool,
}

/// The share of a typical build that each long stage takes.
pub(crate) const SURFACE: Range<f32> = 0.0..0.35;
pub(crate) const INTERIOR: Range<f32> = 0.35..0.5;
pub(crate) const PATTERNS: Range<f32> = 0.5..0.9;
pub(crate) const REPAIR: Range<f32> = 0.9..1.0;

impl Progress {
    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.thousandths.load(Relaxed) as f32 / 1000.0
    }

    /// Makes the work end soon with [`BrickifyError::Cancelled`].
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    pub(crate) fn reach(&self, stage: Range<f32>, done: usize, total: usize) -> Result<()> {
        let fraction = stage.start + (stage.end - stage.start) * done as f32 / total.max(1) as f32;
        self.thousandths.fetch_max((1000.0 * fraction) as u32, Relaxed);
        if self.is_cancelled() { Err(BrickifyError::Cancelled) } else { Ok(()) }
    }
}
