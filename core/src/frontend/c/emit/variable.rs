//! Variables, constants and their initialisers.

use super::constant::Unknown;
use super::{CEmitter, Denotation, Typed, shortened};
use crate::frontend::c::Fallible;
use crate::frontend::c::ast::{Declaration, Expr, ExprKind, Initializer, Word};
use crate::frontend::c::number::NumberLiteral;
use crate::frontend::c::types::{Base, Layer, Ty};
use crate::ir::{Attachments, AttrArg, AttrSet, Attribute, Const, ConstKind, Global, GlobalKind};
use crate::ir::{Detail, Header, InstData, Opcode, Position, Symbol, Type, TypeData, Value};
use std::sync::Arc;

/// The most scalars in an array, so that an `int` can count them.
const MAX_COUNT: u64 = i32::MAX as u64;

/// A longer run of zeros at the end of an array is not spelled out.
const MAX_SPELLED_ZEROS: u64 = 64;

/// The values of an initialiser, each with its position among the scalars, in rising order.
type Items<'e, 't> = Vec<(u64, &'e Expr<'t>)>;

impl<'t> CEmitter<'_, 't> {
    pub fn variable(&mut self, declared: &Declaration<'t>) -> Fallible<()> {
        let name = declared.name;
        let (ty, items) = self.shape(declared)?;
        if ty.is_const && ty.scalar().is_number() && declared.initializer.is_none() {
            return name.span.error("a constant needs a value");
        }
        let is_global = declared.is_static || self.scopes.len() == 1;
        let place = if is_global {
            self.global(declared, &ty, &items)?
        } else {
            self.local(declared, &ty, &items)?
        };
        if ty.is_const && ty.scalar().is_number() {
            let known =
                |&(at, expr): &(u64, &Expr<'t>)| Some((at, self.constant(expr, ty.base).ok()?));
            let known = items.iter().map(known).collect::<Option<Vec<_>>>().map(Into::into);
            self.scope().insert(name.text, Denotation::Variable { place, known });
        }
        Ok(())
    }

    pub fn bind(&mut self, name: Word<'t>, place: Typed) -> Fallible<()> {
        match self.scope().insert(name.text, Denotation::Variable { place, known: None }) {
            Some(_) => {
                name.span.error(format!("`{:.40}` is declared twice in one scope", name.text))
            }
            None => Ok(()),
        }
    }

    /// The declared type without its first dimension.
    pub fn element_type(&self, declared: &Declaration<'t>) -> Fallible<Ty> {
        if declared.ty.is(Base::Void) {
            return declared.name.span.error("only a function can be `void`");
        }
        let mut lengths = declared.lengths.iter().skip(1).rev().flatten();
        lengths.try_fold(declared.ty.clone(), |ty, length| self.array_of(ty, length))
    }

    fn array_of(&self, element: Ty, length: &Expr<'t>) -> Fallible<Ty> {
        match self.evaluate(length).map(NumberLiteral::whole) {
            Ok(Some(count @ 1..)) if element.count().saturating_mul(count as u64) <= MAX_COUNT => {
                Ok(element.within(Layer::Array(count as u32)))
            }
            Ok(Some(1..)) => length.span.outside("an array of 2^31 elements or more"),
            Ok(_) => length.span.error("the length of an array is an `int` above 0"),
            Err(Unknown::Variable(span)) => span.outside("an array whose length is not constant"),
            Err(why) => self.explain(why),
        }
    }

    fn shape<'e>(&self, declared: &'e Declaration<'t>) -> Fallible<(Ty, Items<'e, 't>)> {
        let (element, mut items) = (self.element_type(declared)?, Vec::new());
        let mut ty = match (declared.lengths.first(), &declared.initializer) {
            (None, _) => element.clone(),
            (Some(Some(length)), _) => self.array_of(element.clone(), length)?,
            (_, Some(_)) => {
                element.clone().within(Layer::Array((MAX_COUNT / element.count()) as u32))
            }
            _ => return declared.name.span.error("this array needs a length or an initialiser"),
        };
        match &declared.initializer {
            Some(Initializer::Value(value)) if ty.length().is_some() => {
                return value.span.error("the values of an array stand between braces");
            }
            Some(Initializer::Value(value)) => items.push((0, value)),
            Some(Initializer::List(_, list)) => {
                let used = flatten(&ty, list, 0, &mut items)?;
                if let Some(None) = declared.lengths.first() {
                    let length = used.div_ceil(element.count()).max(1);
                    ty = element.within(Layer::Array(length as u32));
                }
            }
            None => {}
        }
        Ok((ty, items))
    }

    /// Emits an `alloca` behind the others, in the entry block.
    pub fn slot(&mut self, name: &str, ty: &Ty) -> Value {
        let (lowered, name) = (self.lower(ty), self.builder.fresh_name(shortened(name)));
        let entry = self.builder.func.entry().expect("the function has been started");
        let data = InstData { name, ..InstData::new(Opcode::Alloca, Type::PTR) };
        let slot =
            self.builder.emit(data.with_detail(Detail::Alloca { ty: lowered, align: None }), &[]);
        let position = self.last_slot.replace(slot).map_or(Position::Start(entry), Position::After);
        self.builder.scoped(position, |builder| builder.move_here(slot));
        slot.into()
    }

    fn local(
        &mut self,
        declared: &Declaration<'t>,
        ty: &Ty,
        items: &Items<'_, 't>,
    ) -> Fallible<Typed> {
        self.locate(declared.name.span);
        let place = Typed { value: self.slot(declared.name.text, ty), ty: ty.clone() };
        self.bind(declared.name, place.clone())?;
        let is_cleared = declared.initializer.is_some() && (items.len() as u64) < ty.count();
        if is_cleared {
            self.clear(&place);
        }
        let scalar = ty.scalar();
        for &(position, expr) in items {
            let value = self.value_as(expr, &scalar)?;
            if is_cleared && value.as_const().is_some_and(|it| self.builder.module.is_zero(it)) {
                continue;
            }
            let mut address =
                Typed { value: place.value, ty: scalar.clone().within(Layer::Pointer) };
            if position > 0 {
                let offset = self.builder.int(Type::I32, position.into());
                address = self.advance(address, offset);
            }
            self.builder.store(value, address.value);
        }
        Ok(place)
    }

    fn clear(&mut self, place: &Typed) {
        let name = self.symbol("llvm.memset.p0.i64");
        let header = Header::new(name, Type::VOID, &[Type::PTR, Type::I8, Type::I64, Type::I1]);
        let memset = self.builder.module.declare(header);
        let [byte, size, is_volatile] =
            [(Type::I8, 0), (Type::I64, place.ty.bytes()), (Type::I1, 0)]
                .map(|(ty, value)| self.builder.int(ty, value.into()));
        self.builder.call(Type::VOID, memset, &[place.value, byte, size, is_volatile]);
    }

    /// A variable of the file, or a `static` one of a function.
    fn global(
        &mut self,
        declared: &Declaration<'t>,
        ty: &Ty,
        items: &Items<'_, 't>,
    ) -> Fallible<Typed> {
        let (scalar, mut values) = (ty.scalar(), Vec::new());
        for &(position, expr) in items {
            let found = match scalar.is_pointer() {
                true => self.constant_address(expr)?,
                false => self.number(self.constant(expr, ty.base)?),
            };
            values.extend(
                self.convert(found, &scalar, expr.span)?.as_const().map(|it| (position, it)),
            );
        }
        values.retain(|&(_, value)| !self.builder.module.is_zero(value));
        let mut name = self.symbol(declared.name.text);
        if self.scopes.len() > 1 {
            let (module, function) = (&*self.builder.module, self.builder.func.name());
            let stem = format!("{}.{}", module.unquoted(function), declared.name.text);
            name = self.symbol(&stem);
            if self.builder.module.decls.globals.contains_key(&name) {
                name = self.symbol(&format!("{stem}.{}", self.builder.module.decls.globals.len()));
            }
        }
        let is_constant = ty.is_const && scalar.is_number();
        let kind = if is_constant { GlobalKind::Constant } else { GlobalKind::Variable };
        let (value, linkage) =
            (self.contents(ty, &values, 0), if declared.is_static { "internal" } else { "" });
        let address = self.define_global(name, linkage, kind, value, scalar.bytes());
        let place = Typed { value: address.into(), ty: ty.clone() };
        self.bind(declared.name, place.clone()).map(|()| place)
    }

    /// A null pointer, a global array, or the address of a global.
    fn constant_address(&mut self, expr: &Expr<'t>) -> Fallible<Typed> {
        let (named, is_taken) = match &*expr.kind {
            ExprKind::Unary("&", inner) => (inner, true),
            _ => (expr, false),
        };
        if let ExprKind::Name(name) = *named.kind
            && let Some(Denotation::Variable {
                place: Typed { value: value @ Value::Const(_), ty },
                ..
            }) = self.find(name)
            && (is_taken || ty.length().is_some())
        {
            let target = if is_taken { ty.clone() } else { ty.inner() };
            return Ok(Typed { value: *value, ty: target.within(Layer::Pointer) });
        }
        match self.evaluate(expr) {
            Ok(number) => Ok(self.number(number)),
            Err(Unknown::Variable(_)) => expr.span.outside("this value of a global pointer"),
            Err(why) => self.explain(why),
        }
    }

    /// The constant for the part of a global that begins at `start`. An array that ends in many
    /// zeros becomes a packed struct of its head and its tail.
    fn contents(&mut self, ty: &Ty, values: &[(u64, Const)], start: u64) -> Const {
        let lowered = self.lower(ty);
        let Some(&(last, value)) = values.last() else { return self.builder.module.zero(lowered) };
        let Some(length) = ty.length().map(u64::from) else { return value };
        let (inner, mut rest) = (ty.inner(), values);
        let (size, element) = (inner.count(), self.lower(&inner));
        let used = (last - start) / size + 1;
        let spelled = if length - used > MAX_SPELLED_ZEROS { used } else { length };
        let mut parts = Vec::new();
        for first in (0..spelled).map(|index| start + index * size) {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|&(at, _)| at < first + size));
            parts.push(self.contents(&inner, own, first));
        }
        let module = &mut *self.builder.module;
        if parts.iter().all(|&part| module[part].ty == element) {
            let head = module.intern_type(TypeData::Array { len: spelled, element });
            parts = vec![module.aggregate(head, parts)];
            if spelled == length {
                return parts[0];
            }
        }
        if spelled < length {
            let tail = module.intern_type(TypeData::Array { len: length - spelled, element });
            parts.push(module.zero(tail));
        }
        let fields = parts.iter().map(|&part| module[part].ty).collect();
        let packed = module.intern_type(TypeData::Struct { fields, packed: true });
        module.aggregate(packed, parts)
    }

    pub fn define_global(
        &mut self,
        name: Symbol,
        linkage: &str,
        kind: GlobalKind,
        value: Const,
        align: u64,
    ) -> Const {
        let (linkage, module) = (self.attributes(linkage), &mut *self.builder.module);
        let bytes = AttrArg::Spaced(module.symbol(&align.to_string()));
        let align = Attribute::Named(module.symbol("align"), bytes);
        let global = Global {
            kind,
            linkage,
            ty: module[value].ty,
            value: Some(value),
            properties: module.attr_set(&[align]),
            attachments: Attachments::EMPTY,
            attrs: AttrSet::EMPTY,
            inferred: false,
        };
        Arc::make_mut(&mut module.decls).globals.insert(name, global);
        module.constant(Type::PTR, ConstKind::Global(name))
    }
}

/// Places the values of `list` in the `ty` that begins at `start`, and says how far they reach.
/// Inner braces stand for the largest part that begins where they do.
fn flatten<'e, 't>(
    ty: &Ty,
    list: &'e [Initializer<'t>],
    start: u64,
    items: &mut Items<'e, 't>,
) -> Fallible<u64> {
    let mut used = 0;
    for item in list {
        let (Initializer::Value(Expr { span, .. }) | Initializer::List(span, _)) = item;
        if used == ty.count() {
            return span.error(format!("{ty} has no room for this value"));
        }
        match item {
            Initializer::Value(value) => {
                items.push((start + used, value));
                used += 1;
            }
            Initializer::List(_, inner) => {
                let mut part = if ty.length().is_some() { ty.inner() } else { ty.clone() };
                while used % part.count() != 0 {
                    part.layers.pop();
                }
                flatten(&part, inner, start + used, items)?;
                used += part.count();
            }
        }
    }
    Ok(used)
}
