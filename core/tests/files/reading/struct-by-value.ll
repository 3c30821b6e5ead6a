; passes: basic
define %struct.P @swap(%struct.P %p) {
  %unused = extractvalue %struct.P %p, 2
  %x = extractvalue %struct.P %p, 0
  %y = extractvalue %struct.P %p, 2
  %sum = fadd float %x, %y
  %q = insertvalue %struct.P %p, ptr null, 3
  %r = insertvalue %struct.P %q, float %sum, 0
  ret %struct.P %r
}
; ---- expected ----
; 2:8: warning: the text uses but does not define `%struct.P`: functions and globals are declared as they are used, and the rest is treated as unknown
; cse applied @swap: `%y = extractvalue %struct.P %p, 2` computes the same as `%unused`, which dominates it.
; %struct.P = type { float, i64, float, ptr } ; a stand-in: the input does not define this type
;
; define %struct.P @swap(%struct.P %p) {
;   %unused = extractvalue %struct.P %p, 2
;   %x = extractvalue %struct.P %p, 0
;   %sum = fadd float %x, %unused
;   %q = insertvalue %struct.P %p, ptr null, 3
;   %r = insertvalue %struct.P %q, float %sum, 0
;   ret %struct.P %r
; }
