//! A stand-in for the page: it keeps the latest reply of each kind.

use irstep::document::{Document, Edit};
use irstep::view::*;

#[derive(Default)]
pub struct Page {
    pub session: Session,
    pub opened: Option<Opened>,
    pub pipeline: PipelineView,
    pub problems: Problems,
    pub outline: Outline,
    pub step: StepView,
    pub lens: LensView,
    pub comparison: ComparisonView,
    pub selected: Option<Anchor>,
    pub origin: Vec<String>,
    pub in_source: Option<TextRange>,
    pub of_line: Vec<Anchor>,
    pub matches: Vec<(usize, u32)>,
    pub address: Option<String>,
    pub shared: Option<String>,
    pub exported: Option<Exported>,
    pub proposed: Option<Edit>,
    pub failure: Option<String>,
    pub progress: Option<Progress>,
}

impl Page {
    pub fn on(input: &str, pipeline: &str) -> Page {
        let mut page = Page::default();
        page.ask(Request::Open(Document::new(input, pipeline).into()));
        page
    }

    pub fn at(link: &str) -> Page {
        let mut page = Page::default();
        page.ask(Request::OpenLink(link.to_owned()));
        page
    }

    /// Sends `request` and waits for all that follows from it.
    pub fn ask(&mut self, request: Request) -> &mut Page {
        self.send(request).wait_until(|page| !page.session.is_busy())
    }

    pub fn send(&mut self, request: Request) -> &mut Page {
        let replies = self.session.handle(through_json(request));
        self.receive(replies)
    }

    pub fn wait_until(&mut self, is_done: impl Fn(&Page) -> bool) -> &mut Page {
        while !is_done(self) {
            assert!(self.session.is_busy(), "the session ended before it got there");
            let replies = self.session.advance();
            self.receive(replies);
        }
        self
    }

    pub fn receive(&mut self, replies: Vec<Reply>) -> &mut Page {
        for reply in wire::decode::<Vec<Reply>>(&wire::encode(&replies)).unwrap() {
            match reply {
                Reply::Catalog(_) => {}
                Reply::Opened(opened) => self.opened = Some(*opened),
                Reply::Pipeline(pipeline) => self.pipeline = pipeline,
                Reply::Problems(problems) => self.problems = problems,
                Reply::Progress(progress) => self.progress = Some(progress),
                Reply::Outline(outline) => self.outline = outline,
                Reply::Step(step) => self.step = *step,
                Reply::Lens(lens) => self.lens = *lens,
                Reply::Comparison(comparison) => self.comparison = comparison,
                Reply::Selected(anchor) => self.selected = Some(anchor),
                Reply::Origin(origin) => self.origin = origin,
                Reply::Matches(matches) => self.matches = matches,
                Reply::InSource(range) => self.in_source = range,
                Reply::LineSelected(anchors) => self.of_line = anchors,
                Reply::Address(address) => self.address = address,
                Reply::Shared { fragment, .. } => self.shared = Some(fragment),
                Reply::Exported(exported) => self.exported = Some(exported),
                Reply::Edit(edit) => self.proposed = Some(edit),
                Reply::Failed(failure) => self.failure = Some(failure),
            }
        }
        self
    }

    pub fn freeze(&mut self) -> String {
        self.ask(Request::Share { frozen: true }).shared.take().expect("a link")
    }

    pub fn pass(&self) -> &str {
        &self.outline.steps[self.step.step].pass
    }
}

fn through_json(request: Request) -> Request {
    serde_json::from_str(&serde_json::to_string(&request).unwrap()).unwrap()
}

/// The unified diff, with «marks» around what changed within a line.
pub fn diff_text(step: &StepView) -> String {
    let line = |row: &Row| {
        let spans = row.spans().into_iter().map(|span| match span.marked {
            true => format!("«{}»", span.text),
            false => span.text.to_owned(),
        });
        format!("{} {}\n", row.sign(), spans.collect::<String>().replace("»«", ""))
    };
    step.rows.iter().map(line).collect()
}

/// The graph without its geometry.
pub fn graph_text(graph: &Graph) -> String {
    let mut text = String::new();
    for (block, index) in graph.blocks.iter().zip(0..) {
        text += &format!("{} ({})\n", block.name, block.badge.as_deref().unwrap_or("same"));
        text.extend(block.lines.iter().map(|line| format!("  {} {}\n", line.sign(), line.text)));
        for edge in graph.edges.iter().filter(|edge| edge.from == index) {
            let label = edge.label.as_ref().map_or(String::new(), |l| format!(" [{}]", l.text));
            let target = &graph.blocks[edge.to as usize].name;
            text += &format!("  -> {target}{label} {}\n", edge.change.name());
        }
    }
    text
}
