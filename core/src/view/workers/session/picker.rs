//! The pipeline as a list that the pass picker can edit.

use crate::passes::PASSES;
use crate::pipeline::{Item, PRESETS, Pipeline};
use crate::view::{Catalog, PassEntry, PipelineEdit, PipelineItem, PresetEntry};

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

pub(super) fn items(pipeline: &Pipeline) -> Vec<PipelineItem> {
    pieces(&pipeline.items, 0).into_iter().flatten().collect()
}

/// The text of `pipeline` after `edit`. An edit that is out of range changes nothing.
pub(super) fn edited(pipeline: &Pipeline, edit: &PipelineEdit) -> String {
    let mut pieces = pieces(&pipeline.items, 0);
    let extent = |index: usize| {
        let (start, _) =
            pieces.iter().enumerate().filter(|(_, piece)| piece.is_some()).nth(index)?;
        let mut open = 0;
        let length = pieces[start..].iter().position(|piece| {
            open += piece.as_ref().map_or(-1, |item| i32::from(item.is_group));
            open == 0
        })?;
        Some(start..start + length + 1)
    };
    match *edit {
        PipelineEdit::Add(ref name) => {
            pieces.push(Some(PipelineItem { label: name.clone(), depth: 0, is_group: false }))
        }
        PipelineEdit::Remove(index) => _ = pieces.drain(extent(index).unwrap_or_default()),
        PipelineEdit::MoveUp(index) => {
            if let Some(item) = extent(index).filter(|item| item.start > 0) {
                pieces[item.start - 1..item.end].rotate_left(1);
            }
        }
        PipelineEdit::MoveDown(index) => {
            if let Some(item) = extent(index).filter(|item| item.end < pieces.len()) {
                pieces[item.start..=item.end].rotate_right(1);
            }
        }
    }
    // The syntax allows the trailing commas and empty groups that this can make.
    let words = pieces.iter().flat_map(|piece| match piece {
        Some(item) => [item.label.as_str(), if item.is_group { "(" } else { "," }],
        None => [")", ","],
    });
    words.collect()
}

/// The items in order, with none where a group ends.
fn pieces(items: &[Item], depth: u32) -> Vec<Option<PipelineItem>> {
    let mut list = Vec::new();
    for item in items {
        match item {
            Item::Pass(pass) => {
                list.push(Some(PipelineItem { label: pass.name.into(), depth, is_group: false }))
            }
            Item::Fixpoint { cap, body } => {
                let label = format!("fixpoint<{cap}>");
                list.push(Some(PipelineItem { label, depth, is_group: true }));
                list.extend(pieces(body, depth + 1));
                list.push(None);
            }
        }
    }
    list
}
