; passes: dce
define void @f(i32 %a, ptr %p) {
entry:
  %first = add i32 %a, 1
  %second = sdiv i32 %first, %first
  %read = load i32, ptr %p
  %pure = call i32 @pure()
  %volatile = load volatile i32, ptr %p
  %endless = call i32 @endless()
  %unknown = call i32 @unknown()
  br label %loop
loop:
  %cycle = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %cycle, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
declare i32 @pure() memory(read) nounwind willreturn
declare i32 @endless() memory(none) nounwind
declare i32 @unknown()
declare i1 @more()
; ---- expected ----
; dce applied @f: Removed `%second = sdiv i32 %first, %first`: nothing uses it, and it has no effect.
; dce applied @f: Removed `%first = add i32 %a, 1`: nothing uses it, and it has no effect.
; dce applied @f: Removed `%read = load i32, ptr %p`: nothing uses it, and it has no effect.
; dce applied @f: Removed `%pure = call i32 @pure()`: nothing uses it, and it has no effect.
; dce missed @f: Nothing uses `%volatile`, but it stays: a volatile load counts as an effect.
; dce missed @f: Nothing uses `%endless`, but it stays: the call may unwind, or never return.
; dce missed @f: Nothing uses `%unknown`, but it stays: the call may write memory or do output.
; define void @f(i32 %a, ptr %p) {
; entry:
;   %volatile = load volatile i32, ptr %p
;   %endless = call i32 @endless()
;   %unknown = call i32 @unknown()
;   br label %loop
;
; loop:
;   %cycle = phi i32 [ 0, %entry ], [ %next, %loop ]
;   %next = add i32 %cycle, 1
;   %more = call i1 @more()
;   br i1 %more, label %loop, label %exit
;
; exit:
;   ret void
; }
;
; declare i32 @pure() memory(read) nounwind willreturn
;
; declare i32 @endless() memory(none) nounwind
;
; declare i32 @unknown()
;
; declare i1 @more()
