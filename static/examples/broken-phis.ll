; A compiler rewired these branches and
; forgot the phi: it names %entry, which
; is no predecessor, and misses %big.
define i32 @clamp(i32 %x) {
entry:
  %over = icmp sgt i32 %x, 255
  br i1 %over, label %big, label %small
big:
  br label %done
small:
  br label %done
done:
  %r = phi i32 [255, %entry], [%x, %small]
  ret i32 %r
}
