; Rebuilds the kind of mistake in a public LLVM bug report.
; An oversized access on a path not taken hides an indexed store, so an old value is forwarded.
; Difference: value
; Input: wide = false, slot = 0: @src returns 90, @tgt returns 20.

define i8 @src(i1 noundef %wide, i64 noundef %slot) {
top:
  %cell = alloca i8
  store i8 20, ptr %cell
  br i1 %wide, label %oversized, label %update
oversized:
  store i16 0, ptr %cell, align 1
  br label %update
update:
  %place = getelementptr i8, ptr %cell, i64 %slot
  store i8 90, ptr %place
  %seen = load i8, ptr %cell
  ret i8 %seen
}

define i8 @tgt(i1 noundef %wide, i64 noundef %slot) {
top:
  %cell = alloca i8
  store i8 20, ptr %cell
  br i1 %wide, label %oversized, label %update
oversized:
  store i16 0, ptr %cell, align 1
  br label %update
update:
  %seen = phi i8 [ 20, %top ], [ 0, %oversized ]
  %place = getelementptr i8, ptr %cell, i64 %slot
  store i8 90, ptr %place
  ret i8 %seen
}
