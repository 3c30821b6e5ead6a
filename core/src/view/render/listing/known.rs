//! What is known of a function's blocks between two whole dumps: the last whole state, with each
//! loop fragment laid over it.

use super::lines::{ENTRY, Part, TextLine, read};
use crate::analysis::{Cfg, DomTree, Loops};
use crate::document::Hidden;
use crate::ir::Symbol;
use crate::text::{Numbering, Printer};
use crate::trace::Trace;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct KnownBlocks {
    /// Each starts with its label. One that is gone is empty.
    blocks: Vec<Vec<TextLine>>,
    /// The indices of each loop's blocks.
    loops: Vec<Vec<usize>>,
    fragments: u32,
    /// A whole dump has shown the function, so what is not known is new.
    has_whole: bool,
}

struct FragmentBlock {
    /// The comments above it.
    heading: Vec<TextLine>,
    lines: Vec<TextLine>,
    is_in_loop: bool,
}

impl KnownBlocks {
    pub fn of(trace: &Trace, step: usize, name: Symbol, hidden: Hidden) -> KnownBlocks {
        let Some(func) = trace.function_at(step, name).filter(|func| !func.is_declaration()) else {
            return KnownBlocks::default();
        };
        let module = trace.declarations_at(step);
        let local = Printer::new(&module).function(&func, Numbering::Fresh);
        let print = |block| {
            let mut text = local.block_name(block) + ":";
            func.insts(block).for_each(|inst| text.extend(["\n  ", &local.inst_text(inst)]));
            read(&text, 0, hidden)
        };
        let cfg = Cfg::new(&func);
        let loops = Loops::new(&cfg, &DomTree::new(&cfg));
        let members = |id| {
            let inside = func.blocks().enumerate().filter(|&(_, block)| loops.contains(id, block));
            inside.map(|(index, _)| index).collect()
        };
        KnownBlocks {
            blocks: func.blocks().map(print).collect(),
            loops: loops.iter().map(members).collect(),
            fragments: 0,
            has_whole: true,
        }
    }

    /// Takes in a fragment, and gives each of its blocks as it was and as it is.
    pub fn learn(&mut self, text: &str, hidden: Hidden) -> Vec<Part> {
        self.fragments += 1;
        let blocks = split(read(text, self.fragments, hidden));
        if blocks.is_empty() {
            return Vec::new();
        }
        let members = self.likest_loop(&blocks).cloned().unwrap_or_default();
        let is_news = self.has_whole || !members.is_empty();
        let partners = self.partners(&blocks, &members);
        let (mut parts, mut now) = (Vec::new(), Vec::new());
        let mut loop_end = 0;
        for (block, partner) in blocks.into_iter().zip(&partners) {
            let index = partner.unwrap_or_else(|| {
                self.blocks.push(if is_news { Vec::new() } else { block.lines.clone() });
                self.blocks.len() - 1
            });
            let old = std::mem::replace(&mut self.blocks[index], block.lines.clone());
            parts.extend([(block.heading.clone(), block.heading), (old, block.lines)]);
            if block.is_in_loop {
                now.push(index);
                loop_end = parts.len();
            }
        }
        let gone: Vec<_> = members.iter().filter(|&&old| !partners.contains(&Some(old))).collect();
        let removed = gone.iter().map(|&&old| (std::mem::take(&mut self.blocks[old]), Vec::new()));
        parts.splice(loop_end..loop_end, removed);

        for around in &mut self.loops {
            if !members.is_empty() && members.iter().all(|member| around.contains(member)) {
                around.retain(|block| !members.contains(block) && !now.contains(block));
                around.extend(&now);
            }
            around.retain(|&block| !self.blocks[block].is_empty());
        }
        if members.is_empty() {
            self.loops.push(now);
        }
        parts
    }

    fn likest_loop(&self, blocks: &[FragmentBlock]) -> Option<&Vec<usize>> {
        let own = || blocks.iter().filter(|block| block.is_in_loop).flat_map(|block| &block.lines);
        let scored = self.loops.iter().map(|members| {
            (likeness(members.iter().flat_map(|&block| &self.blocks[block]), own()), members)
        });
        let least = if self.has_whole { 1 } else { ALIKE };
        scored.filter(|(score, _)| *score >= least).max_by_key(|(score, _)| *score).map(|it| it.1)
    }

    /// For each block the known one of its name, or else the likest one that has only a number.
    fn partners(&self, blocks: &[FragmentBlock], members: &[usize]) -> Vec<Option<usize>> {
        let mut candidates = Vec::new();
        for (new, block) in blocks.iter().enumerate() {
            let label = &block.lines[0];
            for (old, lines) in self.blocks.iter().enumerate() {
                let Some(known) = lines.first().filter(|it| it.shape == label.shape) else {
                    continue;
                };
                let is_alongside = members.contains(&old) == block.is_in_loop;
                let score = match known.defined().zip(label.defined()) {
                    None => u32::MAX,
                    Some(_) if block.is_in_loop && !is_alongside => continue,
                    Some((_, ENTRY)) if old == 0 => u32::MAX,
                    Some((was, is)) => match likeness(&lines[1..], &block.lines[1..]) {
                        0 if was != is => continue,
                        score => {
                            score + u32::from(is_alongside) * ALIKE - was.abs_diff(is).min(score)
                        }
                    },
                };
                candidates.push((std::cmp::Reverse(score), new, old));
            }
        }
        candidates.sort_unstable();
        let (mut partners, mut taken) = (vec![None; blocks.len()], FxHashSet::default());
        for (_, new, old) in candidates {
            if partners[new].is_none() && taken.insert(old) {
                partners[new] = Some(old);
            }
        }
        partners
    }
}

/// The [`likeness`] of texts that share half of their lines.
const ALIKE: u32 = 500;

/// How many lines in a thousand the two have in common. The same numbers break a tie.
fn likeness<'a>(
    old: impl IntoIterator<Item = &'a TextLine>,
    new: impl IntoIterator<Item = &'a TextLine>,
) -> u32 {
    let (mut left, mut total, mut shared) = (FxHashMap::<u64, Vec<_>>::default(), 0, 0);
    for line in old {
        left.entry(line.shape).or_default().push(line.defined());
        total += 1;
    }
    for line in new {
        total += 1;
        if let Some(lines) = left.get_mut(&line.shape).filter(|lines| !lines.is_empty()) {
            let same = lines.iter().position(|&number| number == line.defined());
            lines.swap_remove(same.unwrap_or(0));
            shared += if same.is_some() { 2000 } else { 1980 };
        }
    }
    (shared / u64::max(total, 1)) as u32
}

fn split(lines: Vec<TextLine>) -> Vec<FragmentBlock> {
    let (mut blocks, mut heading) = (Vec::<FragmentBlock>::new(), Vec::new());
    // Without a preheader, the loop's blocks come first and have no heading.
    let mut is_in_loop = true;
    for line in lines {
        if line.text.starts_with(';') {
            is_in_loop = line.text.starts_with("; Loop");
            heading.push(line);
            continue;
        }
        let is_label = !line.text.starts_with(' ');
        match blocks.last_mut() {
            Some(block) if !is_label && heading.is_empty() => block.lines.push(line),
            _ => {
                // An entry block that has only a number is printed without a label.
                let mut lines = if is_label { Vec::new() } else { TextLine::entry_label(&line) };
                lines.push(line);
                blocks.push(FragmentBlock {
                    heading: std::mem::take(&mut heading),
                    lines,
                    is_in_loop,
                });
            }
        }
    }
    blocks
}
