//! The worker that runs and checks.

use irstep::view::Tester;
use irstep::view::testing::{TestReply, TestRequest};
use irstep_web::host::{Service, serve};

pub fn start() {
    serve(Tests(Tester::default()));
}

struct Tests(Tester);

impl Service for Tests {
    type Request = TestRequest;
    type Reply = TestReply;

    fn handle(&mut self, request: TestRequest) -> Vec<TestReply> {
        Vec::from_iter(self.0.handle(request))
    }

    /// A second file is not needed: it is among the document's edits.
    fn open(&mut self, texts: Result<(String, Option<String>), String>) -> Vec<TestReply> {
        match texts {
            Ok((text, _)) => self.handle(TestRequest::Origin(text)),
            Err(reason) => vec![TestReply::Failed(reason)],
        }
    }

    fn is_busy(&self) -> bool {
        self.0.is_busy()
    }

    fn advance(&mut self) -> Vec<TestReply> {
        Vec::from_iter(self.0.advance())
    }
}
