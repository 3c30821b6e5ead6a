; passes: lower-getattr
@x = private constant [2 x i8] c"x\00"
@also.x = private constant [4 x i8] c"x\00y\00"
@Plain = constant { ptr, i64, [1 x { ptr, i64 }] } { ptr null, i64 1, [1 x { ptr, i64 }] [{ ptr, i64 } { ptr @x, i64 8 }] }
@Changing = global { ptr, i64 } zeroinitializer

declare ptr @irstep.getattr(ptr, ptr, ptr)

define void @f(ptr %object, ptr %type, ptr %name) {
  %by_text = call ptr @irstep.getattr(ptr %object, ptr @Plain, ptr @also.x)
  %any_type = call ptr @irstep.getattr(ptr %object, ptr %type, ptr @x)
  %any_name = call ptr @irstep.getattr(ptr %object, ptr @Plain, ptr %name)
  %mutable = call ptr @irstep.getattr(ptr %object, ptr @Changing, ptr @x)
  ret void
}
; ---- expected ----
; lower-getattr applied @f: `%by_text` became an address: `@also.x` names a field of `@Plain`, at byte `8`.
; lower-getattr missed @f: The lookup `%any_type` stays: its type is known only as the code runs.
; lower-getattr missed @f: The lookup `%any_name` stays: its name is no constant string.
; lower-getattr missed @f: The lookup `%mutable` stays: its type is no constant table of fields.
; @x = private constant [2 x i8] c"x\00"
; @also.x = private constant [4 x i8] c"x\00y\00"
; @Plain = constant { ptr, i64, [1 x { ptr, i64 }] } { ptr null, i64 1, [1 x { ptr, i64 }] [{ ptr, i64 } { ptr @x, i64 8 }] }
; @Changing = global { ptr, i64 } zeroinitializer
;
; declare ptr @irstep.getattr(ptr, ptr, ptr)
;
; define void @f(ptr %object, ptr %type, ptr %name) {
;   %by_text = getelementptr i8, ptr %object, i64 8
;   %any_type = call ptr @irstep.getattr(ptr %object, ptr %type, ptr @x)
;   %any_name = call ptr @irstep.getattr(ptr %object, ptr @Plain, ptr %name)
;   %mutable = call ptr @irstep.getattr(ptr %object, ptr @Changing, ptr @x)
;   ret void
; }
