; passes: fuse-generators
declare ptr @irstep.generator(ptr, ...)
declare { i1, i64 } @irstep.next(ptr)
declare void @irstep.yield(i64)

declare void @unknown(ptr)

define internal void @one() {
  call void @irstep.yield(i64 1)
  ret void
}

define internal void @delegates() {
  call void @one()
  ret void
}

define internal void @lends() {
  %slot = alloca i64
  call void @unknown(ptr %slot)
  ret void
}

define ptr @f(ptr %function) {
  %twice = call ptr (ptr, ...) @irstep.generator(ptr @one)
  %a = call { i1, i64 } @irstep.next(ptr %twice)
  %b = call { i1, i64 } @irstep.next(ptr %twice)
  %deep = call ptr (ptr, ...) @irstep.generator(ptr @delegates)
  %c = call { i1, i64 } @irstep.next(ptr %deep)
  %leaky = call ptr (ptr, ...) @irstep.generator(ptr @lends)
  %d = call { i1, i64 } @irstep.next(ptr %leaky)
  %any = call ptr (ptr, ...) @irstep.generator(ptr %function)
  %e = call { i1, i64 } @irstep.next(ptr %any)
  %returned = call ptr (ptr, ...) @irstep.generator(ptr @one)
  ret ptr %returned
}
; ---- expected ----
; fuse-generators missed @f: The generator `%twice` is not fused: it has more than one consumer.
; fuse-generators missed @f: The generator `%deep` is not fused: a function that it calls may yield.
; fuse-generators missed @f: The generator `%leaky` is not fused: the address of one of its slots escapes.
; fuse-generators missed @f: The generator `%any` is not fused: its function is not known, or has no valid body here.
; fuse-generators missed @f: The generator `%returned` is not fused: it escapes, so any code may resume it.
; declare ptr @irstep.generator(ptr, ...)
;
; declare { i1, i64 } @irstep.next(ptr)
;
; declare void @irstep.yield(i64)
;
; declare void @unknown(ptr)
;
; define internal void @one() {
;   call void @irstep.yield(i64 1)
;   ret void
; }
;
; define internal void @delegates() {
;   call void @one()
;   ret void
; }
;
; define internal void @lends() {
;   %slot = alloca i64
;   call void @unknown(ptr %slot)
;   ret void
; }
;
; define ptr @f(ptr %function) {
;   %twice = call ptr (ptr, ...) @irstep.generator(ptr @one)
;   %a = call { i1, i64 } @irstep.next(ptr %twice)
;   %b = call { i1, i64 } @irstep.next(ptr %twice)
;   %deep = call ptr (ptr, ...) @irstep.generator(ptr @delegates)
;   %c = call { i1, i64 } @irstep.next(ptr %deep)
;   %leaky = call ptr (ptr, ...) @irstep.generator(ptr @lends)
;   %d = call { i1, i64 } @irstep.next(ptr %leaky)
;   %any = call ptr (ptr, ...) @irstep.generator(ptr %function)
;   %e = call { i1, i64 } @irstep.next(ptr %any)
;   %returned = call ptr (ptr, ...) @irstep.generator(ptr @one)
;   ret ptr %returned
; }
