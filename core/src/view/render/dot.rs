//! A graph in Graphviz's language, for those who would lay it out or restyle it themselves.

use crate::view::{ChangeKind, Graph};
use std::fmt::{self, Display, Formatter, Write};

/// Graphviz refuses a quoted string of 16 KiB, and an escaped character takes up to five bytes.
const MAX_NAME_BYTES: usize = 3000;

impl Graph {
    pub fn to_dot(&self, title: &str) -> String {
        fmt::from_fn(|f| self.write_dot(title, f)).to_string()
    }

    fn write_dot(&self, title: &str, f: &mut Formatter) -> fmt::Result {
        let title = &title[..title.floor_char_boundary(MAX_NAME_BYTES)];
        writeln!(f, "digraph \"{}\" {{", escaped(title))?;
        writeln!(f, "  node [shape=box, fontname=monospace, fontsize=11];")?;
        writeln!(f, "  edge [fontname=monospace, fontsize=11];")?;
        for (index, block) in self.blocks.iter().enumerate() {
            write!(f, "  b{index} [label=\"{}", escaped(&block.title))?;
            block.badge.iter().try_for_each(|badge| write!(f, " ({})", escaped(badge)))?;
            for line in &block.lines {
                // Graphviz limits the length of one quoted string, and joins several.
                write!(f, "\\l\"\n    + \"{} {}", line.sign(), escaped(&line.text))?;
            }
            writeln!(f, "\\l\", {}];", style(block.change))?;
        }
        for edge in &self.edges {
            write!(f, "  b{} -> b{} [", edge.from, edge.to)?;
            if let Some(label) = &edge.label {
                write!(f, "label=\"{}\", ", escaped(&label.text))?;
            }
            writeln!(f, "{}];", style(edge.change))?;
        }
        writeln!(f, "}}")
    }
}

fn style(change: ChangeKind) -> &'static str {
    match change {
        ChangeKind::Same => r##"class=same, color="#8791a5""##,
        ChangeKind::Added => r##"class=added, color="#15803d", penwidth=2"##,
        ChangeKind::Removed => r##"class=removed, color="#c42430", style=dashed"##,
        ChangeKind::Changed => r##"class=changed, color="#b45309""##,
        ChangeKind::Moved => r##"class=moved, color="#2563eb""##,
    }
}

/// `text` for the inside of a quoted string, where Graphviz also reads HTML entities.
fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|character| match character {
            '"' | '\\' => write!(f, "\\{character}"),
            '&' => f.write_str("&amp;"),
            '\0'..' ' => f.write_char('\u{fffd}'),
            _ => f.write_char(character),
        })
    })
}
