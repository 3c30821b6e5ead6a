; The callee asks a question whose answer only the caller knows.
define i32 @caller(i32 %n) {
entry:
  %scaled = call i32 @scale(i32 %n, i32 1)
  %result = call i32 @digits(i32 %scaled)
  ret i32 %result
}

define internal i32 @scale(i32 %x, i32 %factor) {
start:
  %trivial = icmp eq i32 %factor, 1
  br i1 %trivial, label %end, label %multiply
multiply:
  %product = mul i32 %x, %factor
  br label %end
end:
  %value = phi i32 [ %x, %start ], [ %product, %multiply ]
  ret i32 %value
}

define internal i32 @digits(i32 %x) {
start:
  %small = icmp ult i32 %x, 10
  br i1 %small, label %one, label %several
one:
  ret i32 1
several:
  %tens = udiv i32 %x, 10
  %others = call i32 @digits(i32 %tens)
  %all = add i32 %others, 1
  ret i32 %all
}
