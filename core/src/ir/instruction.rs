//! What an instruction holds besides its operands.

use super::{Attachments, AttrSet, Metadata, Name, Opcode, Symbol, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstData {
    pub opcode: Opcode,
    pub flags: Flags,
    /// The type of the result; `void` if there is none.
    pub ty: Type,
    pub name: Name,
    pub detail: Detail,
    /// The source location, `!dbg`.
    pub location: Option<Metadata>,
    /// All other metadata.
    pub attachments: Attachments,
}

impl InstData {
    pub fn new(opcode: Opcode, ty: Type) -> InstData {
        InstData {
            opcode,
            flags: Flags::empty(),
            ty,
            name: Name::None,
            detail: Detail::None,
            location: None,
            attachments: Attachments::EMPTY,
        }
    }

    pub fn with_detail(self, detail: Detail) -> InstData {
        InstData { detail, ..self }
    }

    pub fn with_flags(self, flags: Flags) -> InstData {
        InstData { flags, ..self }
    }

    /// Whether it is a memory access that is neither volatile nor atomic.
    pub fn is_plain_access(&self) -> bool {
        matches!(self.detail, Detail::Access(Access { ordering: None, .. }))
            && !self.flags.contains(Flags::VOLATILE)
    }
}

/// The part of an instruction that only some opcodes have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    None,
    Predicate(Predicate),
    Alloca {
        ty: Type,
        align: Option<Align>,
    },
    Access(Access),
    /// The type that a `getelementptr` steps over.
    Element(Type),
    Indices(IndexList),
    Call(CallSite),
    Debug(DebugRecord),
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        /// Always comes with `NUSW`, which it implies.
        const INBOUNDS = 1;
        const NUSW = 1 << 1;
        const NUW = 1 << 2;
        const NSW = 1 << 3;
        const EXACT = 1 << 4;
        const DISJOINT = 1 << 5;
        const NNEG = 1 << 6;
        const SAMESIGN = 1 << 7;
        const REASSOC = 1 << 8;
        const NNAN = 1 << 9;
        const NINF = 1 << 10;
        const NSZ = 1 << 11;
        const ARCP = 1 << 12;
        const CONTRACT = 1 << 13;
        const AFN = 1 << 14;
        const FAST = 0x7f << 8;
        const WEAK = 1 << 15;
        const VOLATILE = 1 << 16;
        const INALLOCA = 1 << 17;
        const SWIFTERROR = 1 << 18;
        const CLEANUP = 1 << 19;
        /// A `catchswitch` that unwinds to the caller, so its last operand is a handler.
        const TO_CALLER = 1 << 20;
        const TAIL = 1 << 21;
        const MUSTTAIL = 1 << 22;
        const NOTAIL = 1 << 23;
        /// The flags that only make a promise, and so may always be dropped.
        const PROMISES = (1 << 15) - 1;
    }
}

macro_rules! flag_keywords {
    ($($word:literal = $flag:expr,)*) => {
        /// The flags that follow an opcode, in the order in which they are printed.
        pub const KEYWORDS: [(&'static str, Flags); [$($word),*].len()] = [$(($word, $flag),)*];

        pub fn from_keyword(word: &str) -> Option<Flags> {
            match word { $($word => Some($flag),)* _ => None }
        }
    };
}

impl Flags {
    flag_keywords! {
        "inbounds" = Flags::INBOUNDS.union(Flags::NUSW),
        "nusw" = Flags::NUSW,
        "nuw" = Flags::NUW,
        "nsw" = Flags::NSW,
        "exact" = Flags::EXACT,
        "disjoint" = Flags::DISJOINT,
        "nneg" = Flags::NNEG,
        "samesign" = Flags::SAMESIGN,
        "fast" = Flags::FAST,
        "reassoc" = Flags::REASSOC,
        "nnan" = Flags::NNAN,
        "ninf" = Flags::NINF,
        "nsz" = Flags::NSZ,
        "arcp" = Flags::ARCP,
        "contract" = Flags::CONTRACT,
        "afn" = Flags::AFN,
        "weak" = Flags::WEAK,
        "volatile" = Flags::VOLATILE,
        "inalloca" = Flags::INALLOCA,
        "swifterror" = Flags::SWIFTERROR,
    }

    /// The flags that come before `call`.
    pub const TAIL_KEYWORDS: [(&'static str, Flags); 3] =
        [("tail", Flags::TAIL), ("musttail", Flags::MUSTTAIL), ("notail", Flags::NOTAIL)];
}

super::keywords! {
    /// A comparison. The unsigned ones mean "unordered or ..." in an `fcmp`.
    Predicate {
        Eq = "eq", Ne = "ne",
        Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
        Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
        Oeq = "oeq", One = "one", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole",
        Ueq = "ueq", Une = "une", Ord = "ord", Uno = "uno", False = "false", True = "true",
    }
}

impl Predicate {
    pub fn compares_ints(self) -> bool {
        self <= Predicate::Sle
    }

    pub fn compares_floats(self) -> bool {
        self > Predicate::Sle || (Predicate::Ugt..=Predicate::Ule).contains(&self)
    }

    pub fn is_signed(self) -> bool {
        (Predicate::Sgt..=Predicate::Sle).contains(&self)
    }

    /// The predicate that says the same with the operands exchanged.
    pub fn swapped(self) -> Predicate {
        use Predicate::*;
        self.partner(&[(Ugt, Ult), (Uge, Ule), (Sgt, Slt), (Sge, Sle), (Ogt, Olt), (Oge, Ole)])
    }

    /// The opposite comparison of integers.
    pub fn negated(self) -> Predicate {
        use Predicate::*;
        self.partner(&[(Eq, Ne), (Ugt, Ule), (Uge, Ult), (Sgt, Sle), (Sge, Slt)])
    }

    fn partner(self, pairs: &[(Predicate, Predicate)]) -> Predicate {
        let both_ways = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        both_ways.filter(|&(from, _)| from == self).map(|(_, to)| to).next().unwrap_or(self)
    }
}

/// An alignment: a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align(u8);

impl Align {
    pub fn new(bytes: u64) -> Option<Align> {
        (bytes.is_power_of_two() && bytes <= 1 << 32).then(|| Align(bytes.trailing_zeros() as u8))
    }

    pub fn bytes(self) -> u64 {
        1 << self.0
    }
}

/// How a load, a store, a fence or an atomic update reaches memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    pub align: Option<Align>,
    /// Present if the access is atomic.
    pub ordering: Option<Ordering>,
    /// The ordering of a `cmpxchg` that fails.
    pub failure: Option<Ordering>,
    pub update: Option<RmwOp>,
    pub scope: Option<Symbol>,
}

super::keywords! {
    Ordering {
        Unordered = "unordered", Monotonic = "monotonic", Acquire = "acquire",
        Release = "release", AcqRel = "acq_rel", SeqCst = "seq_cst",
    }
}

super::keywords! {
    /// What an `atomicrmw` does.
    RmwOp {
        Xchg = "xchg", Add = "add", Sub = "sub", And = "and", Nand = "nand", Or = "or",
        Xor = "xor", Max = "max", Min = "min", UMax = "umax", UMin = "umin",
        UIncWrap = "uinc_wrap", UDecWrap = "udec_wrap", USubCond = "usub_cond",
        USubSat = "usub_sat", FAdd = "fadd", FSub = "fsub", FMax = "fmax", FMin = "fmin",
        FMaximum = "fmaximum", FMinimum = "fminimum",
    }
}

impl RmwOp {
    pub fn is_float(self) -> bool {
        self >= RmwOp::FAdd
    }
}

super::id! {
    /// The interned indices of an `extractvalue` or `insertvalue`.
    IndexList
}

super::id! {
    /// An interned [`CallSiteData`].
    CallSite
}

/// The shape of a call. Its operands are the callee, the arguments, the bundles' operands and,
/// for `invoke` and `callbr`, the destinations.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CallSiteData {
    /// The function type that the callee is called as.
    pub ty: Type,
    pub convention: AttrSet,
    pub ret_attrs: AttrSet,
    /// One set for each argument.
    pub arg_attrs: Box<[AttrSet]>,
    pub attrs: AttrSet,
    /// Each operand bundle's tag, and how many operands it has.
    pub bundles: Box<[(Symbol, u32)]>,
    /// A `musttail` call that passes its caller's `...` on.
    pub forwards_varargs: bool,
}

super::id! {
    /// An interned [`DebugRecordData`].
    DebugRecord
}

/// A debug record, or the call of a debug intrinsic that means the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DebugRecordData {
    /// `value`, `declare`, `assign`, `label` and so on.
    pub kind: Symbol,
    pub args: Box<[DebugArg]>,
    /// The call's attributes, if it is written as a call.
    pub call: Option<AttrSet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugArg {
    /// The next operand.
    Operand,
    /// A `!DIArgList` of this many operands.
    List(u32),
    Metadata(Metadata),
}
