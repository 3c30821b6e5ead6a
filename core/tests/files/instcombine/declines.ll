; passes: instcombine
declare void @use(...)

define void @f(i32 %x, i8 %b) {
entry:
  %half = sdiv i32 %x, 2
  %odd = srem i32 %x, 2
  %less = icmp slt i32 %x, 5
  %not = xor i1 %less, true
  %signed = sext i8 %b to i16
  %unsigned = zext i16 %signed to i32
  %never = icmp eq i16 %signed, 200
  call void (...) @use(i32 %half, i32 %odd, i1 %less, i1 %not, i32 %unsigned, i1 %never)
  ret void
dead:
  %itself = add i32 %itself, 1
  br label %dead
}
; ---- expected ----
; instcombine missed @f: The rule `divide-to-shift` does not apply to `%half = sdiv i32 %x, 2`: it rounds a negative number up, and a shift would round it down.
; instcombine missed @f: The rule `remainder-to-mask` does not apply to `%odd = srem i32 %x, 2`: the remainder of a negative number is negative.
; instcombine missed @f: The rule `invert-compare` does not apply to `%not = xor i1 %less, true`: the comparison has other uses, so both would stay.
; declare void @use(...)
;
; define void @f(i32 %x, i8 %b) {
; entry:
;   %half = sdiv i32 %x, 2
;   %odd = srem i32 %x, 2
;   %less = icmp slt i32 %x, 5
;   %not = xor i1 %less, true
;   %signed = sext i8 %b to i16
;   %unsigned = zext i16 %signed to i32
;   %never = icmp eq i16 %signed, 200
;   call void (...) @use(i32 %half, i32 %odd, i1 %less, i1 %not, i32 %unsigned, i1 %never)
;   ret void
;
; dead:
;   %itself = add i32 %itself, 1
;   br label %dead
; }
