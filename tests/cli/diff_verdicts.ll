; A function for each verdict but mismatch and error.
declare i32 @elsewhere()
define i32 @fine() {
  ret i32 1
}

define i32 @nothing() {
  ret i32 poison
}

define i32 @broken() {
  ret i32 %missing
}

define i32 @by_zero(i32 %a) {
  %r = udiv i32 %a, 0
  ret i32 %r
}

define void @endless() {
  br label %l
l:
  br label %l
}

define i32 @calls() {
  %r = call i32 @elsewhere()
  ret i32 %r
}
