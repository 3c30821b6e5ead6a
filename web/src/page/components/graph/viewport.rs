//! Which part of a graph a canvas shows.

use irstep::document::Camera;
use irstep::view::{Change, Graph, Rect};

const ZOOM_RANGE: (f64, f64) = (0.002, 3.0);
/// Instructions can be read from this zoom on.
const READABLE: f64 = 0.6;
const MARGIN: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The point of the graph at the canvas's centre.
    pub x: f64,
    pub y: f64,
    pub zoom: f64,
    /// The canvas's size, in pixels.
    pub width: f64,
    pub height: f64,
}

impl Viewport {
    /// What `camera` shows. Without one, the whole graph if it is readable so, else its first change.
    pub fn new(camera: Option<Camera>, graph: &Graph, (width, height): (i32, i32)) -> Viewport {
        let (width, height) = (width.into(), height.into());
        let whole = Viewport { x: 0.0, y: 0.0, zoom: 1.0, width, height }.fit(graph);
        if let Some(Camera { x, y, zoom }) = camera {
            let zoom = (f64::from(zoom) / 1000.0).clamp(ZOOM_RANGE.0, ZOOM_RANGE.1);
            return Viewport { x: x.into(), y: y.into(), zoom, ..whole }.keep_near(graph);
        }
        let notable =
            graph.blocks.iter().filter(|block| block.change != Change::Same || block.fault);
        match notable.min_by_key(|block| block.rect.y).or(graph.blocks.first()) {
            Some(block) if whole.zoom < READABLE => {
                let zoom = ((width - 2.0 * MARGIN) / f64::from(graph.width)).clamp(0.75, 1.0);
                Viewport { zoom, ..whole }.look_at(block.rect).keep_inside(graph)
            }
            _ => whole,
        }
    }

    pub fn camera(self) -> Camera {
        let [x, y, zoom] = [self.x, self.y, self.zoom * 1000.0].map(f64::round);
        Camera { x: x as i32, y: y as i32, zoom: zoom as u32 }
    }

    pub fn fit(self, graph: &Graph) -> Viewport {
        let (width, height) = (f64::from(graph.width.max(1)), f64::from(graph.height.max(1)));
        let zoom = ((self.width - 2.0 * MARGIN) / width).min((self.height - 2.0 * MARGIN) / height);
        let zoom = ((zoom * 1000.0).floor() / 1000.0).clamp(ZOOM_RANGE.0, 1.1);
        Viewport { x: width / 2.0, y: height / 2.0, zoom, ..self }
    }

    /// Moves the view by so many pixels.
    pub fn pan(self, right: f64, down: f64) -> Viewport {
        Viewport { x: self.x + right / self.zoom, y: self.y + down / self.zoom, ..self }
    }

    /// Zooms so that the point at an offset from the centre, in pixels, stays where it is.
    pub fn zoom_by(self, factor: f64, (right, down): (f64, f64)) -> Viewport {
        let zoom = (self.zoom * factor).clamp(ZOOM_RANGE.0, ZOOM_RANGE.1);
        Viewport { zoom, ..self.pan(right, down) }.pan(-right, -down)
    }

    /// A view in which `rect` can be read; none if this is one.
    pub fn reveal(self, rect: Rect) -> Option<Viewport> {
        let view = self.visible();
        let is_inside = (view.y..view.bottom()).contains(&rect.y)
            && rect.bottom() <= view.bottom()
            && (view.x..view.right() - rect.width.min(view.width) / 2).contains(&rect.x);
        let zoom = if self.zoom < READABLE { 0.9 } else { self.zoom };
        (!is_inside || zoom != self.zoom).then(|| Viewport { zoom, ..self }.look_at(rect))
    }

    pub fn visible(self) -> Rect {
        let (width, height) = (self.width / self.zoom, self.height / self.zoom);
        let (x, y) = ((self.x - width / 2.0) as i32, (self.y - height / 2.0) as i32);
        Rect { x, y, width: width as i32, height: height as i32 }
    }

    pub fn transform(self) -> String {
        let (x, y) =
            (self.width / 2.0 - self.x * self.zoom, self.height / 2.0 - self.y * self.zoom);
        format!("translate({x:.1} {y:.1}) scale({:.4})", self.zoom)
    }

    /// Keeps the centre over the graph, so that it cannot be lost.
    pub fn keep_near(self, graph: &Graph) -> Viewport {
        let (x, y) =
            (self.x.clamp(0.0, graph.width.into()), self.y.clamp(0.0, graph.height.into()));
        Viewport { x, y, ..self }
    }

    /// Centres `rect`, or shows its top left if it is too large.
    fn look_at(self, rect: Rect) -> Viewport {
        let centre = |start: i32, length: i32, room: f64| {
            f64::from(start) + f64::from(length).min((room - 4.0 * MARGIN) / self.zoom) / 2.0
        };
        let (x, y) =
            (centre(rect.x, rect.width, self.width), centre(rect.y, rect.height, self.height));
        Viewport { x, y, ..self }
    }

    /// Wastes no room beyond the graph's edges.
    fn keep_inside(self, graph: &Graph) -> Viewport {
        let keep = |at: f64, length: i32, room: f64| {
            let half = ((room / 2.0 - MARGIN) / self.zoom).min(f64::from(length) / 2.0);
            at.clamp(half, f64::from(length) - half)
        };
        let (x, y) =
            (keep(self.x, graph.width, self.width), keep(self.y, graph.height, self.height));
        Viewport { x, y, ..self }
    }
}
