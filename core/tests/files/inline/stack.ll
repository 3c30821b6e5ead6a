; passes: inline
define void @large() {
  %buffer = alloca [40000 x i8]
  ret void
}
define void @medium() {
  %buffer = alloca [1000 x i8]
  ret void
}
define void @twice() noinline {
  call void @large()
  call void @large()
  ret void
}
define void @above_twice() {
  call void @large()
  call void @twice()
  ret void
}
define void @through_a_pointer(ptr %again) {
  call void @medium()
  call void %again(ptr %again)
  ret void
}
; ---- expected ----
; inline applied @twice: Inlined `@large` (size 2): it is small.
; inline missed @twice: `@large` (size 2) is not inlined: its slots would make the caller's frame too large.
; inline missed @above_twice: `@large` (size 2) is not inlined: its slots would make the caller's frame too large.
; inline missed @above_twice: `@twice` (size 3) is not inlined: it is `noinline`.
; inline missed @through_a_pointer: `@medium` (size 2) is not inlined: its slots would make the caller's frame too large.
; define void @large() {
;   %buffer = alloca [40000 x i8]
;   ret void
; }
;
; define void @medium() {
;   %buffer = alloca [1000 x i8]
;   ret void
; }
;
; define void @twice() noinline {
;   %buffer = alloca [40000 x i8]
;   call void @large()
;   ret void
; }
;
; define void @above_twice() {
;   call void @large()
;   call void @twice()
;   ret void
; }
;
; define void @through_a_pointer(ptr %again) {
;   call void @medium()
;   call void %again(ptr %again)
;   ret void
; }
