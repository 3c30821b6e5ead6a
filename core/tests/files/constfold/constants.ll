; passes: constfold
target datalayout = "e-i64:64"
%row = type { i8, i64, [2 x i16] }
@table = constant [2 x %row] [%row zeroinitializer, %row { i8 1, i64 2, [2 x i16] [i16 3, i16 4] }]
@replaceable = weak constant i32 5
@maybe = extern_weak global i32

define void @integers() {
  %wraps = add i8 127, 1
  %overflows = add nsw i8 127, 1
  %too_far = shl i8 1, 8
  %unknown = add i8 undef, 1
  %frozen = freeze i8 poison
  %lanes = mul <2 x i8> <i8 3, i8 poison>, splat (i8 2)
  %frozen_lanes = freeze <2 x i8> %lanes
  call void (...) @use(i8 %wraps, i8 %overflows, i8 %too_far, i8 %unknown, i8 %frozen, <2 x i8> %frozen_lanes)
  ret void
}

define i8 @undefined(i8 %x) {
  %by_zero = udiv i8 %x, 0
  %overflows = sdiv i8 -128, -1
  %outside = load i8, ptr getelementptr (i8, ptr @table, i64 48)
  ret i8 %by_zero
}

define void @addresses() {
  %field = getelementptr inbounds [2 x %row], ptr @table, i64 0, i64 1, i32 2
  %element = getelementptr i16, ptr %field, i64 1
  %four = load i16, ptr %element
  %half = load i8, ptr %element
  %end = getelementptr %row, ptr null, i32 1
  %size = ptrtoint ptr %end to i64
  %five = load i32, ptr @replaceable
  %never = icmp eq ptr @table, null
  %perhaps = icmp eq ptr @maybe, null
  call void (...) @use(i16 %four, i8 %half, i64 %size, i32 %five, i1 %never, i1 %perhaps)
  ret void
}

define float @flushing() "denormal-fp-math"="preserve-sign" {
  %tiny = fmul float 0x3810000000000000, 0.5
  ret float %tiny
}
declare void @use(...)
; ---- expected ----
; constfold applied @integers: Folded `%wraps = add i8 127, 1` to `-128`: all that it depends on is constant.
; constfold applied @integers: Folded `%overflows = add nsw i8 127, 1` to `poison`: it overflows, against `nsw`.
; constfold applied @integers: Folded `%too_far = shl i8 1, 8` to `poison`: it shifts by the width or more.
; constfold missed @integers: `%unknown = add i8 undef, 1` is not folded: an operand is `undef`, which is no one number.
; constfold applied @integers: Folded `%frozen = freeze i8 poison` to `0`: all that it depends on is constant.
; constfold applied @integers: Folded `%lanes = mul <2 x i8> <i8 3, i8 poison>, splat (i8 2)` to `<i8 6, i8 poison>`: an operand is poison.
; constfold missed @undefined: `%by_zero = udiv i8 %x, 0` is not folded: running it is undefined behaviour, as it divides by zero.
; constfold missed @undefined: `%overflows = sdiv i8 -128, -1` is not folded: running it is undefined behaviour, as the least number divided by -1 overflows.
; constfold missed @undefined: `%outside = load i8, ptr getelementptr (i8, ptr @table, i64 48)` is not folded: running it is undefined behaviour, as it reads outside the global.
; constfold applied @addresses: Folded `%field = getelementptr inbounds [2 x %row], ptr @table, i64 0, i64 1, i32 2` to `getelementptr inbounds ([2 x %row], ptr @table, i64 0, i64 1, i32 2)`: all that it depends on is constant.
; constfold applied @addresses: Folded `%element = getelementptr i16, ptr %field, i64 1` to `getelementptr (i16, ptr getelementptr inbounds ([2 x %row], ptr @table, i64 0, i64 1, i32 2), i64 1)`: all that it depends on is constant.
; constfold applied @addresses: Folded `%four = load i16, ptr %element` to `4`: all that it depends on is constant.
; constfold missed @addresses: `%half = load i8, ptr %element` is not folded: it reads the global as another type than it was given.
; constfold applied @addresses: Folded `%end = getelementptr %row, ptr null, i32 1` to `getelementptr (%row, ptr null, i32 1)`: all that it depends on is constant.
; constfold applied @addresses: Folded `%size = ptrtoint ptr %end to i64` to `24`: all that it depends on is constant.
; constfold missed @addresses: `%five = load i32, ptr @replaceable` is not folded: the linker may give the global another value.
; constfold applied @addresses: Folded `%never = icmp eq ptr @table, null` to `false`: all that it depends on is constant.
; constfold missed @addresses: `%perhaps = icmp eq ptr @maybe, null` is not folded: only the linker knows these addresses.
; constfold missed @flushing: `%tiny = fmul float 0x3810000000000000, 5.000000e-01` is not folded: this function may flush denormal numbers to zero.
; target datalayout = "e-i64:64"
;
; %row = type { i8, i64, [2 x i16] }
;
; @table = constant [2 x %row] [%row zeroinitializer, %row { i8 1, i64 2, [2 x i16] [i16 3, i16 4] }]
; @replaceable = weak constant i32 5
; @maybe = extern_weak global i32
;
; define void @integers() {
;   %unknown = add i8 undef, 1
;   %frozen_lanes = freeze <2 x i8> <i8 6, i8 poison>
;   call void (...) @use(i8 -128, i8 poison, i8 poison, i8 %unknown, i8 0, <2 x i8> %frozen_lanes)
;   ret void
; }
;
; define i8 @undefined(i8 %x) {
;   %by_zero = udiv i8 %x, 0
;   %overflows = sdiv i8 -128, -1
;   %outside = load i8, ptr getelementptr (i8, ptr @table, i64 48)
;   ret i8 %by_zero
; }
;
; define void @addresses() {
;   %half = load i8, ptr getelementptr (i16, ptr getelementptr inbounds ([2 x %row], ptr @table, i64 0, i64 1, i32 2), i64 1)
;   %five = load i32, ptr @replaceable
;   %perhaps = icmp eq ptr @maybe, null
;   call void (...) @use(i16 4, i8 %half, i64 24, i32 %five, i1 false, i1 %perhaps)
;   ret void
; }
;
; define float @flushing() "denormal-fp-math"="preserve-sign" {
;   %tiny = fmul float 0x3810000000000000, 5.000000e-01
;   ret float %tiny
; }
;
; declare void @use(...)
