//! Columns of diff rows that scroll together. Of a long diff, only the rows near the view exist.

use crate::components::{Dispatch, hooks::use_size};
use crate::shared::Shared;
use crate::state::{Action, Origin, Selection};
use irstep::view::{Change, Row, Side, Span, StepView, Token};
use std::ops::Range;
use web_sys::Element;
use yew::prelude::*;

const ROW_HEIGHT: usize = 20;
/// A shorter diff is all there, so that the browser's own search and selection work on it.
const MAX_WHOLE: usize = 300;
/// Rows come and go this many at a time.
const CHUNK: usize = 16;

pub struct Listing {
    pub step: Shared<StepView>,
    /// For each column and line, the index of its row, unless it is blank.
    pub columns: Vec<Vec<Option<usize>>>,
    /// Of the longest row, in characters.
    pub width: usize,
}

impl Listing {
    fn len(&self) -> usize {
        self.columns[0].len()
    }

    /// The first of `lines` with a row that passes `test`.
    fn find(&self, mut lines: Range<usize>, test: impl Fn(&Row) -> bool) -> Option<usize> {
        lines.find(|&line| {
            let mut rows = self.columns.iter().filter_map(|column| *column.get(line)?);
            rows.any(|index| test(&self.step.rows[index]))
        })
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub listing: Shared<Listing>,
    pub selection: Shared<Selection>,
    pub dispatch: Dispatch,
}

#[component]
pub fn Rows(props: &Props) -> Html {
    let Props { listing, selection, .. } = props;
    let frame = use_node_ref();
    let scrollers = [use_node_ref(), use_node_ref()];
    let (_, height) = use_size(&frame);
    let top_chunk = use_state_eq(|| 0);

    let scroll_to = Callback::from({
        let (scrollers, top_chunk) = (scrollers.clone(), top_chunk.setter());
        move |(left, top): (i32, i32)| {
            for column in scrollers.iter().filter_map(NodeRef::cast::<Element>) {
                if offset(&column) != (left, top) {
                    column.scroll_to_with_x_and_y(left.into(), top.into());
                }
            }
            top_chunk.set(top.max(0) as usize / ROW_HEIGHT / CHUNK);
        }
    });
    // Scrolls to the first row that passes the test, unless such a row is in view.
    let reveal = {
        let (listing, scroller, scroll_to) =
            (listing.clone(), scrollers[0].clone(), scroll_to.clone());
        move |test: &dyn Fn(&Row) -> bool| {
            let Some(scroller) = scroller.cast::<Element>() else { return };
            let ((left, top), height) = (offset(&scroller), scroller.client_height());
            let in_view =
                top as usize / ROW_HEIGHT..((top + height) as usize / ROW_HEIGHT).saturating_sub(1);
            let line = listing
                .find(0..listing.len(), test)
                .filter(|_| listing.find(in_view, test).is_none());
            scroll_to.emit(
                line.map_or((left, top), |line| (0, (line * ROW_HEIGHT) as i32 - height / 4)),
            );
        }
    };
    use_effect_with(listing.clone(), {
        let (reveal, selection) = (reveal.clone(), selection.clone());
        move |listing| {
            let is_selected = |row: &Row| selection.anchors.first() == Some(&row.anchor);
            match listing.find(0..listing.len(), is_selected) {
                Some(_) => reveal(&is_selected),
                None => reveal(&|row| row.change != Change::Same || row.fault),
            }
        }
    });
    use_effect_with(selection.clone(), move |selection| match selection.origin {
        Origin::Text => {}
        _ => reveal(&|row| selection.anchors.first() == Some(&row.anchor)),
    });

    let count = listing.len();
    let drawn = if count <= MAX_WHOLE {
        0..count
    } else {
        let page = height as usize / ROW_HEIGHT;
        let top = (*top_chunk * CHUNK).min(count.saturating_sub(page));
        top.saturating_sub(CHUNK)..(top + page + 2 * CHUNK).min(count)
    };
    let style = format!(
        "--row-height: {ROW_HEIGHT}px; --rows: {count}; --rows-above: {}; --characters: {}",
        drawn.start, listing.width
    );
    let column = |(lines, scroller): (&Vec<Option<usize>>, &NodeRef)| {
        let onscroll = scroll_to.reform(|event: Event| offset(&event.target_unchecked_into()));
        let line = |line: usize| match lines[line] {
            Some(index) => draw(props, line, &listing.step.rows[index]),
            None => html! { <div key={line} class="row blank" /> },
        };
        html! {
            <div class="column" ref={scroller} tabindex="0" {onscroll}>
                <div class="rows">{ for drawn.clone().map(line) }</div>
            </div>
        }
    };
    html! {
        <div class="columns" role="tabpanel" ref={frame} {style}>
            { for listing.columns.iter().zip(&scrollers).map(column) }
        </div>
    }
}

fn offset(column: &Element) -> (i32, i32) {
    (column.scroll_left(), column.scroll_top())
}

fn draw(props: &Props, line: usize, row: &Row) -> Html {
    let anchor = row.anchor;
    let side = match row.side {
        Side::Both => None,
        Side::Before => Some("before"),
        Side::After => Some("after"),
    };
    let class = classes!(
        "row",
        side,
        row.fault.then_some("fault"),
        props.selection.has(anchor).then_some("selected")
    );
    let onclick =
        props.dispatch.reform(move |_| Action::Select(Selection::of(anchor, Origin::Text)));
    let title = (row.change == Change::Moved).then_some("Moved");
    let span = |span: Span| match (span.marked, span.token) {
        (false, Token::Plain | Token::Local) => span.text.into(),
        (false, token) => {
            html! { <span class={format!("t-{}", token.name())}>{ span.text }</span> }
        }
        (true, token) => html! { <mark class={format!("t-{}", token.name())}>{ span.text }</mark> },
    };
    // The sign is drawn by the style sheet, so that it stays out of copied text.
    html! {
        <div key={line} {class} data-change={row.change.name()} data-sign={row.sign().to_string()} {title} {onclick}>
            { for row.spans().into_iter().map(span) }
        </div>
    }
}
