; passes: lcssa
define void @f(i1 %again) {
entry:
  br label %head
head:
  %saved = call token @llvm.coro.save(ptr null)
  br i1 %again, label %head, label %exit
exit:
  %state = call i8 @llvm.coro.suspend(token %saved, i1 false)
  ret void
}

declare token @llvm.coro.save(ptr)
declare i8 @llvm.coro.suspend(token, i1)
; ---- expected ----
; lcssa missed @f: `%saved` leaves its loop without a phi: no phi may hold a token.
; define void @f(i1 %again) {
; entry:
;   br label %head
;
; head:
;   %saved = call token @llvm.coro.save(ptr null)
;   br i1 %again, label %head, label %exit
;
; exit:
;   %state = call i8 @llvm.coro.suspend(token %saved, i1 false)
;   ret void
; }
;
; declare token @llvm.coro.save(ptr)
;
; declare i8 @llvm.coro.suspend(token, i1)
