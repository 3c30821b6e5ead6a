; passes: constprop
; %x is 1 only if %change never runs, and %change never runs only if %x is 1.
define i32 @optimistic(i8 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %next, %latch ]
  %i = phi i8 [ 0, %entry ], [ %inc, %latch ]
  %odd = icmp ne i32 %x, 1
  br i1 %odd, label %change, label %latch
change:
  br label %latch
latch:
  %next = phi i32 [ 2, %change ], [ %x, %loop ]
  %inc = add i8 %i, 1
  %more = icmp ult i8 %inc, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

; Undef may become 5, but never poison.
define { i8, i8 } @undefined(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %five = phi i8 [ undef, %entry ], [ 5, %then ]
  %any = phi i8 [ undef, %entry ], [ poison, %then ]
  %first = insertvalue { i8, i8 } zeroinitializer, i8 %five, 0
  %both = insertvalue { i8, i8 } %first, i8 %any, 1
  ret { i8, i8 } %both
}
; ---- expected ----
; constprop applied @optimistic: `%x` is always `1`: all its entries agree.
; constprop missed @optimistic: `%i` is not constant: it is `0` from `entry` but `%inc` from `latch`, and both edges can be taken.
; constprop applied @optimistic: `%odd` is always `false`: that follows from its operands.
; constprop applied @optimistic: `%next` is always `1`: control never comes from `change`, and the other entries agree.
; constprop applied @undefined: `%five` is always `5`: all its entries agree.
; constprop applied @undefined: `%any` is always `undef`: all its entries agree.
; define i32 @optimistic(i8 %n) {
; entry:
;   br label %loop
;
; loop:
;   %i = phi i8 [ 0, %entry ], [ %inc, %latch ]
;   br i1 false, label %change, label %latch
;
; change:
;   br label %latch
;
; latch:
;   %inc = add i8 %i, 1
;   %more = icmp ult i8 %inc, %n
;   br i1 %more, label %loop, label %exit
;
; exit:
;   ret i32 1
; }
;
; define { i8, i8 } @undefined(i1 %c) {
; entry:
;   br i1 %c, label %then, label %join
;
; then:
;   br label %join
;
; join:
;   %first = insertvalue { i8, i8 } zeroinitializer, i8 5, 0
;   %both = insertvalue { i8, i8 } %first, i8 undef, 1
;   ret { i8, i8 } %both
; }
