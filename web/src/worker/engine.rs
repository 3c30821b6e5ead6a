//! The worker that computes the steps and their views.

use irstep::view::{Reply, Request, Session};
use irstep_web::host::{Service, serve};

pub fn start() {
    serve(Engine(Session::new()));
}

struct Engine(Session);

impl Service for Engine {
    type Request = Request;
    type Reply = Reply;

    fn handle(&mut self, request: Request) -> Vec<Reply> {
        self.0.handle(request)
    }

    fn open(&mut self, texts: Result<(String, Option<String>), String>) -> Vec<Reply> {
        match texts {
            Ok((text, None)) => self.0.open_file(text),
            Ok((before, Some(after))) => self.0.open_two_files(before, after),
            Err(reason) => vec![Reply::Failed(format!("{reason}."))],
        }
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
