//! A graph as an SVG file that stands alone: no script, no font and no other file.

use crate::view::metrics::*;
use crate::view::{ChangeKind, Graph, GraphBlock, GraphEdge, Label, Rect};
use std::fmt::{self, Display, Formatter};

const STYLE: &str = "\
text{fill:#1f2430;white-space:pre}
.paper{fill:#fff}
.loop rect{fill:#4f46e5;fill-opacity:.04}
.loop text{fill:#4f46e5}
.edge path{fill:none;stroke:#8791a5;stroke-width:1.3;stroke-linejoin:round}
.edge .head{fill:#8791a5;stroke:none}
.edge text{fill:#5b6478}
.edge.added path{stroke:#15803d;stroke-width:2.4}
.edge.added .head{fill:#15803d;stroke:none}
.edge.removed path{stroke:#c42430;stroke-dasharray:4 3}
.edge.removed .head{fill:#c42430;stroke:none}
.edge.changed path{stroke:#b45309}
.edge.changed .head{fill:#b45309;stroke:none}
.face{fill:#fff}
.border{fill:none;stroke:#8791a5;stroke-width:1.2}
.name{font-weight:bold}
.badge{text-anchor:end}
.added .face{fill:#f2fbf5}.added .border{stroke:#15803d}.added .badge{fill:#15803d}
.removed .face{fill:#fef6f6}.removed .border{stroke:#c42430;stroke-dasharray:4 3}
.removed .badge{fill:#c42430}
.changed .border{stroke:#b45309}.changed .badge{fill:#b45309}
.moved .border{stroke:#2563eb}.moved .badge{fill:#2563eb}
.line-added{fill:#e3f6e9}.line-removed{fill:#fde9e9}
.line-changed{fill:#fef3dc}.line-moved{fill:#e7effe}.line-fault{fill:#fbcaca}
.fault .border{stroke:#c42430;stroke-width:2.6}.fault .badge{fill:#c42430}
";

impl Graph {
    pub fn to_svg(&self, title: &str) -> String {
        fmt::from_fn(|f| self.write_svg(title, f)).to_string()
    }

    fn write_svg(&self, title: &str, f: &mut Formatter) -> fmt::Result {
        let (width, height) = (self.width.max(1), self.height.max(1));
        writeln!(
            f,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-size=\"{FONT_SIZE}\" \
             font-family=\"'JetBrains Mono', Menlo, 'DejaVu Sans Mono', Consolas, monospace\">"
        )?;
        writeln!(f, "<title>{}</title>\n<style>\n{STYLE}</style>", escaped(title))?;
        writeln!(f, r#"<rect class="paper" width="{width}" height="{height}"/>"#)?;
        for shade in &self.loops {
            let (area, label) = (area(shade.rect), label(&shade.label));
            writeln!(f, r#"<g class="loop"><rect {area} rx="8"/>{label}</g>"#)?;
        }
        self.edges.iter().try_for_each(|edge| self.write_edge(edge, f))?;
        self.blocks.iter().try_for_each(|block| write_block(block, f))?;
        writeln!(f, "</svg>")
    }

    fn write_edge(&self, edge: &GraphEdge, f: &mut Formatter) -> fmt::Result {
        let [bends @ .., (x, y)] = &edge.points[..] else { return Ok(()) };
        let Some((last_x, last_y)) = bends.last() else { return Ok(()) };
        let name = |block: u32| escaped(&self.blocks[block as usize].name);
        let (from, to, change) = (name(edge.from), name(edge.to), edge.change.name());
        write!(
            f,
            r#"<g class="edge {change}" data-edge="{from}-&gt;{to}" data-change="{change}">"#
        )?;
        // Drawn from the tip, so that the dashes of edges that share a line fall together.
        let (dx, dy) = ((x - last_x).signum(), (y - last_y).signum());
        let (base_x, base_y) = (x - 8 * dx, y - 8 * dy);
        write!(f, r#"<path d="M{base_x} {base_y}"#)?;
        bends.iter().rev().try_for_each(|(x, y)| write!(f, "L{x} {y}"))?;
        write!(f, r#""/><path class="head" d="M{x} {y}L{} {}"#, base_x + 4 * dy, base_y + 4 * dx)?;
        write!(f, r#"L{} {}z"/>"#, base_x - 4 * dy, base_y - 4 * dx)?;
        edge.label.iter().try_for_each(|text| label(text).fmt(f))?;
        writeln!(f, "</g>")
    }
}

fn write_block(block: &GraphBlock, f: &mut Formatter) -> fmt::Result {
    let (rect, change) = (block.rect, block.change.name());
    let (name, fault) = (escaped(&block.name), if block.fault { " fault" } else { "" });
    writeln!(f, r#"<g class="{change}{fault}" data-block="{name}" data-change="{change}">"#)?;
    write!(f, r#"<rect class="face" {} rx="5"/>"#, area(rect))?;
    let (left, y) = (rect.x + PADDING, rect.y + TITLE_BASELINE);
    write!(f, r#"<text class="name" x="{left}" y="{y}">{}</text>"#, escaped(&block.title))?;
    if let Some(badge) = &block.badge {
        let right = rect.right() - PADDING;
        write!(f, r#"<text class="badge" x="{right}" y="{y}">{}</text>"#, escaped(badge))?;
    }
    for (line, top) in block.lines.iter().zip((rect.y + TITLE_HEIGHT..).step_by(LINE_HEIGHT as _)) {
        let y = top + LINE_BASELINE;
        if line.fault || line.change != ChangeKind::Same {
            let kind = if line.fault { "fault" } else { line.change.name() };
            let strip = area(Rect { y: top, height: LINE_HEIGHT, ..rect });
            let mut sign = [0; 4];
            let sign = escaped(line.sign().encode_utf8(&mut sign));
            write!(
                f,
                r#"<rect class="line-{kind}" {strip}/><text x="{left}" y="{y}">{sign}</text>"#
            )?;
        }
        writeln!(f, r#"<text x="{}" y="{y}">{}</text>"#, left + SIGN_WIDTH, escaped(&line.text))?;
    }
    writeln!(f, r#"<rect class="border" {} rx="5"/></g>"#, area(rect))
}

fn area(Rect { x, y, width, height }: Rect) -> impl Display {
    fmt::from_fn(move |f| write!(f, r#"x="{x}" y="{y}" width="{width}" height="{height}""#))
}

fn label(Label { text, at: (x, y) }: &Label) -> impl Display {
    fmt::from_fn(move |f| write!(f, r#"<text x="{x}" y="{y}">{}</text>"#, escaped(text)))
}

/// `text` for an element or a quoted attribute. What XML cannot hold at all is replaced.
fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        let mut written = 0;
        for (at, character) in text.char_indices() {
            let replacement = match character {
                '<' => "&lt;",
                '>' => "&gt;",
                '&' => "&amp;",
                '"' => "&quot;",
                '\0'..' ' | '\u{fffe}' | '\u{ffff}' => "\u{fffd}",
                _ => continue,
            };
            f.write_str(&text[written..at])?;
            f.write_str(replacement)?;
            written = at + character.len_utf8();
        }
        f.write_str(&text[written..])
    })
}
