; Euclid's algorithm, with each variable in a stack slot.
define i32 @gcd(i32 %x, i32 %y) {
entry:
  %a = alloca i32
  %b = alloca i32
  %out = alloca i32
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  br label %test
test:
  %b.now = load i32, ptr %b
  %more = icmp ne i32 %b.now, 0
  br i1 %more, label %body, label %done
body:
  %a.now = load i32, ptr %a
  %rest = urem i32 %a.now, %b.now
  store i32 %b.now, ptr %a
  store i32 %rest, ptr %b
  br label %test
done:
  %a.last = load i32, ptr %a
  store i32 %a.last, ptr %out
  call void @show(ptr %out)
  %result = load i32, ptr %out
  ret i32 %result
}

declare void @show(ptr)
