; passes: cse
define i32 @commutes(i32 %a, i32 %b) {
  %x = add nuw nsw i32 %a, %b
  %y = add nsw i32 %b, %a
  %less = icmp slt i32 %a, %b
  %greater = icmp sgt i32 %b, %a
  %d = sub i32 %a, %b
  %e = sub i32 %b, %a
  %r = select i1 %greater, i32 %y, i32 %e
  ret i32 %r
}

define i32 @siblings(i1 %c, i32 %a) {
entry:
  br i1 %c, label %left, label %right
left:
  %x = mul i32 %a, 3
  ret i32 %x
right:
  %y = mul i32 %a, 3
  ret i32 %y
}

define i32 @calls(i32 %a) {
  %x = call i32 @pure(i32 %a)
  %y = call i32 @pure(i32 %a)
  %z = call i32 @unknown(i32 %y)
  %w = call i32 @unknown(i32 %y)
  ret i32 %w
}
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @unknown(i32)
; ---- expected ----
; cse applied @commutes: `%y = add nsw i32 %b, %a` computes the same as `%x`, which dominates it.
; cse applied @commutes: `%x` loses the flags and metadata that `%y` lacks, since it now stands for both.
; cse applied @commutes: `%greater = icmp sgt i32 %b, %a` computes the same as `%less`, which dominates it.
; cse missed @siblings: `%y` computes the same as `%x`, but `left` does not dominate `right`.
; cse applied @calls: `%y = call i32 @pure(i32 %a)` computes the same as `%x`, which dominates it.
; define i32 @commutes(i32 %a, i32 %b) {
;   %x = add nsw i32 %a, %b
;   %less = icmp slt i32 %a, %b
;   %d = sub i32 %a, %b
;   %e = sub i32 %b, %a
;   %r = select i1 %less, i32 %x, i32 %e
;   ret i32 %r
; }
;
; define i32 @siblings(i1 %c, i32 %a) {
; entry:
;   br i1 %c, label %left, label %right
;
; left:
;   %x = mul i32 %a, 3
;   ret i32 %x
;
; right:
;   %y = mul i32 %a, 3
;   ret i32 %y
; }
;
; define i32 @calls(i32 %a) {
;   %x = call i32 @pure(i32 %a)
;   %z = call i32 @unknown(i32 %x)
;   %w = call i32 @unknown(i32 %x)
;   ret i32 %w
; }
;
; declare i32 @pure(i32) memory(none) nounwind willreturn
;
; declare i32 @unknown(i32)
