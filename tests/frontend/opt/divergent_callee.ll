define i32 @twice(i32 %x) noinline {
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @less(i32 %x) noinline {
  %r = sub i32 %x, 9
  ret i32 %r
}

define i32 @f(i32 %x, i32 %y) {
  %c = trunc i32 %y to i1
  %to = select i1 %c, ptr @twice, ptr @less
  %r = call i32 %to(i32 %x)
  ret i32 %r
}
