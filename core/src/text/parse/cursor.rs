//! Stepping over tokens.

use super::{MAX_NESTING, Parse, Parser};
use crate::ir::{Name, Symbol, escape, spell, unescape};
use crate::text::Token;
use crate::text::lexer::token_at;
use std::ops::Range;
use std::str::FromStr;

impl<'t> Parser<'t> {
    /// Moves on, and gives the text of the token that it leaves.
    pub(super) fn advance(&mut self) -> &'t str {
        let left = self.written;
        self.last_end = self.span.end;
        (self.token, self.span) = token_at(self.text, self.span.end);
        if self.token == Token::Unknown {
            self.skip_slash_comments();
        }
        self.written = &self.text[self.span.clone()];
        left
    }

    #[cold]
    fn skip_slash_comments(&mut self) {
        while self.text[self.span.start..].starts_with("//") {
            let start = self.span.start;
            self.warn("slashes", start..start + 2, |_| {
                "LLVM starts a comment with `;`; this is read as one too".into()
            });
            (self.token, self.span) = token_at(self.text, self.line_end(start));
        }
    }

    pub(super) fn jump_to(&mut self, offset: usize) {
        self.span = offset..offset;
        self.advance();
    }

    #[inline]
    pub(super) fn slice(&self) -> &'t str {
        self.written
    }

    /// The text after the token.
    #[inline]
    pub(super) fn rest(&self) -> &'t str {
        &self.text[self.span.end..]
    }

    /// The token after this one.
    pub(super) fn peek(&self) -> Token {
        token_at(self.text, self.span.end).0
    }

    /// The token's text if it is a word, else nothing.
    #[inline]
    pub(super) fn word(&self) -> &'t str {
        if self.token == Token::Word { self.written } else { "" }
    }

    #[inline]
    pub(super) fn eat(&mut self, token: Token) -> bool {
        (self.token == token).then(|| self.advance()).is_some()
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        (self.word() == word).then(|| self.advance()).is_some()
    }

    #[inline]
    pub(super) fn expect(&mut self, token: Token, what: &str) -> Parse<&'t str> {
        if self.token == token { Ok(self.advance()) } else { self.expected(what) }
    }

    #[inline]
    pub(super) fn expect_word(&mut self, word: &str) -> Parse<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected_word(word) }
    }

    #[cold]
    fn expected_word(&mut self, word: &str) -> Parse<()> {
        self.expected(&format!("`{word}`"))
    }

    pub(super) fn comma(&mut self) -> Parse<()> {
        self.expect(Token::Comma, "`,`").map(drop)
    }

    /// One of the words that `lookup` knows.
    pub(super) fn keyword<T>(&mut self, lookup: fn(&str) -> Option<T>, what: &str) -> Parse<T> {
        let Some(found) = lookup(self.word()) else { return self.expected(what) };
        self.advance();
        Ok(found)
    }

    pub(super) fn open(&mut self, token: Token) -> Parse<()> {
        self.expect(token, bracket(token)).map(drop)
    }

    /// Items with commas between them, up to and including the `close` bracket.
    pub(super) fn list(
        &mut self,
        close: Token,
        mut item: impl FnMut(&mut Self) -> Parse<()>,
    ) -> Parse<()> {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.eat(close) {
                return Ok(());
            } else if !self.eat(Token::Comma) {
                return self.expected(&format!("`,` or {}", bracket(close)));
            }
        }
    }

    pub(super) fn enclosed<T>(
        &mut self,
        [open, close]: [Token; 2],
        inside: impl FnOnce(&mut Self) -> Parse<T>,
    ) -> Parse<T> {
        self.open(open)?;
        let result = inside(self)?;
        self.expect(close, bracket(close))?;
        Ok(result)
    }

    pub(super) fn parens<T>(&mut self, inside: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        self.enclosed([Token::OpenParen, Token::CloseParen], inside)
    }

    /// Parses one level deeper, unless that is too deep.
    pub(super) fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.depth >= MAX_NESTING {
            return self.too_deep();
        }
        self.depth += 1;
        let result = inside(self);
        self.depth -= 1;
        result
    }

    pub(super) fn too_deep<T>(&mut self) -> Parse<T> {
        self.fail(self.span.clone(), format!("this nests deeper than the limit of {MAX_NESTING}"))
    }

    /// The tokens between a pair of parentheses, with single spaces where there was space.
    pub(super) fn verbatim_parens(&mut self) -> Parse<String> {
        self.open(Token::OpenParen)?;
        let (mut text, mut depth) = (String::new(), 0usize);
        while depth > 0 || !self.eat(Token::CloseParen) {
            match self.token {
                Token::OpenParen => depth += 1,
                Token::CloseParen => depth -= 1,
                Token::End | Token::Unknown | Token::OpenBrace => return self.expected("`)`"),
                _ => {}
            }
            if !text.is_empty() && self.span.start > self.last_end {
                text.push(' ');
            }
            text.push_str(self.advance());
        }
        Ok(text)
    }

    pub(super) fn number<T: FromStr>(&mut self, what: &str) -> Parse<T> {
        self.number_in(Token::Int, 0, what)
    }

    /// The number in a `token`, behind a sigil of `skip` bytes.
    pub(super) fn number_in<T: FromStr>(
        &mut self,
        token: Token,
        skip: usize,
        what: &str,
    ) -> Parse<T> {
        if self.token != token {
            return self.expected(what);
        }
        let Ok(number) = self.slice()[skip..].parse() else {
            return self.fail(self.span.clone(), format!("this is out of range for {what}"));
        };
        self.advance();
        Ok(number)
    }

    /// The bytes that the inside of a string stands for.
    pub(super) fn string_bytes(&mut self, inside: &str) -> Parse<Vec<u8>> {
        if inside.is_ascii() {
            return Ok(unescape(inside));
        }
        if inside.contains(char::REPLACEMENT_CHARACTER) {
            let message =
                "this string is not UTF-8: save the file as UTF-8, or write the bytes as `\\E9`";
            return self.fail(self.span.clone(), message);
        }
        // LLVM escapes a no-break space, so a bare one is a web page's doing.
        Ok(unescape(&inside.replace('\u{a0}', " ")))
    }

    /// A string, with its quotes.
    pub(super) fn string(&mut self) -> Parse<String> {
        if self.token != Token::String {
            return self.expected("a string in quotes");
        }
        let written = self.slice();
        let mut text = String::from('"');
        escape(&self.string_bytes(&written[1..written.len() - 1])?, &mut text);
        self.advance();
        Ok(text + "\"")
    }

    pub(super) fn string_symbol(&mut self) -> Parse<Symbol> {
        let text = self.string()?;
        Ok(self.pool.symbol(&text))
    }

    /// The name in a `token` that starts with a sigil.
    pub(super) fn symbol(&mut self, token: Token, what: &str) -> Parse<Symbol> {
        if self.token != token {
            return self.expected(what);
        }
        let symbol = self.spelling(&self.slice()[1..])?;
        self.advance();
        Ok(symbol)
    }

    #[inline]
    fn spelling(&mut self, written: &str) -> Parse<Symbol> {
        match written.as_bytes() {
            [b'0'..=b'9' | b'"', ..] => self.unusual_spelling(written),
            _ => Ok(self.pool.symbol(written)),
        }
    }

    fn unusual_spelling(&mut self, written: &str) -> Parse<Symbol> {
        if written.starts_with(|c: char| c.is_ascii_digit())
            && !written.bytes().all(|byte| byte.is_ascii_digit())
        {
            // Only a label may do this.
            if self.token != Token::Label {
                self.warn("digit", self.span.clone(), |_| {
                    "LLVM wants quotes around a name that starts with a digit; it is read as if it had them".into()
                });
            }
            return Ok(self.pool.symbol(&spell(written.as_bytes())));
        }
        if !written.starts_with('"') {
            return Ok(self.pool.symbol(written));
        }
        let bytes = self.string_bytes(&written[1..written.len() - 1])?;
        Ok(self.pool.symbol(&spell(&bytes)))
    }

    /// The name in a `%local` or in a `label:`.
    pub(super) fn local_name(&mut self) -> Parse<Name> {
        let written = match self.token {
            Token::Local => &self.slice()[1..],
            Token::Label => &self.slice()[..self.span.len() - 1],
            _ => return self.expected("a `%` name"),
        };
        let name = match written.parse::<u32>() {
            Ok(number) if number < 1 << 31 => Name::Number(number),
            _ if written == "\"\"" => Name::None,
            _ if written.bytes().all(|byte| byte.is_ascii_digit()) => {
                return self.fail(self.span.clone(), "this number is too large for a name");
            }
            _ => Name::Text(self.spelling(written)?),
        };
        self.advance();
        Ok(name)
    }

    /// From `start` to the end of the last token.
    pub(super) fn since(&self, start: usize) -> Range<usize> {
        start..self.last_end.max(start)
    }

    pub(super) fn starts_line(&self) -> bool {
        self.text[self.last_end..self.span.start].contains('\n')
    }
}

fn bracket(token: Token) -> &'static str {
    match token {
        Token::OpenParen => "`(`",
        Token::CloseParen => "`)`",
        Token::OpenBracket => "`[`",
        Token::CloseBracket => "`]`",
        Token::OpenBrace => "`{`",
        Token::CloseBrace => "`}`",
        Token::OpenAngle => "`<`",
        _ => "`>`",
    }
}
