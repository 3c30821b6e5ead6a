//! The passes and presets that the page offers.

use crate::passes::PASSES;
use crate::pipeline::PRESETS;
use crate::view::{Catalog, PassEntry, PresetEntry};

pub(super) fn catalog() -> Catalog {
    let passes = PASSES.iter().map(|pass| PassEntry {
        name: pass.name.into(),
        aliases: pass.aliases.iter().map(|&alias| alias.into()).collect(),
        summary: pass.summary.into(),
    });
    let presets = PRESETS.iter().map(|preset| PresetEntry {
        name: preset.name.into(),
        summary: preset.summary.into(),
        pipeline: preset.pipeline.into(),
    });
    Catalog { passes: passes.collect(), presets: presets.collect() }
}
