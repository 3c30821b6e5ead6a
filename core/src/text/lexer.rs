//! The tokens of LLVM's textual IR.

use logos::{FilterResult, Lexer, Logos};
use std::ops::Range;

/// What web pages and editors put between tokens counts as space, and so does a Markdown fence.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\f\u{a0}\u{2002}-\u{200b}\u{202f}\u{3000}\u{feff}]+")]
#[logos(skip(r";[^\r\n]*", allow_greedy = true))]
#[logos(skip r"(```+|~~~+)[a-zA-Z-]*")]
#[logos(subpattern name = r"[-a-zA-Z$._][-a-zA-Z$._0-9]*")]
#[logos(subpattern string = r#""[^"]*""#)]
pub enum Token {
    /// A keyword, an opcode or a type.
    #[regex(r"[a-zA-Z_][a-zA-Z_0-9]*")]
    Word,
    /// A block's label or a field's name, with its colon.
    #[regex(r"([-a-zA-Z$._0-9]+|(?&string)):")]
    Label,
    #[regex(r"%([-a-zA-Z$._0-9]+|(?&string))")]
    Local,
    #[regex(r"@((?&name)|[0-9]+|(?&string))")]
    Global,
    #[regex(r"\$((?&name)|(?&string))")]
    Comdat,
    #[regex(r"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*")]
    MetadataName,
    #[regex(r"![0-9]+")]
    MetadataRef,
    #[regex(r"#[0-9]+")]
    AttributeGroup,
    #[regex(r"#dbg_[a-z_]+")]
    DebugRecord,
    #[regex(r"\^[0-9]+")]
    SummaryRef,
    #[regex(r"-?[0-9]+")]
    Int,
    #[regex(r"[us]0x[0-9a-fA-F]+", priority = 20)]
    HexInt,
    #[regex(r"[-+]?[0-9]+(\.[0-9]*([eE][-+]?[0-9]+)?|[eE][-+]?[0-9]+)")]
    Float,
    #[regex(r"0x[KLMHR]?[0-9a-fA-F]+")]
    HexFloat,
    #[regex(r"(?&string)")]
    String,
    #[regex(r"c(?&string)")]
    Bytes,
    #[token("!")]
    Bang,
    #[token("=")]
    Equals,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token("*")]
    Star,
    #[token("|")]
    Bar,
    #[token("...")]
    Ellipsis,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    OpenAngle,
    #[token(">")]
    CloseAngle,
    /// Anything that is no token, such as a comment that never ends.
    #[token("/*", block_comment)]
    Unknown,
    End,
}

fn block_comment(lexer: &mut Lexer<Token>) -> FilterResult<(), ()> {
    let Some(end) = lexer.remainder().find("*/") else {
        lexer.bump(lexer.remainder().len());
        return FilterResult::Emit(());
    };
    lexer.bump(end + 2);
    FilterResult::Skip
}

/// The tokens of `text`, with their byte ranges.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> + '_ {
    Token::lexer(text).spanned().map(|(token, span)| (token.unwrap_or(Token::Unknown), span))
}
