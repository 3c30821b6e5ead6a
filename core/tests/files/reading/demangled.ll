; passes:
define dso_local noundef i32 @square(int)(i32 noundef %0) {
  ret i32 %0
}
define i32 @main() {
  %1 = call i32 @std::abs(int)(i32 1)
  ret i32 %1
}
; ---- expected ----
; 2:38: error: this name is demangled, so it cannot be told from the code around it: in Compiler Explorer, turn off "Demangle identifiers" under Output and copy the IR again
; 6:21: error: this name is demangled, so it cannot be told from the code around it: in Compiler Explorer, turn off "Demangle identifiers" under Output and copy the IR again
