; passes: insert-allocations
declare ptr @irstep.kernel(ptr, i64, ...)
declare void @fill(ptr captures(none))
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
