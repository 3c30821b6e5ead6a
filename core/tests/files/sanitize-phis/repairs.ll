; passes: sanitize-phis
define float @f(i32 %n) {
entry:
  switch i32 %n, label %other [ i32 0, label %join
                                i32 1, label %join ]
other:
  br label %join
stranger:
  ret float 0.0
join:
  %a = phi i32 [ 1, %entry ], [ 2, %other ], [ 2, %other ], [ 3, %stranger ]
  %b = phi float [ 1.0, %entry ], [ 1.0, %entry ]
  ret float %b
}
; ---- expected ----
; 11:3: invalid: the phi `%a` needs one entry for each edge from `%entry`: 2, not 1
; 11:3: invalid: the phi `%a` needs one entry for each edge from `%other`: 1, not 2
; 11:3: invalid: the phi `%a` has an entry for `%stranger`, which does not branch to `%join`
; 12:3: invalid: the phi `%b` has no entry for `%other`, which branches to `%join`
; sanitize-phis applied @f: Dropped a spare entry of `%a` for `other`: there are fewer edges than entries.
; sanitize-phis applied @f: Dropped the entry of `%a` for `stranger`, which does not branch to `join`.
; sanitize-phis applied @f: Repeated the entry of `%a` for `entry`, which has 2 edges to `join`.
; sanitize-phis warning @f: `%b` had no entry for `other`, so it now gets `0.000000e+00` from there. That value is invented: check what your program needs.
; define float @f(i32 %n) {
; entry:
;   switch i32 %n, label %other [
;     i32 0, label %join
;     i32 1, label %join
;   ]
;
; other:
;   br label %join
;
; stranger:
;   ret float 0.000000e+00
;
; join:
;   %a = phi i32 [ 1, %entry ], [ 2, %other ], [ 1, %entry ]
;   %b = phi float [ 1.000000e+00, %entry ], [ 1.000000e+00, %entry ], [ 0.000000e+00, %other ]
;   ret float %b
; }
