//! The worker that computes the steps and their views.

use irstep::view::{Reply, Request, Session};
use irstep_web::host::{Service, serve};

pub fn start() {
    serve(|texts| Engine(Session::new(texts)));
}

struct Engine(Session);

impl Service for Engine {
    type Request = Request;
    type Reply = Reply;

    fn handle(&mut self, request: Request) -> Vec<Reply> {
        self.0.handle(request)
    }

    fn is_progress(reply: &Reply) -> bool {
        matches!(reply, Reply::Progress(_))
    }

    fn is_busy(&self) -> bool {
        self.0.is_busy()
    }

    fn advance(&mut self) -> Vec<Reply> {
        self.0.advance()
    }

    fn prepare(&mut self) -> bool {
        self.0.prepare()
    }
}
