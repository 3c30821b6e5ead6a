//! One block of the graph.

use super::marks::Marks;
use super::places::line_rect;
use crate::state::Selection;
use irstep::view::{Anchor, ChangeKind, GraphBlock, GraphLine, Rect, Tone, metrics::*};
use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Instructions,
    Labels,
    Outlines,
}

impl Detail {
    pub fn at(zoom: f64) -> Detail {
        match zoom {
            0.42.. => Detail::Instructions,
            0.08.. => Detail::Labels,
            _ => Detail::Outlines,
        }
    }

    pub fn class(self) -> &'static str {
        match self {
            Detail::Instructions => "near",
            Detail::Labels => "far",
            Detail::Outlines => "far farthest",
        }
    }
}

pub fn draw(
    block: &GraphBlock,
    area: Rect,
    detail: Detail,
    marks: &Marks,
    selection: &Selection,
) -> Html {
    let holds_selection = block.lines.iter().any(|line| selection.has(line.anchor));
    let is_selected = selection.has(Anchor::Block(block.id)) || holds_selection;
    let mark = marks.block(block.id);
    let heat = mark.and_then(|mark| mark.heat);
    let content = match detail {
        Detail::Instructions => {
            let placed =
                block.lines.iter().enumerate().map(|(index, line)| (line_rect(block, index), line));
            let lines = placed.filter(|(rect, _)| rect.overlaps(area)).map(|(rect, line)| {
                let tone = marks.line(line).map(|mark| mark.tone);
                draw_line(line, rect, tone, selection.has(line.anchor))
            });
            // A note on the block takes the badge's place.
            let has_badge = mark.is_none_or(|mark| mark.above.is_none());
            html! { <>{ heading(block, has_badge) }{ for lines }</> }
        }
        Detail::Labels => label(block),
        Detail::Outlines => Html::default(),
    };
    html! {
        <g
            key={block.id}
            class={classes!("block", is_selected.then_some("selected"), block.fault.then_some("fault"))}
            data-block={block.name.clone()}
            data-change={block.change.name()}
            data-tone={mark.map(|mark| mark.tone.name())}
            data-heat={heat.map(|heat| heat.to_string())}
            style={heat.map(|heat| format!("--warmth: {heat}"))}
        >
            { rectangle(block.rect, "box") }{ content }
        </g>
    }
}

pub fn rectangle(Rect { x, y, width, height }: Rect, class: &'static str) -> Html {
    html! { <rect {class} x={x.to_string()} y={y.to_string()} width={width.to_string()} height={height.to_string()} /> }
}

pub fn text(x: i32, y: i32, class: Option<&'static str>, content: &str) -> Html {
    html! { <text {class} x={x.to_string()} y={y.to_string()}>{ content }</text> }
}

fn heading(block: &GraphBlock, has_badge: bool) -> Html {
    let (rect, baseline) = (block.rect, block.rect.y + TITLE_BASELINE);
    let badge = block
        .badge
        .iter()
        .filter(|_| has_badge)
        .map(|badge| text(rect.right() - PADDING, baseline, Some("status"), badge));
    html! { <>{ text(rect.x + PADDING, baseline, Some("title"), &block.title) }{ for badge }</> }
}

fn draw_line(line: &GraphLine, rect: Rect, tone: Option<Tone>, is_selected: bool) -> Html {
    let (left, baseline) = (rect.x - 1 + PADDING, rect.y + LINE_BASELINE);
    // Most lines are plain, and the browser's work grows with the elements.
    if line.change == ChangeKind::Same && !line.fault && !is_selected && tone.is_none() {
        return text(left + SIGN_WIDTH, baseline, Some("line same"), &line.text);
    }
    let class = classes!(
        "line",
        line.change.name(),
        line.fault.then_some("fault"),
        is_selected.then_some("selected")
    );
    html! {
        <g {class} data-tone={tone.map(Tone::name)}>
            { rectangle(rect, "band") }
            if line.sign() != ' ' { { text(left, baseline, Some("sign"), &line.sign().to_string()) } }
            { text(left + SIGN_WIDTH, baseline, None, &line.text) }
        </g>
    }
}

/// The name alone, as large as fits, after a sign for the change.
fn label(block: &GraphBlock) -> Html {
    let sign = match block.change {
        _ if block.fault => "! ",
        ChangeKind::Same => "",
        ChangeKind::Added => "+ ",
        ChangeKind::Removed => "- ",
        ChangeKind::Changed | ChangeKind::Moved => "~ ",
    };
    let (label, rect) = (format!("{sign}{}", block.title), block.rect);
    let widest = FONT_SIZE * (rect.width - 2 * PADDING) / text_width(&label).max(1);
    let size = widest.min(rect.height * 3 / 4).min(48);
    let (x, y) = (rect.x + rect.width / 2, rect.y + rect.height / 2);
    html! { <text class="label" x={x.to_string()} y={y.to_string()} font-size={size.to_string()}>{ label }</text> }
}
