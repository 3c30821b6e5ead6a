//! What a pass is, and what it is given to work with.

use crate::ir::{Builder, Function, Module};
use crate::trace::{Arg, Remark, RemarkKind};

/// A row of the pass table.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    pub(crate) name: &'static str,
    pub(crate) aliases: &'static [&'static str],
    pub(crate) summary: &'static str,
    pub(crate) run: fn(&mut Function, &mut PassContext),
    /// Whether it also runs on a function whose only fault is its phis' entries.
    pub(crate) repairs_phis: bool,
    /// The passes that the manager runs first, each as a step of its own.
    pub(crate) needs: &'static [Pass],
}

impl Pass {
    /// A pass that runs on each valid function that has a body.
    ///
    /// What it does may depend only on that function and the module's declarations: it is not run
    /// again on a function that it has left as it was.
    pub const fn new(
        name: &'static str,
        summary: &'static str,
        run: fn(&mut Function, &mut PassContext),
    ) -> Pass {
        Pass { name, aliases: &[], summary, run, repairs_phis: false, needs: &[] }
    }

    pub(crate) const fn also_called(self, aliases: &'static [&'static str]) -> Pass {
        Pass { aliases, ..self }
    }

    pub(crate) const fn after(self, needs: &'static [Pass]) -> Pass {
        Pass { needs, ..self }
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Other names for it, mostly LLVM's.
    pub fn aliases(&self) -> &'static [&'static str] {
        self.aliases
    }

    pub fn summary(&self) -> &'static str {
        self.summary
    }
}

/// A pass's view of the world beyond its function.
pub struct PassContext<'a> {
    /// For facts about other functions and globals, new constants and new declarations.
    pub module: &'a mut Module,
    pub(crate) remarks: Vec<Remark>,
}

impl PassContext<'_> {
    pub fn builder<'b>(&'b mut self, func: &'b mut Function) -> Builder<'b> {
        Builder::new(func, self.module)
    }

    /// Says what was done and why it is legal. Each `{}` stands for the next of `args`.
    pub fn applied(&mut self, template: &'static str, args: impl Into<Box<[Arg]>>) {
        self.remark(Remark::new(RemarkKind::Applied, template, args));
    }

    /// Says what was left, and the one condition that failed.
    pub fn missed(&mut self, template: &'static str, args: impl Into<Box<[Arg]>>) {
        self.remark(Remark::new(RemarkKind::Missed, template, args));
    }

    pub fn remark(&mut self, remark: Remark) {
        self.remarks.push(remark);
    }
}
