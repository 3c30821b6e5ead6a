; passes: gvn
declare void @keep(ptr)
declare void @unknown()

define i32 @may_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @escaped() {
  %slot = alloca i32
  call void @keep(ptr %slot)
  store i32 1, ptr %slot
  call void @unknown()
  %v = load i32, ptr %slot
  %byte = getelementptr i8, ptr %slot, i64 3
  store i8 0, ptr %byte
  %overlapped = load i32, ptr %slot
  fence acquire
  %ordered = load i32, ptr %slot
  ret i32 %ordered
}

; The store is to the address of the iteration before.
define void @moving(ptr %start) {
entry:
  store i32 0, ptr %start
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  store i32 7, ptr %p
  %next = getelementptr i32, ptr %p, i64 1
  %more = icmp eq i32 %v, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; ---- expected ----
; gvn missed @may_alias: `%v` must be loaded: `store i32 2, ptr %q` may have changed the place.
; gvn missed @escaped: `%v` must be loaded: `call void @unknown()` may have changed the place.
; gvn missed @escaped: `%overlapped` must be loaded: `store i8 0, ptr %byte` may have changed the place.
; gvn missed @escaped: `%ordered` must be loaded: `fence acquire` may have changed the place.
; declare void @keep(ptr)
;
; declare void @unknown()
;
; define i32 @may_alias(ptr %p, ptr %q) {
;   store i32 1, ptr %p
;   store i32 2, ptr %q
;   %v = load i32, ptr %p
;   ret i32 %v
; }
;
; define i32 @escaped() {
;   %slot = alloca i32
;   call void @keep(ptr %slot)
;   store i32 1, ptr %slot
;   call void @unknown()
;   %v = load i32, ptr %slot
;   %byte = getelementptr i8, ptr %slot, i64 3
;   store i8 0, ptr %byte
;   %overlapped = load i32, ptr %slot
;   fence acquire
;   %ordered = load i32, ptr %slot
;   ret i32 %ordered
; }
;
; define void @moving(ptr %start) {
; entry:
;   store i32 0, ptr %start
;   br label %loop
;
; loop:
;   %p = phi ptr [ %start, %entry ], [ %next, %loop ]
;   %v = load i32, ptr %p
;   store i32 7, ptr %p
;   %next = getelementptr i32, ptr %p, i64 1
;   %more = icmp eq i32 %v, 0
;   br i1 %more, label %loop, label %done
;
; done:
;   ret void
; }
