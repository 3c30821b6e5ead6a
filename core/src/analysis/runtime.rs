//! The calls of irstep's own runtime, which the interpreter runs and the lowering passes remove.

use crate::ir::{Detail, Function, Inst, Module, Symbol, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuntimeCall {
    /// `ptr (ptr f, i64 bytes, ...)`: makes a buffer, calls `f(buffer, ...)`, and gives the buffer.
    Kernel,
    /// `ptr (ptr object, ptr type, ptr name)`: a field's address, or what the type's hook gives.
    GetAttr,
    /// `ptr (ptr f, ...)`: a call of `f` that has not started.
    Generator,
    /// `{ i1, i64 } (ptr)`: runs a generator to its next `Yield`; `false` and 0 once it has returned.
    Next,
    /// `void (i64)`
    Yield,
}

impl RuntimeCall {
    /// What the function `name` is, unless the module gives it a body of its own.
    pub fn named(module: &Module, name: Symbol) -> Option<RuntimeCall> {
        let call = match module[name].strip_prefix("irstep.")? {
            "kernel" => RuntimeCall::Kernel,
            "getattr" => RuntimeCall::GetAttr,
            "generator" => RuntimeCall::Generator,
            "next" => RuntimeCall::Next,
            "yield" => RuntimeCall::Yield,
            _ => return None,
        };
        module.functions.get(&name)?.is_declaration().then_some(call)
    }

    pub fn of(func: &Function, module: &Module, inst: Inst) -> Option<RuntimeCall> {
        let Detail::Call(_) = func[inst].detail else { return None };
        RuntimeCall::named(module, module.global_name(func.operands(inst)[0])?)
    }

    /// Each such call in `func`, in the order of the text.
    pub fn all_in(self, func: &Function, module: &Module) -> Vec<Inst> {
        func.all_code().filter(|&inst| RuntimeCall::of(func, module, inst) == Some(self)).collect()
    }

    /// Whether a call with these types is one that the runtime understands.
    pub fn accepts(self, module: &Module, result: Type, args: &[Type]) -> bool {
        match (self, result, args) {
            (RuntimeCall::Kernel, Type::PTR, [Type::PTR, Type::I64, ..])
            | (RuntimeCall::GetAttr, Type::PTR, [Type::PTR, Type::PTR, Type::PTR])
            | (RuntimeCall::Generator, Type::PTR, [Type::PTR, ..])
            | (RuntimeCall::Yield, Type::VOID, [Type::I64]) => true,
            (RuntimeCall::Next, _, [Type::PTR]) => {
                let member = |index| module.element_type(result, index);
                module.element_count(result) == Some(2)
                    && (member(0), member(1)) == (Some(Type::I1), Some(Type::I64))
            }
            _ => false,
        }
    }
}
