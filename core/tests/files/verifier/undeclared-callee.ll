; passes:
; A misspelled intrinsic is an ordinary function, which cannot take metadata.
define void @f(i32 %n) {
  call void @llvm_dbg.value(metadata i32 %n, metadata !1, metadata !DIExpression())
  ret void
}
; ---- expected ----
; 4:13: warning: the text uses but does not define `@llvm_dbg.value`, `!1`: functions and globals are declared as they are used, and the rest is treated as unknown
; 4:3: invalid: only an intrinsic may take or return `metadata`
