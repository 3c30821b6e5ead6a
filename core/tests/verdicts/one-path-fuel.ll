; Only the path that skips the changed loop ends in time.
; expect: 1 src partial
define i32 @src(i32 %x) {
entry:
  %z = icmp eq i32 %x, 0
  br i1 %z, label %e, label %h
h:
  %i = phi i32 [0, %entry], [%i1, %h]
  %s = phi i32 [0, %entry], [%s1, %h]
  %s1 = add i32 %s, %x
  %i1 = add i32 %i, 1
  %c = icmp slt i32 %i1, 10000
  br i1 %c, label %h, label %e
e:
  %r = phi i32 [0, %entry], [%s1, %h]
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  ret i32 0
}
