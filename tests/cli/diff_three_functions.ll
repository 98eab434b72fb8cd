; Only @two holds the number 22222.
define i32 @one(i32 %a) {
  %r = add i32 %a, 1
  ret i32 %r
}

define i32 @two(i32 %a) {
  %r = mul i32 %a, 22222
  ret i32 %r
}

define i32 @three(i32 %a) {
  %r = xor i32 %a, 3
  ret i32 %r
}
