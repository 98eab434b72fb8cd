; %x, %y and the return address live across a call that may change every register.

define void @callee() noinline {
  fence seq_cst
  ret void
}

define i32 @f(i32 %x, i32 %y) {
  call void @callee()
  %r = sub i32 %x, %y
  ret i32 %r
}
