; A point is passed by address to a small function.
; Once that is inlined, the address no longer escapes, and the fields become values.
%point = type { i32, i32 }

define i32 @weight(i32 %a, i32 %b) {
entry:
  %p = alloca %point
  store i32 %a, ptr %p
  %second = getelementptr %point, ptr %p, i32 0, i32 1
  store i32 %b, ptr %second
  %w = call i32 @weigh(ptr %p)
  %more = add i32 %w, 10
  %half = sdiv i32 %more, 2
  ret i32 %half
}

define internal i32 @weigh(ptr %p) {
entry:
  %x = load i32, ptr %p
  %y.addr = getelementptr %point, ptr %p, i32 0, i32 1
  %y = load i32, ptr %y.addr
  %heavy = mul i32 4, %y
  %sum = add i32 %x, %heavy
  %weight = sub i32 %sum, 1
  ret i32 %weight
}
