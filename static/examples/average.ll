; Reads a count and that many numbers,
; and prints their average. Try it in
; the Run tab, with a count of 0 too.

declare i32 @getint()
declare void @putint(i32)

define i32 @average(i32 %count) {
entry:
  %sum = alloca i32
  %left = alloca i32
  store i32 0, ptr %sum
  store i32 %count, ptr %left
  br label %loop
loop:
  %n = load i32, ptr %left
  %more = icmp sgt i32 %n, 0
  br i1 %more, label %read, label %done
read:
  %next = call i32 @getint()
  %old = load i32, ptr %sum
  %new = add i32 %old, %next
  store i32 %new, ptr %sum
  %fewer = sub i32 %n, 1
  store i32 %fewer, ptr %left
  br label %loop
done:
  %total = load i32, ptr %sum
  %mean = sdiv i32 %total, %count
  ret i32 %mean
}

define i32 @main() {
entry:
  %count = call i32 @getint()
  %mean = call i32 @average(i32 %count)
  call void @putint(i32 %mean)
  ret i32 0
}
