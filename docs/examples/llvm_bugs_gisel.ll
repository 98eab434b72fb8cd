; Functions that llc 22 compiles wrongly with -global-isel. ../llvm-bugs.md explains each.

define i1 @compare_33_bits(i33 %a, i33 %b) {
  %r = icmp slt i33 %a, %b
  ret i1 %r
}

define i64 @extract_32_bits(i64 %x) {
  %shifted = lshr i64 %x, 12
  %r = and i64 %shifted, 4294967295
  ret i64 %r
}

define i32 @ubfe_wide(i32 inreg %x, i32 inreg %width) {
  %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %x, i32 0, i32 %width)
  ret i32 %r
}
