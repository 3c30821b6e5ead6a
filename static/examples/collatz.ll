; Counts the Collatz steps from a number
; that it reads. %n and %steps become SSA
; values; @read may keep the address %in.
define i32 @collatz() {
entry:
  %in = alloca i32
  %n = alloca i32
  %steps = alloca i32
  call void @read(ptr %in)
  %first = load i32, ptr %in
  store i32 %first, ptr %n
  store i32 0, ptr %steps
  br label %test
test:
  %x = load i32, ptr %n
  %go = icmp ugt i32 %x, 1
  br i1 %go, label %pick, label %done
pick:
  %bit = trunc i32 %x to i1
  br i1 %bit, label %odd, label %even
odd:
  %triple = mul i32 %x, 3
  %up = add i32 %triple, 1
  store i32 %up, ptr %n
  br label %count
even:
  %down = lshr i32 %x, 1
  store i32 %down, ptr %n
  br label %count
count:
  %old = load i32, ptr %steps
  %new = add i32 %old, 1
  store i32 %new, ptr %steps
  br label %test
done:
  %result = load i32, ptr %steps
  ret i32 %result
}

declare void @read(ptr)
