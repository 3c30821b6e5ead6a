; passes: tailcallelim
define i32 @subtracts(i32 %n) {
  %inner = call i32 @subtracts(i32 %n)
  %difference = sub i32 %n, %inner
  ret i32 %difference
}

define i32 @ignores(i32 %n) {
  %inner = call i32 @ignores(i32 %n)
  ret i32 %n
}

define void @lends(ptr captures(none) %outer) {
  %slot = alloca i32
  store i32 1, ptr %slot
  store i32 2, ptr %outer
  call void @lends(ptr %slot)
  ret void
}
; ---- expected ----
; tailcallelim missed @subtracts: The call of `@subtracts` stays: there is more to do after it.
; tailcallelim missed @ignores: The call of `@ignores` stays: the function returns something else than its result.
; tailcallelim missed @lends: The call of `@lends` stays: it is given a slot that the next round would reuse.
; define i32 @subtracts(i32 %n) {
;   %inner = call i32 @subtracts(i32 %n)
;   %difference = sub i32 %n, %inner
;   ret i32 %difference
; }
;
; define i32 @ignores(i32 %n) {
;   %inner = call i32 @ignores(i32 %n)
;   ret i32 %n
; }
;
; define void @lends(ptr captures(none) %outer) {
;   %slot = alloca i32
;   store i32 1, ptr %slot
;   store i32 2, ptr %outer
;   call void @lends(ptr %slot)
;   ret void
; }
