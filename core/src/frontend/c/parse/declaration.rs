//! Types, variables and functions.

use super::{CParser, is_among};
use crate::frontend::c::Fallible;
use crate::frontend::c::ast::{Declaration, Initializer, Word};
use crate::frontend::c::lexer::CTokenKind;
use crate::frontend::c::types::{Base, Layer, Ty};

/// The most stars, and the most dimensions, of one type.
const MAX_LAYERS: usize = 64;

impl<'t> CParser<'_, 't> {
    pub fn is_at_type(&self) -> bool {
        is_among("int float void const static extern inline", self.peek().text)
    }

    /// All that one type declares, up to the `;` or to the end of a function's body.
    pub fn declarations(&mut self, is_global: bool) -> Fallible<Vec<Declaration<'t>>> {
        let (mut is_static, mut external) = (false, None);
        let ty = self.base_type(&mut |word| match word.text {
            "static" => is_static = true,
            "extern" => external = Some(word.span),
            _ => {}
        })?;
        let mut all = Vec::new();
        loop {
            let mut declared = Declaration { is_static, ..self.declarator(ty.clone(), false)? };
            if declared.lengths.is_empty() && self.eat("(") {
                self.position +=
                    usize::from(self.peek().text == "void" && self.ahead(1).text == ")");
                declared.params = Some(self.list(")", Self::parameter)?);
                if self.peek().text == "{" && all.is_empty() {
                    if !is_global {
                        let message =
                            "a function cannot be defined inside another: is a `}` missing above?";
                        return declared.name.span.error(message);
                    }
                    declared.body = Some((self.block()?, self.previous().span));
                    return Ok(vec![declared]);
                }
            } else if let Some(span) = external {
                return span.outside("an `extern` variable");
            } else if self.eat("=") {
                declared.initializer = Some(self.initializer()?);
            }
            all.push(declared);
            if !self.eat(",") {
                return self.expect(";").map(|_| all);
            }
        }
    }

    /// `storage` is told of each `static`, `extern` and `inline`.
    pub fn base_type(&mut self, storage: &mut dyn FnMut(Word)) -> Fallible<Ty> {
        let (mut base, mut is_const) = (None, false);
        loop {
            match (self.peek().text, base) {
                ("const", _) => is_const = true,
                ("static" | "extern" | "inline", _) => {
                    storage(self.next());
                    continue;
                }
                ("int", None) => base = Some(Base::Int),
                ("float", None) => base = Some(Base::Float),
                ("void", None) => base = Some(Base::Void),
                (_, Some(base)) => return Ok(Ty { is_const, ..base.into() }),
                (name, None) if name.ends_with("_t") || name == "FILE" => {
                    return self.peek().span.outside(&format!("the type `{name:.40}`"));
                }
                _ => return self.unexpected("`int`, `float` or `void`"),
            }
            self.position += 1;
        }
    }

    pub fn stars(&mut self, mut ty: Ty) -> Fallible<Ty> {
        while self.peek().text == "*" {
            let star = self.next().span;
            if ty.base == Base::Void {
                return star.outside("`void *`");
            } else if ty.layers.len() == MAX_LAYERS {
                return star.outside(&format!("a type with over {MAX_LAYERS} stars"));
            }
            ty.layers.push(Layer::Pointer);
            self.eat("const");
        }
        Ok(ty)
    }

    fn parameter(&mut self) -> Fallible<Declaration<'t>> {
        let ty = self.base_type(&mut |_| {})?;
        self.declarator(ty, true)
    }

    fn declarator(&mut self, ty: Ty, may_lack_name: bool) -> Fallible<Declaration<'t>> {
        let ty = self.stars(ty)?;
        let name = match self.peek() {
            token if token.text == "(" && self.ahead(1).text == "*" => {
                return token.span.outside("a pointer to a function or to a whole array");
            }
            token if may_lack_name && token.kind != CTokenKind::Word => {
                Word { text: "", span: token.span }
            }
            _ => self.name("a name")?,
        };
        let mut lengths = Vec::new();
        while self.eat("[") {
            if lengths.len() == MAX_LAYERS {
                return name.span.outside(&format!("an array of over {MAX_LAYERS} dimensions"));
            }
            let is_open = lengths.is_empty() && self.peek().text == "]";
            lengths.push(if is_open { None } else { Some(self.assignment()?) });
            self.expect("]")?;
        }
        let (initializer, params, body) = (None, None, None);
        Ok(Declaration { name, is_static: false, ty, lengths, initializer, params, body })
    }

    fn initializer(&mut self) -> Fallible<Initializer<'t>> {
        match self.peek().text {
            "{" => Ok(Initializer::List(self.next().span, self.list("}", Self::initializer)?)),
            "[" => self.peek().span.outside("a designated initialiser"),
            _ => self.assignment().map(Initializer::Value),
        }
    }
}
