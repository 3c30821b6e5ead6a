; passes: adce
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %idle = phi i32 [ 1, %entry ], [ %merged, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %triple, label %latch
triple:
  %tripled = mul i32 %idle, 3
  br label %latch
latch:
  %merged = phi i32 [ %idle, %loop ], [ %tripled, %triple ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}
; ---- expected ----
; adce applied @f: Removed `%idle = phi i32 [ 1, %entry ], [ %merged, %latch ]`: no effect of the function depends on it.
; adce applied @f: Removed `%odd = trunc i32 %i to i1`: no effect of the function depends on it.
; adce applied @f: `loop` now always goes to `latch`: nothing that is needed depends on its branch.
; adce applied @f: Removed `%tripled = mul i32 %idle, 3`: no effect of the function depends on it.
; adce applied @f: Removed `%merged = phi i32 [ %idle, %loop ], [ %tripled, %triple ]`: no effect of the function depends on it.
; define i32 @f(i32 %n) {
; entry:
;   br label %loop
;
; loop:
;   %i = phi i32 [ 0, %entry ], [ %next, %latch ]
;   br label %latch
;
; triple:
;   br label %latch
;
; latch:
;   %next = add i32 %i, 1
;   %more = icmp slt i32 %next, %n
;   br i1 %more, label %loop, label %done
;
; done:
;   ret i32 %next
; }
