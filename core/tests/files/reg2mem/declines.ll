; passes: reg2mem
declare void @may_throw(i32)
declare i32 @__CxxFrameHandler3(...)

define void @f() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @may_throw(i32 0) to label %done unwind label %dispatch
dispatch:
  %state = phi i32 [ 1, %entry ]
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch []
  br label %leave
leave:
  call void @may_throw(i32 %state) [ "funclet"(token %pad) ]
  catchret from %pad to label %done
done:
  ret void
}
; ---- expected ----
; reg2mem applied @f: Put `entry.0` on the edge from `entry` to `done`: what is stored after an `invoke` needs a block of its own.
; reg2mem missed @f: The phi `%state` stays: no load may come before an exception pad.
; reg2mem missed @f: `%state` stays in a register: there is no room for a store after it.
; reg2mem missed @f: `%pad` stays in a register: a value of its type cannot be in memory.
; declare void @may_throw(i32)
;
; declare i32 @__CxxFrameHandler3(...)
;
; define void @f() personality ptr @__CxxFrameHandler3 {
; entry:
;   invoke void @may_throw(i32 0) to label %entry.0 unwind label %dispatch
;
; entry.0:
;   br label %done
;
; dispatch:
;   %state = phi i32 [ 1, %entry ]
;   %switch = catchswitch within none [label %handler] unwind to caller
;
; handler:
;   %pad = catchpad within %switch []
;   br label %leave
;
; leave:
;   call void @may_throw(i32 %state) [ "funclet"(token %pad) ]
;   catchret from %pad to label %done
;
; done:
;   ret void
; }
