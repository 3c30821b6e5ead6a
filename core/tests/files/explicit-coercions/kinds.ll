; passes: explicit-coercions
declare void @wide(i64)
declare void @unsigned(i32 zeroext, double)
declare void @narrow(i8, float, ...)

define void @converts(i1 %c, i8 %byte, double %real) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %a = phi i8 [ %byte, %entry ], [ -1, %other ]
  %b = phi i32 [ 1, %entry ], [ 300, %other ]
  call void @wide(i8 %a)
  call void @wide(i8 zeroext %a)
  call void @wide(double %real)
  call void @unsigned(i8 %byte, i1 %c)
  call void (i32, double, ...) @narrow(i32 %b, double %real, i8 %a)
  ret void
}

define void @stays(ptr %p) {
  call void @wide(ptr %p)
  call void @wide(i8 1, i8 2)
  %r = call i32 @wide(i8 1)
  ret void
}
