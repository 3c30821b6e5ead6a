//! Terminators and exception pads.

use super::body::Body;
use super::{Parse, Parser};
use crate::ir::{Flags, InstData, Opcode, Type};
use crate::text::Token;

impl Parser<'_> {
    pub(super) fn terminator(&mut self, body: &mut Body, opcode: Opcode) -> Parse<()> {
        match opcode {
            Opcode::Ret
                if self.word() == "void"
                    && !matches!(self.peek(), Token::OpenParen | Token::Star) =>
            {
                self.advance();
            }
            Opcode::Ret | Opcode::Resume => self.typed_operands(body, 1)?,
            Opcode::Br if self.word() == "label" => self.label(body)?,
            Opcode::Br => {
                self.typed_operand(body)?;
                for _ in 0..2 {
                    self.comma()?;
                    self.label(body)?;
                }
            }
            Opcode::Switch => {
                self.typed_operand(body)?;
                self.comma()?;
                self.label(body)?;
                self.open(Token::OpenBracket)?;
                while !self.eat(Token::CloseBracket) {
                    self.typed_operand(body)?;
                    self.comma()?;
                    self.label(body)?;
                }
            }
            Opcode::IndirectBr => {
                self.typed_operand(body)?;
                self.comma()?;
                self.labels(body)?;
            }
            Opcode::CatchRet | Opcode::CleanupRet => {
                self.expect_word("from")?;
                self.operand(body, Type::TOKEN)?;
                if opcode == Opcode::CatchRet {
                    self.expect_word("to")?;
                    self.label(body)?;
                } else {
                    self.unwind_target(body)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// `[label %a, label %b]`
    pub(super) fn labels(&mut self, body: &mut Body) -> Parse<()> {
        self.open(Token::OpenBracket)?;
        self.list(Token::CloseBracket, |parser| parser.label(body))
    }

    /// `unwind label %a`, or `unwind to caller`, for which it gives true.
    fn unwind_target(&mut self, body: &mut Body) -> Parse<bool> {
        self.expect_word("unwind")?;
        let to_caller = self.eat_word("to");
        if to_caller { self.expect_word("caller") } else { self.label(body) }.map(|()| to_caller)
    }

    pub(super) fn pad(&mut self, body: &mut Body, data: &mut InstData) -> Parse<()> {
        if data.opcode == Opcode::LandingPad {
            data.ty = self.value_type()?;
            data.flags.set(Flags::CLEANUP, self.eat_word("cleanup"));
            // A filter is told from a catch by its array type.
            while self.eat_word("catch") || self.eat_word("filter") {
                self.typed_operand(body)?;
            }
            return Ok(());
        }
        data.ty = Type::TOKEN;
        self.expect_word("within")?;
        self.operand(body, Type::TOKEN)?;
        if data.opcode == Opcode::CatchSwitch {
            self.labels(body)?;
            data.flags.set(Flags::TO_CALLER, self.unwind_target(body)?);
            return Ok(());
        }
        self.open(Token::OpenBracket)?;
        self.list(Token::CloseBracket, |parser| parser.typed_operand(body).map(drop))
    }
}
