@name.width = private constant [6 x i8] c"width\00"
@name.height = private constant [7 x i8] c"height\00"
@name.depth = private constant [6 x i8] c"depth\00"
@one = constant i32 1

; The hook, the number of fields, and each field's name and offset.
@Rectangle = constant { ptr, i64, [2 x { ptr, i64 }] } { ptr @otherwise, i64 2,
  [2 x { ptr, i64 }] [{ ptr, i64 } { ptr @name.width, i64 0 }, { ptr, i64 } { ptr @name.height, i64 4 }] }

; rectangle.height * rectangle.depth
define i32 @side(ptr %rectangle) {
  %height.at = call ptr @irstep.getattr(ptr %rectangle, ptr @Rectangle, ptr @name.height)
  %depth.at = call ptr @irstep.getattr(ptr %rectangle, ptr @Rectangle, ptr @name.depth)
  %height = load i32, ptr %height.at
  %depth = load i32, ptr %depth.at
  %area = mul i32 %height, %depth
  ret i32 %area
}

define ptr @otherwise(ptr %self, ptr %name) {
  ret ptr @one
}

declare ptr @irstep.getattr(ptr, ptr, ptr)
