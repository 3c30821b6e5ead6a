; passes:
@a = extern_weak global i32
define i64 @f(i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
  %x = phi i64 [ mul (i64 ptrtoint (i32* @a to i64), i64 3), %entry ], [ mul (i64 ptrtoint (i32* @a to i64), i64 3), %entry ]
  %r = add i64 %x, zext (i1 icmp eq (i32* @a, i32* null) to i64)
  ret i64 %r
}
; ---- expected ----
; @a = extern_weak global i32
;
; define i64 @f(i1 %c) {
; entry:
;   %0 = mul i64 ptrtoint (ptr @a to i64), 3
;   br i1 %c, label %join, label %join
;
; join:
;   %x = phi i64 [ %0, %entry ], [ %0, %entry ]
;   %1 = icmp eq ptr @a, null
;   %2 = zext i1 %1 to i64
;   %r = add i64 %x, %2
;   ret i64 %r
; }
