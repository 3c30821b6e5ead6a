; passes: loop-simplify
declare i1 @skip(i32, i32)
define void @only_i_grows_alike() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.a, %a ], [ %i.b, %b ]
  %j = phi i32 [ 0, %entry ], [ %j.a, %a ], [ %j.b, %b ]
  %skip = call i1 @skip(i32 %i, i32 %j)
  br i1 %skip, label %a, label %b
a:
  %i.a = add nuw nsw i32 %i, 1
  %j.a = add i32 %j, 1
  br label %loop
b:
  %i.b = add nsw i32 %i, 1
  %j.b = add i32 %j, 2
  br label %loop
}
; ---- expected ----
; loop-simplify applied @only_i_grows_alike: The back edges to `loop` now meet in `loop.latch`.
; loop-simplify applied @only_i_grows_alike: `%i` grows alike on every path, so it now has one step, in `loop.latch`.
; declare i1 @skip(i32, i32)
;
; define void @only_i_grows_alike() {
; entry:
;   br label %loop
;
; loop:
;   %i = phi i32 [ 0, %entry ], [ %i.0, %loop.latch ]
;   %j = phi i32 [ 0, %entry ], [ %j.0, %loop.latch ]
;   %skip = call i1 @skip(i32 %i, i32 %j)
;   br i1 %skip, label %a, label %b
;
; a:
;   %j.a = add i32 %j, 1
;   br label %loop.latch
;
; b:
;   %j.b = add i32 %j, 2
;   br label %loop.latch
;
; loop.latch:
;   %j.0 = phi i32 [ %j.a, %a ], [ %j.b, %b ]
;   %i.0 = add nsw i32 %i, 1
;   br label %loop
; }
