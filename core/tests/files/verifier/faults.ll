; passes:
define i32 @types(i32 %n, float %x) {
entry:
  %a = fadd i32 %n, %n
  %b = zext i32 %n to i8
  %c = icmp olt i32 %n, 0
  %d = getelementptr { i8 }, ptr null, i32 0, i32 1
  %e = call i32 (i32) @types(float %x)
  br i32 %n, label %next, label %next
next:
  switch i32 %n, label %entry [ i32 1, label %open
                                i32 1, label %last ]
open:
  %f = add i32 %f, 1
last:
  ret float %x
}

define i32 @dominance(i1 %c) personality ptr null {
entry:
  br i1 %c, label %then, label %join
then:
  %x = invoke i32 @dominance(i1 %c) to label %join unwind label %pad
pad:
  ret i32 %x
join:
  %early = add i32 %late, 1
  %late = phi i32 [ %x, %entry ], [ %x, %then ]
  ret i32 %late
}
; ---- expected ----
; 4:3: invalid: `fadd` expects floating-point operands, but has `i32`
; 5:3: invalid: `zext` cannot turn `i32` into `i8`
; 6:3: invalid: `icmp` expects an integer predicate, such as `eq` or `slt`
; 7:3: invalid: `getelementptr` expects a field or an element for each index, but has `{ i8 }`
; 8:3: invalid: the argument of this `call` is `float`, but `i32` is expected
; 9:3: invalid: the condition of this `br` is `i32`, but `i1` is expected
; 11:3: invalid: the case `1` is listed twice
; 11:3: invalid: nothing may branch to the entry block: put a new block in front of it
; 14:3: invalid: `%f` uses itself; only a phi may do that
; 14:3: invalid: block `%open` does not end with a terminator, such as `br` or `ret`
; 16:3: invalid: this returns `float`, but the function is expected to return `i32`
; 23:3: invalid: this unwinds to `%pad`, which does not start with a pad such as `landingpad`
; 25:3: invalid: `%x` is not computed on every path to this use: its definition does not dominate it
; 27:3: invalid: `%late` is not computed on every path to this use: its definition does not dominate it
; 28:3: invalid: a `phi` must stand at the top of its block
; 28:3: invalid: `%x` is not computed on every path to the end of `%entry`
