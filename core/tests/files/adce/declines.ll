; passes: adce
; Whether these loops end is not known, and the phi needs its branch.
define i32 @f(i1 %c, i1 %d, i1 %e) {
entry:
  br i1 %c, label %spin, label %fork
spin:
  br i1 %d, label %spin, label %fork
fork:
  br i1 %e, label %empty, label %done
empty:
  br label %done
done:
  %way = phi i32 [ 0, %fork ], [ 1, %empty ]
  ret i32 %way
}

define void @forever(i1 %c) {
entry:
  br i1 %c, label %spin, label %done
spin:
  br label %spin
done:
  ret void
}
; ---- expected ----
; adce missed @f: The edge from `spin` back to `spin` stays: the loop may never end.
; define i32 @f(i1 %c, i1 %d, i1 %e) {
; entry:
;   br i1 %c, label %spin, label %fork
;
; spin:
;   br i1 %d, label %spin, label %fork
;
; fork:
;   br i1 %e, label %empty, label %done
;
; empty:
;   br label %done
;
; done:
;   %way = phi i32 [ 0, %fork ], [ 1, %empty ]
;   ret i32 %way
; }
;
; define void @forever(i1 %c) {
; entry:
;   br i1 %c, label %spin, label %done
;
; spin:
;   br label %spin
;
; done:
;   ret void
; }
