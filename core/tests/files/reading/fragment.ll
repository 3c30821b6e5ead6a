; passes: basic
define linkonce_odr i32 @get(ptr %this) #0 comdat !dbg !10 {
  %slot = alloca ptr
  %copy = alloca %struct.S
  store ptr %this, ptr %slot, !tbaa !12
    #dbg_declare(ptr %slot, !13, !DIExpression(), !14)
  %p = load ptr, ptr %slot
  %field = getelementptr inbounds %struct.S, ptr %p, i32 0, i32 2, i64 1, !dbg !14
  %count = load i32, ptr @count
  %is_null = icmp eq ptr @count, null
  %r = call i32 (ptr, ...) @printf(ptr @.str, ptr %field, ptr %copy, i32 %count, i1 %is_null) #3
  ret i32 %r, !dbg !14
}
; ---- expected ----
; 2:1: warning: the text uses but does not define `$get`, `#0`, `!10`, `%struct.S`, `!12`, `!13`, 5 more: functions and globals are declared as they are used, and the rest is treated as unknown
; mem2reg applied @get: Promoted `%slot` to SSA values: it is only loaded and stored, so nothing else can see it.
; mem2reg missed @get: `%copy` stays in memory: its address is passed to `@printf`.
; constfold missed @get: `%is_null = icmp eq ptr @count, null` is not folded: only the linker knows these addresses.
; %struct.S = type { i64, i64, [1 x i64] } ; a stand-in: the input does not define this type
;
; $get = comdat any
;
; @count = external global i32
; @.str = external global i8
;
; define linkonce_odr i32 @get(ptr %this) comdat {
;   %copy = alloca %struct.S
;   %field = getelementptr inbounds %struct.S, ptr %this, i32 0, i32 2, i64 1
;   %count = load i32, ptr @count
;   %is_null = icmp eq ptr @count, null
;   %r = call i32 (ptr, ...) @printf(ptr @.str, ptr %field, ptr %copy, i32 %count, i1 %is_null)
;   ret i32 %r
; }
;
; declare i32 @printf(ptr, ...)
