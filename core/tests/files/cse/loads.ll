; passes: cse
define i32 @f(ptr %p, ptr %q, i1 %c) {
entry:
  %a = load i32, ptr %p, !range !0, !noundef !1
  %b = load i32, ptr %p, !noundef !1
  store i32 %b, ptr %q
  %stored = load i32, ptr %q
  %narrow = load i8, ptr %q
  %clobbered = load i32, ptr %p
  br i1 %c, label %then, label %join
then:
  %volatile = load volatile i32, ptr %p
  br label %join
join:
  %joined = load i32, ptr %p
  %sum = add i32 %stored, %joined
  ret i32 %sum
}
!0 = !{i32 0, i32 10}
!1 = !{}
; ---- expected ----
; cse applied @f: `%b` is `%a`: it loads the same address, and nothing has written memory since.
; cse applied @f: `%a` loses the flags and metadata that `%b` lacks, since it now stands for both.
; cse applied @f: `%stored` is `%a`: `store i32 %b, ptr %q` put that there, and nothing has written memory since.
; cse missed @f: `%clobbered` reads the same place as `%a`, but `store i32 %b, ptr %q` may have changed it.
; cse missed @f: `%joined` reads the same place as `%clobbered`, but paths join at `join`, and one of them may change it.
; define i32 @f(ptr %p, ptr %q, i1 %c) {
; entry:
;   %a = load i32, ptr %p, !noundef !1
;   store i32 %a, ptr %q
;   %narrow = load i8, ptr %q
;   %clobbered = load i32, ptr %p
;   br i1 %c, label %then, label %join
;
; then:
;   %volatile = load volatile i32, ptr %p
;   br label %join
;
; join:
;   %joined = load i32, ptr %p
;   %sum = add i32 %a, %joined
;   ret i32 %sum
; }
;
; !0 = !{i32 0, i32 10}
; !1 = !{}
