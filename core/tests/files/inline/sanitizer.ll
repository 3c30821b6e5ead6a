; passes: inline
; @peek is not watched by the sanitizer, and its copy would be.
define i8 @peek(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @watched(ptr %p) sanitize_address {
  %v = call i8 @peek(ptr %p)
  ret i8 %v
}
; ---- expected ----
; inline missed @watched: `@peek` (size 2) is not inlined: the two are compiled with different attributes.
; define i8 @peek(ptr %p) {
;   %v = load i8, ptr %p
;   ret i8 %v
; }
;
; define i8 @watched(ptr %p) sanitize_address {
;   %v = call i8 @peek(ptr %p)
;   ret i8 %v
; }
