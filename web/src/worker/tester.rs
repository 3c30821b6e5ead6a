//! The worker that runs and checks.

use irstep::view::Tester;
use irstep::view::testing::{TestReply, TestRequest};
use irstep_web::host::{Service, serve};

pub fn start() {
    serve(|texts| Tests(Tester::new(texts)));
}

struct Tests(Tester);

impl Service for Tests {
    type Request = TestRequest;
    type Reply = TestReply;

    fn handle(&mut self, request: TestRequest) -> Vec<TestReply> {
        Vec::from_iter(self.0.handle(request))
    }

    fn is_progress(reply: &TestReply) -> bool {
        matches!(reply, TestReply::Progress(_))
    }

    fn is_busy(&self) -> bool {
        self.0.is_busy()
    }

    fn advance(&mut self) -> Vec<TestReply> {
        Vec::from_iter(self.0.advance())
    }
}
