//! The opcode table: every LLVM instruction, its flags, and what it may do.

use super::{Effects, Flags};

/// Opcodes that are written, typed and folded alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Terminator,
    IntBinary,
    FloatBinary,
    Cast,
    Other,
}

macro_rules! opcodes {
    ($($variant:ident $word:literal $class:ident [$($flag:ident)*] [$($effect:ident)*])*) => {
        super::keywords! {
            /// What an instruction does. `docs/architecture.md` lists the operands of each.
            Opcode { $($variant = $word,)* }
        }

        impl Opcode {
            #[inline]
            pub fn class(self) -> Class {
                match self { $(Self::$variant => Class::$class,)* }
            }

            /// The flags that may follow the opcode.
            pub fn allowed_flags(self) -> Flags {
                match self { $(Self::$variant => const { Flags::empty()$(.union(Flags::$flag))* },)* }
            }

            /// What the opcode alone tells. `Module::effects` also looks at the instruction.
            pub fn effects(self) -> Effects {
                match self {
                    $(Self::$variant => const { Effects::empty()$(.union(Effects::$effect))* },)*
                }
            }
        }
    };
}

opcodes! {
    Ret            "ret"            Terminator  []                    [CONTROL]
    Br             "br"             Terminator  []                    [CONTROL]
    Switch         "switch"         Terminator  []                    [CONTROL]
    IndirectBr     "indirectbr"     Terminator  []                    [CONTROL]
    Invoke         "invoke"         Terminator  []                    [CONTROL UNKNOWN]
    CallBr         "callbr"         Terminator  []                    [CONTROL UNKNOWN]
    Resume         "resume"         Terminator  []                    [CONTROL EXITS]
    CatchSwitch    "catchswitch"    Terminator  []                    [CONTROL UNKNOWN]
    CatchRet       "catchret"       Terminator  []                    [CONTROL UNKNOWN]
    CleanupRet     "cleanupret"     Terminator  []                    [CONTROL UNKNOWN]
    Unreachable    "unreachable"    Terminator  []                    [CONTROL TRAPS]
    Add            "add"            IntBinary   [NUW NSW]             []
    Sub            "sub"            IntBinary   [NUW NSW]             []
    Mul            "mul"            IntBinary   [NUW NSW]             []
    UDiv           "udiv"           IntBinary   [EXACT]               [TRAPS]
    SDiv           "sdiv"           IntBinary   [EXACT]               [TRAPS]
    URem           "urem"           IntBinary   []                    [TRAPS]
    SRem           "srem"           IntBinary   []                    [TRAPS]
    Shl            "shl"            IntBinary   [NUW NSW]             []
    LShr           "lshr"           IntBinary   [EXACT]               []
    AShr           "ashr"           IntBinary   [EXACT]               []
    And            "and"            IntBinary   []                    []
    Or             "or"             IntBinary   [DISJOINT]            []
    Xor            "xor"            IntBinary   []                    []
    FNeg           "fneg"           Other       [FAST]                []
    FAdd           "fadd"           FloatBinary [FAST]                []
    FSub           "fsub"           FloatBinary [FAST]                []
    FMul           "fmul"           FloatBinary [FAST]                []
    FDiv           "fdiv"           FloatBinary [FAST]                []
    FRem           "frem"           FloatBinary [FAST]                []
    Trunc          "trunc"          Cast        [NUW NSW]             []
    ZExt           "zext"           Cast        [NNEG]                []
    SExt           "sext"           Cast        []                    []
    FpTrunc        "fptrunc"        Cast        [FAST]                []
    FpExt          "fpext"          Cast        [FAST]                []
    FpToUi         "fptoui"         Cast        []                    []
    FpToSi         "fptosi"         Cast        []                    []
    UiToFp         "uitofp"         Cast        [NNEG]                []
    SiToFp         "sitofp"         Cast        []                    []
    PtrToInt       "ptrtoint"       Cast        []                    []
    PtrToAddr      "ptrtoaddr"      Cast        []                    []
    IntToPtr       "inttoptr"       Cast        []                    []
    BitCast        "bitcast"        Cast        []                    []
    AddrSpaceCast  "addrspacecast"  Cast        []                    []
    ExtractElement "extractelement" Other       []                    []
    InsertElement  "insertelement"  Other       []                    []
    ShuffleVector  "shufflevector"  Other       []                    []
    ExtractValue   "extractvalue"   Other       []                    []
    InsertValue    "insertvalue"    Other       []                    []
    Alloca         "alloca"         Other       [INALLOCA SWIFTERROR] [UNIQUE]
    Load           "load"           Other       [VOLATILE]            [READS TRAPS]
    Store          "store"          Other       [VOLATILE]            [WRITES TRAPS]
    Fence          "fence"          Other       []                    [READS WRITES]
    CmpXchg        "cmpxchg"        Other       [WEAK VOLATILE]       [READS WRITES TRAPS]
    AtomicRmw      "atomicrmw"      Other       [VOLATILE]            [READS WRITES TRAPS]
    GetElementPtr  "getelementptr"  Other       [INBOUNDS NUSW NUW]   []
    ICmp           "icmp"           Other       [SAMESIGN]            []
    FCmp           "fcmp"           Other       [FAST]                []
    Phi            "phi"            Other       [FAST]                [UNIQUE]
    Select         "select"         Other       [FAST]                []
    Freeze         "freeze"         Other       []                    []
    Call           "call"           Other       [FAST]                [UNKNOWN]
    VaArg          "va_arg"         Other       []                    [READS WRITES TRAPS]
    LandingPad     "landingpad"     Other       []                    [CONTROL]
    CatchPad       "catchpad"       Other       []                    [CONTROL UNKNOWN]
    CleanupPad     "cleanuppad"     Other       []                    [CONTROL UNKNOWN]
    Debug          "#dbg"           Other       []                    [UNIQUE]
}

impl Opcode {
    #[inline]
    pub fn is_terminator(self) -> bool {
        self.class() == Class::Terminator
    }

    pub fn is_commutative(self) -> bool {
        use Opcode::*;
        matches!(self, Add | Mul | And | Or | Xor | FAdd | FMul)
    }

    /// Whether any LLVM since 14 has a constant expression with this opcode.
    pub fn can_be_constant(self) -> bool {
        use Opcode::*;
        matches!(self.class(), Class::IntBinary | Class::FloatBinary | Class::Cast)
            || matches!(self, FNeg | ICmp | FCmp | Select)
            || self.is_current_constant()
    }

    /// Whether LLVM 22 still has a constant expression with this opcode.
    pub fn is_current_constant(self) -> bool {
        use Opcode::*;
        matches!(self, Add | Sub | Xor | Trunc | PtrToInt | PtrToAddr | IntToPtr | BitCast)
            || matches!(self, AddrSpaceCast | GetElementPtr)
            || matches!(self, ExtractElement | InsertElement | ShuffleVector)
    }

    /// Whether it starts a block that only unwinding may enter.
    #[inline]
    pub fn is_pad(self) -> bool {
        matches!(self, Self::LandingPad | Self::CatchPad | Self::CleanupPad | Self::CatchSwitch)
    }
}
