; passes: lcssa
define i32 @f(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i32 %i, 1
  %found = icmp eq i32 %next, 9
  br i1 %found, label %early, label %head
early:
  br label %join
done:
  br label %join
join:
  ret i32 %i
}
; ---- expected ----
; lcssa applied @f: `%i` is used after the loop at `head`, and now leaves it through `%i.lcssa`.
; define i32 @f(i32 %n) {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   %go = icmp slt i32 %i, %n
;   br i1 %go, label %body, label %done
;
; body:
;   %next = add i32 %i, 1
;   %found = icmp eq i32 %next, 9
;   br i1 %found, label %early, label %head
;
; early:
;   %i.lcssa.1 = phi i32 [ %i, %body ]
;   br label %join
;
; done:
;   %i.lcssa.0 = phi i32 [ %i, %head ]
;   br label %join
;
; join:
;   %i.lcssa = phi i32 [ %i.lcssa.0, %done ], [ %i.lcssa.1, %early ]
;   ret i32 %i.lcssa
; }
