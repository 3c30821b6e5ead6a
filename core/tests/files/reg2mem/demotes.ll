; passes: reg2mem
; The phis swap their values, and `%a` is used after the loop.
define i32 @f(i32 %x, i32 %y) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %x, %entry ], [ %b, %loop ]
  %b = phi i32 [ %y, %entry ], [ %a, %loop ]
  %more = icmp slt i32 %a, %b
  br i1 %more, label %loop, label %done
done:
  ret i32 %a
}

declare i32 @may_throw()

define i32 @invokes() personality ptr null {
entry:
  %v = invoke i32 @may_throw() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  br label %done
done:
  %result = phi i32 [ %v, %entry ], [ 0, %pad ]
  ret i32 %result
}
; ---- expected ----
; reg2mem applied @f: Put `loop.0` on the edge from `loop` to `loop`: it leads from a fork to a join.
; reg2mem applied @f: The phi `%a` became a load of `%a.slot`, to which each predecessor stores.
; reg2mem applied @f: The phi `%b` became a load of `%b.slot`, to which each predecessor stores.
; reg2mem applied @f: `%a` now goes through `%a.slot.0`: other blocks use it.
; reg2mem applied @f: `%b` now goes through `%b.slot.0`: other blocks use it.
; reg2mem applied @invokes: Put `entry.0` on the edge from `entry` to `done`: what is stored after an `invoke` needs a block of its own.
; reg2mem applied @invokes: The phi `%result` became a load of `%result.slot`, to which each predecessor stores.
; reg2mem applied @invokes: `%v` now goes through `%v.slot`: other blocks use it.
; define i32 @f(i32 %x, i32 %y) {
; entry:
;   %b.slot.0 = alloca i32
;   %a.slot.0 = alloca i32
;   %b.slot = alloca i32
;   %a.slot = alloca i32
;   store i32 %x, ptr %a.slot
;   store i32 %y, ptr %b.slot
;   br label %loop
;
; loop:
;   %a = load i32, ptr %a.slot
;   store i32 %a, ptr %a.slot.0
;   %b = load i32, ptr %b.slot
;   store i32 %b, ptr %b.slot.0
;   %more = icmp slt i32 %a, %b
;   br i1 %more, label %loop.0, label %done
;
; loop.0:
;   %b.0 = load i32, ptr %b.slot.0
;   store i32 %b.0, ptr %a.slot
;   %a.0 = load i32, ptr %a.slot.0
;   store i32 %a.0, ptr %b.slot
;   br label %loop
;
; done:
;   %a.1 = load i32, ptr %a.slot.0
;   ret i32 %a.1
; }
;
; declare i32 @may_throw()
;
; define i32 @invokes() personality ptr null {
; entry:
;   %v.slot = alloca i32
;   %result.slot = alloca i32
;   %v = invoke i32 @may_throw() to label %entry.0 unwind label %pad
;
; entry.0:
;   store i32 %v, ptr %v.slot
;   %v.0 = load i32, ptr %v.slot
;   store i32 %v.0, ptr %result.slot
;   br label %done
;
; pad:
;   %caught = landingpad { ptr, i32 } cleanup
;   store i32 0, ptr %result.slot
;   br label %done
;
; done:
;   %result = load i32, ptr %result.slot
;   ret i32 %result
; }
