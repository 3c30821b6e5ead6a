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
