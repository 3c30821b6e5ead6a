//! One instruction.

use super::atoms::flags;
use super::{FunctionPrinter, commas, put};
use crate::ir::{
    Access, Attachments, CallSiteData, Class, DebugArg, DebugRecordData, Detail, Flags, Inst,
    InstData, Name, Opcode, Type, TypeData, Value,
};

impl FunctionPrinter<'_> {
    /// The instruction, without indentation. Only a `switch` takes several lines.
    pub fn inst(&self, inst: Inst, out: &mut String) {
        let (printer, data, operands) = (&self.printer, &self.func[inst], self.func.operands(inst));
        if data.name != Name::None {
            self.value(inst.into(), out);
            put!(out; " = ");
        }
        for (word, _) in Flags::TAIL_KEYWORDS.iter().filter(|(_, flag)| data.flags.contains(*flag))
        {
            put!(out; (word) " ");
        }
        if let Detail::Debug(record) = data.detail {
            let record = &printer.pool[record];
            self.debug_record(data, record, operands, out);
            if record.call.is_none() {
                return;
            }
        } else {
            put!(out; (data.opcode.keyword()));
            if let (
                Opcode::Load | Opcode::Store,
                Detail::Access(Access { ordering: Some(_), .. }),
            ) = (data.opcode, data.detail)
            {
                put!(out; " atomic");
            }
            flags(data.flags, out);
            match data.detail {
                Detail::Call(site) => self.call(data, &printer.pool[site], operands, out),
                Detail::Access(access) => self.access(data, access, operands, out),
                _ if data.opcode.is_terminator() || data.opcode.is_pad() => {
                    self.control(data, operands, out)
                }
                _ => self.computation(data, operands, out),
            }
        }
        if let Some(location) = data.location.filter(|&location| !printer.omits(location)) {
            put!(out; ", !dbg ");
            printer.metadata(location, out);
        }
        if data.attachments != Attachments::EMPTY {
            printer.attachments(data.attachments, ", ", out);
        }
    }

    fn type_of(&self, value: Value) -> Type {
        self.func.type_of(value, self.printer.pool)
    }

    /// `before`, then the values with their types.
    #[inline]
    fn typed(&self, before: &str, values: &[Value], out: &mut String) {
        put!(out; (before));
        self.typed_list(values, out);
    }

    fn typed_list(&self, values: &[Value], out: &mut String) {
        commas(out, values, |&value, out| {
            self.printer.ty(self.type_of(value), out);
            put!(out; " ");
            self.value(value, out);
        });
    }

    #[inline]
    fn bare(&self, before: &str, value: Value, out: &mut String) {
        put!(out; (before));
        self.value(value, out);
    }

    #[inline]
    fn ty(&self, before: &str, ty: Type, out: &mut String) {
        put!(out; (before));
        self.printer.ty(ty, out);
    }

    fn computation(&self, data: &InstData, operands: &[Value], out: &mut String) {
        match data.detail {
            Detail::Predicate(predicate) => put!(out; " " (predicate.keyword())),
            Detail::Element(ty) | Detail::Alloca { ty, .. } => {
                self.ty(" ", ty, out);
                put!(out; (if operands.is_empty() { "" } else { "," }));
            }
            _ => {}
        }
        let shares_type = matches!(data.opcode.class(), Class::IntBinary | Class::FloatBinary)
            || matches!(data.detail, Detail::Predicate(_));
        match operands {
            _ if data.opcode == Opcode::Phi => {
                self.ty(" ", data.ty, out);
                for (index, entry) in operands.chunks_exact(2).enumerate() {
                    self.bare(if index == 0 { " [ " } else { ", [ " }, entry[0], out);
                    self.bare(", ", entry[1], out);
                    put!(out; " ]");
                }
            }
            &[left, right] if shares_type => {
                self.typed(" ", &[left], out);
                self.bare(", ", right, out);
            }
            [] => {}
            _ => self.typed(" ", operands, out),
        }
        match data.detail {
            Detail::Indices(indices) => {
                self.printer.pool[indices].iter().for_each(|index| put!(out; ", " [index]))
            }
            Detail::Alloca { align, .. } => {
                align.inspect(|align| put!(out; ", align " {align.bytes()}));
                if let Some(space @ 1..) = self.printer.pool.address_space(data.ty) {
                    put!(out; ", addrspace(" [space] ")");
                }
            }
            _ if data.opcode.class() == Class::Cast => self.ty(" to ", data.ty, out),
            _ if data.opcode == Opcode::VaArg => self.ty(", ", data.ty, out),
            _ => {}
        }
    }

    fn access(&self, data: &InstData, access: Access, operands: &[Value], out: &mut String) {
        access.update.inspect(|update| put!(out; " " (update.keyword())));
        if data.opcode == Opcode::Load {
            self.ty(" ", data.ty, out);
            put!(out; ",");
        }
        if !operands.is_empty() {
            self.typed(" ", operands, out);
        }
        access.scope.inspect(|&scope| put!(out; " syncscope(" (&self.printer.pool[scope]) ")"));
        access.ordering.inspect(|ordering| put!(out; " " (ordering.keyword())));
        access.failure.inspect(|ordering| put!(out; " " (ordering.keyword())));
        access.align.inspect(|align| put!(out; ", align " {align.bytes()}));
    }

    fn control(&self, data: &InstData, operands: &[Value], out: &mut String) {
        let bracketed = |before: &str, values: &[Value], out: &mut String| {
            self.typed(before, values, out);
            put!(out; "]");
        };
        let unwind = |target: &[Value], out: &mut String| {
            self.typed(
                if target.is_empty() { " unwind to caller" } else { " unwind " },
                target,
                out,
            );
        };
        match (data.opcode, operands) {
            (Opcode::Ret, []) => put!(out; " void"),
            (Opcode::Switch, [_, _, cases @ ..]) => {
                self.typed(" ", &operands[..2], out);
                put!(out; " [");
                cases.chunks(2).for_each(|case| self.typed("\n    ", case, out));
                put!(out; "\n  ]");
            }
            (Opcode::IndirectBr, [address, targets @ ..]) => {
                self.typed(" ", &[*address], out);
                bracketed(", [", targets, out);
            }
            (Opcode::CatchRet, [pad, target @ ..]) => {
                self.bare(" from ", *pad, out);
                self.typed(" to ", target, out);
            }
            (Opcode::CleanupRet, [pad, target @ ..]) => {
                self.bare(" from ", *pad, out);
                unwind(target, out);
            }
            (Opcode::CatchSwitch, [parent, targets @ ..]) => {
                let count = targets
                    .len()
                    .saturating_sub(usize::from(!data.flags.contains(Flags::TO_CALLER)));
                self.bare(" within ", *parent, out);
                bracketed(" [", &targets[..count], out);
                unwind(&targets[count..], out);
            }
            (Opcode::CatchPad | Opcode::CleanupPad, [parent, args @ ..]) => {
                self.bare(" within ", *parent, out);
                bracketed(" [", args, out);
            }
            (Opcode::LandingPad, clauses) => {
                self.ty(" ", data.ty, out);
                put!(out; (if data.flags.contains(Flags::CLEANUP) { " cleanup" } else { "" }));
                for &clause in clauses {
                    let is_filter =
                        matches!(self.printer.pool[self.type_of(clause)], TypeData::Array { .. });
                    self.typed(if is_filter { " filter " } else { " catch " }, &[clause], out);
                }
            }
            (_, []) => {}
            _ => self.typed(" ", operands, out),
        }
    }

    fn call(&self, data: &InstData, site: &CallSiteData, operands: &[Value], out: &mut String) {
        let printer = &self.printer;
        let (Some((&callee, rest)), Some((ret, params, variadic))) =
            (operands.split_first(), printer.pool.signature(site.ty))
        else {
            return;
        };
        printer.attributes(site.convention, " ", out);
        printer.attributes(site.ret_attrs, " ", out);
        let space = printer.pool.address_space(self.type_of(callee)).unwrap_or(0);
        if space != 0 || printer.decls.data_layout.program_space != 0 {
            put!(out; " addrspace(" [space] ")");
        }
        let mut rest = rest;
        let mut take = |count: usize| rest.split_off(..count.min(rest.len())).unwrap_or_default();
        let args = take(site.arg_attrs.len());
        let arg_type = |index: usize| match params.get(index) {
            Some(&Type::METADATA) => Type::METADATA,
            _ => self.type_of(args[index]),
        };
        let is_implied = !variadic && (0..args.len()).map(arg_type).eq(params.iter().copied());
        self.ty(" ", if is_implied { ret } else { site.ty }, out);
        self.bare(" ", callee, out);
        put!(out; "(");
        commas(out, args.iter().enumerate(), |(index, &arg), out| {
            printer.ty(arg_type(index), out);
            printer.attributes(site.arg_attrs[index], " ", out);
            if arg_type(index) != self.type_of(arg) {
                self.ty(" ", self.type_of(arg), out);
            }
            self.bare(" ", arg, out);
        });
        put!(out; (super::atoms::ellipsis(site.forwards_varargs, args.len())) ")");
        printer.attributes(site.attrs, " ", out);
        if !site.bundles.is_empty() {
            put!(out; " [ ");
            commas(out, &site.bundles, |&(tag, count), out| {
                put!(out; (&printer.pool[tag]));
                self.typed("(", take(count as usize), out);
                put!(out; ")");
            });
            put!(out; " ]");
        }
        if data.opcode != Opcode::Call {
            self.typed(" to ", take(1), out);
            let is_invoke = data.opcode == Opcode::Invoke;
            self.typed(if is_invoke { " unwind " } else { " [" }, take(usize::MAX), out);
            put!(out; (if is_invoke { "" } else { "]" }));
        }
    }

    fn debug_record(
        &self,
        data: &InstData,
        record: &DebugRecordData,
        mut operands: &[Value],
        out: &mut String,
    ) {
        let printer = &self.printer;
        let (start, wrapper) = if record.call.is_some() {
            ("call void @llvm.dbg.", "metadata ")
        } else {
            ("#dbg_", "")
        };
        let location = data.location.filter(|_| record.call.is_none()).map(DebugArg::Metadata);
        let mut take = |count: usize| operands.split_off(..count).unwrap_or_default();
        put!(out; (start) (&printer.pool[record.kind]) "(");
        commas(out, record.args.iter().chain(&location), |arg, out| {
            put!(out; (wrapper));
            match *arg {
                DebugArg::Operand => self.typed("", take(1), out),
                DebugArg::Metadata(metadata) => printer.metadata(metadata, out),
                DebugArg::List(count) => {
                    self.typed("!DIArgList(", take(count as usize), out);
                    put!(out; ")");
                }
            }
        });
        put!(out; ")");
        record.call.inspect(|&attrs| printer.attributes(attrs, " ", out));
    }
}
