; passes: inline
declare i32 @setjmp(ptr) returns_twice

define void @asked() noinline {
  ret void
}

define weak void @replaceable() {
  ret void
}

define void @variadic(...) {
  ret void
}

define void @recursive() {
  call void @recursive()
  ret void
}

define void @jumps(ptr %buffer) {
  %r = call i32 @setjmp(ptr %buffer)
  ret void
}

define void @grows(i32 %n) {
  %array = alloca i8, i32 %n
  ret void
}

define void @collected() gc "cangjie" {
  ret void
}

define void @vectorised() "target-features"="+avx2" {
  ret void
}

define void @caller(ptr %buffer, i32 %n) {
  call void @asked()
  call void @replaceable()
  call void (...) @variadic(i32 1)
  call void @recursive()
  call void @jumps(ptr %buffer)
  call void @grows(i32 %n)
  call void @collected()
  call void @vectorised()
  ret void
}
; ---- expected ----
; inline missed @recursive: `@recursive` (size 2) is not inlined: it calls itself.
; inline missed @caller: `@asked` (size 1) is not inlined: it is `noinline`.
; inline missed @caller: `@replaceable` (size 1) is not inlined: the linker or the loader may put another definition in its place.
; inline missed @caller: `@variadic` (size 1) is not inlined: it takes a variable number of arguments.
; inline missed @caller: `@recursive` (size 2) is not inlined: it calls itself.
; inline missed @caller: `@jumps` (size 2) is not inlined: it calls a function that returns twice, as `setjmp` does.
; inline missed @caller: `@grows` (size 2) is not inlined: it takes stack space as it runs, which only its return gives back.
; inline missed @caller: `@collected` (size 1) is not inlined: the two do not have the same garbage collector.
; inline missed @caller: `@vectorised` (size 1) is not inlined: the two are compiled with different attributes.
; declare i32 @setjmp(ptr) returns_twice
;
; define void @asked() noinline {
;   ret void
; }
;
; define weak void @replaceable() {
;   ret void
; }
;
; define void @variadic(...) {
;   ret void
; }
;
; define void @recursive() {
;   call void @recursive()
;   ret void
; }
;
; define void @jumps(ptr %buffer) {
;   %r = call i32 @setjmp(ptr %buffer)
;   ret void
; }
;
; define void @grows(i32 %n) {
;   %array = alloca i8, i32 %n
;   ret void
; }
;
; define void @collected() gc "cangjie" {
;   ret void
; }
;
; define void @vectorised() "target-features"="+avx2" {
;   ret void
; }
;
; define void @caller(ptr %buffer, i32 %n) {
;   call void @asked()
;   call void @replaceable()
;   call void (...) @variadic(i32 1)
;   call void @recursive()
;   call void @jumps(ptr %buffer)
;   call void @grows(i32 %n)
;   call void @collected()
;   call void @vectorised()
;   ret void
; }
