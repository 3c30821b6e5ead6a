; The same switch twice: on a constant in
; @double, and on an argument in @apply.
define i32 @double(i32 %x) {
entry:
  %op = shl i32 1, 1
  switch i32 %op, label %done [
    i32 1, label %neg
    i32 2, label %dbl
  ]
neg:
  %n = sub i32 0, %x
  br label %done
dbl:
  %d = shl i32 %x, 1
  br label %done
done:
  %r = phi i32 [%x, %entry], [%n, %neg], [%d, %dbl]
  ret i32 %r
}

define i32 @apply(i32 %op, i32 %x) {
entry:
  switch i32 %op, label %done [
    i32 1, label %neg
    i32 2, label %hop
  ]
neg:
  %n = sub i32 0, %x
  br label %done
hop:
  br label %dbl
dbl:
  %d = shl i32 %x, 1
  br label %done
done:
  %r = phi i32 [%x, %entry], [%n, %neg], [%d, %dbl]
  ret i32 %r
}
