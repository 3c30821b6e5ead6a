; passes: cse
; The callee reads no memory, but the call copies `%p`.
declare i32 @first(ptr byval(i32)) memory(none) nounwind willreturn

define i32 @f(ptr %p) {
  %a = call i32 @first(ptr byval(i32) %p)
  store i32 1, ptr %p
  %b = call i32 @first(ptr byval(i32) %p)
  %sum = add i32 %a, %b
  ret i32 %sum
}
; ---- expected ----
; cse missed @f: `%b` reads the same place as `%a`, but `store i32 1, ptr %p` may have changed it.
; declare i32 @first(ptr byval(i32)) memory(none) nounwind willreturn
;
; define i32 @f(ptr %p) {
;   %a = call i32 @first(ptr byval(i32) %p)
;   store i32 1, ptr %p
;   %b = call i32 @first(ptr byval(i32) %p)
;   %sum = add i32 %a, %b
;   ret i32 %sum
; }
