; passes: explicit-coercions
declare void @wide(i64)
declare void @unsigned(i32 zeroext, double)
declare void @narrow(i8, float, ...)

define void @converts(i1 %c, i8 %byte, double %real) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %a = phi i8 [ %byte, %entry ], [ -1, %other ]
  %b = phi i32 [ 1, %entry ], [ 300, %other ]
  call void @wide(i8 %a)
  call void @wide(i8 zeroext %a)
  call void @wide(double %real)
  call void @unsigned(i8 %byte, i1 %c)
  call void (i32, double, ...) @narrow(i32 %b, double %real, i8 %a)
  ret void
}

define void @stays(ptr %p) {
  call void @wide(ptr %p)
  call void @wide(i8 1, i8 2)
  %r = call i32 @wide(i8 1)
  ret void
}
; ---- expected ----
; explicit-coercions applied @converts: `%a.i64` converts `%a` to `i64`, which `@wide` takes.
; explicit-coercions applied @converts: `%a.i64.0` converts `%a` to `i64`, which `@wide` takes.
; explicit-coercions applied @converts: `%real.i64` converts `%real` to `i64`, which `@wide` takes.
; explicit-coercions applied @converts: `%byte.i32` converts `%byte` to `i32`, which `@unsigned` takes.
; explicit-coercions applied @converts: `%c.double` converts `%c` to `double`, which `@unsigned` takes.
; explicit-coercions applied @converts: `%b.i8` converts `%b` to `i8`, which `@narrow` takes.
; explicit-coercions applied @converts: `%real.float` converts `%real` to `float`, which `@narrow` takes.
; explicit-coercions missed @stays: `call void @wide(ptr %p)` does not fit `@wide`, and stays: no conversion of numbers leads to a parameter's type.
; explicit-coercions missed @stays: `call void @wide(i8 1, i8 2)` does not fit `@wide`, and stays: it passes another number of arguments.
; explicit-coercions missed @stays: `%r` does not fit `@wide`, and stays: it expects another type of result.
; declare void @wide(i64)
;
; declare void @unsigned(i32 zeroext, double)
;
; declare void @narrow(i8, float, ...)
;
; define void @converts(i1 %c, i8 %byte, double %real) {
; entry:
;   %real.float = fptrunc double %real to float
;   %c.double = uitofp i1 %c to double
;   %byte.i32 = zext i8 %byte to i32
;   %real.i64 = fptosi double %real to i64
;   br i1 %c, label %other, label %join
;
; other:
;   br label %join
;
; join:
;   %a = phi i8 [ %byte, %entry ], [ -1, %other ]
;   %b = phi i32 [ 1, %entry ], [ 300, %other ]
;   %b.i8 = trunc i32 %b to i8
;   %a.i64.0 = zext i8 %a to i64
;   %a.i64 = sext i8 %a to i64
;   call void @wide(i64 %a.i64)
;   call void @wide(i64 %a.i64.0)
;   call void @wide(i64 %real.i64)
;   call void @unsigned(i32 zeroext %byte.i32, double %c.double)
;   call void (i8, float, ...) @narrow(i8 %b.i8, float %real.float, i8 %a)
;   ret void
; }
;
; define void @stays(ptr %p) {
;   call void @wide(ptr %p)
;   call void @wide(i8 1, i8 2)
;   %r = call i32 @wide(i8 1)
;   ret void
; }
