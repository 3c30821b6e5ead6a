; A `blockaddress` follows the body of @tgt.
; expect: 1 src differs
define i32 @src() {
  indirectbr ptr blockaddress(@src, %one), [label %one]
one:
  ret i32 1
}
define i32 @tgt() {
  indirectbr ptr blockaddress(@tgt, %two), [label %two]
two:
  ret i32 2
}
