; passes: fuse-generators
declare ptr @irstep.generator(ptr, ...)
declare { i1, i64 } @irstep.next(ptr)
declare void @irstep.yield(i64)

define internal void @below(i64 %n) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @irstep.yield(i64 %i)
  %next = add i64 %i, 1
  br label %test
done:
  ret void
}

define i32 @main() {
entry:
  %g = call ptr (ptr, ...) @irstep.generator(ptr @below, i64 13)
  br label %loop
loop:
  %sum = phi i64 [ 0, %entry ], [ %sum, %item ], [ %added, %even ]
  %step = call { i1, i64 } @irstep.next(ptr %g)
  %got = extractvalue { i1, i64 } %step, 0
  br i1 %got, label %item, label %done
item:
  %x = extractvalue { i1, i64 } %step, 1
  %odd = trunc i64 %x to i1
  br i1 %odd, label %loop, label %even
even:
  %added = add i64 %sum, %x
  br label %loop
done:
  %r = trunc i64 %sum to i32
  ret i32 %r
}
; ---- expected ----
; fuse-generators applied @below: Removed `@below`: all its generators are fused.
; fuse-generators applied @main: Fused `%g`, a generator of `@below`: it has one consumer, and always goes on from the same place, so it needs no state.
; declare ptr @irstep.generator(ptr, ...)
;
; declare { i1, i64 } @irstep.next(ptr)
;
; declare void @irstep.yield(i64)
;
; define i32 @main() {
; entry:
;   br label %loop.0
;
; loop.0:
;   br label %below.start
;
; loop:
;   %sum = phi i64 [ %sum.1, %item ], [ %added, %even ]
;   br label %below.resume
;
; below.start:
;   br label %test
;
; test:
;   %sum.1 = phi i64 [ 0, %below.start ], [ %sum, %below.resume ]
;   %i = phi i64 [ 0, %below.start ], [ %next, %below.resume ]
;   %more = icmp slt i64 %i, 13
;   br i1 %more, label %body, label %done.0
;
; body:
;   br label %below.item
;
; below.resume:
;   %next = add i64 %i, 1
;   br label %test
;
; done.0:
;   br label %below.exit
;
; below.exit:
;   br label %below.end
;
; below.end:
;   br label %below.item.0
;
; below.item.0:
;   br label %done
;
; below.item:
;   br label %item
;
; item:
;   %odd = trunc i64 %i to i1
;   br i1 %odd, label %loop, label %even
;
; even:
;   %added = add i64 %sum.1, %i
;   br label %loop
;
; done:
;   %r = trunc i64 %sum.1 to i32
;   ret i32 %r
; }
