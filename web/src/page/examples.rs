//! The worked examples. The page opens on the first.

use irstep::document::{Document, StepName};

pub struct Example {
    pub title: &'static str,
    pub summary: &'static str,
    input: &'static str,
    /// The example opens at the first run of this pass.
    pass: &'static str,
}

impl Example {
    pub fn document(&self) -> Document {
        let mut document = Document::new(self.input, "basic");
        document.place.step = Some(StepName { pass: self.pass.into(), occurrence: 1 });
        document
    }
}

pub static EXAMPLES: [Example; 7] = [
    Example {
        title: "A loop with a dead branch",
        summary: "A block becomes unreachable, and two others merge.",
        input: include_str!("../../../static/examples/sum.ll"),
        pass: "simplifycfg",
    },
    Example {
        title: "From memory to SSA",
        summary: "Where phis go, and why one variable stays in memory.",
        input: include_str!("../../../static/examples/collatz.ll"),
        pass: "mem2reg",
    },
    Example {
        title: "A constant through a loop",
        summary: "Propagation proves what folding alone cannot.",
        input: include_str!("../../../static/examples/constant.ll"),
        pass: "constprop",
    },
    Example {
        title: "Computed twice",
        summary: "A value is reused only where it dominates.",
        input: include_str!("../../../static/examples/redundant.ll"),
        pass: "cse",
    },
    Example {
        title: "Wrapping, poison and NaN",
        summary: "Identities that hold, and some that only seem to.",
        input: include_str!("../../../static/examples/folding.ll"),
        pass: "constfold",
    },
    Example {
        title: "A switch on a constant",
        summary: "Cases vanish, and the phi loses its entries.",
        input: include_str!("../../../static/examples/switch.ll"),
        pass: "simplifycfg",
    },
    Example {
        title: "Broken phis",
        summary: "IR that the verifier rejects, and its repair.",
        input: include_str!("../../../static/examples/broken-phis.ll"),
        pass: "sanitize-phis",
    },
];
