; passes: lower-getattr
@name.x = private constant [2 x i8] c"x\00"
@name.y = private constant [2 x i8] c"y\00"
@name.z = private constant [2 x i8] c"z\00"
@fallback = global i32 2

; The hook or null, the number of fields, then each field's name and byte offset.
@Point = constant { ptr, i64, [2 x { ptr, i64 }] } { ptr @Point.getattr, i64 2,
  [2 x { ptr, i64 }] [{ ptr, i64 } { ptr @name.x, i64 0 }, { ptr, i64 } { ptr @name.y, i64 4 }] }

declare ptr @irstep.getattr(ptr, ptr, ptr)

define ptr @Point.getattr(ptr %self, ptr %name) {
  ret ptr @fallback
}

define i32 @main() {
  %point = alloca [2 x i32]
  store [2 x i32] [i32 1, i32 40], ptr %point
  %y.addr = call ptr @irstep.getattr(ptr %point, ptr @Point, ptr @name.y)
  %z.addr = call ptr @irstep.getattr(ptr %point, ptr @Point, ptr @name.z)
  %y = load i32, ptr %y.addr
  %z = load i32, ptr %z.addr
  %r = add i32 %y, %z
  ret i32 %r
}
; ---- expected ----
; lower-getattr applied @main: `%y.addr` became an address: `@name.y` names a field of `@Point`, at byte `4`.
; lower-getattr applied @main: `%z.addr` became a call of the hook `@Point.getattr`: `@name.z` names no field of `@Point`.
; @name.x = private constant [2 x i8] c"x\00"
; @name.y = private constant [2 x i8] c"y\00"
; @name.z = private constant [2 x i8] c"z\00"
; @fallback = global i32 2
; @Point = constant { ptr, i64, [2 x { ptr, i64 }] } { ptr @Point.getattr, i64 2, [2 x { ptr, i64 }] [{ ptr, i64 } { ptr @name.x, i64 0 }, { ptr, i64 } { ptr @name.y, i64 4 }] }
;
; declare ptr @irstep.getattr(ptr, ptr, ptr)
;
; define ptr @Point.getattr(ptr %self, ptr %name) {
;   ret ptr @fallback
; }
;
; define i32 @main() {
;   %point = alloca [2 x i32]
;   store [2 x i32] [i32 1, i32 40], ptr %point
;   %y.addr = getelementptr i8, ptr %point, i64 4
;   %z.addr = call ptr @Point.getattr(ptr %point, ptr @name.z)
;   %y = load i32, ptr %y.addr
;   %z = load i32, ptr %z.addr
;   %r = add i32 %y, %z
;   ret i32 %r
; }
