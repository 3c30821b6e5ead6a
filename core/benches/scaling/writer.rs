//! Writes a function from statements over variables, as `clang -O0` would or in SSA form.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Each variable has a stack slot.
    Slots,
    Ssa,
    /// SSA form with write barriers, and with the calls that the preset `lower` removes.
    Runtime,
}

/// The end of a block, and what the variables in play hold there.
pub struct Edge(String, Vec<String>);

pub struct Loop {
    pub counter: String,
    pub exit: String,
    header: String,
    entry: Edge,
    /// Where its phis go, once the back edge is known.
    line: usize,
    at_header: Edge,
}

pub struct Writer {
    pub form: Form,
    /// The variables that may differ between the edges to a join.
    pub in_play: Range<usize>,
    /// A twin has other names and a few other lines, so that only structure matches the two.
    is_twin: bool,
    lines: Vec<String>,
    /// The line of the function's stack slots.
    slots: usize,
    block: String,
    values: Vec<String>,
    names: usize,
}

impl Writer {
    pub fn new(form: Form, is_twin: bool) -> Writer {
        let (lines, block, values) = Default::default();
        Writer { form, in_play: 0..0, is_twin, lines, slots: 0, block, values, names: 0 }
    }

    pub fn text(self) -> String {
        self.lines.join("\n") + "\n"
    }

    pub fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("%{}{}", if self.is_twin { 'w' } else { 'v' }, self.names)
    }

    pub fn value(&mut self, instruction: impl AsRef<str>) -> String {
        let name = self.name();
        self.line(format!("{name} = {}", instruction.as_ref()));
        if self.is_twin && self.names.is_multiple_of(23) && !instruction.as_ref().starts_with("phi")
        {
            self.value("freeze i32 %a");
        }
        name
    }

    /// Writes a function of `%a` and `%p` that gives its variable 0. With runtime calls it
    /// also has an object `%old`.
    pub fn function(&mut self, head: &str, variables: usize, body: impl FnOnce(&mut Writer)) {
        let gc = if self.form == Form::Runtime { " gc \"cangjie\"" } else { "" };
        self.line(format!("define {head}(i32 %a, ptr %p){gc} {{"));
        let entry = self.name();
        self.label(&entry);
        self.slots = self.lines.len();
        self.line("");
        (self.in_play, self.values) = (0..variables, vec![String::new(); variables]);
        for variable in 0..variables {
            if self.form == Form::Slots {
                self.values[variable] = self.slot("i32");
            }
            let start = self.value(format!("add i32 %a, {variable}"));
            self.set(variable, start);
        }
        if self.form == Form::Runtime {
            self.line("%old = call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 8)");
        }
        body(self);
        let result = self.get(0);
        self.line(format!("ret i32 {result}\n}}"));
    }

    pub fn slot(&mut self, ty: &str) -> String {
        let name = self.name();
        self.lines[self.slots] += &format!("{name} = alloca {ty}\n");
        name
    }

    pub fn get(&mut self, variable: usize) -> String {
        let value = self.values[variable].clone();
        if self.form == Form::Slots { self.value(format!("load i32, ptr {value}")) } else { value }
    }

    pub fn set(&mut self, variable: usize, value: String) {
        match self.form {
            Form::Slots => self.line(format!("store i32 {value}, ptr {}", self.values[variable])),
            _ => self.values[variable] = value,
        }
    }

    pub fn label(&mut self, block: &str) {
        self.line(format!("{}:", &block[1..]));
        self.block = block.into();
    }

    pub fn here(&self) -> Edge {
        Edge(self.block.clone(), self.values[self.in_play.clone()].to_vec())
    }

    pub fn jump(&mut self, target: &str) -> Edge {
        self.line(format!("br label {target}"));
        self.here()
    }

    /// Branches to `target` if a variable in play is `value`, and else goes on in a new block.
    pub fn jump_if(&mut self, value: usize, target: &str) -> Edge {
        let (tested, next) = (self.get(self.in_play.start), self.name());
        let test = self.value(format!("icmp eq i32 {tested}, {value}"));
        self.line(format!("br i1 {test}, label {target}, label {next}"));
        let edge = self.here();
        self.label(&next);
        edge
    }

    /// Starts `block`, which `edges` lead to.
    pub fn join(&mut self, block: &str, edges: &[&Edge]) {
        self.label(block);
        for (index, variable) in self.in_play.clone().enumerate() {
            let first = &edges[0].1[index];
            self.values[variable] = match edges.iter().all(|edge| edge.1[index] == *first) {
                true => first.clone(),
                false => self.value(phi(edges, index)),
            };
        }
    }

    /// Starts the body of a loop that counts from 0 to `limit`.
    pub fn open_loop(&mut self, limit: &str) -> Loop {
        let [header, body, exit] = [(); 3].map(|()| self.name());
        let counter = self.values.len();
        let place = if self.form == Form::Slots { self.slot("i32") } else { String::new() };
        self.values.push(place);
        self.set(counter, "0".into());
        let entry = self.jump(&header);
        self.label(&header);
        let line = self.lines.len();
        self.line("");
        if self.form != Form::Slots {
            for variable in self.in_play.clone().chain([counter]) {
                self.values[variable] = self.name();
            }
        }
        let count = self.get(counter);
        let test = self.value(format!("icmp slt i32 {count}, {limit}"));
        self.line(format!("br i1 {test}, label {body}, label {exit}"));
        let at_header = self.here();
        self.label(&body);
        Loop { counter: self.get(counter), exit, header, entry, line, at_header }
    }

    /// Ends the innermost loop. `breaks` are its other edges to the exit.
    pub fn close_loop(&mut self, open: Loop, breaks: &[Edge]) {
        let counter = self.values.len() - 1;
        let count = self.get(counter);
        let next = self.value(format!("add nsw i32 {count}, 1"));
        self.set(counter, next.clone());
        self.values.pop();
        let back = self.jump(&open.header);
        if self.form != Form::Slots {
            let mut phis = format!("{count} = phi i32 [0, {}], [{next}, {}]", open.entry.0, back.0);
            for (index, name) in open.at_header.1.iter().enumerate() {
                phis += &format!("\n{name} = {}", phi(&[&open.entry, &back], index));
            }
            self.lines[open.line] = phis;
        }
        self.join(&open.exit, &[&open.at_header].into_iter().chain(breaks).collect::<Vec<_>>());
    }
}

fn phi(edges: &[&Edge], index: usize) -> String {
    let entry = |edge: &&Edge| format!("[{}, {}]", edge.1[index], edge.0);
    format!("phi i32 {}", edges.iter().map(entry).collect::<Vec<_>>().join(", "))
}
