//! The one table from the opcodes of CPython 3.11 to 3.14 to the operations that they share.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BytecodeOp {
    Nothing,
    /// Pushes the constant between the row's parentheses.
    Constant,
    SmallInt,
    Null,
    AssertionError,
    LoadLocal,
    StoreLocal,
    LoadName,
    LoadGlobal,
    StoreGlobal,
    Pop,
    Copy,
    Swap,
    Tuple,
    Unpack,
    Binary,
    Compare,
    Is,
    Positive,
    Negative,
    Invert,
    Not,
    Truth,
    Jump,
    JumpIf(bool),
    /// Keeps the tested value if it jumps.
    JumpOrPop(bool),
    JumpIfNone(bool),
    Iterate,
    Next,
    MakeFunction,
    SetAttribute,
    Call,
    Return,
    Raise,
    StartGenerator,
    Yield,
    /// What the opcode is for, in the programmer's words.
    Unsupported(&'static str),
}
use BytecodeOp::*;

/// A name that ends in `*` stands for all that start so. The first match wins.
const TABLE: &[(&str, &[BytecodeOp])] = &[
    ("RESUME NOP NOT_TAKEN EXTENDED_ARG PRECALL CACHE END_FOR", &[Nothing]),
    ("LOAD_CONST", &[Constant]),
    ("LOAD_SMALL_INT", &[SmallInt]),
    ("PUSH_NULL", &[Null]),
    ("LOAD_ASSERTION_ERROR LOAD_COMMON_CONSTANT", &[AssertionError]),
    ("LOAD_FAST LOAD_FAST_CHECK LOAD_FAST_BORROW", &[LoadLocal]),
    ("LOAD_FAST_LOAD_FAST LOAD_FAST_BORROW_LOAD_FAST_BORROW", &[LoadLocal, LoadLocal]),
    ("STORE_FAST", &[StoreLocal]),
    ("STORE_FAST_LOAD_FAST", &[StoreLocal, LoadLocal]),
    ("STORE_FAST_STORE_FAST", &[StoreLocal, StoreLocal]),
    ("LOAD_NAME", &[LoadName]),
    ("LOAD_GLOBAL", &[LoadGlobal]),
    ("STORE_NAME STORE_GLOBAL", &[StoreGlobal]),
    ("POP_TOP POP_ITER", &[Pop]),
    ("COPY", &[Copy]),
    ("SWAP", &[Swap]),
    ("BUILD_TUPLE", &[Tuple]),
    ("UNPACK_SEQUENCE", &[Unpack]),
    ("BINARY_OP", &[Binary]),
    ("COMPARE_OP", &[Compare]),
    ("IS_OP", &[Is]),
    ("UNARY_POSITIVE INTRINSIC_UNARY_POSITIVE", &[Positive]),
    ("UNARY_NEGATIVE", &[Negative]),
    ("UNARY_INVERT", &[Invert]),
    ("UNARY_NOT", &[Not]),
    ("TO_BOOL", &[Truth]),
    ("JUMP_FORWARD JUMP_BACKWARD JUMP_BACKWARD_NO_INTERRUPT", &[Jump]),
    ("POP_JUMP_IF_TRUE", &[JumpIf(true)]),
    ("POP_JUMP_IF_FALSE", &[JumpIf(false)]),
    ("POP_JUMP_IF_NONE", &[JumpIfNone(true)]),
    ("POP_JUMP_IF_NOT_NONE", &[JumpIfNone(false)]),
    ("JUMP_IF_TRUE_OR_POP", &[JumpOrPop(true)]),
    ("JUMP_IF_FALSE_OR_POP", &[JumpOrPop(false)]),
    ("GET_ITER", &[Iterate]),
    ("FOR_ITER", &[Next]),
    ("MAKE_FUNCTION", &[MakeFunction]),
    ("SET_FUNCTION_ATTRIBUTE", &[SetAttribute]),
    ("CALL", &[Call]),
    ("RETURN_VALUE", &[Return]),
    ("RETURN_CONST", &[Constant, Return]),
    ("RAISE_VARARGS", &[Raise]),
    ("RETURN_GENERATOR", &[StartGenerator]),
    ("YIELD_VALUE", &[Yield]),
    ("KW_NAMES CALL_KW", &[Unsupported("keyword arguments")]),
    ("CALL_FUNCTION_EX UNPACK_EX", &[Unsupported("unpacking with `*`")]),
    ("IMPORT_*", &[Unsupported("imports")]),
    ("MAKE_CELL COPY_FREE_VARS LOAD_CLOSURE", &[Unsupported("closures")]),
    ("LOAD_BUILD_CLASS", &[Unsupported("classes")]),
    ("LOAD_ATTR STORE_ATTR LOAD_METHOD", &[Unsupported("attributes and methods")]),
    ("FORMAT_* BUILD_STRING CONVERT_VALUE", &[Unsupported("formatted strings")]),
    ("LOAD_FAST_AND_CLEAR", &[Unsupported("comprehensions")]),
    ("BUILD_* BINARY_SUBSCR STORE_SUBSCR", &[Unsupported("lists and other containers")]),
    ("CONTAINS_OP", &[Unsupported("tests with `in`")]),
    ("DELETE_*", &[Unsupported("`del`")]),
    ("SETUP_ANNOTATIONS", &[Unsupported("annotations of a module's variables")]),
    ("GET_YIELD_FROM_ITER SEND", &[Unsupported("`yield from`")]),
    ("PUSH_EXC_INFO", &[Unsupported("`try` and `with`")]),
];

/// What `opcode` does, in order; nothing if it is unknown.
pub fn meaning(opcode: &str) -> &'static [BytecodeOp] {
    // Only 3.11 tells the direction of a conditional jump.
    let opcode = opcode.replace("_FORWARD_IF", "_IF").replace("_BACKWARD_IF", "_IF");
    let fits =
        |name: &str| name.strip_suffix('*').map_or(name == opcode, |s| opcode.starts_with(s));
    TABLE.iter().find(|(names, _)| names.split(' ').any(fits)).map_or(&[], |(_, ops)| ops)
}

impl BytecodeOp {
    pub fn jumps(self) -> bool {
        matches!(self, Jump | JumpIf(_) | JumpOrPop(_) | JumpIfNone(_) | Next)
    }
}
