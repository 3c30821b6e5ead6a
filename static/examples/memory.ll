; @total and @flag are different objects, but %p may point to either.
@total = global i32 0
@flag = global i32 0

define i32 @update(i1 %c, i32 %x, ptr %p) {
entry:
  store i32 0, ptr @total
  br i1 %c, label %left, label %right
left:
  store i32 %x, ptr @total
  store i32 1, ptr @flag
  br label %join
right:
  store i32 7, ptr @total
  br label %join
join:
  %known = load i32, ptr @total
  store i32 1, ptr %p
  %unknown = load i32, ptr @total
  %sum = add i32 %known, %unknown
  ret i32 %sum
}
