; llc 22 gets @wide wrong for -2147483648 / -1.
; RUN: gcnsim diff %s --against llc-22 --mcpu gfx900,gfx1100 --strict
; XFAIL: *
define i32 @narrow(i32 %a, i32 %b) {
  %q = sdiv i32 %a, %b
  ret i32 %q
}

define i64 @wide(i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %q = sdiv i64 %x, %y
  ret i64 %q
}
