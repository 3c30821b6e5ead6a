; passes: mem2reg
define i64 @f(ptr %out, i32 %n) {
  %passed = alloca i32
  %stored = alloca i32
  %volatile = alloca i32
  %punned = alloca i64
  %array = alloca [2 x i32]
  %several = alloca i32, i32 %n
  %compared = alloca i32
  call void @g(ptr %passed)
  store ptr %stored, ptr %out
  store volatile i32 1, ptr %volatile
  store i32 1, ptr %punned
  %second = getelementptr [2 x i32], ptr %array, i64 0, i64 1
  %same = icmp eq ptr %compared, %out
  ret i64 0
}
declare void @g(ptr)
; ---- expected ----
; mem2reg missed @f: `%passed` stays in memory: its address is passed to `@g`.
; mem2reg missed @f: `%stored` stays in memory: its address is itself stored, by `store ptr %stored, ptr %out`.
; mem2reg missed @f: `%volatile` stays in memory: `store volatile i32 1, ptr %volatile` is volatile, so it must really happen.
; mem2reg missed @f: `%punned` stays in memory: it holds `i64`, but `store i32 1, ptr %punned` accesses it as another type.
; mem2reg missed @f: `%array` stays in memory: `%second` addresses a part of it, and only whole values are promoted.
; mem2reg missed @f: `%several` stays in memory: it holds several values, not one.
; mem2reg missed @f: `%compared` stays in memory: its address is used by `%same = icmp eq ptr %compared, %out`.
; define i64 @f(ptr %out, i32 %n) {
;   %passed = alloca i32
;   %stored = alloca i32
;   %volatile = alloca i32
;   %punned = alloca i64
;   %array = alloca [2 x i32]
;   %several = alloca i32, i32 %n
;   %compared = alloca i32
;   call void @g(ptr %passed)
;   store ptr %stored, ptr %out
;   store volatile i32 1, ptr %volatile
;   store i32 1, ptr %punned
;   %second = getelementptr [2 x i32], ptr %array, i64 0, i64 1
;   %same = icmp eq ptr %compared, %out
;   ret i64 0
; }
;
; declare void @g(ptr)
