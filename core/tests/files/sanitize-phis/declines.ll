; passes: sanitize-phis,dce
define i32 @ambiguous(i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
  %a = phi i32 [ 1, %entry ], [ 2, %entry ]
  ret i32 %a
}
; ---- expected ----
; 6:3: invalid: the phi `%a` has different values for `%entry`
; sanitize-phis missed @ambiguous: Skipped, as the function is not valid: the phi `%a` has different values for `%entry`.
; dce missed @ambiguous: Skipped, as the function is not valid: the phi `%a` has different values for `%entry`.
