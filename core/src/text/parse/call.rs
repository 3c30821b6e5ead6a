//! Calls, invokes, and debug records in both their spellings.

use super::attribute::Site;
use super::body::Body;
use super::{Parse, Parser};
use crate::ir::{
    AttrArg, Attribute, CallSiteData, ConstKind, DebugArg, DebugRecordData, Detail, Flags,
    InstData, Opcode, Type, TypeData,
};
use crate::text::Token;
use smallvec::SmallVec;

impl Parser<'_> {
    pub(super) fn call(&mut self, body: &mut Body, data: &mut InstData) -> Parse<()> {
        let mut convention = self.decorations(Site::Linkage)?;
        let ret_attrs = self.decorations(Site::Attributes)?;
        let mut space = self.address_space()?;
        // Without result attributes, the address space has been read with the convention.
        if let [rest @ .., Attribute::Named(word, AttrArg::Parens(number))] = &self.pool[convention]
            && &self.pool[*word] == "addrspace"
        {
            space = self.pool[*number].parse().ok();
            convention = self.pool.attr_set(&Vec::from(rest));
        }
        let written = self.ty()?;
        if data.opcode == Opcode::Call && self.slice().starts_with("@llvm.dbg.") {
            return self.debug_call(body, data);
        }
        let space = space.unwrap_or(self.decls.data_layout.program_space);
        let pointer =
            if space == 0 { Type::PTR } else { self.pool.intern_type(TypeData::Ptr(space)) };
        self.operand(body, pointer)?;

        let (mut params, mut arg_attrs) = (SmallVec::<[_; 8]>::new(), SmallVec::<[_; 8]>::new());
        let mut forwards_varargs = false;
        self.open(Token::OpenParen)?;
        self.list(Token::CloseParen, |parser| {
            forwards_varargs = parser.eat(Token::Ellipsis);
            if forwards_varargs {
                return Ok(());
            }
            let ty = parser.operand_type()?;
            params.push(ty);
            arg_attrs.push(parser.decorations(Site::Attributes)?);
            parser.operand(body, ty)
        })?;
        let ty = match self.pool.signature(written) {
            Some((ret, ..)) => {
                data.ty = ret;
                written
            }
            None => {
                data.ty = written;
                self.pool.intern_type(TypeData::Function {
                    ret: written,
                    params: params[..].into(),
                    variadic: false,
                })
            }
        };
        let is_variadic = self.pool.signature(ty).is_some_and(|(.., variadic)| variadic);
        if forwards_varargs
            != (data.flags.contains(Flags::MUSTTAIL) && body.is_variadic() && is_variadic)
        {
            let message = "the arguments end with `...` in a `musttail` call between variadic functions, and only there";
            return self.fail(self.last_end - 1..self.last_end, message);
        }
        self.mentions.access(&self.pool, body.operands[0], ty);
        let attrs = self.decorations(Site::Attributes)?;

        let mut bundles = Vec::new();
        if self.eat(Token::OpenBracket) {
            self.list(Token::CloseBracket, |parser| {
                let (tag, before) = (parser.string_symbol()?, body.operands.len());
                parser.open(Token::OpenParen)?;
                parser.list(Token::CloseParen, |parser| parser.typed_operand(body).map(drop))?;
                bundles.push((tag, (body.operands.len() - before) as u32));
                Ok(())
            })?;
        }
        let (arg_attrs, bundles) = (arg_attrs[..].into(), bundles.into());
        let mut site =
            CallSiteData { ty, convention, ret_attrs, arg_attrs, attrs, bundles, forwards_varargs };
        if data.opcode != Opcode::Call {
            self.expect_word("to")?;
            self.label(body)?;
        }
        if data.opcode == Opcode::Invoke {
            self.expect_word("unwind")?;
            self.label(body)?;
        } else if data.opcode == Opcode::CallBr {
            let before = body.operands.len();
            self.labels(body)?;
            let labels = body.operands.len() - before;
            self.drop_label_arguments(body, &mut site, labels);
        }
        data.detail = Detail::Call(self.pool.call_site(site));
        Ok(())
    }

    /// `@llvm.dbg.value(metadata ...)`, as LLVM 14 to 18 write it.
    fn debug_call(&mut self, body: &mut Body, data: &mut InstData) -> Parse<()> {
        let kind = self.pool.symbol(&self.slice()["@llvm.dbg.".len()..]);
        self.advance();
        let mut args = Vec::new();
        self.open(Token::OpenParen)?;
        self.list(Token::CloseParen, |parser| {
            // `dbg.value` once had an offset, which was always 0.
            if parser.word() == "i64" {
                let offset = parser.typed_constant()?;
                if matches!(&parser.pool[offset].kind, ConstKind::Int(offset) if offset.is_zero()) {
                    return Ok(());
                }
            }
            parser.expect_word("metadata")?;
            parser.debug_arg(body).map(|arg| args.push(arg))
        })?;
        let call = Some(self.decorations(Site::Attributes)?);
        data.opcode = Opcode::Debug;
        data.detail = Detail::Debug(self.pool.debug_record(DebugRecordData {
            kind,
            args: args.into(),
            call,
        }));
        Ok(())
    }

    /// `#dbg_value(..., location)`
    pub(super) fn debug_record(&mut self, body: &mut Body) -> Parse<InstData> {
        let start = self.span.start;
        let kind = self.pool.symbol(&self.slice()["#dbg_".len()..]);
        self.advance();
        let mut args = Vec::new();
        self.open(Token::OpenParen)?;
        self.list(Token::CloseParen, |parser| parser.debug_arg(body).map(|arg| args.push(arg)))?;
        let Some(DebugArg::Metadata(location)) = args.pop() else {
            return self.fail(self.since(start), "a debug record ends with its source location");
        };
        let record =
            self.pool.debug_record(DebugRecordData { kind, args: args.into(), call: None });
        let data = InstData::new(Opcode::Debug, Type::VOID).with_detail(Detail::Debug(record));
        Ok(InstData { location: Some(location), ..data })
    }

    fn debug_arg(&mut self, body: &mut Body) -> Parse<DebugArg> {
        if self.slice() == "!DIArgList" {
            let before = body.operands.len();
            self.advance();
            self.open(Token::OpenParen)?;
            self.list(Token::CloseParen, |parser| parser.typed_operand(body).map(drop))?;
            Ok(DebugArg::List((body.operands.len() - before) as u32))
        } else if self.at_metadata() {
            self.metadata().map(DebugArg::Metadata)
        } else {
            self.typed_operand(body).map(|_| DebugArg::Operand)
        }
    }
}
