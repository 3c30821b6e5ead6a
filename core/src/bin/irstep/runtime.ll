; The runtime of irstep: the two fills, and the library of SysY on top of the C library.
; Each function is weak, so a program's own function of the same name takes its place.

@.int = private constant [3 x i8] c"%d\00"
@.float = private constant [3 x i8] c"%a\00"
@.count = private constant [4 x i8] c"%d:\00"
@.next_int = private constant [4 x i8] c" %d\00"
@.next_float = private constant [4 x i8] c" %a\00"

declare i32 @getchar()
declare i32 @putchar(i32)
declare i32 @scanf(ptr, ...)
declare i32 @printf(ptr, ...)
declare i32 @vprintf(ptr, ptr)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)

define weak void @__fill_i32(ptr %p, i32 %count, i32 %value) {
entry:
  call void @.fill(ptr %p, i32 %count, i32 %value)
  ret void
}

define weak void @__fill_rows_i32(ptr %base, i32 %start, i32 %rows, i32 %stride, i32 %count, i32 %value) {
entry:
  %first = getelementptr i32, ptr %base, i32 %start
  br label %test
test:
  %r = phi i32 [ 0, %entry ], [ %r.next, %body ]
  %row = phi ptr [ %first, %entry ], [ %row.next, %body ]
  %more = icmp slt i32 %r, %rows
  br i1 %more, label %body, label %done
body:
  call void @.fill(ptr %row, i32 %count, i32 %value)
  %r.next = add i32 %r, 1
  %row.next = getelementptr i32, ptr %row, i32 %stride
  br label %test
done:
  ret void
}

define private void @.fill(ptr %p, i32 %count, i32 %value) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %count
  br i1 %more, label %body, label %done
body:
  %element = getelementptr i32, ptr %p, i32 %i
  store i32 %value, ptr %element
  %next = add i32 %i, 1
  br label %test
done:
  ret void
}

define weak i32 @getint() {
entry:
  %value = call i32 @.read(ptr @.int)
  ret i32 %value
}

define weak i32 @getch() {
entry:
  %byte = call i32 @getchar()
  ret i32 %byte
}

define weak float @getfloat() {
entry:
  %bits = call i32 @.read(ptr @.float)
  %value = bitcast i32 %bits to float
  ret float %value
}

define weak i32 @getarray(ptr %items) {
entry:
  %count = call i32 @.read_array(ptr %items, ptr @.int)
  ret i32 %count
}

define weak i32 @getfarray(ptr %items) {
entry:
  %count = call i32 @.read_array(ptr %items, ptr @.float)
  ret i32 %count
}

; The bits of one number, or zero if there is none.
define private i32 @.read(ptr %format) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  %found = call i32 (ptr, ...) @scanf(ptr %format, ptr %slot)
  %bits = load i32, ptr %slot
  ret i32 %bits
}

define private i32 @.read_array(ptr %items, ptr %format) {
entry:
  %count = call i32 @.read(ptr @.int)
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %count
  br i1 %more, label %body, label %done
body:
  %bits = call i32 @.read(ptr %format)
  %element = getelementptr i32, ptr %items, i32 %i
  store i32 %bits, ptr %element
  %next = add i32 %i, 1
  br label %test
done:
  ret i32 %count
}

define weak void @putint(i32 %value) {
entry:
  %written = call i32 (ptr, ...) @printf(ptr @.int, i32 %value)
  ret void
}

define weak void @putch(i32 %byte) {
entry:
  %written = call i32 @putchar(i32 %byte)
  ret void
}

define weak void @putfloat(float %value) {
entry:
  %wide = fpext float %value to double
  %written = call i32 (ptr, ...) @printf(ptr @.float, double %wide)
  ret void
}

define weak void @putarray(i32 %count, ptr %items) {
entry:
  call void @.write_array(i32 %count, ptr %items, i1 false)
  ret void
}

define weak void @putfarray(i32 %count, ptr %items) {
entry:
  call void @.write_array(i32 %count, ptr %items, i1 true)
  ret void
}

define private void @.write_array(i32 %count, ptr %items, i1 %are_floats) {
entry:
  %head = call i32 (ptr, ...) @printf(ptr @.count, i32 %count)
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %int ], [ %next, %float ]
  %more = icmp slt i32 %i, %count
  br i1 %more, label %body, label %done
body:
  %element = getelementptr i32, ptr %items, i32 %i
  %bits = load i32, ptr %element
  %next = add i32 %i, 1
  br i1 %are_floats, label %float, label %int
int:
  %as_int = call i32 (ptr, ...) @printf(ptr @.next_int, i32 %bits)
  br label %test
float:
  %value = bitcast i32 %bits to float
  %wide = fpext float %value to double
  %as_float = call i32 (ptr, ...) @printf(ptr @.next_float, double %wide)
  br label %test
done:
  %newline = call i32 @putchar(i32 10)
  ret void
}

define weak void @putf(ptr %format, ...) {
entry:
  %list = alloca [4 x i64], align 16
  call void @llvm.va_start.p0(ptr %list)
  ; x86-64 and AArch64 Linux pass a `va_list` by its address.
  %written = call i32 @vprintf(ptr %format, ptr %list)
  call void @llvm.va_end.p0(ptr %list)
  ret void
}

define weak void @starttime() {
entry:
  ret void
}

define weak void @stoptime() {
entry:
  ret void
}

define weak void @_sysy_starttime(i32 %line) {
entry:
  ret void
}

define weak void @_sysy_stoptime(i32 %line) {
entry:
  ret void
}
