; passes: mem2reg
; %dead is stored on both arms but never read again, so pruning gives it no phi.
define i32 @pruned(i1 %c) {
entry:
  %x = alloca i32
  %dead = alloca i32
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %x
  store i32 2, ptr %dead
  br label %join
nowhere:
  %lost = load i32, ptr %x
  br label %join
join:
  %r = load i32, ptr %x
  ret i32 %r
}

; Two cases share an edge's source, and %x is promotable only once %p is gone.
define i32 @parallel_and_indirect(i32 %n) {
entry:
  %x = alloca i32
  %p = alloca ptr
  store ptr %x, ptr %p
  store i32 7, ptr %x
  switch i32 %n, label %set [ i32 0, label %join
                              i32 1, label %join ]
set:
  %q = load ptr, ptr %p
  store i32 %n, ptr %q
  br label %join
join:
  %r = load i32, ptr %x
  ret i32 %r
}

; Each iteration has a new %x, and a new lifetime of %y: neither carries the old value round.
define void @fresh_each_time(i32 %n) {
entry:
  %y = alloca i32
  br label %loop
loop:
  %x = alloca i32
  call void @llvm.lifetime.start.p0(ptr %y)
  %a = load i32, ptr %x
  %b = load i32, ptr %y
  %again = call i1 @use(i32 %a, i32 %b)
  store i32 %n, ptr %x
  store i32 %n, ptr %y
  call void @llvm.lifetime.end.p0(ptr %y)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
declare i1 @use(i32, i32)
; ---- expected ----
; mem2reg applied @pruned: Promoted `%x` to SSA values: it is only loaded and stored, so nothing else can see it.
; mem2reg applied @pruned: Placed the phi `%x.0` in `join`: different values of `%x` meet there, and it is read afterwards.
; mem2reg applied @pruned: Promoted `%dead` to SSA values: it is only loaded and stored, so nothing else can see it.
; mem2reg applied @parallel_and_indirect: Promoted `%p` to SSA values: it is only loaded and stored, so nothing else can see it.
; mem2reg applied @parallel_and_indirect: Promoted `%x` to SSA values: it is only loaded and stored, so nothing else can see it.
; mem2reg applied @parallel_and_indirect: Placed the phi `%x.0` in `join`: different values of `%x` meet there, and it is read afterwards.
; mem2reg applied @fresh_each_time: Promoted `%y` to SSA values: it is only loaded and stored, so nothing else can see it.
; mem2reg applied @fresh_each_time: Promoted `%x` to SSA values: it is only loaded and stored, so nothing else can see it.
; define i32 @pruned(i1 %c) {
; entry:
;   br i1 %c, label %then, label %join
;
; then:
;   br label %join
;
; nowhere:
;   br label %join
;
; join:
;   %x.0 = phi i32 [ undef, %entry ], [ 1, %then ], [ poison, %nowhere ]
;   ret i32 %x.0
; }
;
; define i32 @parallel_and_indirect(i32 %n) {
; entry:
;   switch i32 %n, label %set [
;     i32 0, label %join
;     i32 1, label %join
;   ]
;
; set:
;   br label %join
;
; join:
;   %x.0 = phi i32 [ 7, %entry ], [ 7, %entry ], [ %n, %set ]
;   ret i32 %x.0
; }
;
; define void @fresh_each_time(i32 %n) {
; entry:
;   br label %loop
;
; loop:
;   %again = call i1 @use(i32 undef, i32 undef)
;   br i1 %again, label %loop, label %exit
;
; exit:
;   ret void
; }
;
; declare i1 @use(i32, i32)
