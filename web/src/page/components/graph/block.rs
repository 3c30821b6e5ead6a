//! One block of the graph.

use crate::components::Dispatch;
use crate::state::{Action, Origin, Selection};
use irstep::view::{Anchor, Change, Graph, GraphBlock, GraphLine, Rect, metrics::*};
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

/// The title or the line that shows `anchor`.
pub fn place_of(anchor: Anchor, graph: &Graph) -> Option<Rect> {
    graph.blocks.iter().find_map(|block| {
        if anchor == Anchor::Block(block.id) {
            return Some(Rect { height: TITLE_HEIGHT, ..block.rect });
        }
        block
            .lines
            .iter()
            .position(|line| line.anchor == anchor)
            .map(|index| line_rect(block, index))
    })
}

pub fn draw(
    block: &GraphBlock,
    area: Rect,
    detail: Detail,
    selection: &Selection,
    dispatch: &Dispatch,
) -> Html {
    let select = |anchor: Anchor| {
        dispatch.reform(move |event: MouseEvent| {
            event.stop_propagation();
            Action::Select(Selection::of(anchor, Origin::Graph))
        })
    };
    let holds_selection = block.lines.iter().any(|line| selection.has(line.anchor));
    let is_selected = selection.has(Anchor::Block(block.id)) || holds_selection;
    let content = match detail {
        Detail::Instructions => {
            let placed =
                block.lines.iter().enumerate().map(|(index, line)| (line_rect(block, index), line));
            let lines = placed.filter(|(rect, _)| rect.overlaps(area)).map(|(rect, line)| {
                draw_line(line, rect, selection.has(line.anchor), select(line.anchor))
            });
            html! { <>{ heading(block) }{ for lines }</> }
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
            onclick={select(Anchor::Block(block.id))}
        >
            { rectangle(block.rect, "box") }{ content }
        </g>
    }
}

pub fn rectangle(Rect { x, y, width, height }: Rect, class: &'static str) -> Html {
    html! { <rect {class} x={x.to_string()} y={y.to_string()} width={width.to_string()} height={height.to_string()} /> }
}

fn text(x: i32, y: i32, class: Option<&'static str>, content: &str) -> Html {
    html! { <text {class} x={x.to_string()} y={y.to_string()}>{ content }</text> }
}

fn line_rect(block: &GraphBlock, index: usize) -> Rect {
    let Rect { x, y, width, .. } = block.rect;
    Rect {
        x: x + 1,
        y: y + TITLE_HEIGHT + index as i32 * LINE_HEIGHT,
        width: width - 2,
        height: LINE_HEIGHT,
    }
}

fn heading(block: &GraphBlock) -> Html {
    let (rect, baseline) = (block.rect, block.rect.y + TITLE_BASELINE);
    let badge = block
        .badge
        .iter()
        .map(|badge| text(rect.right() - PADDING, baseline, Some("status"), badge));
    html! { <>{ text(rect.x + PADDING, baseline, Some("title"), &block.title) }{ for badge }</> }
}

fn draw_line(
    line: &GraphLine,
    rect: Rect,
    is_selected: bool,
    onclick: Callback<MouseEvent>,
) -> Html {
    let class = classes!(
        "line",
        line.change.name(),
        line.fault.then_some("fault"),
        is_selected.then_some("selected")
    );
    let (left, baseline) = (rect.x - 1 + PADDING, rect.y + LINE_BASELINE);
    html! {
        <g {class} {onclick}>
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
        Change::Same => "",
        Change::Added => "+ ",
        Change::Removed => "- ",
        Change::Changed | Change::Moved => "~ ",
    };
    let (label, rect) = (format!("{sign}{}", block.title), block.rect);
    let widest = FONT_SIZE * (rect.width - 2 * PADDING) / text_width(&label).max(1);
    let size = widest.min(rect.height * 3 / 4).min(48);
    let (x, y) = (rect.x + rect.width / 2, rect.y + rect.height / 2);
    html! { <text class="label" x={x.to_string()} y={y.to_string()} font-size={size.to_string()}>{ label }</text> }
}
