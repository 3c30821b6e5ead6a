; passes: insert-allocations
declare ptr @irstep.kernel(ptr, i64, ...)
declare void @fill(ptr captures(none)) nofree
declare void @may_throw()
declare i32 @personality(...)

define void @shared_pad() personality ptr @personality {
entry:
  invoke void @may_throw() to label %make unwind label %pad
make:
  %t = call ptr (ptr, i64, ...) @irstep.kernel(ptr @fill, i64 8)
  invoke void @fill(ptr %t) to label %again unwind label %pad
again:
  %u = invoke ptr (ptr, i64, ...) @irstep.kernel(ptr @fill, i64 8) to label %done unwind label %pad
done:
  ret void
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}
; ---- expected ----
; insert-allocations applied @shared_pad: `%t` now comes from `malloc`, and a call of `@fill` fills it.
; insert-allocations missed @shared_pad: The kernel call `%u` stays: a call of the runtime is an `invoke`, is `musttail` or has a bundle.
; insert-allocations applied @shared_pad: Freed `%t` on the edge from `make` to `again`: it is live before that edge, and not behind it.
; insert-allocations missed @shared_pad: `%t` is not freed on the edge from `make` to `pad`: that cannot be split.
; declare ptr @irstep.kernel(ptr, i64, ...)
;
; declare void @fill(ptr captures(none)) nofree
;
; declare void @may_throw()
;
; declare i32 @personality(...)
;
; define void @shared_pad() personality ptr @personality {
; entry:
;   invoke void @may_throw() to label %make unwind label %pad
;
; make:
;   %t = call ptr @malloc(i64 8)
;   call void @fill(ptr %t)
;   invoke void @fill(ptr %t) to label %again unwind label %pad
;
; again:
;   call void @free(ptr %t)
;   %u = invoke ptr (ptr, i64, ...) @irstep.kernel(ptr @fill, i64 8) to label %done unwind label %pad
;
; done:
;   ret void
;
; pad:
;   %caught = landingpad { ptr, i32 } cleanup
;   resume { ptr, i32 } %caught
; }
;
; declare ptr @malloc(i64)
;
; declare void @free(ptr)
