//! One line on each word of IR that a student may not know.

/// One line, as plain text, on an opcode, a flag, a predicate or a common attribute.
pub fn explain(word: &str) -> Option<&'static str> {
    let word = if word.starts_with("#dbg") { "#dbg" } else { word };
    let lookups = [opcode, flag, predicate, attribute, other];
    lookups.iter().find_map(|lookup| lookup(word))
}

fn opcode(word: &str) -> Option<&'static str> {
    Some(match word {
        "ret" => "Returns to the caller, with a value unless the function is void.",
        "br" => "Jumps to a block; with a condition, to the first if true and the second if false.",
        "switch" => "Jumps to the block of the matching case, or else to the default block.",
        "indirectbr" => "Jumps to a block given by its address, which must be one of those listed.",
        "invoke" => "Calls a function; goes to one block if it returns, to another if it throws.",
        "callbr" => "Calls inline assembly that may jump to one of the listed blocks.",
        "resume" => "Sends a caught exception on its way to the caller.",
        "catchswitch" => "Offers an exception to each of the listed handlers.",
        "catchret" => "Ends the handling of an exception, and jumps to ordinary code.",
        "cleanupret" => "Ends a clean-up, and goes on unwinding.",
        "unreachable" => "Promises that control never gets here: to do so is undefined behaviour.",
        "add" => "Adds integers, wrapping around on overflow unless a flag forbids it.",
        "sub" => "Subtracts integers, wrapping around on overflow unless a flag forbids it.",
        "mul" => "Multiplies integers, wrapping around on overflow unless a flag forbids it.",
        "udiv" => "Divides unsigned integers; dividing by zero is undefined behaviour.",
        "sdiv" => "Divides signed integers, rounding to zero; x / 0 and MIN / -1 are undefined.",
        "urem" => "The remainder of unsigned division; dividing by zero is undefined behaviour.",
        "srem" => {
            "The signed remainder, with the dividend's sign; x % 0 and MIN % -1 are undefined."
        }
        "shl" => "Shifts left; poison if the amount is the width or more.",
        "lshr" => "Shifts right, filling with zeros; poison if the amount is the width or more.",
        "ashr" => "Shifts right, copying the sign bit; poison if the amount is the width or more.",
        "and" => "Sets each bit that is set in both operands.",
        "or" => "Sets each bit that is set in either operand.",
        "xor" => "Sets each bit in which the operands differ; with -1, it flips all bits.",
        "fneg" => "Flips the sign of a floating-point number.",
        "fadd" => "Adds floating-point numbers.",
        "fsub" => "Subtracts floating-point numbers.",
        "fmul" => "Multiplies floating-point numbers.",
        "fdiv" => "Divides floating-point numbers.",
        "frem" => "The floating-point remainder, with the dividend's sign, like C's fmod.",
        "trunc" => "Narrows an integer by dropping its high bits.",
        "zext" => "Widens an integer with zeros, which keeps its unsigned value.",
        "sext" => "Widens an integer with copies of the sign bit, which keeps its signed value.",
        "fptrunc" => "Rounds a floating-point number to a narrower type.",
        "fpext" => "Converts a floating-point number to a wider type.",
        "fptoui" => "Rounds towards zero to an unsigned integer; poison if that does not fit.",
        "fptosi" => "Rounds towards zero to a signed integer; poison if that does not fit.",
        "uitofp" => "Converts an unsigned integer to the nearest floating-point number.",
        "sitofp" => "Converts a signed integer to the nearest floating-point number.",
        "ptrtoint" => {
            "Gives a pointer's bits as an integer, from which a pointer may be made again."
        }
        "ptrtoaddr" => "Gives a pointer's address as an integer, without the right to access it.",
        "inttoptr" => "Makes a pointer from an integer.",
        "bitcast" => "Reads the same bits as another type of the same size.",
        "addrspacecast" => "Converts a pointer to another address space.",
        "extractelement" => "Takes one element of a vector.",
        "insertelement" => "Gives a copy of a vector with one element replaced.",
        "shufflevector" => {
            "Builds a vector from elements of two others, chosen by a constant mask."
        }
        "extractvalue" => "Takes one field of a struct or array value.",
        "insertvalue" => "Gives a copy of a struct or array value with one field replaced.",
        "alloca" => "Reserves stack memory until the function returns, and gives its address.",
        "load" => "Reads a value from memory.",
        "store" => "Writes the first operand to the address that is the second.",
        "fence" => "Orders the memory accesses around it, as other threads see them.",
        "cmpxchg" => "Atomically writes a new value if memory holds the expected one.",
        "atomicrmw" => "Atomically reads, changes and writes memory, and gives the old value.",
        "getelementptr" => "Computes the address of an element or a field; it reads no memory.",
        "icmp" => "Compares integers or pointers, giving true or false.",
        "fcmp" => "Compares floating-point numbers, giving true or false.",
        "phi" => "Takes the value that is listed for the block from which control just came.",
        "select" => "Gives its first value if the condition is true, or else its second.",
        "freeze" => "Turns poison or undef into some fixed value, and leaves other values alone.",
        "call" => "Calls a function, and gives what it returns.",
        "va_arg" => "Takes the next argument from a variable argument list.",
        "landingpad" => "Starts the block where an invoke's exception arrives, and gives it.",
        "catchpad" => "Starts a handler that a catchswitch may choose.",
        "cleanuppad" => "Starts code that runs while an exception unwinds, such as a destructor.",
        "#dbg" => "Tells a debugger about a source variable or label; it does not run.",
        _ => return None,
    })
}

fn flag(word: &str) -> Option<&'static str> {
    Some(match word {
        "inbounds" => "The address stays within its object or just past its end; if not, poison.",
        "nusw" => {
            "Adding the signed offset to the unsigned address must not wrap, or it is poison."
        }
        "nuw" => "No unsigned wrap: poison if the result overflows as an unsigned number.",
        "nsw" => "No signed wrap: poison if the result overflows as a signed number.",
        "exact" => "Poison if the division leaves a remainder, or the shift drops a set bit.",
        "disjoint" => "Poison if a bit is set in both operands, so this or is also an add.",
        "nneg" => "Poison if the operand is negative, so signed and unsigned agree.",
        "samesign" => "Poison if the operands' signs differ, so signed and unsigned agree.",
        "fast" => "All fast-math flags: reassoc, nnan, ninf, nsz, arcp, contract and afn.",
        "reassoc" => "May be regrouped as in algebra, though that changes the rounding.",
        "nnan" => "No NaNs: poison if an operand or the result is one.",
        "ninf" => "No infinities: poison if an operand or the result is one.",
        "nsz" => "No signed zeros: the sign of a zero may be ignored.",
        "arcp" => "A division may become a multiplication by the reciprocal.",
        "contract" => "May be fused with a neighbour, as a multiply with an add, and rounded once.",
        "afn" => "A function such as sin or sqrt may be approximated.",
        "weak" => "A cmpxchg that may fail even if the values match; or a replaceable definition.",
        "volatile" => {
            "The access must not be removed, repeated or moved past another volatile one."
        }
        "inalloca" => "The stack memory in which a call's arguments are built in place.",
        "swifterror" => "The slot through which Swift passes an error.",
        "tail" => "The callee uses none of the caller's stack memory, so the call may be a jump.",
        "musttail" => "The call must be a tail call, so that the stack does not grow.",
        "notail" => "The call must not become a tail call.",
        _ => return None,
    })
}

fn predicate(word: &str) -> Option<&'static str> {
    Some(match word {
        "eq" => "Equal.",
        "ne" => "Not equal.",
        "ugt" => "Greater, as unsigned numbers; in an fcmp, greater or either is NaN.",
        "uge" => "Greater or equal, as unsigned numbers; in an fcmp, also if either is NaN.",
        "ult" => "Less, as unsigned numbers; in an fcmp, less or either is NaN.",
        "ule" => "Less or equal, as unsigned numbers; in an fcmp, also if either is NaN.",
        "sgt" => "Greater, as signed numbers.",
        "sge" => "Greater or equal, as signed numbers.",
        "slt" => "Less, as signed numbers.",
        "sle" => "Less or equal, as signed numbers.",
        "oeq" => "Equal, and neither is NaN.",
        "one" => "Not equal, and neither is NaN.",
        "ogt" => "Greater, and neither is NaN.",
        "oge" => "Greater or equal, and neither is NaN.",
        "olt" => "Less, and neither is NaN.",
        "ole" => "Less or equal, and neither is NaN.",
        "ueq" => "Equal, or either is NaN.",
        "une" => "Not equal, or either is NaN.",
        "ord" => "Ordered: neither is NaN.",
        "uno" => "Unordered: either is NaN.",
        "true" => "The i1 value 1; as a predicate, it always holds.",
        "false" => "The i1 value 0; as a predicate, it never holds.",
        _ => return None,
    })
}

fn attribute(word: &str) -> Option<&'static str> {
    Some(match word {
        "align" => "The address is a multiple of this many bytes.",
        "noundef" => "Undefined behaviour if the value is poison or has undef bits.",
        "nonnull" => "Poison if the pointer is null.",
        "noalias" => "Like C's restrict; on a result, memory that no other pointer reaches.",
        "nocapture" => "The function keeps no copy of the pointer.",
        "captures" => "Which parts of the pointer the function may keep or reveal.",
        "dereferenceable" => "This many bytes can be read at the pointer without a fault.",
        "readnone" => "Neither reads nor writes memory; on a pointer, through that pointer.",
        "readonly" => "Does not write memory; on a pointer, through that pointer.",
        "writeonly" => "Does not read memory; on a pointer, through that pointer.",
        "memory" => "Which memory the function may read or write.",
        "range" => "Poison unless the value is at least the first number and below the second.",
        "signext" => "The value is passed sign-extended to the width that the ABI asks for.",
        "zeroext" => "The value is passed zero-extended to the width that the ABI asks for.",
        "byval" => "The callee gets its own copy of what the pointer points to.",
        "sret" => "Points to where the function puts the struct that it returns.",
        "returned" => "The function always returns this argument.",
        "nounwind" => "The function throws no exception.",
        "noreturn" => "The function never returns normally.",
        "willreturn" => "The function returns or throws in the end: it neither hangs nor exits.",
        "noinline" => "The function must not be inlined.",
        "alwaysinline" => "The function is inlined wherever that is possible.",
        "optnone" => "Asks LLVM not to optimise the function.",
        "internal" => "Only this module can name it, like C's static.",
        "private" => "Only this module can name it, and it is left out of the symbol table.",
        "dso_local" => "The name resolves within the same program or shared library.",
        "unnamed_addr" => "Its address does not matter, so it may be merged with an equal one.",
        "local_unnamed_addr" => "Its address does not matter within this module.",
        "fastcc" => "A calling convention chosen for speed, not to match an ABI.",
        _ => return None,
    })
}

fn other(word: &str) -> Option<&'static str> {
    Some(match word {
        "define" => "Starts a function that has a body.",
        "poison" => "The result of a broken promise: it spreads, and branching on it is undefined.",
        "undef" => "Any bits at all, which may differ at each use.",
        "zeroinitializer" => "A value of all zeros.",
        "atomic" => "No other thread can see the access half done.",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::explain;
    use crate::ir::{Flags, Opcode, Predicate};

    #[test]
    fn every_opcode_flag_and_predicate_has_one_line() {
        // The enums cannot be iterated, so their words are taken from the tables' text.
        let quoted = |source: &'static str| source.split('"').skip(1).step_by(2);
        let opcodes: Vec<_> =
            quoted(include_str!("../../ir/opcode.rs")).filter_map(Opcode::from_keyword).collect();
        let predicates: Vec<_> = quoted(include_str!("../../ir/instruction.rs"))
            .filter_map(Predicate::from_keyword)
            .collect();
        assert_eq!(opcodes.len(), Opcode::Debug as usize + 1);
        assert_eq!(predicates.len(), Predicate::True as usize + 1);

        let flags = Flags::KEYWORDS.into_iter().chain(Flags::TAIL_KEYWORDS).map(|(word, _)| word);
        let opcodes = opcodes.into_iter().map(Opcode::keyword);
        for word in opcodes.chain(predicates.into_iter().map(Predicate::keyword)).chain(flags) {
            let line = explain(word).unwrap_or_else(|| panic!("`{word}` has no line"));
            assert!(line.len() <= 90 && line.ends_with('.'), "{word}: {line}");
        }
    }

    #[test]
    fn names_are_not_explained() {
        assert_eq!(["%add", "@load", "#0", ""].map(explain), [None; 4]);
        assert_eq!(explain("#dbg_value"), explain("#dbg"));
    }
}
