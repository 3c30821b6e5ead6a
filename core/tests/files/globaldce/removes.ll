; passes: globaldce
@text = private constant [2 x i8] c"a\00"
@table = internal global ptr @ping
@exported = global i32 0
declare void @puts(ptr)

define internal void @ping() {
  call void @puts(ptr @text)
  call void @pong()
  ret void
}

define linkonce_odr void @pong() {
  call void @ping()
  ret void
}

define void @entry() {
  ret void
}

define i32 @main() {
  call void @entry()
  ret i32 0
}
; ---- expected ----
; globaldce applied @puts: Removed `@puts`: nothing that stays refers to it, and no other module needs it.
; globaldce applied @ping: Removed `@ping`: nothing that stays refers to it, and no other module needs it.
; globaldce applied @pong: Removed `@pong`: nothing that stays refers to it, and no other module needs it.
; @exported = global i32 0
;
; define void @entry() {
;   ret void
; }
;
; define i32 @main() {
;   call void @entry()
;   ret i32 0
; }
